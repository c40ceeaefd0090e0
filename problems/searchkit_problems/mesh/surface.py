"""Convex faces as half-edges, checked, with the geometry that the searches need.

A half-edge has its face on its left, and a face's half-edges are numbered anticlockwise. A vertex
is the fan of faces around a point: where two fans only touch, each is a vertex of its own, so no
path slips through.
"""

import math
from collections.abc import Callable, Collection, Sequence
from itertools import chain
from typing import Any

import numpy as np

import searchkit as sk
from searchkit.toolkit import native

WALL = -1
MOST_CORNERS = 20_000_000
_PRECISION = 1e-13  # of a coordinate, relative to the largest
_SMALLEST = 1e-130  # below this, products of lengths lose digits
Point = tuple[float, float]


@sk.compilable(guard=False)
class Surface:
    """
    Attributes:
        firsts: [face]: its first half-edge.
        tails, heads, faces, twins: [half-edge]. The twin of one along a wall is WALL.
        fans, fan_firsts: The half-edges that leave each vertex, anticlockwise from its wall.
        is_corner: [vertex]: a path may bend around it.
        is_dead_end: [face]: it has one neighbour.
        islands: [face]: a label that connected faces share.
    """

    def __init__(
        self,
        points: Any,
        faces: Sequence[Sequence[int]],
        name: Callable[[int], str],
        closed: Collection[tuple[int, int]] = (),
    ) -> None:
        sizes = np.array(list(map(len, faces)))
        if not 0 < sizes.sum() <= MOST_CORNERS:
            raise sk.InputError(f"a mesh has faces with 3 to {MOST_CORNERS:,} corners in all")
        self.firsts, self.faces = np.append(0, sizes.cumsum()), np.repeat(range(len(sizes)), sizes)

        def refuse(is_bad: Any, reason: str) -> None:
            if is_bad.any():
                raise sk.InputError(f"{name(int(self.faces[is_bad.argmax()]))} {reason}")

        if sizes.min() < 3:
            raise sk.InputError(f"{name(int(sizes.argmin()))} has fewer than three corners")
        tails = np.fromiter(chain.from_iterable(faces), np.int64)
        refuse((tails < 0) | (tails >= len(points)), "names a vertex that is not there")
        refuse(~(abs(points[tails]) <= 1e15).all(axis=1), "has a corner that is not finite")
        following = np.arange(1, len(tails) + 1)
        following[self.firsts[1:] - 1] = self.firsts[:-1]
        largest = float(abs(points[tails]).max())
        if 0 < largest < _SMALLEST:
            raise sk.InputError(f"the mesh is too small: no coordinate is as large as {_SMALLEST}")
        self.tolerance = _PRECISION * largest
        sides = (points[tails[following]] - points[tails]) @ (1, 1j)
        refuse(abs(sides) <= self.tolerance, "has two corners at one place")
        turns, slack = sides[following] * sides.conj(), abs(sides) + abs(sides[following])
        angles = np.add.reduceat(abs(np.angle(turns)), self.firsts[:-1])[self.faces]
        is_bent_back = turns.imag < -4 * self.tolerance * slack
        refuse(is_bent_back | (angles > 2 * math.pi + 1e-3), "is not convex and anticlockwise")

        keys, turned = (
            tails * len(points) + tails[following],
            tails[following] * len(points) + tails,
        )
        order = keys.argsort(kind="stable")
        is_copy = np.zeros(len(keys), bool)
        is_copy[order[1:]] = np.diff(keys[order]) == 0
        refuse(is_copy, "overlaps another face along an edge")
        twins = order[np.searchsorted(keys[order], turned).clip(max=len(keys) - 1)]
        is_open = keys[twins] == turned
        is_open &= ~np.isin(keys, [a * len(points) + b for a, b in closed])
        refuse(is_open & ~is_open[twins], "leads into a face that does not lead back")
        self.twins = np.where(is_open, twins, WALL)

        self.tails, self.fans = np.full(len(tails), -1), np.empty(len(tails), np.int64)
        _make_fans(self.twins, following.argsort(), self.tails, self.fans)
        self.heads = self.tails[following]
        self.fan_firsts = np.append(0, np.bincount(self.tails).cumsum())
        leading = self.fans[self.fan_firsts[:-1]]
        self.xs, self.ys = np.ascontiguousarray(points[tails[leading]].T)
        inner = np.bincount(self.heads, math.pi - abs(np.angle(turns)))
        self.is_corner = (self.twins[leading] == WALL) & (inner > math.pi - 1e-6)
        self.is_dead_end = np.bincount(self.faces, is_open) == 1
        self.islands = np.full(len(sizes), -1)
        _label(self, self.islands)
        self.low, self.high = (
            extreme.reduceat(points[tails], self.firsts[:-1]) + sign * 2 * self.tolerance
            for extreme, sign in ((np.minimum, -1), (np.maximum, 1))
        )

    def point(self, vertex: int) -> Point:
        return float(self.xs[vertex]), float(self.ys[vertex])

    def side(self, origin: Point, ahead: Point, point: Point) -> int:
        """1 if the point is left of the ray, -1 if right, and 0 if rounding could say either."""
        x, y = ahead[0] - origin[0], ahead[1] - origin[1]
        other_x, other_y = point[0] - origin[0], point[1] - origin[1]
        cross = x * other_y - y * other_x
        slack = self.tolerance * (abs(x) + abs(y) + abs(other_x) + abs(other_y))
        return int(cross > slack) - int(cross < -slack)

    def holding(self, point: Point) -> Any:
        """The faces that the point is in or on."""
        return _holding(self, point)

    def nearest(self, point: Point) -> Point:
        """The point of a wall that is nearest to this one."""
        places, walls = self.xs + 1j * self.ys, self.twins == WALL
        tails, heads = places[self.tails[walls]], places[self.heads[walls]]
        along = ((complex(*point) - tails) / (heads - tails)).real.clip(0, 1)
        feet = tails + along * (heads - tails)
        foot = feet[abs(feet - complex(*point)).argmin()]
        return float(foot.real), float(foot.imag)


