"""The compiled engine's priority queues. Both give the order (key, tie, age) exactly."""

from numbers import Integral
from typing import Any

import numpy as np

from searchkit.compiler.primitives import choose, entry_of, from_ordinal, precedes
from searchkit.compiler.slots import Slots
from searchkit.model.node import NONE
from searchkit.model.problem import Cost
from searchkit.support.bits import trailing_zeros
from searchkit.support.compilable import compilable
from searchkit.support.machine import Grower

_NODE_BITS = 31
_NODE = 2**_NODE_BITS - 1
_MOST_PUSHES = 2**32 - 1
_FRONT = 16
_NUMBER = np.int32(0)
LEVELS = 256  # keys and ties below this go into buckets


def _plain(like: Any) -> Any:
    if type(like) in (int, float):
        return type(like)()
    if isinstance(like, tuple):
        return tuple(map(_plain, like))
    return 0 if isinstance(like, Integral) else 0.0


@compilable(guard=False)
class Heap:
    """A binary heap of (key, tie, the order of pushing above the node's number), as ordinals.

    A child is often the next to be expanded. So an entry that precedes the whole heap waits in
    `_front`, which is short and sorted with its first entry last, and never enters the heap.
    """

    __slots__ = ("_entries", "_front", "_in_front", "_like", "_pushed", "_reversal", "_size")

    def __init__(self, key: Cost, tie: Cost, newest_first: bool) -> None:
        self._like = _plain(key), _plain(tie)
        entry = (0,) * (1 + sum(len(each) if type(each) is tuple else 1 for each in self._like))
        self._entries, self._front = Slots(entry, 2048), Slots(entry, _FRONT)
        self._reversal = _MOST_PUSHES if newest_first else 0
        self.clear()

    def clear(self) -> None:
        self._size = self._in_front = self._pushed = 0

    def push(self, key: Cost, tie: Cost, node: int) -> None:
        age = (self._pushed ^ self._reversal) << _NODE_BITS | node
        entry = entry_of(key, tie, age, self._like)
        self._pushed += 1
        if self._size and precedes(self._entries[0], entry):
            self._rise(self._size, entry)
            self._size += 1
            return
        place = self._in_front
        self._in_front += 1
        while place and precedes(self._front[place - 1], entry):
            self._front[place] = self._front[place - 1]
            place -= 1
        self._front[place] = entry
        if self._in_front == _FRONT:
            for place in range(_FRONT):
                self._rise(self._size + place, self._front[place])
            self._size, self._in_front = self._size + _FRONT, 0

    def is_empty(self) -> bool:
        return self._size + self._in_front == 0

    def least(self) -> tuple[Cost, Cost, int]:
        key, tie, age = self._least()
        return from_ordinal(key, self._like[0]), from_ordinal(tie, self._like[1]), age

    def _least(self) -> tuple[int, ...]:
        return self._front[self._in_front - 1] if self._in_front else self._entries[0]  # type: ignore[no-any-return]

    def _first_key(self) -> Cost:
        return from_ordinal(self._least()[0], self._like[0])

    def first(self) -> int:
        """The next node, or NONE."""
        return NONE if self.is_empty() else self._least()[-1] & _NODE

    def drop_first(self) -> None:
        if self._in_front:
            self._in_front -= 1
            return
        # The hole sinks to a leaf and the last entry rises from there, with fewer comparisons
        # than if that entry sank. It also stays in place meanwhile, as a right child to compare.
        self._size -= 1
        entries, size, hole = self._entries, self._size, 0
        while 4 * hole + 5 < size:  # two levels at once, so that comparisons overlap
            left, right = self._lesser_child(2 * hole + 1), self._lesser_child(2 * hole + 2)
            child = self._lesser_child(hole)
            grandchild = choose(child & 1 == 1, left, right)
            entries[hole], entries[child] = entries[child], entries[grandchild]
            hole = grandchild
        while 2 * hole + 1 < size:
            child = self._lesser_child(hole)
            entries[hole] = entries[child]
            hole = child
        self._rise(min(hole, size), entries[size])

    def _lesser_child(self, parent: int) -> int:
        return (
            2 * parent + 1 + precedes(self._entries[2 * parent + 2], self._entries[2 * parent + 1])
        )

    def _rise(self, hole: int, entry: tuple[int, ...]) -> None:
        while hole and precedes(entry, self._entries[hole - 1 >> 1]):
            self._entries[hole] = self._entries[hole - 1 >> 1]
            hole = hole - 1 >> 1
        self._entries[hole] = entry

    def spare(self) -> int:
        """How many more entries fit."""
        return min(len(self._entries) - self._size - self._in_front, _MOST_PUSHES - self._pushed)

    def reserve(self, needed: int) -> None:
        """`grow`, for a caller with no limit on memory."""
        if self.spare() < needed:
            old, self._entries = (
                self._entries,
                Slots(self._entries.sample, self._size + needed + _FRONT),
            )
            self._entries[: self._size] = old.memory[: self._size]

    def grow(self, needed: int, grower: Grower) -> None:
        """Make room for `needed` more entries."""
        if self._pushed + needed > _MOST_PUSHES:
            raise MemoryError
        if self.spare() < needed:
            self._entries.grow((self._size + needed + _FRONT) * 3 // 2, grower)


@compilable(guard=False)
class Buckets:
    """A linked list for each pair of small integers (key, tie), and a heap for all other pairs.

    A link is (node, next link). `occupied` has a bit for each bucket, and `least` is the first
    occupied bucket whenever there is one. Free links are chained from `free`.
    """

    __slots__ = (
        "free", "heads", "heap", "least", "links", "newest_first", "occupied", "size", "tails",
    )  # fmt: skip

    def __init__(self, key: Cost, tie: Cost, newest_first: bool) -> None:
        self.heap = Heap(key, tie, newest_first)
        self.newest_first = newest_first
        self.links = Slots((_NUMBER, _NUMBER), 1024)
        self.heads = Slots(_NUMBER, LEVELS**2)
        self.tails = Slots(_NUMBER, LEVELS**2)
        self.occupied = Slots(0, LEVELS**2 // 64, zeroed=True)
        self.size = self.least = 0
        self.free = NONE

    def clear(self) -> None:
        """For compiled code to call: in Python it is slow."""
        self.heap.clear()
        for place in range(self.least >> 6, len(self.occupied)):
            self.occupied[place] = 0
        self.size = self.least = 0
        self.free = NONE

    def push(self, key: Cost, tie: Cost, node: int) -> None:
        if not (0 <= key < LEVELS and 0 <= tie < LEVELS and key == int(key) and tie == int(tie)):
            self.heap.push(key, tie, node)
            return
        link = self.size  # with no free link, the first `size` links are the ones in use
        if self.free != NONE:
            link = self.free
            self.free = self.links[link][1]
        bucket = int(key) * LEVELS + int(tie)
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
        if self.size == 0 or self.heap.is_empty():
            return self.size == 0
        entry = entry_of(self.least // LEVELS, self.least % LEVELS, 0, self.heap._like)
        return precedes(self.heap._least(), entry)

    def _first_key(self) -> Cost:
        return self.heap._first_key() if self.heap_is_first() else self.least // LEVELS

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
