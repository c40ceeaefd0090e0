"""Which turns a cube has, and which are worth trying after another."""

import functools
from collections.abc import Iterator
from typing import Any

import attrs
import numpy as np

import searchkit as sk
from searchkit.toolkit import trailing_zeros, unknown
from searchkit_problems.cube.pieces import CORNERS, EDGES, TURNS

METRICS = ("half", "quarter")


@sk.compilable(guard=False)
@attrs.frozen(eq=False)
class Turns:
    size: int
    metric: str
    allowed: Any  # [the previous turn + 1]: a bit for each turn
    corners: Any
    edges: Any

    def after(self, previous: int) -> Iterator[int]:
        left = int(self.allowed[previous + 1])
        while left:
            yield trailing_zeros(left)
            left &= left - 1


def inverse(turn: int) -> int:
    return turn + 2 - 2 * (turn % 3)


@functools.cache
def turns_of(size: int, metric: str) -> Turns:
    if size not in (2, 3):
        raise sk.InputError(f"a cube's size is 2 or 3, not {size}")
    if metric not in METRICS:
        raise unknown("metric", metric, METRICS)
    turns = [turn for turn in range(9 * size - 9) if metric == "half" or turn % 3 != 1]

    def is_redundant(turn: int, previous: int) -> bool:
        """Two turns of one face are one or none. Of opposite faces, only one order is needed."""
        if turn // 3 == previous // 3:
            return metric == "half" or turn != previous
        return turn // 3 == previous // 3 - 3

    allowed = [
        sum(1 << turn for turn in turns if not is_redundant(turn, previous))
        for previous in range(-1, len(TURNS))
    ]
    return Turns(size, metric, np.array(allowed), CORNERS.pair_turns(), EDGES.pair_turns())
