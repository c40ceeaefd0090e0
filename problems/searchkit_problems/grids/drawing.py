"""A map on Matplotlib's axes."""

from typing import Any

import numpy as np

from searchkit_problems.grids.terrain import Terrain

_MOST_PIXELS = 2048  # along a side


def draw_map(terrain: Terrain, axes: Any) -> None:
    """Walls are dark, and dearer cells are greyer."""
    costs = terrain.square(terrain.costs)[1:-1, 1:-1]
    every = spacing(costs.shape)
    shown = costs[::every, ::every]
    low, high = terrain.cheapest, terrain.dearest
    shades = np.where(shown < 0, 0.22, 1 - 0.45 * (shown - low) / ((high - low) or 1))
    axes.imshow(shades, cmap="gray", vmin=0, vmax=1, extent=extent_of(costs.shape))
    axes.set(xlabel="column", ylabel="row")
    axes.locator_params(integer=True)


def spacing(shape: tuple[int, int]) -> int:
    return -(-max(shape) // _MOST_PIXELS)


def extent_of(shape: tuple[int, int]) -> tuple[float, float, float, float]:
    return -0.5, shape[1] - 0.5, shape[0] - 0.5, -0.5
