"""The Python engine: loops run as they are, on lists, a dict and `heapq`."""

import functools
from collections.abc import Callable, Iterable, Sequence
from heapq import heappop, heappush
from itertools import islice
from typing import Any

from searchkit.compiler.primitives import leading
from searchkit.engines.base import Engine
from searchkit.engines.log import EventList
from searchkit.model.node import NONE
from searchkit.model.problem import NO_ACTION, Action, Cost, State
from searchkit.support.machine import Grower

MOST_CHILDREN = 10_000_000  # of one state
_NEVER_FULL = 2**29  # small enough for CPython's quickest integers
_NODE_BYTES = 200  # about what a node's tuple and its dict entry take, without its state


class PythonEngine(Engine):
    name = "python"
    no_action = NO_ACTION
    g = h = number = 0
    memo = state = None

    def __init__(self) -> None:
        self.backward = self

    def link(self, loop: Callable[..., Any], *arguments: Any) -> Callable[..., Any]:
        return loop

    def slots(self, sample: Any, count: int) -> "List":
        return List([sample] * count)

    def filled(self, states: Sequence[State]) -> Any:
        return states

    def table(self, sample: Any, grower: Grower) -> "DictTable":
        return DictTable(grower)

    def frontier(self, keys: tuple[Any, Any], newest_first: bool) -> "HeapqFrontier":
        return HeapqFrontier(newest_first)

    def tally(self, f: Cost, grower: Grower) -> "DictTally":
        return DictTally()

    def events(self) -> Any:
        return EventList()


class List(list[Any]):
    """A list with the methods of `Slots`."""

    def first(self, count: int) -> list[Any]:
        return self[:count]

    def plain(self, records: Any) -> list[Any]:
        return records.tolist()  # type: ignore[no-any-return]

    def grow(self, count: int, grower: Grower) -> None:
        grower.claim((count - len(self)) * (_NODE_BYTES if isinstance(self[0], tuple) else 8))
        self.extend(self[:1] * (count - len(self)))


class DictTable:
    """See `table.HashTable`, which has the same interface."""

    def __init__(self, grower: Grower) -> None:
        self.grower = grower
        self.nodes: list[Any] = [None] * 256
        self.marks = [0] * 256
        self.children: list[tuple[Action, State]] = []
        self.numbers: dict[State, int] = {}
        self.number = self.numbers.setdefault
        self.stored, self.room, self.top = 0, 256, 0

    def clear(self) -> None:
        self.numbers.clear()
        self.stored = self.top = 0

    def find(self, state: State) -> int:
        return self.numbers.get(state, NONE)

    peek = find

    def prefetch(self, state: State) -> None:
        pass

    def gather(self, successors: Iterable[tuple[Action, State]]) -> int:
        self.children[self.top :] = islice(successors, MOST_CHILDREN)
        if len(self.children) - self.top == MOST_CHILDREN:
            raise MemoryError
        self.top = len(self.children)
        return self.top

    def release(self, first: int, end: int) -> None:
        if self.top == end:
            self.top = first

    def grow(self) -> None:
        more = 64 + max(self.stored // 8, min(self.stored, 4096))
        self.reserve(self.room + more)

    def reserve(self, count: int) -> None:
        if (more := count - self.room) > 0:
            self.grower.claim(more * _NODE_BYTES)
            self.nodes += [None] * more
            self.marks += [0] * more
            self.room = count

    def column(self, field: str) -> Any:
        import numpy as np

        values = [getattr(node, field) for node in self.nodes[: self.stored]]
        is_plain = all(type(value) in (int, float) for value in values)
        return np.array(values) if is_plain else np.fromiter(values, object, self.stored)

    def field(self, number: int, name: str) -> Any:
        return getattr(self.nodes[number], name)

    def all_marks(self) -> Any:
        import numpy as np

        return np.array(self.marks[: self.stored])

    def least_f(self, highest_mark: int, step: Cost, stepping_mark: int) -> Cost | None:
        pairs = zip(self.nodes, self.marks[: self.stored], strict=False)
        found = [
            node.g + (step if mark >= stepping_mark and step > node.h else node.h)
            for node, mark in pairs
            if mark <= highest_mark
        ]
        return min(found, default=None)


class HeapqFrontier:
    """See `frontiers.Heap`, which has the same interface."""

    def __init__(self, newest_first: bool) -> None:
        self.entries: list[Any] = []
        self.drop_first = functools.partial(heappop, self.entries)
        self.order = 0
        self.tick = -1 if newest_first else 1
        self.has_tuples = False

    def as_tuples(self, key: Any, tie: Any) -> tuple[Any, Any]:
        """From the first tuple on, a number is held as a tuple of one, so that they compare."""
        if not self.has_tuples:
            self.has_tuples = True
            self.entries[:] = [((key,), (tie,), *rest) for key, tie, *rest in self.entries]
        return key if type(key) is tuple else (key,), tie if type(tie) is tuple else (tie,)

    def push(self, key: Any, tie: Any, node: int) -> None:
        if self.has_tuples or type(key) is tuple or type(tie) is tuple:
            key, tie = self.as_tuples(key, tie)
        self.order = order = self.order + self.tick
        heappush(self.entries, (key, tie, order, node))

    def first(self) -> int:
        return self.entries[0][3] if self.entries else NONE

    def _first_key(self) -> Cost:
        return leading(self.entries[0][0])

    def clear(self) -> None:
        self.entries.clear()

    def spare(self) -> int:
        return _NEVER_FULL

    def grow(self, needed: int, grower: Grower) -> None:
        pass


class DictTally:
    """See `tally.Tally`, which has the same interface."""

    def __init__(self) -> None:
        self.counts: dict[Cost, int] = {}

    def add(self, f: Cost, count: int) -> None:
        self.counts[f] = self.counts.get(f, 0) + count

    def clear(self) -> None:
        self.counts.clear()

    def below(self, bound: Cost) -> int:
        return sum(count for f, count in self.counts.items() if f < bound)

    def layers(self, most: int) -> dict[int, int]:
        if len(self.counts) > most or any(f % 1 for f in self.counts):
            return {}
        return {int(f): self.counts[f] for f in sorted(self.counts)}
