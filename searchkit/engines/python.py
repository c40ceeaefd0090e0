"""The Python engine: loops run as they are, on lists, a dict and `heapq`."""

import functools
from collections.abc import Callable, Iterable, Sequence
from heapq import heappop, heappush
from itertools import islice
from typing import Any

from searchkit.engines.base import NONE, Engine, Grower
from searchkit.engines.log import EventList
from searchkit.model.problem import NO_ACTION, Action, Cost, State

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

    def table(self, sample: tuple[Any, ...]) -> "DictTable":
        return DictTable()

    def frontier(self, key: Cost, newest_first: bool) -> "HeapqFrontier":
        return HeapqFrontier(newest_first)

    def tally(self, f: Cost) -> "DictTally":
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

    def __init__(self) -> None:
        self.width = 64
        self.nodes: list[Any] = [None] * 256
        self.marks = [0] * 256
        self.children: list[tuple[Action, State]] = []
        self.gathered = functools.partial(islice, self.children)
        self.numbers: dict[State, int] = {}
        self.number = self.numbers.setdefault

    def find(self, state: State) -> int:
        return self.numbers.get(state, NONE)

    peek = find

    def prefetch(self, state: State) -> None:
        pass

    def column(self, field: int, count: int) -> Any:
        import numpy as np

        values = [node[field] for node in self.nodes[:count]]
        is_plain = all(type(value) in (int, float) for value in values)
        return np.array(values) if is_plain else np.fromiter(values, object, count)

    def first_marks(self, count: int) -> Any:
        import numpy as np

        return np.array(self.marks[:count])

    def gather(self, successors: Iterable[tuple[Action, State]]) -> int:
        children = self.children
        children.clear()
        children += islice(successors, self.width + 1)
        return len(children)

    def spare(self, stored: int) -> int:
        return len(self.nodes) - stored

    def widen(self, grower: Grower) -> None:
        grower.claim(self.width * _NODE_BYTES)
        self.width *= 2

    def grow(self, stored: int, needed: int, grower: Grower) -> None:
        if self.spare(stored) < needed:
            self.grow_nodes(len(self.nodes) + needed + max(stored // 8, min(stored, 4096)), grower)

    def grow_nodes(self, wanted: int, grower: Grower) -> None:
        more = max(wanted - len(self.nodes), 0)
        grower.claim(more * _NODE_BYTES)
        self.nodes += [None] * more
        self.marks += [0] * more


class HeapqFrontier:
    """See `frontiers.Heap`, which has the same interface."""

    def __init__(self, newest_first: bool) -> None:
        self.entries: list[tuple[Cost, Cost, int, int]] = []
        self.drop_first = functools.partial(heappop, self.entries)
        self.order = 0
        self.tick = -1 if newest_first else 1

    def push(self, key: Cost, tie: Cost, node: int) -> None:
        self.order = order = self.order + self.tick
        heappush(self.entries, (key, tie, order, node))

    def first(self) -> int:
        return self.entries[0][3] if self.entries else NONE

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

    def spare(self) -> int:
        return _NEVER_FULL

    def grow(self, grower: Grower) -> None:
        pass

    def below(self, bound: Cost) -> int:
        return sum(count for f, count in self.counts.items() if f < bound)

    def layers(self, most: int) -> dict[int, int]:
        if len(self.counts) > most or any(f % 1 for f in self.counts):
            return {}
        return {int(f): self.counts[f] for f in sorted(self.counts)}
