"""What the parts that keep nodes in a table share: making children, and reading a path."""

from collections.abc import Iterator, Sequence
from typing import Any

from searchkit.engines.log import Log
from searchkit.kit.meter import Meter
from searchkit.kit.parts import Prover, Setting, Trail
from searchkit.model.costs import INFINITY, checked, extended
from searchkit.model.node import NONE, Node, deeper, node_of
from searchkit.model.problem import Action, Cost, State
from searchkit.support.compilable import compilable


@compilable(guard=False)
class Storage(Prover):
    """A base for a part with a table of nodes. What it stores, and proves, is up to the subclass.

    Attributes:
        table: Its `nodes` and `marks` are lists by number. `peek(state)` gives a state's number or
            `NONE`, and `number(state, table.stored)` gives a new state that number.
        dropped_f: The least f of a path that was not followed, if `has_dropped`.
        best: The number of the node of the lowest estimate.
        latest: Holds the number of the node last expanded, where Python can always read it.
    """

    def __init__(self, setting: Setting, table: Any = None) -> None:
        task, engine, sample = setting.task, setting.engine, setting.node()
        self.meter = setting.only(Meter)
        self.moves, self.heuristic = task.moves, task.heuristic
        self.starts = engine.filled(task.starts)
        self._keep(table or engine.table(sample, setting.memory))
        self.zero, self.no_action = engine.g, engine.no_action
        self.root_depth = None if sample.depth is None else 0
        self.has_dropped, self.dropped_f = False, engine.g + engine.h
        self.best, self.best_h = NONE, engine.h
        self.goal = self.in_hand = NONE
        self.latest = engine.slots(0, 1)
        self.latest[0] = NONE
        self.has_arrived = False
        self.engine, self._path = engine, engine.slots(engine.state, 256)
        self._trace_back = engine.link(_trace_back, self.table.nodes, 0, self._path)

    def _keep(self, table: Any) -> None:
        self.table = table

    def keep_copies(self) -> None:
        """Tell a trace that a state may be open several times."""
        if isinstance(self.meter.log, Log):
            self.meter.log.keeps_copies = True

    def root(self, place: int) -> Node:
        """The node of one of the `starts`. It is not stored, and has no number."""
        self.meter.breathe()
        state = self.starts[place]
        h, memo = self.heuristic.begin(state)
        self.meter.generated += 1
        self.meter.evaluated += 1
        fields = state, self.zero, checked(h), self.root_depth, NONE, NONE, self.no_action, memo
        return node_of(fields)

    def gather(self, node: Node) -> int:
        """Put a node's successors into `table.children` from `table.top` on, and give their end."""
        self.in_hand = self.latest[0] = node.number
        return self.table.gather(self.moves.after(node.state, node.action))  # type: ignore[no-any-return]

    def skips(self, node: Node, action: Action, state: State) -> bool:
        """Whether the move only takes back the last."""
        return self.moves.filters and node.parent != NONE and self.moves.skips(action, node.action)

    def steps(self, node: Node) -> Iterator[tuple[Action, State, Cost]]:
        """Generate a node's successors, and give those behind open edges, each with its g."""
        first = self.table.top
        end = self.gather(node)
        for place in range(first, end):
            action, state = self.table.children[place]
            if not self.skips(node, action, state):
                self.meter.generated += 1
                g = extended(node.g, self.moves.problem.cost(node.state, action, state))
                if g != INFINITY:
                    yield action, state, g
        self.table.release(first, end)

    def child(self, node: Node, action: Action, state: State, g: Cost) -> Node:
        """The node after a step, with its estimate. It is not stored, and has no number."""
        h, memo = self.heuristic.update(node.h, node.memo, node.state, action, state)
        self.meter.evaluated += 1
        return node_of((state, g, checked(h), deeper(node.depth), NONE, node.number, action, memo))

    def store(self, number: int, node: Node) -> None:
        self.table.nodes[number] = node_of(
            (node.state, node.g, node.h, node.depth, number, node.parent, node.action, node.memo)
        )

    def consider(self, number: int, h: Cost) -> None:
        """Keep track of the stored node that seems closest to a goal."""
        if h < self.best_h or self.best == NONE:
            self.best, self.best_h = number, h

    def drop(self, f: Cost) -> None:
        """A path of this f is not followed, so the lower bound is no higher."""
        if not self.has_dropped or f < self.dropped_f:
            self.has_dropped, self.dropped_f = True, f

    def note(self, kind: int, node: Node, key: Cost) -> None:
        """Write a step of the trace, if there is one."""
        if self.meter.log.is_on:
            before = node.state if node.parent == NONE else self.table.nodes[node.parent].state
            self.meter.log.note(kind, node.state, before, node.g, node.h, key)

    def path_to(self, number: int) -> Trail:
        length, g, highest_f = self._trace_back(self.table.nodes, number, self._path)
        if length > len(self._path):
            self._path = self.engine.slots(self.engine.state, length)
            return self.path_to(number)
        return Trail(self._path.first(length)[::-1], g, highest_f)

    def trail(self) -> Trail:
        return self.path_to(self.goal)

    def closest(self) -> Sequence[State]:
        return () if self.best == NONE else self.path_to(self.best).states

    def state_in_hand(self) -> State | None:
        return None if self.in_hand == NONE else self.path_to(self.in_hand).states[-1]

    def report(self, counts: dict[str, Any], cost: Cost | None) -> None:
        counts["stored"] += self.table.stored


@compilable(guard=False)
def _trace_back(nodes: Any, number: int, states: Any) -> tuple[int, Cost, Cost]:
    """Write the states from a node back to its root, while they fit. Give the path's length."""
    length, last = 0, nodes[number]
    highest_f = last.g + last.h
    while number != NONE and length <= len(nodes):  # a misled planner's parents can form a circle
        node = nodes[number]
        if length < len(states):
            states[length] = node.state
        highest_f, number = max(highest_f, node.g + node.h), node.parent
        length += 1
    return length, last.g, highest_f
