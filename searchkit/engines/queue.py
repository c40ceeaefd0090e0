"""A priority queue in which a node's key can change, for either engine."""

from typing import Any

from searchkit.engines.base import Engine
from searchkit.model.node import NONE
from searchkit.support.compilable import compilable
from searchkit.support.machine import Grower


@compilable(guard=False)
class KeyedHeap:
    """A binary heap that holds each node at most once. Keys are tuples of numbers.

    `places[node]` is the node's place in `entries` if that place holds it, and otherwise anything.
    """

    __slots__ = ("entries", "places", "size")

    def __init__(self, engine: Engine, key: tuple[Any, ...], count: int) -> None:
        self.entries = engine.slots((key, 0), count)
        self.places = engine.slots(0, count)
        self.size = 0

    def first(self) -> int:
        return self.entries[0][1] if self.size else NONE

    def holds(self, node: int) -> bool:
        place = self.places[node]
        return bool(0 <= place < self.size and self.entries[place][1] == node)

    def put(self, node: int, key: tuple[Any, ...]) -> None:
        """Add a node, or give it another key."""
        if not self.holds(node):
            self.places[node] = self.size
            self.size += 1
        self.settle(self.places[node], (key, node))

    def remove(self, node: int) -> None:
        if self.holds(node):
            self.size -= 1
            if self.places[node] < self.size:
                self.settle(self.places[node], self.entries[self.size])

    def settle(self, hole: int, entry: tuple[Any, int]) -> None:
        entries = self.entries
        while hole and entry < entries[hole - 1 >> 1]:
            self.fill(hole, entries[hole - 1 >> 1])
            hole = hole - 1 >> 1
        while 2 * hole + 1 < self.size:
            child = 2 * hole + 1
            if child + 1 < self.size and entries[child + 1] < entries[child]:
                child += 1
            if not entries[child] < entry:
                break
            self.fill(hole, entries[child])
            hole = child
        self.fill(hole, entry)

    def fill(self, place: int, entry: tuple[Any, int]) -> None:
        self.entries[place] = entry
        self.places[entry[1]] = place

    def grow(self, count: int, grower: Grower) -> None:
        """Make room for the nodes below `count`."""
        self.entries.grow(count, grower)
        self.places.grow(count, grower)
