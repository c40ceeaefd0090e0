"""What a loop writes down for a trace. Compiled without a log, a loop has no trace of one."""

from contextvars import ContextVar
from typing import Any

import attrs

from searchkit.model.problem import Cost, Problem, State
from searchkit.support.compilable import compilable

# An event is (kind, state, the state before it on its path, g, h, its priority).
EXPANDED, OPENED, SKIPPED, FORGOTTEN, RESTARTED = range(5)
BACKWARD = 8  # added to a kind, in a search from the goal
MOST_BYTES = 1 << 30


@attrs.define
class Recording:
    """A request for logs, and the log of each search that has run since."""

    most_steps: int
    with_skipped: bool
    logs: list[tuple[Problem, "Log"]] = attrs.field(factory=list)


recording: ContextVar[Recording | None] = ContextVar("recording", default=None)


@compilable(guard=False)
class NoLog:
    __slots__ = ()
    is_on = False

    def note(self, kind: int, state: State, parent: State, g: Cost, h: Cost, key: Cost) -> None:
        pass


@compilable(guard=False)
class Log(NoLog):
    """Events until there are too many. `keeps_copies` if a state can be open several times."""

    __slots__ = ("events", "is_cut", "keeps_copies", "latest", "size", "steps_left", "with_skipped")
    is_on = True

    def __init__(self, events: Any, wanted: Recording) -> None:
        self.events, self.steps_left = events, wanted.most_steps
        self.with_skipped = wanted.with_skipped
        self.size = self.latest = 0
        self.is_cut = self.keeps_copies = False

    def note(self, kind: int, state: State, parent: State, g: Cost, h: Cost, key: Cost) -> None:
        if self.is_cut or (kind % BACKWARD == SKIPPED and not self.with_skipped):
            return
        if kind % BACKWARD == EXPANDED:
            self.latest = self.size
            self.steps_left -= 1
        if self.steps_left < 0 or self.size == len(self.events):
            self.size, self.is_cut = self.latest, True
            return
        self.events[self.size] = kind, state, parent, g, h, key
        self.size += 1

    def columns(self) -> list[Any]:
        """An array for each field of the events."""
        import numpy as np

        if not isinstance(self.events, EventList):
            return [self.events.memory[f"f{field}"][: self.size] for field in range(6)]
        rows = self.events.first(self.size)
        return [np.fromiter((row[n] for row in rows), object, len(rows)) for n in range(6)]

    def expansions(self) -> list[Any]:
        if isinstance(self.events, EventList):
            return [
                event for event in self.events.first(self.size) if event[0] % BACKWARD == EXPANDED
            ]
        written = self.events.memory[: self.size]
        return self.events.plain(written[written["f0"] % BACKWARD == EXPANDED])  # type: ignore[no-any-return]


class EventList(dict[int, Any]):
    """Room for a log in Python."""

    def __len__(self) -> int:
        return MOST_BYTES // 200

    def first(self, count: int) -> list[Any]:
        return [self[place] for place in range(count)]
