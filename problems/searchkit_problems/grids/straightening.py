"""Smooth a path of cells into another, by direct lines of legal moves that cost no more."""

import math
from typing import Any

import attrs
import numpy as np

from searchkit import compilable
from searchkit.toolkit import native
from searchkit_problems.grids.terrain import STEPS, Terrain

_MOVES = np.array([STEPS.index((n // 3 - 1, n % 3 - 1)) if n != 4 else 0 for n in range(9)])
_PASSES = 3


def straightened(terrain: Terrain, path: Any) -> Any:
    """Each pass runs the other way, and so bends at other cells than the last."""
    for number in range(_PASSES):
        order = -1 if number % 2 else 1
        lines = _Lines(terrain, terrain.rules.moves == 8, order < 0, np.empty(len(path), np.int64))
        path = lines.made[: _straighten(lines, path[::order].copy())][::order]
    return path


@compilable(guard=False)
@attrs.define
class _Lines:
    """`made` has the new path. It is never longer: a line has the fewest moves there can be."""

    terrain: Terrain
    has_diagonals: bool
    is_backward: bool
    made: Any
    end: int = 0  # of the latest line

    def cost(self, state: int, target: int, first: int) -> float:
        """Write the moves that follow a line from place `first` on. Infinity if one is illegal."""
        terrain = self.terrain
        rows = target // terrain.stride - state // terrain.stride
        columns = target % terrain.stride - state % terrain.stride
        down, right = 3 * np.sign(rows), np.sign(columns)
        longer, shorter = max(abs(rows), abs(columns)), min(abs(rows), abs(columns))
        major = down if abs(rows) == longer else right
        usual = _MOVES[4 + major]
        other = _MOVES[4 + down + right - (0 if self.has_diagonals else major)]
        steps = longer if self.has_diagonals else longer + shorter
        cost, error, self.end = 0.0, steps // 2, first + steps
        for place in range(first, first + steps):
            error += shorter
            move = other if error >= steps else usual
            error -= steps * (error >= steps)
            if not terrain.masks[state] >> move & 1:
                return math.inf
            before, state = state, state + terrain.offsets[move]
            cost += terrain.lengths[move] * terrain.costs[before if self.is_backward else state]
            self.made[place] = state
        return cost


@native
def _straighten(lines: _Lines, path: Any) -> int:
    spent = np.zeros(len(path))
    for place in range(1, len(path)):
        spent[place] = spent[place - 1] + lines.cost(path[place - 1], path[place], 0)
    lines.made[0], count, anchor = path[0], 1, 0
    while anchor < len(path) - 1:
        place, stride = anchor + 1, 1
        while stride:  # doubling while the line holds, and then halving
            ahead = min(place + stride, len(path) - 1)
            cost = lines.cost(path[anchor], path[ahead], count) if ahead > place else math.inf
            if cost <= (spent[ahead] - spent[anchor]) * (1 + 1e-12):
                place, stride = ahead, 2 * stride
            else:
                stride //= 2
        lines.cost(path[anchor], path[place], count)
        anchor, count = place, lines.end
    return count
