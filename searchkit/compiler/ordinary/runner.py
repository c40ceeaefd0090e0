"""Python's side of a search in compiled code: it answers what that cannot, and checks the rest."""

import collections
import math
from typing import Any

import numpy as np

from searchkit.compiler.ordinary import classes, entries, heap, native
from searchkit.compiler.ordinary.program import Program
from searchkit.compiler.ordinary.runtime import machine, searching, values
from searchkit.errors import CompileError, at_line, brief
from searchkit.support.machine import Grower, ask_for_huge_pages

MOST_CHILDREN, WIDEST = 1 << 16, 256  # of a state; words in a key
_FIRST_POOL, _FIRST_INDEX, _LARGEST_POOL = 1 << 12, 1 << 10, 1 << 32  # words
_PATIENCE, _SHARE = 200, 0.2  # calls that Python may have to make again, and then their share
_REDONE = (
    "compiled code has no sure answer for the values that it meets here, as with the state {}, so "
    "Python has to redo most calls; look for huge integers, NumPy's, and objects of other libraries"
)
_WHY_THEY_DIFFER = "Does it depend on the order of a set, or on something that changes meanwhile?"


class RefitError(Exception):
    """The search has to begin again, since its states or its costs need to be held otherwise."""


class Runner:
    """
    Attributes:
        given: Where a state's key is written before a call, and then that of its action.
        found: The children of the latest expansion.
        redone: For each entry, how many calls Python has made again.
    """

    def __init__(self, program: Program, memory: heap.Heap, origin: Any, title: str) -> None:
        self.program, self.heap, self.origin, self.title = program, memory, origin, title
        self.registers, self.redone = memory.registers, [0] * len(program.entries)
        self.entries = np.zeros((len(program.entries), searching.ENTRY_WORDS), np.int64)
        self.entries[:, searching.ADDRESS] = program.addresses(title)
        memory.put(
            {searching.ENTRIES: self.entries.ctypes.data, searching.MOST_FOUND: MOST_CHILDREN}
        )
        memory.hooks += native.weakly(
            self.answer, self.compare, self._grow, self._refuse, self._receive
        )
        self._received: Any = None
        self._is_mixed = False
        self.grower: Grower | None = None

    def fit(self, width: int, most_pooled: int | None = None) -> None:
        """Make room for keys of so many words. Those from before mean nothing any more.

        If the pool outgrows `most_pooled` words, the keys are to be made wider.
        """
        self._most_pooled, self.grower = most_pooled, None
        self.registers[searching.BY_EQUALITY] = self._is_mixed
        self.given, self.found = (
            np.zeros(width + 1, np.int64),
            native.reserved(8 * MOST_CHILDREN * (width + 2)),
        )
        self._pool, self._index = np.empty(_FIRST_POOL, np.int64), np.zeros(_FIRST_INDEX, np.int64)
        self.heap.put({searching.WIDTH: width, searching.CHILDREN: 0, searching.LONGEST: 0})
        self.heap.put(
            {searching.GIVEN: self.given.ctypes.data, searching.FOUND: self.found.ctypes.data}
        )
        self.heap.put({searching.POOL_USED: 1, searching.POOLED: 0})
        self._point_at_pool()

    def run(self, function: Any, argument: int = 0) -> int:
        """One of `searching`."""
        return native.callable_at(native.addresses()[function])(self.heap.address, argument)

    def key_of(self, state: Any) -> tuple[int, ...]:
        self.run(searching.encode, id(state))
        return tuple(self.given[:-1].tolist())

    def state_of(self, key: tuple[int, ...]) -> Any:
        self.given[:-1] = key
        self.run(searching.decode)
        return self._received

    def _receive(self, _: int, state: Any, *unused: None) -> None:
        self._received = state

    def answer(self, entry: int, error: int | None, first: Any, second: Any) -> Any:
        """Python's, to a call that compiled code could not finish."""
        found = self.program.entries[entry](self.origin, first, second)
        if error is not None:
            place = list(self.program.lessons.places)[error >> machine.ERROR_BITS]
            if error & machine.ERROR_MASK == machine.SHARED:
                raise CompileError(
                    at_line(*place, "it changes a field or a global; keep that in the state")
                )
            self.redone[entry] += 1
            if self.redone[entry] > _PATIENCE + _SHARE * self.entries[entry, searching.CALLS]:
                if entry in (entries.STEPS, entries.BACKWARD_STEPS):
                    raise CompileError(at_line(*place, _REDONE.format(brief(first))))
                self.entries[entry, searching.ADDRESS] = 0
        return found

    def compare(self, entry: int, found: Any, first: Any, second: Any) -> None:
        function = self.program.entries[entry]
        if how := _difference(found, function(self.origin, first, second)):
            what = function.__name__.replace("_", " ")
            raise self.differs(f"its {what} for {brief(first)} differ, {how}")

    def differs(self, how: str) -> CompileError:
        return CompileError(f"cannot compile {self.title}: {how}. {_WHY_THEY_DIFFER}")

    def _grow(self, words: int, *unused: None) -> None:
        used, count = self.registers[[searching.POOL_USED, searching.POOLED]].tolist()
        if used + words + 4 > len(self._pool):
            if (size := (used + words) * 5 // 4 + _FIRST_POOL) > _LARGEST_POOL:
                raise MemoryError
            self._check_pool(size)
            self._claim(size - len(self._pool))
            self._pool.resize(size, refcheck=False)  # a large one is remapped, and not copied
            ask_for_huge_pages(self._pool.ctypes.data, self._pool.nbytes)
        index = self._index
        if 3 * count > 2 * (len(index) - 1):
            self._claim(len(index))
            self._index = np.zeros(2 * len(index), np.int64)
        self._point_at_pool()
        if index is not self._index:
            reindex = native.callable_at(native.addresses()[searching.reindex], 2)
            reindex(self.heap.address, index.ctypes.data, len(index))

    def _check_pool(self, size: int) -> None:
        if self._most_pooled and size > self._most_pooled:
            if (
                len(self.given) - 1 < self.registers[searching.LONGEST] <= WIDEST
                and not self._is_mixed
            ):
                raise RefitError
            raise CompileError(
                f"cannot compile {self.title} for a search that forgets its states: they take over "
                f"{8 * WIDEST} bytes, or hold equal values of different types, such as 1 and 1.0"
            )

    def _claim(self, words: int) -> None:
        if self.grower:
            self.grower.claim(8 * words)

    def _point_at_pool(self) -> None:
        self.heap.put(
            {searching.POOL: self._pool.ctypes.data, searching.POOL_SIZE: len(self._pool)}
        )
        self.heap.put(
            {searching.INDEX: self._index.ctypes.data, searching.INDEX_MASK: len(self._index) - 1}
        )

    def _refuse(self, error: int, *unused: None) -> None:
        if error & machine.ERROR_MASK == machine.REFIT:
            self._is_mixed |= bool(self.registers[values.IS_MIXED])
            self.registers[values.IS_MIXED] = False
            raise RefitError
        raise CompileError(f"cannot compile {self.title}: {self._why_not_held()}")

    def _why_not_held(self) -> str:
        cls = self.heap.refused_class
        if cls is int:
            return "a state or a cost has an integer beyond 125 bits; use a frozenset or a tuple"
        if cls is not None:
            return f"a state or a cost holds a {cls.__name__}; {classes.FREEZE_IT}"
        return (
            "a state is not hashable, or is beyond a limit (1 MB, 100 levels of nesting, "
            f"{MOST_CHILDREN:,} successors), or a cost is no integer of 62 bits and no real"
        )


def _difference(found: Any, expected: Any) -> str | None:
    """Children may come in another order, and a sum over a set may be rounded otherwise."""
    if not isinstance(expected, list):
        if found == expected or math.isclose(found, expected):
            return None
        return f"{brief(expected)} in Python and {brief(found)} when compiled"
    ours, pythons = _costs_by_step(found), _costs_by_step(expected)
    for step in ours | pythons:
        own, other = sorted(ours[step]), sorted(pythons[step])
        if len(own) != len(other) or any(map(_difference, own, other)):
            return f"with the costs {other} in Python and {own} when compiled, to {brief(step[0])}"
    return None


def _costs_by_step(steps: list[Any]) -> dict[Any, list[Any]]:
    costs = collections.defaultdict(list)
    for place in range(0, len(steps), searching.STEP_WORDS):
        costs[steps[place + 1], steps[place + 2]].append(steps[place])
    return costs
