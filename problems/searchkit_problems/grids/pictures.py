"""A search on a map, in letters and with Matplotlib."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from searchkit.cli import COLOURS, Run, draw_route
from searchkit_problems.grids.drawing import extent_of, spacing
from searchkit_problems.grids.problem import GridProblem
from searchkit_problems.grids.terrain import Cell


def ends(problem: GridProblem) -> tuple[list[Cell], list[Cell]]:
    return list(map(problem.decode, problem.starts)), list(
        map(problem.decode, problem.goals.tolist())
    )


def in_letters(problem: GridProblem, path: Sequence[Cell], explored: Sequence[Cell]) -> str:
    costs = problem.grid.costs
    letters = np.where(np.isin(costs, range(10)), costs.clip(0, 9).astype(int).astype(str), "+")
    letters[costs == 1], letters[costs == np.inf] = ".", "#"
    for cells, letter in zip((explored, path, *ends(problem)), "o*SG", strict=True):
        for cell in cells:
            letters[cell] = letter
    return "\n".join([*map("".join, letters), "* path  o explored  # wall"])


def draw(run: Run, axes: Any) -> Any:
    assert isinstance(run.problem, GridProblem)
    grid = run.problem.grid
    grid.draw(axes)
    nodes, every = run.explored(), spacing(grid.shape)
    rows, columns = np.array([node.state for node in nodes], int).reshape(-1, 2).T
    values, extent = [node.f for node in nodes], extent_of(grid.shape)
    if len(nodes) < grid._entry.size / 200 and max(grid.shape) > 200:  # too few to see as cells
        coloured = axes.scatter(columns, rows, c=values, s=5, linewidths=0, cmap=COLOURS)
    else:
        image = np.full(grid._entry[::every, ::every].shape, np.nan)
        image[rows // every, columns // every] = values
        alpha = 1 if grid._terrain.is_even else 0.75
        coloured = axes.imshow(image, cmap=COLOURS, extent=extent, alpha=alpha)
    path = run.result.path or run.result.closest or ()
    draw_route(axes, *([cell[::-1] for cell in cells] for cells in (path, *ends(run.problem))))
    axes.set(xlim=extent[:2], ylim=extent[2:])
    return coloured
