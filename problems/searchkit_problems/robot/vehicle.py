"""A footprint and its motion primitives (Pivtoraiko, Knepper and Kelly, 2009).

Lengths are in cells, and a cell's centre has whole coordinates. A pose is (row, column, heading),
with the heading in degrees, anticlockwise from the direction in which columns rise.
"""

import cmath
import math
from collections.abc import Iterable, Iterator
from typing import Any

import attrs
import numpy as np

from searchkit import InputError
from searchkit.toolkit import brief

MOST_REACH = 100  # cells, of a footprint and of a motion
_STEP = 0.02  # the furthest that a point of the footprint moves between two poses that are checked
_HEADINGS = [z * 1j**quarter for quarter in range(4) for z in (1, 2 + 1j, 1 + 1j, 1 + 2j)]


def _points(given: Any, width: int, noun: str) -> Any:
    try:
        points = np.array(given, float)
        is_shaped = points.shape[1:] == (width,) and np.isfinite(points).all()
        if is_shaped and abs(points[:, :2]).max() <= MOST_REACH:
            return points
    except (TypeError, ValueError):
        pass
    raise InputError(f"{noun}, within {MOST_REACH} cells, and not {brief(given)}")


def _poses(given: Any) -> Any:
    return _points(given, 3, "poses are triples")


def _corners(given: Any) -> Any:
    return _points(given, 2, "corners are pairs")


def _motions(given: Iterable["Motion"]) -> tuple["Motion", ...]:
    return tuple(given)


@attrs.frozen(eq=False)
class Motion:
    """A way from one cell's centre and heading to another's.

    Args:
        poses: From (0, 0, a heading) to whole cells. Between two, all three numbers change evenly.
        cost: On cells that cost 1. It is multiplied by the dearest cell that is swept.
    """

    name: str
    poses: Any = attrs.field(converter=_poses)
    cost: float

    def __attrs_post_init__(self) -> None:
        first, last = self.poses[[0, -1], :2]
        if abs(first).max() > 1e-6 or abs(last - last.round()).max() > 1e-6:
            raise InputError(f"the motion {self.name} must go from (0, 0) to a cell's centre")
        if not 0 < self.cost < math.inf:
            raise InputError(f"the motion {self.name} needs a positive cost, not {self.cost}")

    @property
    def headings(self) -> tuple[int, int]:
        """The first and the last, in whole degrees."""
        return round(self.poses[0, 2]) % 360, round(self.poses[-1, 2]) % 360


