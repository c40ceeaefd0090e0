"""The frame in which tiles slide: its moves, and how a board is packed into words.

Cells are numbered row by row. A move is `4 * the blank's cell + a direction`, and an action is
`move << bits | the tile that slides`, so a heuristic can look its change up by the action alone.
"""

import functools
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from searchkit import compilable, replaced
from searchkit.toolkit import NO_ACTION, word

DIRECTIONS = ("up", "left", "right", "down")  # of the blank, in Korf's order
_STEPS = ((-1, 0), (0, -1), (0, 1), (1, 0))
OFF_BOARD = -1


@compilable(guard=False)
class Frame:
    """
    Attributes:
        bits: The bits of a tile's number.
        targets: For each move, the cell that the blank goes to, or `OFF_BOARD`.
        options: For each move, the moves that can follow it without undoing it; then for each
            cell, all moves from it. A list is packed into one word, the first move lowest.
    """

    option_bits: int

    def __init__(self, rows: int, columns: int) -> None:
        self.rows, self.columns, self.cells = rows, columns, rows * columns
        self.bits = max(4, (self.cells - 1).bit_length())
        self.targets = np.array(
            [
                (row + down) * columns + column + right
                if 0 <= row + down < rows and 0 <= column + right < columns
                else OFF_BOARD
                for row in range(rows)
                for column in range(columns)
                for down, right in _STEPS
            ]
        )
        following = [self._moves_from(int(to), move // 4) for move, to in enumerate(self.targets)]
        first = [self._moves_from(cell, OFF_BOARD) for cell in range(self.cells)]
        self.options = np.array(following + first)

    def __reduce__(self) -> tuple[Any, ...]:
        return frame_of, (self.rows, self.columns)

    def pack(self, tiles: Sequence[int]) -> Any:
        raise NotImplementedError

    def tile_at(self, state: Any, cell: int) -> int:
        raise NotImplementedError

    def slides(self, state: Any, previous: int) -> Iterator[tuple[int, Any]]:
        """The pairs (action, next state), but for the one that undoes `previous`."""
        raise NotImplementedError

    def blank(self, state: Any) -> int:
        cell = 0
        while self.tile_at(state, cell):
            cell += 1
        return cell

    def unpack(self, state: Any) -> tuple[int, ...]:
        return tuple([self.tile_at(state, cell) for cell in range(self.cells)])

    def all_actions(self) -> tuple[Any, Any, Any]:
        """Arrays by action: the tile, the cell it leaves and the cell it enters (0 if illegal)."""
        moves, tiles = np.divmod(np.arange(4 * self.cells << self.bits), 1 << self.bits)
        legal = (self.targets[moves] != OFF_BOARD) & (tiles < self.cells)
        return tiles * legal, self.targets[moves] * legal, moves // 4 * legal

    def _option(self, move: int) -> int:
        return move  # never 0: the blank cannot go up from cell 0

    def _moves_from(self, cell: int, avoided: int) -> int:
        moves = range(4 * cell, 4 * cell + 4) if cell != OFF_BOARD else ()
        allowed = [move for move in moves if self.targets[move] not in (OFF_BOARD, avoided)]
        return sum(self._option(move) << self.option_bits * i for i, move in enumerate(allowed))


@compilable(guard=False)
class _OneWord(Frame):
    """Up to 16 cells: a board is one integer, with four bits for each cell."""

    option_bits = 10

    def _option(self, move: int) -> int:
        return move << 4 | int(self.targets[move])

    def pack(self, tiles: Sequence[int]) -> int:
        return word(sum(tile << 4 * cell for cell, tile in enumerate(tiles)))

    def tile_at(self, state: int, cell: int) -> int:
        return state >> 4 * cell & 15

    def slides(self, state: int, previous: int) -> Iterator[tuple[int, int]]:
        row = previous >> 4
        if previous == NO_ACTION:
            row = 4 * self.cells + self.blank(state)
        rest = int(self.options[row & 127])
        while rest:
            source = 4 * (rest & 15)
            tile = state >> source & 15
            yield rest & 0x3F0 | tile, word(state ^ tile << source ^ tile << (rest >> 4 & 60))
            rest >>= 10


@compilable(guard=False)
class _ManyWords(Frame):
    """A board is a tuple of integers. `places` has `64 * word + shift` for each cell."""

    option_bits = 12

    def __init__(self, rows: int, columns: int) -> None:
        super().__init__(rows, columns)
        words, slots = np.divmod(np.arange(self.cells), 63 // self.bits)
        self.places = 64 * words + self.bits * slots

    def pack(self, tiles: Sequence[int]) -> tuple[int, ...]:
        words = [0] * (int(self.places[-1]) // 64 + 1)
        for tile, place in zip(tiles, self.places.tolist(), strict=True):
            words[place >> 6] |= tile << (place & 63)
        return tuple(words)

    def tile_at(self, state: tuple[int, ...], cell: int) -> int:
        place = int(self.places[cell])
        return state[place >> 6] >> (place & 63) & (1 << self.bits) - 1

    def toggled(self, state: tuple[int, ...], cell: int, tile: int) -> tuple[int, ...]:
        place = int(self.places[cell])
        return replaced(state, place >> 6, state[place >> 6] ^ tile << (place & 63))

    def slides(self, state: tuple[int, ...], previous: int) -> Iterator[tuple[int, Any]]:
        row = previous >> self.bits
        if previous == NO_ACTION:
            row = 4 * self.cells + self.blank(state)
        rest = int(self.options[row])
        while rest:
            move = rest & 0xFFF
            source = int(self.targets[move])
            tile = self.tile_at(state, source)
            lifted = self.toggled(state, source, tile)
            yield move << self.bits | tile, self.toggled(lifted, move >> 2, tile)
            rest >>= 12


@functools.cache
def frame_of(rows: int, columns: int) -> Frame:
    """The one frame of this shape."""
    return (_OneWord if rows * columns <= 16 else _ManyWords)(rows, columns)
