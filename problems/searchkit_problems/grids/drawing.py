"""A map on Matplotlib's axes."""

from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from searchkit_problems.grids.grid import Grid

_MOST_PIXELS = 2048  # along a side


def draw_map(grid: "Grid", axes: Any) -> None:
    """Walls are dark, and dearer cells are greyer."""
    every = spacing(grid)
    entry = grid._entry[::every, ::every]
    low, high = grid._terrain.cheapest, grid._terrain.dearest
    shades = np.where(entry < 0, 0.22, 1 - 0.45 * (entry - low) / ((high - low) or 1))
    axes.imshow(shades, cmap="gray", vmin=0, vmax=1, extent=extent_of(grid))
    axes.set(xlabel="column", ylabel="row")
    axes.locator_params(integer=True)


def spacing(grid: "Grid") -> int:
    return -(-max(grid.shape) // _MOST_PIXELS)


def extent_of(grid: "Grid") -> tuple[float, float, float, float]:
    return -0.5, grid.shape[1] - 0.5, grid.shape[0] - 0.5, -0.5
