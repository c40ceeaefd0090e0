"""The compiled engine's node table: each state is stored once, and known by its number."""

import functools
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np

from searchkit.compiler.program import link
from searchkit.compiler.slots import Slots
from searchkit.compiler.words import scramble
from searchkit.engines.base import NONE, Grower
from searchkit.model.problem import Action, State
from searchkit.support.marking import compilable

MOST_NODES = 2**31 - 1
_NUMBER = 2**32 - 1
_REHASH_SLICE = 1 << 19  # slots


class Table:
    """Nodes and their marks, in the order of their numbers, and room for one node's children."""

    __slots__ = ("children", "marks", "nodes", "width")

    def __init__(self, sample: tuple[Any, ...], action: Action, count: int) -> None:
        self.width = 16
        self.children = Slots((action, sample[0]), self.width)
        self.nodes = Slots(sample, count)
        self.marks = Slots(np.int8(0), count)

    def column(self, field: int, count: int) -> Any:
        """One field of the first nodes, as an array."""
        return self.nodes.memory[f"f{field}"][:count]

    def first_marks(self, count: int) -> Any:
        """The marks of the first nodes, as an array."""
        return self.marks.memory[:count]

    def gather(self, successors: Iterable[tuple[Action, State]]) -> int:
        """Put successors into `children` and count them. More than `width` means too many."""
        count = 0
        for action, child in successors:
            if count == self.width:
                return count + 1
            self.children[count] = action, child
            self.prefetch(child)
            count += 1
        return count

    def prefetch(self, state: State) -> None:
        """Say that a state is about to be looked up. Only a hashed index gains by it."""

    def gathered(self, count: int) -> Iterator[tuple[Action, State]]:
        """The first `children`."""
        for place in range(count):
            yield self.children[place]

    def widen(self, grower: Grower) -> None:
        """Make room for more children."""
        self.children.grow(4 * self.width, grower)
        self.width *= 4

    def grow_nodes(self, wanted: int, grower: Grower) -> None:
        if wanted > MOST_NODES:
            raise MemoryError
        if wanted > len(self.nodes):
            count = wanted + (wanted // 8 if wanted > 1 << 18 else wanted)
            self.nodes.grow(count, grower)
            self.marks.grow(count, grower)


@compilable(guard=False)
class HashTable(Table):
    """A table with an open-addressing index from state to number.

    A slot of `index` holds a state's 32-bit hash above its number plus one, and is zero when
    empty. So any state can be stored, probing seldom reads a node, and growing never does.
    """

    __slots__ = ("index", "shift")

    def __init__(self, sample: tuple[Any, ...], action: Action) -> None:
        super().__init__(sample, action, 768)
        self.clear()
        _linked_rehash()  # now, so that compiling it is not timed as search

    def clear(self) -> None:
        self.index = Slots(0, 1024, zeroed=True)
        self.shift = 32 - 10

    def prefetch(self, state: State) -> None:
        self.index.prefetch(scramble(state) >> self.shift)

    def number(self, state: State, fresh: int) -> int:
        """The state's number. A new state gets `fresh`, and the caller then stores its node.

        With NONE for `fresh`, this only looks.
        """
        code = scramble(state)
        place = code >> self.shift
        while self.index[place]:
            slot = self.index[place]
            if slot >> 32 & _NUMBER == code and self.nodes[(slot & _NUMBER) - 1][0] == state:
                return (slot & _NUMBER) - 1  # type: ignore[no-any-return]
            place = place + 1 & len(self.index) - 1
        if fresh != NONE:
            self.index[place] = code << 32 | fresh + 1
        return fresh

    def peek(self, state: State) -> int:
        """The state's number, or NONE."""
        return self.number(state, NONE)

    def find(self, state: State) -> int:
        """`peek`, for a caller in Python with any value."""
        like = Slots(self.nodes.sample[0], 1)
        try:
            like[0] = state
        except (TypeError, ValueError, OverflowError):
            return NONE
        (plain,) = like.first(1)
        return link(_find, self, plain)(self, plain) if plain == state else NONE

    def spare(self, stored: int) -> int:
        """How many more nodes fit."""
        return min(len(self.nodes), len(self.index) // 4 * 3) - stored

    def grow(self, stored: int, needed: int, grower: Grower) -> None:
        """Make room for `needed` more nodes."""
        self.grow_nodes(stored + needed, grower)
        while stored + needed > len(self.index) // 4 * 3:
            self._double_index(grower)

    def _double_index(self, grower: Grower) -> None:
        old = self.index
        grower.claim(old.nbytes)
        new = Slots(0, 2 * len(old), zeroed=True)
        move = _linked_rehash()
        # Slots keep their order, so the new index fills from its end as the old one is given back.
        for first in reversed(range(0, len(old), _REHASH_SLICE)):
            move(old, new, self.shift - 1, first, len(old))
            old.memory.resize(first, refcheck=False)
        self.index, self.shift = new, self.shift - 1


@compilable(guard=False)
def _find(table: HashTable, state: State) -> int:
    return table.peek(state)


@functools.cache
def _linked_rehash() -> Callable[..., None]:
    return link(_rehash, Slots(0, 1), Slots(0, 1), 0, 0, 0)


@compilable(guard=False)
def _rehash(old: Slots, new: Slots, shift: int, first: int, end: int) -> None:
    for source in range(first, end):
        slot = old[source]
        if slot:
            place = (slot >> 32 & _NUMBER) >> shift
            while new[place]:
                place = place + 1 & len(new) - 1
            new[place] = slot
