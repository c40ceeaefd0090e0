"""ALT (Goldberg and Harrelson, 2005): bounds from the distances to and from a few landmarks."""

import random
from typing import Any

import attrs
import numpy as np

import searchkit as sk
from searchkit.toolkit import brief, progress_bar
from searchkit_problems.graphs.geometry import InIntegers, ToNearestGoal

_MOST = 256
_ROUNDING = 2.0**-44  # of the largest distance: above the error in a difference of two


@sk.derived_from("successors", "cost", "is_goal")
@attrs.frozen
class Landmarks(sk.Heuristic):
    """The heuristic `landmarks`. It needs no coordinates, and its table is kept with the graph.

    The table takes 16 bytes for each node and landmark.
    """

    count: int = attrs.field(default=16)

    admissible = consistent = True

    @count.validator
    def _check(self, _: Any, count: int) -> None:
        if count not in range(1, _MOST + 1):
            raise sk.InputError(f"the landmarks are 1 to {_MOST}, not {brief(count)}")

    def bind(self, problem: Any) -> sk.Heuristic:
        if not hasattr(problem, "graph"):
            raise sk.InputError(f"landmarks are for graph problems, not {type(problem).__name__}")
        graph = problem.graph
        bounds = _Bounds(problem.goals, *graph._once(self, lambda: _table(graph, self.count)))
        return InIntegers(problem.goals, bounds) if graph._rows.needs_integers else bounds


@sk.compilable(guard=False)
@attrs.frozen(eq=False)
class _Bounds(ToNearestGoal):
    """By the triangle inequality, each column's difference between two nodes is a bound.

    If both are infinite it is NaN, and is passed over. If it is infinite, there is no path.
    """

    table: Any  # [node]: its distance to each landmark, and minus its distance from each
    slack: float

    def between(self, state: int, other: int) -> float:
        even = odd = self.slack  # two maxima, so that the processor works on both at once
        for column in range(0, self.table.shape[1], 2):
            to = float(self.table[state, column]) - float(self.table[other, column])
            away = float(self.table[state, column + 1]) - float(self.table[other, column + 1])
            even = to if to > even else even
            odd = away if away > odd else odd
        return max(even, odd) - self.slack


def _table(graph: Any, count: int) -> tuple[Any, float]:
    """Each landmark is the node that is farthest from those before it."""
    rows = graph._rows
    count = min(count, rows.count)
    table = np.empty((rows.count, 2 * count))
    with progress_bar("landmarks", count, "landmarks") as bar:
        gaps, has_core = _first_gaps(graph)
        for number in range(count):
            to, away = _distances(graph, int(gaps.argmax()))
            table[:, 2 * number], table[:, 2 * number + 1] = to, -away
            new = _gaps(to, away, has_core)
            gaps = np.minimum(gaps, new) if number else new
            bar.advance(number + 1)
    is_exact = rows.is_whole and rows.total < 2**53
    return table, 0.0 if is_exact else _ROUNDING * float(abs(table[np.isfinite(table)]).max())


def _first_gaps(graph: Any) -> tuple[Any, bool]:
    """Look for a strong component with most of the nodes. If there is one, landmarks go there."""
    count = graph._rows.count
    for node in random.Random(0).sample(range(count), min(count, 4)):
        to, away = _distances(graph, node)
        if has_core := 2 * np.isfinite(to + away).sum() > count:
            break
    return _gaps(to, away, has_core), has_core


def _gaps(to: Any, away: Any, has_core: bool) -> Any:
    return np.nan_to_num(to + away, posinf=-1) if has_core else np.minimum(to, away)


def _distances(graph: Any, node: int) -> Any:
    found = np.full((2, graph._rows.count), np.inf)
    for row, backward in zip(found, (True, False), strict=True):
        space = sk.explore(graph._problem([node], [node]), backward=backward)
        if not space.is_complete:
            raise sk.InputError("there is not enough memory for landmarks")
        nodes, distances, _ = space.arrays()
        row[nodes] = distances
    return found
