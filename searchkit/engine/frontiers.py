"""The compiled engine's priority queues. Both give the order (key, tie, age) exactly."""

import numpy as np

from searchkit.bits import trailing_zeros
from searchkit.engine.base import NONE, Grower
from searchkit.engine.slots import Slots
from searchkit.engine.words import precedes
from searchkit.marking import compilable
from searchkit.problem import Cost

_NODE_BITS = 31
_NODE = 2**_NODE_BITS - 1
_MOST_PUSHES = 2**32 - 1
LEVELS = 256  # keys and ties below this go into buckets


@compilable(guard=False)
class Heap:
    """A binary heap of (key, tie, the order of pushing above the node's number)."""

    __slots__ = ("entries", "pushed", "reversal", "size")

    def __init__(self, key: Cost, tie: Cost, newest_first: bool) -> None:
        self.entries = Slots((key, tie, 0), 2048)
        self.reversal = _MOST_PUSHES if newest_first else 0
        self.clear()

    def clear(self) -> None:
        self.size = self.pushed = 0

    def push(self, key: Cost, tie: Cost, node: int) -> None:
        self.rise(self.size, (key, tie + 0, (self.pushed ^ self.reversal) << _NODE_BITS | node))
        self.size += 1
        self.pushed += 1

    def first(self) -> int:
        """The next node, or NONE."""
        return self.entries[0][2] & _NODE if self.size else NONE

    def drop_first(self) -> None:
        # The hole sinks to a leaf and the last entry rises from there, with fewer comparisons
        # than if that entry sank. It also stays in place meanwhile, as a right child to compare.
        self.size -= 1
        hole, child = 0, 1
        while child < self.size:
            child += precedes(self.entries[child + 1], self.entries[child])
            self.entries[hole] = self.entries[child]
            hole, child = child, 2 * child + 1
        self.rise(min(hole, self.size), self.entries[self.size])

    def rise(self, hole: int, entry: tuple[Cost, Cost, int]) -> None:
        while hole and precedes(entry, self.entries[hole - 1 >> 1]):
            self.entries[hole] = self.entries[hole - 1 >> 1]
            hole = hole - 1 >> 1
        self.entries[hole] = entry

    def spare(self) -> int:
        """How many more entries fit."""
        return min(len(self.entries) - self.size, _MOST_PUSHES - self.pushed)

    def grow(self, needed: int, grower: Grower) -> None:
        """Make room for `needed` more entries."""
        if self.pushed + needed > _MOST_PUSHES:
            raise MemoryError
        if self.spare() < needed:
            self.entries.grow((self.size + needed) * 3 // 2, grower)


@compilable(guard=False)
class Buckets:
    """A linked list for each pair of small integers (key, tie), and a heap for all other pairs.

    A link is (node, next link). `occupied` has a bit for each bucket, and `least` is the first
    occupied bucket whenever there is one. Free links are chained from `free`.
    """

    __slots__ = (
        "free", "heads", "heap", "least", "links", "newest_first", "occupied", "size", "tails",
    )  # fmt: skip

    def __init__(self, newest_first: bool) -> None:
        self.heap = Heap(0, 0, newest_first)
        self.newest_first = newest_first
        self.links = Slots((np.int32(0), np.int32(0)), 1024)
        self.heads = Slots(np.int32(0), LEVELS**2)
        self.tails = Slots(np.int32(0), LEVELS**2)
        self.clear()

    def clear(self) -> None:
        self.heap.clear()
        self.occupied = Slots(0, LEVELS**2 // 64, zeroed=True)
        self.size = self.least = 0
        self.free = NONE

    def push(self, key: int, tie: int, node: int) -> None:
        if key >= LEVELS or tie >= LEVELS:
            self.heap.push(key, tie, node)
            return
        link = self.size  # with no free link, the first `size` links are the ones in use
        if self.free != NONE:
            link = self.free
            self.free = self.links[link][1]
        bucket = key * LEVELS + tie
        if not self.occupied[bucket >> 6] >> (bucket & 63) & 1:
            self.occupied[bucket >> 6] |= 1 << (bucket & 63)
            self.links[link] = node, NONE
            self.heads[bucket] = self.tails[bucket] = link
            if self.size == 0 or bucket < self.least:
                self.least = bucket
        elif self.newest_first:
            self.links[link] = node, self.heads[bucket]
            self.heads[bucket] = link
        else:
            self.links[link] = node, NONE
            self.links[self.tails[bucket]] = self.links[self.tails[bucket]][0], link
            self.tails[bucket] = link
        self.size += 1

    def heap_is_first(self) -> bool:
        if self.size == 0 or self.heap.size == 0:
            return self.size == 0
        return precedes(self.heap.entries[0], (self.least // LEVELS, self.least % LEVELS, 0))

    def first(self) -> int:
        if self.heap_is_first():
            return self.heap.first()
        return self.links[self.heads[self.least]][0]  # type: ignore[no-any-return]

    def drop_first(self) -> None:
        if self.heap_is_first():
            self.heap.drop_first()
            return
        bucket = self.least
        link = self.heads[bucket]
        following = self.heads[bucket] = self.links[link][1]
        self.links[link] = NONE, self.free
        self.free = link
        self.size -= 1
        if following != NONE:
            self.links.prefetch(following)
            return
        place = bucket >> 6
        self.occupied[place] ^= 1 << (bucket & 63)
        if self.size:
            while not self.occupied[place]:
                place += 1
            self.least = place << 6 | trailing_zeros(self.occupied[place])

    def spare(self) -> int:
        return min(len(self.links) - self.size, self.heap.spare())

    def grow(self, needed: int, grower: Grower) -> None:
        self.heap.grow(needed, grower)
        if len(self.links) - self.size < needed:
            self.links.grow((self.size + needed) * 5 // 4, grower)
