"""The tree of SMA*: see `memory_bounded.py`."""

from collections.abc import Iterator, Sequence
from typing import Any

from searchkit.algorithms.lineage import Lineage
from searchkit.kit import (
    EXPANDED,
    FORGOTTEN,
    NONE,
    OPENED,
    SKIPPED,
    Grower,
    KeyedHeap,
    Node,
    Setting,
    Storage,
    compilable,
    exceeds,
    extended,
    in_python,
    priority,
)
from searchkit.model.asking import checks_cycles
from searchkit.model.costs import INFINITY
from searchkit.model.problem import Cost, State

_ROOT = 0  # it has no state, and its successors are the starts


@compilable(guard=False)
class _Columns:
    """What a node has beside its record.

    Attributes:
        ages: How many nodes were made before it.
        places: Among its parent's successors.
        forgotten: The least f of a child that was forgotten in this pass.
        cursors: The next successor of this pass.
        eldest: A child in memory, or NONE.
        younger: The next sibling in memory, or NONE.
        passes: That it has begun.
    """

    def __init__(self, setting: Setting, count: int) -> None:
        slots, f = setting.engine.slots, setting.engine.g + setting.engine.h
        self.bounds, self.forgotten = slots(f, count), slots(f, count)
        self.depths, self.ages, self.places, self.passes = (slots(0, count) for _ in range(4))
        self.cursors, self.eldest, self.younger = (slots(0, count) for _ in range(3))
        self.open = KeyedHeap(setting.engine, (f, 0, 0), count)  # the best first
        self.leaves = KeyedHeap(setting.engine, (f, 0, 0), count)  # the worst first

    def grow(self, count: int, grower: Grower) -> None:
        for column in vars(self).values():
            column.grow(count, grower)


