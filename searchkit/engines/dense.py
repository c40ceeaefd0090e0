"""The compiled engine's node table for a problem whose states are the numbers below a count."""

from contextlib import suppress
from typing import Any

import numpy as np

from searchkit.compiler.slots import Slots
from searchkit.engines.table import Table
from searchkit.model.node import NONE
from searchkit.model.problem import Action, State
from searchkit.support.compilable import compilable, in_python
from searchkit.support.machine import Grower

MOST_STATES = 2**30
_LAST_STAMP = 2**31 - 1
_MOST_IDLE = 8
_idle: list[tuple[Slots, int]] = []  # indexes that no search is using, each with its `base`


@compilable(guard=False)
class DenseTable(Table):
    """`index[state]` is `base` plus the state's number. A lower value is an earlier search's.

    So an index is never cleared, and passes from search to search: each pays for what it
    explores, and not for the size of the space.
    """

    __slots__ = ("base", "count", "index", "used")

    def __init__(self, sample: Any, action: Action, grower: Grower, count: int) -> None:
        super().__init__(sample, action, grower, min(count + 64, 1 << 18))
        self.count, self.used = count, 0
        with suppress(IndexError):
            self.index, self.base = _idle.pop()
        if not hasattr(self, "index") or len(self.index) < count:
            self.index, self.base = Slots(np.int32(0), count, zeroed=True), 1
        self.clear()

    def __del__(self) -> None:
        if hasattr(self, "base") and len(_idle) < _MOST_IDLE:
            _idle.append((self.index, self.base + self.used))

    def clear(self) -> None:
        self.base, self.used = self.base + self.used, 0
        self.stored = self.top = 0
        if self.base + self.count > _LAST_STAMP:
            self._renew()

    @in_python
    def _renew(self) -> None:
        self.index, self.base = Slots(np.int32(0), len(self.index), zeroed=True), 1

    def peek(self, state: State) -> int:
        return self.number(state, NONE)

    def find(self, state: State) -> int:
        return self.peek(state) if state in range(self.count) else NONE

    def number(self, state: State, fresh: int) -> int:
        if not 0 <= state < self.count:
            raise IndexError("a state is not in range(state_count)")
        known: int = self.index[state] - self.base
        if known >= 0:
            return known
        if fresh != NONE:
            self.index[state] = self.base + fresh
            self.used = fresh + 1
        return fresh
