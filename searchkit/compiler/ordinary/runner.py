"""Python's side of a search in compiled code: it answers what that cannot, and checks the rest."""

import collections
import math
from typing import Any

import numpy as np

from searchkit.compiler.ordinary import classes, entries, heap
from searchkit.compiler.ordinary.program import Program
from searchkit.compiler.ordinary.runtime import machine, searching, values
from searchkit.errors import CompileError, at_line, brief
from searchkit.support.machine import Grower, ask_for_huge_pages

MOST_CHILDREN, WIDEST = 1 << 16, 256  # of a state; words in a key
_FIRST_POOL, _FIRST_INDEX, _LARGEST_POOL = 1 << 12, 1 << 10, 1 << 32  # words
_PATIENCE, _SHARE = 200, 0.2  # calls that Python may have to make again, and then their share
_REDONE = (
    "Python has to redo most calls here, for a value or an operation that compiled code does not "
    f"have, such as an integer beyond 125 bits; {classes.INSTEAD}"
)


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
        memory.hooks += heap.weakly(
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
            heap.reserved(8 * MOST_CHILDREN * (width + 2)),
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
        return heap.callable_at(heap.addresses()[function])(self.heap.address, argument)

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
                    raise CompileError(at_line(*place, _REDONE))
                self.entries[entry, searching.ADDRESS] = 0
        return found

    def compare(self, entry: int, found: Any, first: Any, second: Any) -> None:
        function = self.program.entries[entry]
        if not _agree(found, expected := function(self.origin, first, second)):
            raise CompileError(
                f"cannot compile {self.title}: for {brief(first)}, its {function.__name__} are "
                f"{brief(expected)} in Python, and {brief(found)} when compiled. Do they depend on "
                "the order of a set, or on something that changes during the search?"
            )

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
            reindex = heap.callable_at(heap.addresses()[searching.reindex], 2)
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
        culprit = f" such as {brief(self.heap.refused)}" if self.heap.refused is not None else ""
        raise CompileError(f"cannot compile {self.title}: a state or a cost holds a value{culprit}")


def _agree(found: Any, expected: Any) -> bool:
    """Children may come in another order, and a sum over a set may be rounded otherwise."""
    if not isinstance(expected, list):
        return bool(found == expected) or math.isclose(found, expected)
    costs: list[dict[Any, list[Any]]] = [collections.defaultdict(list) for _ in range(2)]
    for steps, listed in zip((found, expected), costs, strict=True):
        for place in range(0, len(steps), searching.STEP_WORDS):
            listed[steps[place + 1], steps[place + 2]].append(steps[place])
    return costs[0].keys() == costs[1].keys() and all(
        len(own) == len(other := costs[1][step]) and all(map(_agree, sorted(own), sorted(other)))
        for step, own in costs[0].items()
    )
