"""Random grids, and their true distances by SciPy."""

import math

import numpy as np
from hypothesis import strategies as st
from scipy.sparse.csgraph import csgraph_from_dense, dijkstra

from searchkit_problems import grids

INF = math.inf
UNIFORM = [1, 1, 1, INF]
PALETTES = [UNIFORM, [1, 2, 9, 0, INF], [0.1, 0.3, 2.5, INF]]
RULES = [{"moves": 4}] + [
    {"moves": 8, "corners": corners, "diagonal_cost": diagonal}
    for corners in ("avoid", "cut", "squeeze")
    for diagonal in (math.sqrt(2), 1, 2.5)
]


def all_distances(grid):
    """[start row, start column, goal row, goal column]"""
    costs, passable = grid.costs, {"avoid": 0, "cut": 1, "squeeze": 2}[grid.corners]
    edges = np.full(costs.shape * 2, INF)
    for row, column in np.argwhere(costs < INF):
        for r, c in np.argwhere(costs < INF):
            span = abs(r - row), abs(c - column)
            if sum(span) == 1:
                edges[row, column, r, c] = costs[r, c]
            elif span == (1, 1) and grid.moves == 8:
                walls = [costs[row, c], costs[r, column]].count(INF)
                edges[row, column, r, c] = (
                    costs[r, c] * grid.diagonal_cost if walls <= passable else INF
                )
    matrix = csgraph_from_dense(edges.reshape(costs.size, -1), null_value=INF)
    return dijkstra(matrix).reshape(edges.shape)


@st.composite
def queries(draw, palettes=PALETTES, rules=RULES, side=7):
    """A grid, its starts and its goals."""
    chance = np.random.default_rng(draw(st.integers(0, 10**6)))
    costs = chance.choice(draw(st.sampled_from(palettes)), chance.integers(1, side + 1, 2))
    costs.flat[chance.integers(costs.size)] = 1
    free = np.argwhere(costs < INF)
    starts, goals = (
        list(map(tuple, chance.choice(free, draw(st.sampled_from([1, 1, 3]))).tolist()))
        for _ in "sg"
    )
    return grids.Grid.from_rows(costs, zero="cost", **draw(st.sampled_from(rules))), starts, goals


def optimum(grid, starts, goals):
    true = all_distances(grid)
    return min(true[start + goal] for start in starts for goal in goals)
