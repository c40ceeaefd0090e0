"""The one driver: it calls a loop in slices, and owns limits, growth, progress and Ctrl-C."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from time import perf_counter
from typing import Any, NamedTuple

import attrs

from searchkit.engines.alarm import Alarm, ticking
from searchkit.engines.base import EXHAUSTED, FULL, GAVE_UP, PAUSED, SOLVED, Engine, Grower
from searchkit.engines.log import Log, NoLog, Recording
from searchkit.errors import CompileError, InputError
from searchkit.model.heuristic import Heuristic
from searchkit.model.moves import Moves
from searchkit.model.options import Options
from searchkit.model.problem import Cost, State
from searchkit.model.result import Status
from searchkit.support import machine
from searchkit.support.progress import progress_bar, watchdog

_SURELY_FREE = 1 << 22  # bytes that are claimed without asking the system
_MEASURE_SECONDS = 0.05
_NO_LOG = NoLog()
_ENDINGS = {SOLVED: Status.SOLVED, EXHAUSTED: Status.NO_PATH, GAVE_UP: Status.GAVE_UP}


@attrs.frozen
class Task:
    """What is to be searched, and how."""

    moves: Moves
    heuristic: Heuristic
    starts: Sequence[State]
    options: Options
    recording: Recording | None = None
    backward: "Task | None" = None  # from the goals to the starts, for a search that needs it
    overestimates: bool = False  # the heuristic says so itself
    is_doubted: bool = False  # it uses something that may not hold, so it proves nothing


class Trail(NamedTuple):
    """A path as a search found it: its states, their cost if known, and the highest g + h on it."""

    states: Sequence[State]
    g: Cost | None
    highest_f: Cost


class Search(ABC):
    """One run of an algorithm on an engine: its containers, and how to read the outcome."""

    def __init__(self, task: Task, engine: Engine) -> None:
        self.task, self.engine = task, engine
        self.log = Log(engine.events(), task.recording) if task.recording else _NO_LOG
        self.memory = _Memory(task.options.max_memory)
        self.alarms = [Alarm(engine.slots(0, 1))]
        self.seconds = 0.0  # a search may be driven several times, within the same limits

    @property
    @abstractmethod
    def expanded(self) -> int: ...

    @abstractmethod
    def advance(self, until: float) -> int:
        """Run the loop until `expanded` is `until`, or an alarm rings. Say why it returned."""

    @abstractmethod
    def grow(self, grower: Grower) -> None:
        """Make the room for which the loop returned FULL."""

    @abstractmethod
    def note(self) -> str:
        """A few words for the progress bar."""

    @abstractmethod
    def state_in_hand(self) -> State | None:
        """The state that was being expanded when an error came up."""

    @abstractmethod
    def trail(self, solved: bool) -> Trail:
        """The path to the goal, or else to the closest state."""

    @abstractmethod
    def lower_bound(self, status: Status) -> Cost: ...

    @abstractmethod
    def counters(self, cost: Cost | None) -> dict[str, Any]:
        """The fields of `Stats`, but for the times."""

    def irreproducible(self, how: str) -> InputError:
        """The error for an answer that the problem's Python methods do not bear out."""
        if self.engine.name == "python":
            return InputError(f"the problem answered differently when asked again: {how}")
        from searchkit.compiler.layout import at_class

        reason = f"compiled, it is not the same as in Python ({how})"
        hint = "; look for NumPy integers that wrap"
        return CompileError(at_class(type(self.task.moves.problem), reason + hint))


class _Memory:
    """Counts what containers claim. Python's objects are also measured, since states vary."""

    def __init__(self, limit: float | None) -> None:
        self.limit = limit
        self.claimed = 0
        self.resident_before: int | None = None

    def claim(self, size: int) -> None:
        if self.claimed + size > (self.limit if self.limit is not None else _SURELY_FREE):
            self._check(self.claimed + size)
        self.claimed += size

    def measure(self) -> None:
        resident = machine.resident_memory()
        if self.resident_before is None:
            self.resident_before = resident - self.claimed
        self._check(resident - self.resident_before)

    def _check(self, size: int) -> None:
        if self.limit is None:
            self.limit = self.claimed + machine.usable_memory()
        if size > self.limit:
            raise MemoryError


def drive(search: Search, title: str) -> Status:
    """Run a search to its end or to a limit. Python handles signals between the slices."""
    began = perf_counter()
    try:
        return _drive(search, title)
    except MemoryError:
        return Status.MEMORY_LIMIT
    finally:
        search.seconds += perf_counter() - began


def finish(search: Search) -> bool:
    """Run a search of a finite space to its end, with no limits. Say whether it found a path."""
    with ticking(*search.alarms):
        while (outcome := search.advance(math.inf)) in (PAUSED, FULL):
            if outcome == FULL:
                search.grow(_Memory(math.inf))
    return outcome == SOLVED


def _drive(search: Search, title: str) -> Status:
    options, memory = search.task.options, search.memory
    now = measured = perf_counter()
    deadline = now + options.max_seconds - search.seconds
    with progress_bar(title, None, "nodes") as bar, ticking(*search.alarms):
        while True:
            outcome = search.advance(options.max_expanded)
            now = perf_counter()
            if outcome in _ENDINGS:
                return _ENDINGS[outcome]
            if outcome == PAUSED and search.expanded >= options.max_expanded:
                return Status.NODE_LIMIT
            if now >= deadline:
                return Status.TIME_LIMIT
            if outcome == FULL:
                search.grow(memory)
                now = perf_counter()
            if now - measured > _MEASURE_SECONDS:
                measured = now
                bar.advance(search.expanded, search.note())
                if check := watchdog.get():
                    check()
                if search.engine.name == "python":
                    memory.measure()
