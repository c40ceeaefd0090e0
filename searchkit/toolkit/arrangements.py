"""Number the ways to put a few distinct pieces into cells, with no gaps: for a table's index."""

import functools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from searchkit.support.bits import count_bits, trailing_zeros
from searchkit.support.compilable import compilable


@compilable(guard=False)
class Arrangements:
    """Ranks placements of each of several groups of pieces, in up to 62 cells.

    A placement is a word with `bits` bits for the cell of each piece, the first piece lowest. In
    its index, a piece's digit counts the free cells before its own.

    Examples:
        >>> pairs = Arrangements(cells=4, sizes=[2], bits=4)
        >>> pairs.lengths, pairs.index(0, 0x23), hex(pairs.placement(0, 11))
        ([12], 11, '0x23')
    """

    def __init__(self, cells: int, sizes: Sequence[int], bits: int) -> None:
        self.cells, self._sizes, self.bits = cells, sizes, bits
        self.lengths = [math.perm(cells, size) for size in sizes]
        self.places = (0,) * max(sizes)  # a tuple, so that its length is known when compiling

    @functools.cached_property
    def _weights(self) -> Any:
        """[group, place], filled up with zeros so that no loop depends on the group."""
        weights = np.zeros((len(self._sizes), len(self.places)), np.int64)
        for group, size in enumerate(self._sizes):
            for place in range(size):
                weights[group, place] = math.perm(self.cells - place - 1, size - place - 1)
        return weights

    def index(self, group: int, placement: int) -> int:
        index = taken = 0
        for place in range(len(self.places)):
            cell = placement & (1 << self.bits) - 1
            index += (cell - count_bits(taken & (1 << cell) - 1)) * int(self._weights[group, place])
            taken |= 1 << cell
            placement >>= self.bits
        return index

    def placement(self, group: int, index: int) -> int:
        placement, free = 0, -1
        for place in range(len(self.places)):
            if not self._weights[group, place]:
                break
            digit, index = divmod(index, int(self._weights[group, place]))
            later = free
            for _ in range(digit):
                later &= later - 1
            placement |= trailing_zeros(later) << self.bits * place
            free ^= later & -later
        return placement
