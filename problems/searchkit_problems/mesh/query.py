"""What both searches know of a query, and the check of their paths."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import attrs
import numpy as np

import searchkit as sk
from searchkit.toolkit import native
from searchkit_problems.mesh.surface import WALL, Point, Surface

START, GOAL = -2, -3  # as vertices


@sk.compilable(guard=False)
@attrs.frozen(eq=False, repr=False)
class Query(sk.Problem):
    mesh: Any  # the Mesh that made it
    source: Point
    target: Point
    _surface: Surface
    _source_faces: Any
    _target_faces: Any

    def is_solvable(self) -> bool:
        islands = self._surface.islands
        return not set(islands[self._source_faces]).isdisjoint(islands[self._target_faces])

    def _point(self, vertex: int) -> Point:
        if vertex < 0:
            return self.source if vertex == START else self.target
        return self._surface.point(vertex)

    def _has_target(self, face: int) -> bool:
        found = False
        for place in range(len(self._target_faces)):
            found |= self._target_faces[place] == face
        return found

    def _leads_on(self, edge: int) -> bool:
        surface, twin = self._surface, self._surface.twins[edge]
        if twin == WALL:
            return False
        return not surface.is_dead_end[surface.faces[twin]] or self._has_target(surface.faces[twin])

    def _checked(
        self, bends: Sequence[int], portals: Any, segments: Any
    ) -> tuple[float, Sequence[Point], Sequence[Point]]:
        """The length, the points and the displacements of a path from vertex to vertex.

        Each portal is a half-edge by which a face is entered, on one of the path's segments.
        Faces are convex, so a path that passes through every portal is on the mesh.
        """
        points = list(map(self._point, bends))
        arrays = np.array(points), np.array(portals, np.int64), np.array(segments, np.int64)
        if (missed := _first_missed(self._surface, *arrays)) >= 0:
            raise sk.InputError(f"segment {segments[missed] + 1} leaves the mesh")
        path = points[:1] + [point for before, point in pairwise(points) if point != before]
        steps = [(b[0] - a[0], b[1] - a[1]) for a, b in pairwise(path)]
        return math.fsum(map(math.dist, path, path[1:])), path, steps

    def __repr__(self) -> str:
        return f"{self.mesh!r}.problem({self.source}, {self.target})"


@native
def _first_missed(surface: Surface, points: Any, portals: Any, segments: Any) -> int:
    for place in range(len(portals)):
        portal, segment = portals[place], segments[place]
        first = points[segment, 0], points[segment, 1]
        last = points[segment + 1, 0], points[segment + 1, 1]
        left, right = surface.point(surface.tails[portal]), surface.point(surface.heads[portal])
        slack = 1000 * surface.tolerance
        is_joined = place == 0 or segments[place - 1] != segment
        is_joined |= surface.faces[surface.twins[portal]] == surface.faces[portals[place - 1]]
        is_between = (
            _leftward(first, last, left) >= -slack and _leftward(first, last, right) <= slack
        )
        is_across = (
            _leftward(left, right, first) <= slack and _leftward(left, right, last) >= -slack
        )
        if not (is_joined and is_between and is_across):
            return place
    return -1


def _leftward(origin: Point, ahead: Point, point: Point) -> float:
    """About the least that one of the three would have to move, for the point to be on the line."""
    x, y, other_x, other_y = (
        ahead[0] - origin[0],
        ahead[1] - origin[1],
        point[0] - origin[0],
        point[1] - origin[1],
    )
    return (x * other_y - y * other_x) / (abs(x) + abs(y) + abs(other_x) + abs(other_y) + 1e-300)


def query_of(problem: sk.Problem) -> Query:
    if not isinstance(problem, Query):
        raise sk.InputError(f"this is for mesh problems, not for {type(problem).__name__}")
    return problem
