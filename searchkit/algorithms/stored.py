"""What the searches that keep every node share: the records, their marks, and reading a path."""

from abc import abstractmethod
from collections.abc import Callable
from typing import Any

import attrs

from searchkit.engines.base import NONE, Engine, Grower
from searchkit.engines.log import NoLog
from searchkit.kit.driver import Search, Task, Trail
from searchkit.model.costs import narrowed
from searchkit.model.problem import Action, Cost, State
from searchkit.support.marking import compilable

# A node is (state, g, h, memo, the action that led to it, its parent's number), and has a mark.
# In a search of several rounds, a DEFERRED node was improved after its expansion and waits for
# the next round, and a RESTING one was closed in an earlier round.
OPEN, REOPENED, CLOSED, DEAD_END, DEFERRED, RESTING = range(6)
MOST_LAYERS = 10_000


@compilable(guard=False)
@attrs.define
class Progress:
    """Where a loop stands between two calls. Fields keep the types that they start with."""

    log: NoLog
    no_action: Action
    zero: Cost  # the g of a start
    layer_f: Cost  # the f of the latest expansions, from number `layer_start` on
    dropped_f: Cost  # the least f of a better path that was not followed, if `has_dropped`
    has_dropped: bool = False
    layer_start: int = 0
    node: int = NONE  # the one in hand, and in the end the goal
    children: int = 0  # how many it has, or more than the table's width
    expanded: int = 0
    generated: int = 0
    stored: int = 0
    peak_frontier: int = 0

    def begin_layer(self, f: Cost, tally: Any) -> None:
        if self.expanded > self.layer_start:
            tally.add(self.layer_f, self.expanded - self.layer_start)
        self.layer_f, self.layer_start = f, self.expanded

    def drop(self, f: Cost) -> None:
        if not self.has_dropped or f < self.dropped_f:
            self.has_dropped, self.dropped_f = True, f


@compilable(guard=False)
def _trace_back(nodes: Any, node: int, states: Any) -> tuple[int, Cost, Cost]:
    """Write the states from a node back to its start, while they fit. Give the path's length."""
    length = 0
    _, g, h, _, _, _ = nodes[node]
    highest_f = g + h
    while node != NONE and length <= len(nodes):  # a misled planner's parents can form a circle
        state, node_g, h, _, _, node = nodes[node]
        if length < len(states):
            states[length] = state
        highest_f = max(highest_f, node_g + h)
        length += 1
    return length, g, highest_f


class Trails:
    """Called with a node's number, it gives the path to that node."""

    def __init__(self, engine: Engine, table: Any) -> None:
        self._engine, self._table = engine, table
        self._path = engine.slots(engine.state, 256)
        self._trace_back = engine.link(_trace_back, table.nodes, 0, self._path)

    def __call__(self, node: int) -> Trail:
        length, g, highest_f = self._trace_back(self._table.nodes, node, self._path)
        if length > len(self._path):
            self._path = self._engine.slots(self._engine.state, length)
            return self(node)
        return Trail(self._path.first(length)[::-1], g, highest_f)


def node_sample(engine: Engine) -> tuple[Any, ...]:
    g, h, action = map(engine.narrow, (engine.g, engine.h, engine.no_action))
    return engine.state, g, h, engine.memo, action, engine.number


class StoringSearch(Search):
    run: Progress
    arguments: tuple[Any, ...]
    loop: Callable[..., int]

    def __init__(self, task: Task, engine: Engine, table: Any = None) -> None:
        super().__init__(task, engine)
        self.table = table or engine.table(node_sample(engine))
        self.tally = engine.tally(engine.g + engine.h)
        self.starts = engine.filled(task.starts)
        self.trail_to = Trails(engine, self.table)

    def progress(self) -> dict[str, Any]:
        """The fields that every `Progress` starts with."""
        engine = self.engine
        f = engine.g + engine.h
        samples = {"no_action": engine.no_action, "zero": engine.g, "layer_f": f, "dropped_f": f}
        return {"log": self.log, **samples}

    @property
    def expanded(self) -> int:
        return self.run.expanded

    @property
    def needed(self) -> int:
        """The room that lets the loop go on."""
        width: int = self.table.width
        return 2 * width if self.run.stored else len(self.starts) + width

    def grow(self, grower: Grower) -> None:
        if self.run.children > self.table.width:
            self.table.widen(grower)
        self.table.grow(self.run.stored, self.needed, grower)
        self.tally.grow(grower)

    def advance(self, until: float) -> int:
        self.alarms[0].set(until)
        return self.loop(*self.arguments, *self.alarms)

    def note(self) -> str:
        return f"f = {round(self.run.layer_f, 3)}"

    def counters(self, cost: Cost | None) -> dict[str, Any]:
        run = self.run
        run.begin_layer(run.layer_f, self.tally)
        return {
            "expanded": run.expanded,
            "generated": run.generated,
            "peak_frontier": run.peak_frontier,
            "stored": run.stored,
            "expanded_below_cost": None if cost is None else self.tally.below(narrowed(cost)),
            "layers": self.tally.layers(MOST_LAYERS),
        }

    def state_in_hand(self) -> State | None:
        return None if self.run.node == NONE else self.trail_to(self.run.node).states[-1]

    def trail(self, solved: bool) -> Trail:
        if not self.run.stored:
            return Trail((), None, 0)
        return self.trail_to(self.run.node if solved else self.closest)

    @property
    @abstractmethod
    def closest(self) -> int: ...
