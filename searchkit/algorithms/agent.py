"""What an agent in real time keeps: every state that it has seen, and what it has learned of it."""

from collections.abc import Sequence
from typing import Any

from searchkit.errors import InputError
from searchkit.kit import (
    EXPANDED,
    NONE,
    OPENED,
    RESTARTED,
    SKIPPED,
    KeyedHeap,
    Node,
    Setting,
    Storage,
    Trail,
    compilable,
    exceeds,
    extended,
    in_python,
    priority,
)
from searchkit.model.costs import INFINITY, narrowed
from searchkit.model.node import node_of
from searchkit.model.problem import Cost, State

FREE_STEP = "a search in real time needs steps that cost more than 0, or it could circle for ever"
_ROOM = 256


@compilable(guard=False)
class Agent(Storage):
    """It looks ahead from `here`, learns from what it has seen, and moves.

    A node's g and parent are those of the latest look that met it, and its h is the heuristic's.

    Attributes:
        learned: For each node, its estimate now, which is `never` at a dead end.
        seen, closed: The latest look that met it, and that expanded it.
        arrivals: Its latest edge in this look. An edge is (tail, cost, the head's edge before).
        backups: Its best way to the fringe: (cost, the h there, the next node, that step's cost).
        local: The nodes that this look has met.
        walk: The nodes of this trial.
        ceiling: The sum of the expanded states' dearest steps. While an unexpanded state can be
            reached, no estimate is learned beyond this and the highest h together.
    """

    def __init__(self, setting: Setting) -> None:
        super().__init__(setting)
        engine, f = setting.engine, setting.engine.g + setting.engine.h
        self.never, self._memory = engine.above_all(f), setting.memory
        self.learned, self.backups = engine.slots(f, _ROOM), engine.slots((f, f, 0, f), _ROOM)
        self.seen, self.closed = engine.slots(0, _ROOM), engine.slots(0, _ROOM)
        self.arrivals, self.local = engine.slots(0, _ROOM), engine.slots(0, _ROOM)
        self.edges, self.walk = engine.slots((0, f, 0), _ROOM), engine.slots(0, _ROOM)
        self.queue = KeyedHeap(engine, (f, f, 0), _ROOM)
        tie_break = setting.task.options.tie_break
        self.uses_ties, self.tick = tie_break.startswith("h-"), -1 if "lifo" in tie_break else 1
        self.look = self.age = self.edge_count = self.local_count = self.walked = self.rooted = 0
        self.here, self.spent, self.ceiling, self.highest_h = NONE, f, f, f

    def plant(self) -> None:
        """The starts get the first numbers."""
        while self.rooted < len(self.starts):
            self._keep_node(self.root(self.rooted))
            self.rooted += 1

    def begin_trial(self) -> bool:
        """Go to the start of the least estimate, unless all are dead ends."""
        self.here, self.spent, self.walked = 0, self.zero, 0
        for number in range(self.rooted):
            if self.learned[number] < self.learned[self.here]:
                self.here = number
        self._step_to(self.here)
        return not self.is_stuck()

    def estimate(self) -> Cost:
        return self.learned[self.here]

    def node(self) -> Node:
        return self.table.nodes[self.here]  # type: ignore[no-any-return]

    def is_stuck(self) -> bool:
        return self.learned[self.here] == self.never  # type: ignore[no-any-return]

    def is_at_goal(self) -> bool:
        return bool(self.moves.problem.is_goal(self.node().state))

    def look_ahead(self, most: int) -> None:
        """A* from here, until a goal is next or it has made so many expansions."""
        self.look += 1
        self.edge_count = self.local_count = self.queue.size = 0
        start, h = self.node(), self.estimate()
        self.meter.log.note(RESTARTED, start.state, start.state, self.zero, start.h, h)
        self._open(self.here, NONE, self.zero)
        for _ in range(most):
            number = self.queue.first()
            if number == NONE or self.moves.problem.is_goal(self.table.nodes[number].state):
                break
            self._expand(number)

    def _expand(self, number: int) -> None:
        node, dearest = self.table.nodes[number], self.zero
        self.meter.count(extended(node.g, self.learned[number]))
        self.note(EXPANDED, node, node.g + self.learned[number])
        self.queue.remove(number)
        is_first, self.closed[number] = self.closed[number] == 0, self.look
        self.meter.reopened += not is_first
        for action, state, g in self.steps(node):
            cost = extended(self.zero, self.moves.problem.cost(node.state, action, state))
            if cost == 0:
                raise InputError(FREE_STEP)
            dearest, child = max(dearest, cost), self.table.peek(state)
            if child == NONE:
                child = self._keep_node(self.child(node, action, state, g))
            known = self.table.nodes[child]
            self.meter.inconsistent += g + known.h < narrowed(node.g + node.h)
            is_better = self.seen[child] != self.look or exceeds(known.g, g)
            if is_better and self.closed[child] != self.look and self.learned[child] != self.never:
                self._open(child, number, g)
            else:
                self.meter.log.note(SKIPPED, state, node.state, g, known.h, 0)
            if self.learned[child] != self.never:
                self._keep_edge(number, cost, child)
        if is_first:
            self.ceiling = extended(self.ceiling, dearest)

    def _open(self, number: int, parent: int, g: Cost) -> None:
        if self.seen[number] != self.look:
            self.seen[number], self.arrivals[number] = self.look, NONE
            self.local[self.local_count] = number
            self.local_count += 1
        node, h = self.table.nodes[number], self.learned[number]
        fields = node.state, g, node.h, node.depth, number, parent, node.action, node.memo
        self.table.nodes[number] = node_of(fields)
        self.age += self.tick
        self.queue.put(number, (priority(g, h, 1, 1), h * self.uses_ties, self.age))
        self.meter.note_frontier(self.queue.size)
        self.note(OPENED, self.table.nodes[number], g + h)

    def learn(self) -> None:
        """Dijkstra's search from the fringe inward. A node that it does not reach is a dead end."""
        self.queue.size = 0
        for place in range(self.local_count):
            number = self.local[place]
            h = self.never if self.closed[number] == self.look else self.learned[number]
            self.backups[number] = h, h, NONE, self.zero
            if h != self.never:
                self.queue.put(number, (h, h, number))
        while self.queue.size:
            self.meter.breathe()
            self._back_up(self.queue.first())
        for place in range(self.local_count):
            number = self.local[place]
            h = max(self.learned[number], self.backups[number][0])
            self.learned[number] = self.never if exceeds(h, self.ceiling + self.highest_h) else h

    def _back_up(self, head: int) -> None:
        self.queue.remove(head)
        (rest, last_h, _, _), edge = self.backups[head], self.arrivals[head]
        while edge != NONE:
            tail, cost, edge = self.edges[edge]
            if (extended(rest, cost), last_h) < self.backups[tail][:2]:
                self.backups[tail] = rest + cost, last_h, head, cost
                self.queue.put(tail, (rest + cost, last_h, tail))

    def move(self) -> None:
        """Walk to the node of the fringe that promises the cheapest path."""
        while self.backups[self.here][2] != NONE:
            self.spent = extended(self.spent, self.backups[self.here][3])
            self._step_to(self.backups[self.here][2])

    def _step_to(self, number: int) -> None:
        if self.walked == len(self.walk):
            self._grow()
        self.here = self.walk[self.walked] = number
        self.walked += 1

    def _keep_node(self, node: Node) -> int:
        table = self.table
        if table.stored == table.room:
            table.grow()
        if table.stored == len(self.learned):
            self._grow()
        number: int = table.number(node.state, table.stored)
        self.store(number, node)
        table.stored += 1
        self.learned[number], self.seen[number], self.closed[number] = node.h, 0, 0
        if node.h != INFINITY:
            self.highest_h = max(self.highest_h, node.h)
        return number

    def _keep_edge(self, tail: int, cost: Cost, head: int) -> None:
        if self.edge_count == len(self.edges):
            self._grow()
        self.edges[self.edge_count] = tail, cost, self.arrivals[head]
        self.arrivals[head] = self.edge_count
        self.edge_count += 1

    @in_python
    def _grow(self) -> None:
        if self.table.stored == len(self.learned):
            lists = self.learned, self.backups, self.seen, self.closed, self.arrivals, self.local
            for each in (*lists, self.queue):
                each.grow(self.table.stored * 3 // 2, self._memory)
        for slots, used in (self.edges, self.edge_count), (self.walk, self.walked):
            if used == len(slots):
                slots.grow(2 * used, self._memory)

    def arrive(self, goal: Any) -> None:
        """The walk is the path."""

    def closest(self) -> Sequence[State]:
        """The walk so far."""
        states = self.table.column("state")[self.walk.first(self.walked)]
        return self.engine.slots(self.engine.state, 0).plain(states)  # type: ignore[no-any-return]

    def trail(self) -> Trail:
        return Trail(self.closest(), self.spent, self.lower_bound())

    def state_in_hand(self) -> State | None:
        return None if self.in_hand == NONE else self.table.field(self.in_hand, "state")

    def lower_bound(self) -> Cost:
        if self.rooted < len(self.starts):
            return 0
        least = min(self.learned.first(self.rooted))
        return INFINITY if least == self.never else least

    def is_exhausted(self) -> bool:
        return self.lower_bound() == INFINITY  # type: ignore[no-any-return]
