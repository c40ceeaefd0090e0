"""The counters of a run, its log, and the place where its limits act."""

from typing import Any

from searchkit.engines.alarm import TICK, Alarm
from searchkit.engines.log import Log, NoLog
from searchkit.kit.limits import Stop
from searchkit.kit.parts import Part, Setting
from searchkit.model.costs import narrowed, widened
from searchkit.model.problem import Cost
from searchkit.model.result import Status
from searchkit.support.compilable import compilable, in_python

COUNTERS = "expanded", "generated", "reopened", "stale", "evaluated", "inconsistent"
MOST_LAYERS = 10_000


@compilable(guard=False)
class Meter(Part):
    """Every run has one, for its parts to share: `setting.only(Meter)`.

    A part calls `count` before each expansion, and adds to the other counters itself.

    Attributes:
        log: Its `note(kind, state, parent, g, h, key)` writes a step of a trace, if it `is_on`.
        waiting: The entries in all frontiers.
        layer_f: The f of the latest expansion.
    """

    def __init__(self, setting: Setting) -> None:
        task, engine = setting.task, setting.engine
        self.limits, self.alarm = (
            setting.limits,
            Alarm([0] if engine.name == "python" else engine.slots(0, 1)),
        )
        self.alarm.set(task.options.max_expanded)
        self.log = Log(engine.events(), task.recording) if task.recording else NoLog()
        self.expanded = self.generated = self.reopened = self.stale = 0
        self.evaluated = self.inconsistent = self.waiting = self.peak_frontier = 0
        f = engine.g + engine.h + (engine.backward.h if task.backward else 0)
        self.tally = engine.tally(f, setting.memory)
        self.layer_f = self.least_f = self.most_f = f  # the last two: what counts as that f
        self.layer_start = 0
        self.on_solution: Any = None

    @classmethod
    def make(cls, setting: Setting, name: str, *parameters: Any) -> Part:
        return setting.only(cls)

    def count(self, f: Cost) -> None:
        """Count an expansion at this f, unless a limit ends the search here."""
        self.ask_for_turn()
        if not self.least_f <= f <= self.most_f:
            self.begin_layer(f)
        self.expanded += 1

    def ask_for_turn(self) -> None:
        if self.alarm.rings_at(self.expanded):
            self.check_all()

    def breathe(self) -> None:
        """Let the limit of time and Ctrl-C act, in a loop that may expand nothing."""
        if self.alarm.rings_at(TICK):
            self.check_time()

    def note_frontier(self, size: int) -> None:
        self.peak_frontier = max(self.peak_frontier, size)

    def begin_layer(self, f: Cost) -> None:
        before, count = self.layer_f, self.expanded - self.layer_start
        self.layer_f, self.layer_start = f, self.expanded
        self.least_f, self.most_f = narrowed(self.layer_f), widened(self.layer_f)
        if count:
            self.tally.add(before, count)

    @in_python
    def check_all(self) -> None:
        if self.expanded >= self.limits.options.max_expanded:
            raise Stop(Status.NODE_LIMIT)
        self.check_time()

    @in_python
    def check_time(self) -> None:
        self.alarm.set(self.limits.options.max_expanded)
        self.limits.check()

    @in_python
    def tell(self) -> None:
        """A compiled search has yielded a goal."""
        self.on_solution()

    def report(self, counts: dict[str, Any], cost: Cost | None) -> None:
        for name in (*COUNTERS, "peak_frontier"):
            counts[name] += getattr(self, name)
        self.begin_layer(self.layer_f)
        counts["layers"] = self.tally.layers(MOST_LAYERS)
        counts["expanded_below_cost"] = None if cost is None else self.tally.below(narrowed(cost))