@compilable(guard=False)
class BoundedTree(Storage):
    """Nodes are known by their numbers. The table's index is not used: a state may recur."""

    def __init__(self, setting: Setting) -> None:
        super().__init__(setting)
        self.keep_copies()
        self.of, self.lineage = _Columns(setting, 64), Lineage(setting.engine, 64)
        self.never = setting.engine.above_all(self.dropped_f)
        self.avoids_cycles = checks_cycles(self.moves.problem, setting.task.options.check_cycles)
        self.capacity = self.size = self.made = self.forgotten = 0
        self._memory = setting.memory

    def plant(self, capacity: int) -> None:
        self.capacity = capacity
        self._begin(_ROOT, self.zero, NONE, 0)
        self._file(_ROOT)

    def __bool__(self) -> bool:
        return self.of.open.size > 0

    def node(self, number: int) -> Node:
        return self.table.nodes[number]  # type: ignore[no-any-return]

    def is_goal(self, number: int) -> bool:
        return number != _ROOT and self.moves.problem.is_goal(self.node(number).state)

    def take_best(self) -> int:
        """The open node of the least bound. If its pass begins, that is an expansion."""
        of, best = self.of, self.of.open.first()
        if of.cursors[best] == 0:
            if best != _ROOT:
                self.meter.count(of.bounds[best])
                self.meter.reopened += of.passes[best] > 0
                self.note(EXPANDED, self.node(best), of.bounds[best])
            of.passes[best] += 1
            of.forgotten[best] = self.never
        self.meter.breathe()
        return best

    def missing_successors(self, number: int) -> Iterator[int]:
        """The places of those that are not in memory, from where the node's pass stands."""
        self.table.top, count = 0, len(self.starts)
        if number != _ROOT:
            count = self.gather(self.node(number))
        self.of.leaves.remove(number)
        for place in range(self.of.cursors[number], count):
            if not self._holds_child(number, place):
                yield place

    def generate(self, number: int, place: int) -> bool:
        """Make one successor. Say whether it is to be expanded before the next one."""
        if number == _ROOT:
            return self._adopt(number, place, self.root(place))
        node, (action, state) = self.node(number), self.table.children[place]
        if self.skips(node, action, state):
            return False
        self.meter.generated += 1
        g = extended(node.g, self.moves.problem.cost(node.state, action, state))
        if g == INFINITY or (self.avoids_cycles and self.lineage.passes(number, state)):
            return False
        child = self.child(node, action, state, g)
        self.meter.inconsistent += exceeds(node.g + node.h, g + child.h)
        return self._adopt(number, place, child)

    def interrupt(self, number: int, place: int) -> None:
        self.of.cursors[number] = place + 1
        self._put_back(number)

    def back_up(self, number: int) -> None:
        """End a node's pass."""
        of = self.of
        of.cursors[number], of.bounds[number] = 0, of.forgotten[number]
        self._note_open(number)
        self._put_back(number)

    def _put_back(self, number: int) -> None:
        self._file(number)
        self.meter.note_frontier(self.of.open.size - self.of.open.holds(_ROOT))

    def _adopt(self, parent: int, place: int, child: Node) -> bool:
        of = self.of
        f, depth = max(of.bounds[parent], priority(child.g, child.h, 1, 1)), of.depths[parent] + 1
        is_kept, is_urgent = child.h != INFINITY, f == of.bounds[parent]
        if is_kept and depth + 1 == self.capacity and not self.moves.problem.is_goal(child.state):
            self.drop(f)  # no path through it fits
            is_kept = False
        is_full = self.size == self.capacity
        if is_kept and is_full and not is_urgent and f >= of.bounds[of.leaves.first()]:
            of.forgotten[parent] = min(of.forgotten[parent], f)
            is_kept = False
        if not is_kept:
            self.note(SKIPPED, child, 0)
            return False
        number = self._forget_worst(parent) if is_full else self._new_number()
        self.store(number, child)
        self.lineage.add(number, child.state, child.parent)
        self._begin(number, f, depth, place)
        of.younger[number], of.eldest[parent] = of.eldest[parent], number
        self._file(number)
        self._note_open(number)
        return bool(is_urgent)

    def _new_number(self) -> int:
        if self.size + 1 == len(self.of.bounds):
            self._grow()
        self.size += 1
        return self.size

    def _begin(self, number: int, bound: Cost, depth: int, place: int) -> None:
        of = self.of
        of.depths[number], of.ages[number], of.places[number] = depth, self.made, place
        of.bounds[number], of.forgotten[number] = bound, self.never
        of.cursors[number], of.passes[number], of.eldest[number] = 0, 0, NONE
        self.made += 1

    def _file(self, number: int) -> None:
        """Put a node into the queues where it now belongs."""
        of = self.of
        bound, depth, age = of.bounds[number], of.depths[number], of.ages[number]
        if bound == self.never:
            of.open.remove(number)
        else:
            of.open.put(number, (bound, -depth, -age))
        if of.eldest[number] == NONE and number != _ROOT:
            of.leaves.put(number, (-bound, depth, age))

    def _holds_child(self, number: int, place: int) -> bool:
        child = self.of.eldest[number]
        while child != NONE and self.of.places[child] != place:
            child = self.of.younger[child]
        return bool(child != NONE)

    def _forget_worst(self, in_hand: int) -> int:
        """Give the number that has become free."""
        of, leaf = self.of, self.of.leaves.first()
        parent = max(self.node(leaf).parent, _ROOT)
        self.note(FORGOTTEN, self.node(leaf), of.bounds[leaf])
        was_closed = of.bounds[parent] == self.never
        of.bounds[parent] = min(of.bounds[parent], of.bounds[leaf])
        of.forgotten[parent] = min(of.forgotten[parent], of.bounds[leaf])
        self._unlink(leaf, parent)
        if parent != in_hand:
            self._file(parent)
            if was_closed:
                self._note_open(parent)
        self.forgotten += 1
        return leaf

    def _unlink(self, leaf: int, parent: int) -> None:
        of, elder = self.of, self.of.eldest[parent]
        of.open.remove(leaf)
        of.leaves.remove(leaf)
        self.lineage.remove(leaf)
        if elder == leaf:
            of.eldest[parent] = of.younger[leaf]
            return
        while of.younger[elder] != leaf:
            elder = of.younger[elder]
        of.younger[elder] = of.younger[leaf]

    def _note_open(self, number: int) -> None:
        if self.meter.log.is_on and number != _ROOT and self.of.bounds[number] != self.never:
            self.note(OPENED, self.node(number), self.of.bounds[number])

    @in_python
    def _grow(self) -> None:
        count = min(2 * self.size, self.capacity) + 1
        self.of.grow(count, self._memory)
        self.lineage.grow(count, range(1, self.size + 1), self._memory)
        self.table.reserve(count)

    def arrive(self, goal: Any) -> None:
        self.goal = goal.number

    def closest(self) -> Sequence[State]:
        if not self.size:
            return ()
        arguments = self.table.nodes, self.size
        return self.path_to(self.engine.link(_lowest_h, *arguments)(*arguments)).states

    def lower_bound(self) -> Cost:
        best = self.of.open.first()
        bound = INFINITY if best == NONE else self.of.bounds[best]
        return min(bound, self.dropped_f) if self.has_dropped else bound

    def is_exhausted(self) -> bool:
        return not self.has_dropped

    def report(self, counts: dict[str, Any], cost: Cost | None) -> None:
        counts["stored"], counts["extra"]["forgotten"] = self.size, self.forgotten


@compilable(guard=False)
def _lowest_h(nodes: Any, size: int) -> int:
    best = 1
    for number in range(2, size + 1):
        if nodes[number].h < nodes[best].h:
            best = number
    return best
