"""Build a pattern's table: for each placement of its tiles, the moves of theirs that it needs.

A placement is a word with `bits` bits for the cell of each tile. Its rank among the placements is
its index in the table. The blank moves for free, so the search's states are placements, each with
a region of free cells in which the blank may be.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any

import attrs
import numpy as np

from searchkit import compilable
from searchkit.toolkit import count_bits, native, trailing_zeros
from searchkit_problems.tiles.frames import OFF_BOARD, Frame

MOST_CELLS = 62  # a set of cells is one word
UNREACHED = 255
_PIECE = 1 << 19  # placements between chances for Ctrl-C


def weights_of(cells: int, size: int) -> list[int]:
    """What each tile's digit counts for in a rank."""
    return [math.perm(cells - place - 1, size - place - 1) for place in range(size)]


def rank(placement: int, bits: int, weights: Sequence[int], size: int) -> int:
    """A tile's digit is the number of free cells before its own, when it is put down."""
    index = taken = 0
    for place in range(size):
        cell = placement >> bits * place & (1 << bits) - 1
        index += (cell - count_bits(taken & (1 << cell) - 1)) * int(weights[place])
        taken |= 1 << cell
    return index


def region_type(frame: Frame) -> np.dtype[Any]:
    return np.dtype(
        np.uint16 if frame.cells <= 16 else np.uint32 if frame.cells <= 32 else np.int64
    )


@compilable(guard=False)
@attrs.frozen
class _Builder:
    """A breadth-first search with no queue. Sets of cells are bits.

    A move changes the parity of the tiles' summed rows and columns. So a placement's regions are
    all found at depths of one parity, and `fresh` can hold this layer and the next together.
    """

    bits: int
    width: int
    weights: tuple[int, ...]
    board: int  # all cells
    not_left: int  # all but the left column
    neighbours: Any  # [cell]
    costs: Any  # [rank]: the first depth at which it was reached
    seen: Any  # [rank]: the blank's cells that were reached
    fresh: Any  # [rank]: those among them that are not yet expanded

    def flood(self, reached: int, free: int) -> int:
        before = 0
        while reached != before:
            before = reached
            sideways = before << 1 & self.not_left | (before & self.not_left) >> 1
            reached = (before | sideways | before << self.width | before >> self.width) & free
        return reached

    def unrank(self, index: int) -> tuple[int, int]:
        """A placement, and the cells that it leaves free."""
        placement, free = 0, self.board
        for place in range(len(self.weights)):
            digit, index = divmod(index, self.weights[place])
            later = free
            for _ in range(digit):
                later &= later - 1
            placement |= trailing_zeros(later) << self.bits * place
            free ^= later & -later
        return placement, free

    def reach(self, placement: int, blank: int, free: int, depth: int) -> None:
        index = rank(placement, self.bits, self.weights, len(self.weights))
        if not self.seen[index] >> blank & 1:
            region = self.flood(1 << blank, free)
            self.costs[index] = min(self.costs[index], depth)
            self.seen[index] |= region
            self.fresh[index] |= region


@native
def _expand(builder: _Builder, depth: int, first: int, end: int) -> tuple[int, int]:
    """Expand one layer's part of a range. Count its placements, and those new at this depth."""
    expanded = new = 0
    for index in range(first, end):
        region = int(builder.fresh[index])
        if region == 0 or (builder.costs[index] ^ depth) & 1:
            continue
        builder.fresh[index] = 0
        expanded += 1
        new += builder.costs[index] == depth
        placement, free = builder.unrank(index)
        for place in range(len(builder.weights)):
            shift = builder.bits * place
            source = placement >> shift & (1 << builder.bits) - 1
            targets = builder.neighbours[source] & region
            while targets:
                target = trailing_zeros(targets)
                targets &= targets - 1
                moved = placement ^ (source ^ target) << shift
                builder.reach(moved, source, free ^ 1 << source ^ 1 << target, depth + 1)
    return expanded, new


def fill(
    costs: Any, frame: Frame, homes: Sequence[int], blank: int, report: Callable[[int], None]
) -> None:
    """Write the table of the tiles with these homes. `report` is told of each batch of entries."""
    board = (1 << frame.cells) - 1
    targets = frame.targets.reshape(-1, 4).tolist()
    costs[:] = UNREACHED
    builder = _Builder(
        bits=frame.bits,
        width=frame.columns,
        weights=tuple(weights_of(frame.cells, len(homes))),
        board=board,
        not_left=board - sum(1 << cell for cell in range(0, frame.cells, frame.columns)),
        neighbours=np.array([sum(1 << to for to in near if to != OFF_BOARD) for near in targets]),
        costs=costs,
        seen=np.zeros(len(costs), region_type(frame)),
        fresh=np.zeros(len(costs), region_type(frame)),
    )
    goal = sum(cell << frame.bits * place for place, cell in enumerate(homes))
    builder.reach(goal, blank, board - sum(1 << cell for cell in homes), 0)
    for depth in range(UNREACHED - 1):
        layer = 0
        for first in range(0, len(costs), _PIECE):
            expanded, new = _expand(builder, depth, first, min(first + _PIECE, len(costs)))
            layer += expanded
            report(new)
        if not layer:
            break
