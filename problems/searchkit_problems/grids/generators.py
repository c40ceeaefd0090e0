"""Seeded maps, for experiments."""

import random
from typing import Any

import numpy as np

from searchkit import InputError
from searchkit.toolkit import brief
from searchkit_problems.grids.costs import check_size
from searchkit_problems.grids.grid import Grid


def random_walls(shape: tuple[int, int], density: float, *, seed: int = 0, **rules: Any) -> Grid:
    """Each cell is a wall with this probability. `rules` are as in `Grid.from_rows`."""
    check_size(*shape)
    if not 0 <= density <= 1:
        raise InputError(f"density must be from 0 to 1, not {brief(density)}")
    return Grid.from_rows(np.random.default_rng(seed).random(shape, np.float32) >= density, **rules)


def rooms(shape: tuple[int, int], *, seed: int = 0, **rules: Any) -> Grid:
    """Rooms of about 40 cells a side, most walls with a door, and scattered blocks within them."""
    check_size(*shape)
    chance = np.random.default_rng(seed)
    is_free = chance.random([-(-n // 4) for n in shape], np.float32) >= 0.06
    is_free = is_free.repeat(4, axis=0).repeat(4, axis=1)[: shape[0], : shape[1]].copy()
    lines = [np.cumsum(chance.integers(25, 56, n // 25 + 1)) for n in shape]
    lines = [each[each < n - 1] for each, n in zip(lines, shape, strict=True)]
    is_free[lines[0]] = is_free[:, lines[1]] = False
    for cells, walls, others in (is_free, *lines), (is_free.T, *lines[::-1]):
        firsts = np.append(0, others + 1)
        for wall in walls:
            doors = (firsts + chance.integers(0, 20, len(firsts)))[chance.random(len(firsts)) < 0.8]
            cells[wall, (doors[:, None] + range(4)).clip(max=cells.shape[1] - 1)] = True
    return Grid.from_rows(is_free, **rules)


def maze(shape: tuple[int, int], *, seed: int = 0, **rules: Any) -> Grid:
    """A perfect maze, dug depth-first: one path joins any two cells of even row and column."""
    check_size(*shape)
    chance, is_free = random.Random(seed), np.zeros(shape, bool)
    is_free[0, 0], trail = True, [(0, 0)]
    while trail:
        row, column = trail[-1]
        near = (row - 2, column), (row, column + 2), (row + 2, column), (row, column - 2)
        inside = [(r, c) for r, c in near if 0 <= r < shape[0] and 0 <= c < shape[1]]
        if fresh := [cell for cell in inside if not is_free[cell]]:
            trail.append(cell := chance.choice(fresh))
            is_free[cell] = is_free[(row + cell[0]) // 2, (column + cell[1]) // 2] = True
        else:
            trail.pop()
    return Grid.from_rows(is_free, **rules)
