"""Straight lines between cells' centres, and pulling a path tight along them."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import attrs
import numpy as np

import searchkit as sk
from searchkit.toolkit import POSITIVE, native
from searchkit_problems.grids.terrain import CORNERS, Cell, Terrain


class Waypoints(NamedTuple):
    """Cells, each in sight of the next, and the Euclidean length of the way through them."""

    cells: list[Cell]
    length: float


@sk.compilable(guard=False)
@attrs.frozen(eq=False)
class Sight:
    costs: Any
    stride: int
    most_walls: int  # beside a corner that a line goes through

    @classmethod
    def of(cls, terrain: Terrain) -> "Sight":
        return cls(terrain.costs, terrain.stride, CORNERS.index(terrain.rules.corners))

    def is_wall(self, state: int) -> bool:
        return bool(self.costs[state & POSITIVE] < 0)

    def length(self, state: int, other: int) -> float:
        row, column = divmod(state, self.stride)
        other_row, other_column = divmod(other, self.stride)
        return math.sqrt((row - other_row) ** 2 + (column - other_column) ** 2)

    def is_clear(self, state: int, other: int) -> bool:
        """Visit each cell that the line enters. `lead` says which border it meets first."""
        row, column = divmod(state, self.stride)
        other_row, other_column = divmod(other, self.stride)
        rows, columns = abs(other_row - row), abs(other_column - column)
        down = self.stride if other_row > row else -self.stride
        right, lead = 1 if other_column > column else -1, columns - rows
        while state != other:
            if lead == 0:
                walls = int(self.is_wall(state + down)) + int(self.is_wall(state + right))
                if walls > self.most_walls:
                    return False
            sideways, along = int(lead >= 0), int(lead <= 0)
            state += (right & -sideways) + (down & -along)
            lead += (2 * columns & -along) - (2 * rows & -sideways)
            if self.is_wall(state):
                return False
        return not self.is_wall(state)


def require_even(terrain: Terrain, purpose: str) -> None:
    if not terrain.is_even:
        raise sk.InputError(
            f"{purpose} needs one cost for all free cells, since a straight line may cross dear "
            f"ones, and this grid has {terrain.cheapest:g} to {terrain.dearest:g}"
        )


def pulled_tight(terrain: Terrain, states: Sequence[int]) -> Waypoints:
    sight, path = Sight.of(terrain), np.array(states)
    if (blocked := _first_blocked(sight, path)) >= 0:
        raise sk.InputError(f"the path is blocked before {terrain.cell(states[blocked])}")
    kept = path[: _pull(sight, path)].tolist()
    length = math.fsum(sight.length(*pair) for pair in pairwise(kept))
    return Waypoints(list(map(terrain.cell, kept)), length)


@native
def _first_blocked(sight: Sight, path: Any) -> int:
    for place in range(len(path)):
        if not sight.is_clear(path[max(place - 1, 0)], path[place]):
            return place
    return -1


@native
def _pull(sight: Sight, path: Any) -> int:
    """Move the waypoints to the front, and count them. Each is found by doubling and halving."""
    count, place = 1, 0
    while place < len(path) - 1:
        anchor, stride = path[place], 1
        place += 1
        while stride:
            if place + stride < len(path) and sight.is_clear(anchor, path[place + stride]):
                place, stride = place + stride, 2 * stride
            else:
                stride //= 2
        path[count] = path[place]
        count += 1
    return count