def distance(one: Point, other: Point) -> float:
    return math.sqrt((one[0] - other[0]) ** 2 + (one[1] - other[1]) ** 2)


@native
def _make_fans(twins: Any, preceding: Any, vertices: Any, fans: Any) -> None:
    vertex = size = 0
    for is_inner in range(2):
        for first in range(len(twins)):
            if vertices[first] < 0 and (is_inner or twins[first] == WALL):
                edge = first
                while edge != WALL and vertices[edge] < 0:
                    vertices[edge], fans[size] = vertex, edge
                    edge, size = twins[preceding[edge]], size + 1
                vertex += 1


@native
def _label(surface: Surface, islands: Any) -> None:
    for first in range(len(islands)):
        stack = [first]
        while stack:
            face = stack.pop()
            if islands[face] < 0:
                islands[face] = first
                for edge in range(surface.firsts[face], surface.firsts[face + 1]):
                    if surface.twins[edge] != WALL:
                        stack.append(surface.faces[surface.twins[edge]])


@native
def _holding(surface: Surface, point: Point) -> Any:
    found, low, high = [0][:0], surface.low, surface.high
    for face in range(len(low)):
        if (low[face, 0] <= point[0]) & (point[0] <= high[face, 0]) & (low[face, 1] <= point[1]):
            is_inside = point[1] <= high[face, 1]
            for edge in range(surface.firsts[face], surface.firsts[face + 1]):
                tail, head = surface.point(surface.tails[edge]), surface.point(surface.heads[edge])
                is_inside = is_inside and surface.side(point, tail, head) >= 0
            if is_inside:
                found.append(face)
    return np.array(found)
