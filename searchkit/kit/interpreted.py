"""The busiest methods of the parts once more, in one piece each, since Python pays for every call.

These do just what the methods that they replace do, when there is no trace. The tests that compare
the engines hold them to that.
"""

import functools
from collections import deque
from collections.abc import Iterable, Iterator
from heapq import heappop, heappush
from itertools import islice
from typing import Any

from searchkit.compiler.primitives import held_keys
from searchkit.engines.python import MOST_CHILDREN
from searchkit.errors import InputError
from searchkit.kit.frontier import EMPTY, Frontier, Queue
from searchkit.kit.parts import Setting
from searchkit.kit.tree import CLEARED, CLOSED, DEAD_END, EXPANDING, FOREIGN, FRESH, Tree
from searchkit.model.binding import Own, Zero
from searchkit.model.costs import INFINITY, checked, exceeds, extended, narrowed
from searchkit.model.moves import Moves
from searchkit.model.node import NONE, Draft, Node
from searchkit.model.problem import Action, Cost, State, overrides


class InterpretedTree(Tree):
    def __init__(self, setting: Setting) -> None:
        super().__init__(setting)
        problem, heuristic, table = self.moves.problem, self.heuristic, self.table
        self._is_goal, self._nodes, self._marks = problem.is_goal, table.nodes, table.marks
        self._cell = self.meter.alarm.cell
        estimate = heuristic.estimate if type(heuristic) is Zero else None
        self._calls = (
            problem.successors if type(self.moves) is Moves else None,
            problem.cost if overrides(problem, "cost") else None,
            heuristic.problem.heuristic if type(heuristic) is Own else estimate,
            table.number,
        )

    def is_goal(self, node: Node) -> bool:
        is_goal, marks, number = self._is_goal, self._marks, node.number
        if number >= self.table.stored:
            raise InputError(FOREIGN)
        if is_goal(self._nodes[number].state):
            return True
        if marks[number] == FRESH:
            marks[number] = CLEARED
        return False

    def discover(self, node: Node) -> Iterator[Node]:
        return self.expand(node, False)

    def expand(self, node: Node, improves: bool = True) -> Iterator[Node]:
        meter, table = self.meter, self.table
        nodes, marks = self._nodes, self._marks
        if node.number >= table.stored:
            raise InputError(FOREIGN)
        self.in_hand = parent = node.number
        node = nodes[parent]
        state, g = node.state, node.g
        least_f = g + node.h
        if least_f == meter.layer_f and marks[parent] == CLEARED and meter.expanded < self._cell[0]:
            meter.expanded += 1
            self.popped, marks[parent] = NONE, EXPANDING
        else:
            self._begin(self._own(node))
        if not improves:
            self.has_discovered = True
        successors, cost, estimate, number_of = self._calls
        if successors is None:
            successors = functools.partial(self._pruned, node)
        children = [*islice(successors(state), MOST_CHILDREN)]
        if len(children) == MOST_CHILDREN:
            raise MemoryError
        child_g, child_memo = g + 1, None
        for action, child in children:
            meter.generated += 1
            if cost and (child_g := extended(g, cost(state, action, child))) == INFINITY:
                continue
            stored = table.stored
            number = number_of(child, stored)
            if number == stored:
                if estimate:
                    child_h = estimate(child)
                else:
                    child_h, child_memo = self.heuristic.update(
                        node.h, node.memo, state, action, child
                    )
                if stored == table.room:
                    table.grow()
                if type(child_h) is int and child_h >= 0:
                    marks[number] = FRESH
                else:
                    marks[number] = DEAD_END if (child_h := checked(child_h)) == INFINITY else FRESH
                table.stored = stored + 1
                if child_h < self.best_h:
                    self.best, self.best_h = number, child_h
            else:
                known = nodes[number]
                child_h = known.h
                if known.g > child_g and exceeds(known.g, child_g):
                    child_memo = known.memo
                    number = number if self._follows(number, child_g + child_h, improves) else NONE
                else:
                    number = NONE
            if child_g + child_h < least_f and child_g + child_h < narrowed(least_f):
                meter.inconsistent += 1
            if number >= 0:
                made: Any = Draft()
                made.state, made.g, made.h = child, child_g, child_h
                made.depth, made.number, made.parent = node.depth + 1, number, parent
                made.action, made.memo, made.__class__ = action, child_memo, Node
                nodes[number] = made
                if marks[number] < EXPANDING:
                    yield made
        if marks[parent] == EXPANDING:
            marks[parent] = CLOSED

    def _pruned(self, node: Node, state: State) -> Iterable[tuple[Action, State]]:
        moves = self.moves
        steps = moves.after(state, node.action)
        if moves.filters and node.parent != NONE:
            return (step for step in steps if not moves.skips(step[0], node.action))
        return steps

    def report(self, counts: dict[str, Any], cost: Cost | None) -> None:
        super().report(counts, cost)
        counts["evaluated"] += self.table.stored - self.rooted