@attrs.frozen(eq=False)
class Vehicle:
    """
    Args:
        footprint: The corners (forward, left) of a convex polygon around the point (0, 0).
        motions: What it can do. Their headings, in whole degrees, are the ones that it can have.
    """

    footprint: Any = attrs.field(converter=_corners)
    motions: tuple[Motion, ...] = attrs.field(converter=_motions)

    def __attrs_post_init__(self) -> None:
        corners = self.footprint @ (1, 1j)
        sides = np.roll(corners, -1) - corners
        lefts = ((np.append(corners, 0)[:, None] - corners) * sides.conj()).imag
        if not abs(sides).all() or not lefts.any() or lefts.min() < -1e-9 < 1e-9 < lefts.max():
            raise InputError("a footprint is a convex polygon that holds the point (0, 0)")
        if not 1 <= len(self.motions) <= 10_000:
            raise InputError(f"a vehicle has 1 to 10,000 motions, not {len(self.motions):,}")

    @property
    def headings(self) -> list[int]:
        return sorted({heading for motion in self.motions for heading in motion.headings})

    def _outline(self, poses: Any) -> Any:
        """[pose, corner]: its row and column."""
        rows, columns, degrees = np.atleast_2d(poses).T[:, :, None]
        corners = self.footprint @ (1, 1j) * np.exp(1j * np.radians(degrees))
        return np.stack([rows - corners.imag, columns + corners.real], axis=2)

    def _swept(self, poses: Any) -> Any:
        """The cells that it may touch on the way through these poses. It errs by 0.01 outward."""
        poses = np.atleast_2d(poses).astype(float)
        poses[:, 2] = np.unwrap(poses[:, 2], period=360)
        changes, reach = np.diff(poses, axis=0), np.hypot(*self.footprint.T).max()
        moved = np.hypot(*changes[:, :2].T) + reach * abs(np.radians(changes[:, 2]))
        along = np.append(0, moved.cumsum())
        places = np.linspace(0, along[-1], math.ceil(along[-1] / _STEP) + 1)
        fine = np.stack([np.interp(places, along, column) for column in poses.T], axis=1)
        pieces = np.array_split(self._outline(fine), len(fine) // 25 + 1)
        return np.unique(np.concatenate(list(map(_touched, pieces))), axis=0)


def _touched(polygons: Any) -> Any:
    """The cells, each widened by half a step, that no axis separates from one of the polygons."""
    low, high = polygons.min((0, 1)).astype(int) - 2, polygons.max((0, 1)).astype(int) + 3
    cells = np.mgrid[low[0] : high[0], low[1] : high[1]].reshape(2, -1)
    normals = (np.roll(polygons, -1, axis=1) - polygons)[:, :, ::-1] * (1, -1)
    axes = np.concatenate([normals, np.broadcast_to(np.eye(2), (len(polygons), 2, 2))], axis=1)
    spans, centres = axes @ polygons.swapaxes(1, 2), axes @ cells
    half = (0.5 + _STEP / 2) * abs(axes).sum(axis=2, keepdims=True)
    meets = centres + half > spans.min(axis=2, keepdims=True)
    meets &= centres - half < spans.max(axis=2, keepdims=True)
    return cells.T[meets.all(axis=1).any(axis=0)]


def car(
    length: float = 2.6,
    width: float = 1.4,
    radius: float = 2.5,
    *,
    turn_cost: float = 1,
    reverse_cost: float = 2,
) -> Vehicle:
    """A rectangle with 16 headings, whose pose is that of its rear axle, a fifth from its back.

    Args:
        radius: Of the tightest circle that the middle of that axle can follow.
        turn_cost: What a right angle costs, beyond the distance.
        reverse_cost: What going backward multiplies a cost by. Infinity forbids it.
    """
    for name, value in ("length", length), ("width", width), ("radius", radius):
        if not 0 < value <= MOST_REACH / 2:
            raise InputError(f"{name} must be above 0 and at most {MOST_REACH // 2}, not {value}")
    if not (0 <= turn_cost < math.inf and reverse_cost > 0):
        raise InputError("turn_cost must be 0 or more, and reverse_cost above 0")
    motions = []
    for name, points, angles in _curves(radius):
        cost = abs(np.diff(points)).sum() + turn_cost * abs(angles[-1] - angles[0]) / (math.pi / 2)
        poses = np.stack([-points.imag, points.real, np.degrees(angles)], axis=1)
        motions.append(Motion(name, poses, cost))
        if reverse_cost < math.inf:
            back = poses[::-1] - (*poses[-1, :2], 0)
            motions.append(Motion(f"reverse {name}", back, cost * reverse_cost))
    ends = (-0.2, -0.5), (0.8, -0.5), (0.8, 0.5), (-0.2, 0.5)
    return Vehicle(np.multiply(ends, (length, width)), motions)


def _curves(radius: float) -> Iterator[tuple[str, Any, Any]]:
    """From each heading: straight on, and the shortest arc with a line to the next on each side."""
    for number, first in enumerate(_HEADINGS):
        angle = cmath.phase(first)
        yield "straight", np.array([0, first], complex), np.full(2, angle)
        for name, step in ("left", 1), ("right", -1):
            last = _HEADINGS[(number + step) % len(_HEADINGS)]
            turn = cmath.phase(last / first)
            # Neighbouring headings span the cells, so whole multiples of the two give every end.
            least = radius * math.tan(abs(turn) / 2)
            before, after = (math.ceil(least / abs(z)) * z for z in (first, last))
            tangent = min(abs(before), abs(after))
            onset, inward = before - cmath.rect(tangent, angle), cmath.rect(tangent, angle) * 1j
            turns = np.linspace(0, turn, 17)
            arc = onset + inward / math.tan(turn / 2) * (1 - np.exp(1j * turns))
            yield name, np.array([0, *arc, before + after]), angle + np.array([0, *turns, turn])
