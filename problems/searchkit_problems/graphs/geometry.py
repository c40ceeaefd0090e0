"""Where the nodes are, and the straight-line heuristic."""

import functools
import math
from collections.abc import Mapping, Sequence
from typing import Any

import attrs
import numpy as np

import searchkit as sk
from searchkit.toolkit import brief, warn
from searchkit_problems.graphs.edges import Name
from searchkit_problems.graphs.rows import Rows

EARTH_RADIUS = 6_371_008.8  # the mean, in metres
_MARGIN = 1 - 1e-9  # keeps rounding errors on the safe side
_SAMPLE = 2000


def points_of(names: Sequence[Name], coordinates: Mapping[Name, Any]) -> Any:
    points = np.empty((len(names), 2))
    for node, name in enumerate(names):
        if name not in coordinates:
            raise sk.InputError(f"node {brief(name)} has no coordinates")
        try:
            points[node] = tuple(map(float, coordinates[name]))
            _, _ = coordinates[name]
        except (TypeError, ValueError):
            given = brief(coordinates[name])
            raise sk.InputError(f"node {brief(name)} is at {given}, not at (x, y)") from None
    return points


def in_space(points: Any, geographic: bool) -> Any:
    """Points of three dimensions: on the unit sphere, or in a plane."""
    x, y = points.T
    if not geographic:
        return np.stack([x, y, np.zeros_like(x)], axis=-1)
    x, y = np.radians(x), np.radians(y)
    return np.stack([np.cos(x) * np.cos(y), np.sin(x) * np.cos(y), np.sin(y)], axis=-1)


def lengths(ones: Any, others: Any, geographic: bool) -> Any:
    """Between points in space: along the great circle in metres, or straight."""
    chords = np.linalg.norm(ones - others, axis=-1)
    return 2 * EARTH_RADIUS * np.arcsin(np.minimum(chords / 2, 1)) if geographic else chords


class Places:
    """For each node a point (x, y), which is (longitude, latitude) in degrees if `geographic`."""

    def __init__(self, points: Any, geographic: bool, rows: Rows, names: Sequence[Name]) -> None:
        self.points, self.geographic, self.rows, self.names = points, geographic, rows, names
        points.flags.writeable = False
        if not (is_good := np.isfinite(points).all(axis=1)).all():
            raise sk.InputError(f"node {brief(names[is_good.argmin()])} has no coordinates")
        if geographic and len(points):
            self._check_degrees()

    @functools.cached_property
    def space(self) -> Any:
        return in_space(self.points, self.geographic)

    @functools.cached_property
    def is_curved(self) -> bool:
        """If not, a chord is within 0.05% of its arc, and much quicker to work out."""
        return self.geographic and bool(np.linalg.norm(np.ptp(self.space, axis=0)) > 0.1)

    @functools.cached_property
    def scale(self) -> float:
        """The least cost for a unit of length."""
        rows = self.rows
        spans = lengths(self.space[rows.tails], self.space[rows.heads], self.geographic)
        edges = np.flatnonzero(spans > 0)
        if not len(edges):
            return 0.0
        rates = rows.costs[edges] / spans[edges]
        least, usual = rates.min(), np.quantile(rates, 0.01, method="higher")
        if least < usual / 2 and (least == 0 or len(edges) > 100):
            edge = edges[rates.argmin()]
            tail, head = self.names[rows.tails[edge]], self.names[rows.heads[edge]]
            warn(
                f"straight-line is {'weak' if least else 'useless'} here: edge {tail} -> {head} "
                f"costs {least:.3g} for a unit of length, and nearly all cost {usual:.3g} or "
                "more; use the heuristic 'landmarks'"
            )
        elif least == 0:
            warn(
                "straight-line is useless here: some edges are free; use the heuristic 'landmarks'"
            )
        return max(float(least), 0.0)

    def nearest(self, x: float, y: float) -> int:
        if not (math.isfinite(x) and math.isfinite(y)):
            raise sk.InputError(f"({x}, {y}) is not a point")
        spans, swapped = (
            lengths(self.space, in_space(np.array(point, float), self.geographic), self.geographic)
            for point in ((x, y), (y, x))
        )
        if self.geographic and (abs(y) > 90 or spans.min() > 100_000 + 20 * swapped.min()):
            raise sk.InputError(f"({x}, {y}) is far from every node; give the longitude first")
        return int(spans.argmin())

    def _check_degrees(self) -> None:
        (x, y), rows = abs(self.points).max(axis=0), self.rows
        if x > 360 or y > 90:
            node = abs(self.points[:, int(y > 90)]).argmax()
            why = (
                "are longitude and latitude swapped?" if x <= 90 and y <= 360 else "not in degrees"
            )
            at = "longitude {:g}, latitude {:g}".format(*self.points[node])
            raise sk.InputError(f"node {brief(self.names[node])} is at {at}: {why}")
        if x > 90 or len(rows.heads) < 30:
            return
        edges = np.linspace(0, len(rows.heads) - 1, min(_SAMPLE, len(rows.heads))).astype(int)
        ends = (
            self.points[np.searchsorted(rows.first, edges, "right") - 1],
            self.points[rows.heads[edges]],
        )
        given, swapped = (
            _misfit(ends[0][:, ::way], ends[1][:, ::way], rows.costs[edges]) for way in (1, -1)
        )
        if given > 0.02 + 3 * swapped:
            warn("longitude and latitude seem to be swapped: the costs fit the other order better")