class InterpretedFrontier(Frontier):
    def __init__(self, setting: Setting) -> None:
        super().__init__(setting)
        self._heap, self._tick, self._order = self.entries.entries, self.entries.tick, 0
        self._meter, self._marks = self.tree.meter, self.tree.table.marks
        self._table, self._takes_integers = self.tree.table, self.uses_ties
        self._cell, self._nodes = self._meter.alarm.cell, self.tree.table.nodes

    def __bool__(self) -> bool:
        heap = self._heap
        if heap and self._marks[heap[0][3]] < EXPANDING:
            return True
        return self._next() != NONE

    def __len__(self) -> int:
        return len(self._heap)

    def push(self, node: Node, key: Any, tie: Any = None) -> None:
        if node.number >= self._table.stored:
            raise InputError(FOREIGN)
        if tie is None:
            tie = node.h
        if type(key) is not int or type(tie) is not int or not self._takes_integers:
            key, tie = held_keys(key, tie, None, self.uses_ties)
            if self.entries.has_tuples or type(key) is tuple or type(tie) is tuple:
                (key, tie), self._takes_integers = self.entries.as_tuples(key, tie), False
        self._order = order = self._order + self._tick
        heappush(self._heap, (key, tie, order, node.number))
        meter = self._meter
        meter.waiting = waiting = meter.waiting + 1
        if waiting > meter.peak_frontier:
            meter.peak_frontier = waiting

    push_quietly = push

    def pop(self) -> Node:
        heap, meter, tree = self._heap, self._meter, self.tree
        if not (heap and self._marks[heap[0][3]] < EXPANDING) and self._next() == NONE:
            raise InputError(EMPTY)
        if self._cell[0] < 0:
            meter.check_time()
        tree.popped = number = heappop(heap)[3]
        meter.waiting -= 1
        return self._nodes[number]  # type: ignore[no-any-return]


class _Deque(deque[int]):
    drop_first = deque.popleft

    def first(self) -> int:
        return self[0] if self else NONE


class InterpretedQueue(Queue):
    def __init__(self, setting: Setting) -> None:
        super().__init__(setting)
        self.entries, self._meter, self._marks = _Deque(), self.tree.meter, self.tree.table.marks
        self._cell, self._nodes = self._meter.alarm.cell, self.tree.table.nodes

    def __bool__(self) -> bool:
        line = self.entries
        return bool(line) and (self._marks[line[0]] < EXPANDING or self._next() != NONE)

    def __len__(self) -> int:
        return len(self.entries)

    def push(self, node: Node) -> None:
        if node.number >= self.tree.table.stored:
            raise InputError(FOREIGN)
        self.entries.append(node.number)
        meter = self._meter
        meter.waiting = waiting = meter.waiting + 1
        if waiting > meter.peak_frontier:
            meter.peak_frontier = waiting

    def pop(self) -> Node:
        meter, tree = self._meter, self.tree
        if not (self.entries and self._marks[self.entries[0]] < EXPANDING) and self._next() == NONE:
            raise InputError(EMPTY)
        if self._cell[0] < 0:
            meter.check_time()
        tree.popped = number = self.entries.popleft()
        meter.waiting -= 1
        return self._nodes[number]  # type: ignore[no-any-return]
