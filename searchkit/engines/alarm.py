"""Tell a loop when to look up from its work: at a count of expansions, or after a short time.

A loop reads no clock. It compares its count with one word in memory, and a thread sets that word
below zero at every tick. So the wait for a limit or for Ctrl-C is a tick and one expansion, however
slow expansions have become.
"""

import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from searchkit.compiler.primitives import reread
from searchkit.support.compilable import compilable

TICK_SECONDS = 0.02
_IDLE_TICKS = 50  # after which the thread ends
_NEVER = 2**62
TICK = -1
"""A count at which an alarm rings only if time has passed."""


@compilable(guard=False)
class Alarm:
    __slots__ = ("cell",)

    def __init__(self, cell: Any) -> None:
        self.cell = cell

    def set(self, count: float) -> None:
        self.cell[0] = int(min(count, _NEVER))

    def ring(self) -> None:
        self.cell[0] = TICK

    def rings_at(self, count: int) -> bool:
        return count >= reread(self.cell)


class _Ticker:
    def __init__(self) -> None:
        self.alarms: set[Alarm] = set()
        self.lock, self.is_running = threading.Lock(), False

    def add(self, *alarms: Alarm) -> None:
        with self.lock:
            self.alarms.update(alarms)
            if not self.is_running:
                threading.Thread(target=self._tick, name="searchkit-alarm", daemon=True).start()
                self.is_running = True

    def _tick(self) -> None:
        idle = 0
        while True:
            time.sleep(TICK_SECONDS)
            with self.lock:
                for alarm in list(self.alarms):
                    alarm.ring()
                idle = 0 if self.alarms else idle + 1
                if idle > _IDLE_TICKS:
                    self.is_running = False
                    return


_ticker = _Ticker()
if hasattr(os, "register_at_fork"):  # a child has none of its parent's threads
    os.register_at_fork(after_in_child=_ticker.__init__)  # type: ignore[misc]


@contextmanager
def ticking(*alarms: Alarm) -> Iterator[None]:
    """Meanwhile, these alarms ring at every tick."""
    try:
        _ticker.add(*alarms)
        yield
    finally:
        _ticker.alarms.difference_update(alarms)