def _misfit(tails: Any, heads: Any, costs: Any) -> float:
    """How widely the cost for a unit of length varies."""
    spans = lengths(in_space(tails, True), in_space(heads, True), True)
    usable = (spans > 0) & (costs > 0)
    if usable.sum() < 30:
        return 0.0
    low, middle = np.quantile(np.log(costs[usable] / spans[usable]), [0.1, 0.5])
    return float(middle - low)


@sk.compilable(guard=False)
@attrs.frozen(eq=False)
class ToNearestGoal(sk.Heuristic):
    """An estimate that is made from one between any two nodes."""

    goals: Any

    def between(self, state: int, other: int) -> Any:
        raise NotImplementedError

    def estimate(self, state: int) -> Any:
        least = self.between(state, int(self.goals[0]))
        for goal in range(1, len(self.goals)):
            least = min(least, self.between(state, int(self.goals[goal])))
        return least


@sk.compilable(guard=False)
@attrs.frozen(eq=False)
class InIntegers(ToNearestGoal):
    """A real estimate rounded down, for integer costs too large to be added to reals."""

    real: ToNearestGoal

    def between(self, state: int, other: int) -> Any:
        return int(min(self.real.between(state, other) * _MARGIN, 2.0**61))


@sk.compilable(guard=False)
@attrs.frozen(eq=False)
class _Line(ToNearestGoal):
    space: Any
    factor: float
    is_curved: bool

    def between(self, state: int, other: int) -> float:
        x = float(self.space[state, 0] - self.space[other, 0])
        y = float(self.space[state, 1] - self.space[other, 1])
        z = float(self.space[state, 2] - self.space[other, 2])
        chord = math.sqrt(x * x + y * y + z * z)
        return self.factor * (2 * math.asin(min(chord / 2, 1.0)) if self.is_curved else chord)


@sk.derived_from("successors", "cost", "is_goal")
@attrs.frozen
class StraightLine(sk.Heuristic):
    """The distance to the nearest goal, times the least cost for a unit of length on any edge."""

    admissible = consistent = True

    def bind(self, problem: Any) -> sk.Heuristic:
        places = problem.graph._placed("straight-line")
        factor = places.scale * _MARGIN * (EARTH_RADIUS if places.geographic else 1)
        line = _Line(problem.goals, places.space, factor, places.is_curved)
        return InIntegers(problem.goals, line) if places.rows.needs_integers else line
