"""Theta* and Lazy Theta*, as shortcuts for the shared A*; and A* with its path pulled tight."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, Unpack

import attrs
import numpy as np

import searchkit as sk
from searchkit.toolkit import SearchOptions, warn
from searchkit_problems.grids.heuristics import Euclidean
from searchkit_problems.grids.problem import GridProblem, plain_query
from searchkit_problems.grids.sight import Sight, require_even
from searchkit_problems.grids.terrain import Cell


@sk.compilable(guard=False)
@attrs.frozen(eq=False, repr=False)
class _AnyAngle(GridProblem):
    """The same query, by Euclidean length. An action is what a segment adds to row and column."""

    _sight: Sight

    compact = True
    least_cost = 1
    still_holds = "heuristics"  # those that overestimate a straight line are warned of

    def cost(self, state: int, action: int, child: int) -> float:
        return math.sqrt(2) if action & 4 else 1.0

    def shortcut_cost(self, state: int, other: int) -> float:
        return self._sight.length(state, other)

    def has_shortcut(self, state: int, other: int) -> bool:
        return self._sight.is_clear(other, state)

    def replay(self, states: Sequence[int]) -> tuple[float, Sequence[Cell], Sequence[Any]]:
        for number, pair in enumerate(pairwise(states), 1):
            if not self._sight.is_clear(*pair):  # from the other end than the search
                raise sk.InputError(f"step {number} is illegal")
        path = list(map(self.decode, states))
        return math.fsum(map(math.dist, path, path[1:])), path, _segments(path)


@sk.compilable(guard=False)
@attrs.frozen(eq=False, repr=False)
class _LazyAnyAngle(_AnyAngle):
    lazy_shortcuts = True


def theta_star(
    problem: sk.Problem, heuristic: Any = None, **options: Unpack[SearchOptions]
) -> sk.Result:
    """Theta*: a path of waypoints at any angle, and its Euclidean length.

    It is short, but not always the shortest. The grid's free cells must all cost the same.
    """
    return _search(_AnyAngle, problem, heuristic, options)


def lazy_theta_star(
    problem: sk.Problem, heuristic: Any = None, **options: Unpack[SearchOptions]
) -> sk.Result:
    """Lazy Theta*: as `theta_star`, with one test of sight for each expansion."""
    return _search(_LazyAnyAngle, problem, heuristic, options)


for _search_function in theta_star, lazy_theta_star:
    vars(_search_function)["default_heuristic"] = "euclidean"


def smoothed_astar(
    problem: sk.Problem, heuristic: Any = None, **options: Unpack[SearchOptions]
) -> sk.Result:
    """A*, and then `Grid.smooth`: waypoints and their Euclidean length."""
    query = plain_query(problem, "smoothing")
    require_even(query._terrain, "smoothing")
    result = sk.astar(query, heuristic, **options)
    if result.path is None:
        return result if result.status == "no_path" else attrs.evolve(result, lower_bound=0)
    cells, length = query.grid.smooth(result.path)
    smoothed = attrs.evolve(result, cost=length, path=cells, actions=_segments(cells))
    return _with_bound(smoothed, query)


def _search(kind: type[_AnyAngle], problem: Any, heuristic: Any, options: Any) -> sk.Result:
    query = plain_query(problem, "Theta*")
    require_even(query._terrain, "Theta*")
    if heuristic in (None, "euclidean"):
        heuristic = _straight_line(query)
    elif heuristic in ("manhattan", "octile"):
        warn(f"{heuristic} can overestimate a straight line; Theta* is meant for euclidean")
    turned = kind(query.grid, query.starts, query.goals, query._terrain, Sight.of(query._terrain))
    return _with_bound(sk.astar(turned, heuristic, **options), query)


def _with_bound(result: sk.Result, query: GridProblem) -> sk.Result:
    """Only the straight line bounds a path at any angle. The grid's own heuristics do not."""
    if result.status == "no_path":
        return result
    least = min(map(_straight_line(query).estimate, query.starts))
    is_straight = result.cost is not None and result.cost <= least * (1 + 1e-12)
    bound = result.cost if is_straight else least
    return attrs.evolve(result, lower_bound=bound, optimal=is_straight)


def _straight_line(query: GridProblem) -> Euclidean:
    stride = query._terrain.stride
    return Euclidean(stride, np.stack(divmod(query.goals, stride), axis=1), 1.0, 0.0, True, True)


def _segments(path: Sequence[Cell]) -> list[Cell]:
    return [(b[0] - a[0], b[1] - a[1]) for a, b in pairwise(path)]
