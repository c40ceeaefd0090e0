"""As game engines do it: A* from face to face by the middles of their edges, and then a funnel."""

from collections.abc import Iterator, Sequence
from typing import Any, Unpack

import attrs
import numpy as np

import searchkit as sk
from searchkit.toolkit import SearchOptions, native, warn
from searchkit_problems.mesh.polyanya import MeshProblem
from searchkit_problems.mesh.query import GOAL, START, Query, query_of
from searchkit_problems.mesh.surface import Point, distance


def funnel(
    problem: sk.Problem, heuristic: Any = None, **options: Unpack[SearchOptions]
) -> sk.Result:
    """The shortest path within one corridor of faces, which may not be the best corridor."""
    query = query_of(problem)
    faces = _Faces(*attrs.astuple(query, recurse=False))
    result = sk.astar(faces, None if heuristic == "straight-line" else heuristic, **options)
    rules = "successors", "cost", "is_goal"
    if any(getattr(type(query), name) is not getattr(MeshProblem, name) for name in rules):
        warn(f"the funnel knows only the mesh's own rules, and not {type(query).__name__}'s")
        status = "gave_up" if result.status == "no_path" else result.status
        return attrs.evolve(result, status=status, lower_bound=0, optimal=False)
    if result.status == "no_path":
        return result
    least = distance(query.source, query.target)
    is_straight = result.cost is not None and result.cost <= least * (1 + 1e-12)
    return attrs.evolve(
        result, lower_bound=result.cost if is_straight else least, optimal=is_straight
    )


@sk.compilable(guard=False)
@attrs.frozen(eq=False, repr=False)
class _Faces(Query):
    """A state is the half-edge by which a face is entered; the two after those are the ends."""

    @property
    def state_count(self) -> int:
        return len(self._surface.twins) + 2

    @property
    def start(self) -> int:
        return len(self._surface.twins)

    def is_goal(self, state: int) -> bool:
        return state > self.start

    def successors(self, state: int) -> Iterator[tuple[int, int]]:
        surface, is_start = self._surface, state == self.start
        for place in range(len(self._source_faces) if is_start else int(state < self.start)):
            face = int(self._source_faces[place] if is_start else surface.faces[state])
            if self._has_target(face):
                yield 0, self.start + 1
            for edge in range(surface.firsts[face], surface.firsts[face + 1]):
                if edge != state and self._leads_on(edge):
                    yield 0, int(surface.twins[edge])

    def decode(self, state: int) -> Point:
        if state >= self.start:
            return self.source if state == self.start else self.target
        surface = self._surface
        tail, head = surface.point(surface.tails[state]), surface.point(surface.heads[state])
        return (tail[0] + head[0]) / 2, (tail[1] + head[1]) / 2

    def cost(self, state: int, action: int, child: int) -> float:
        return distance(self.decode(state), self.decode(child))

    def heuristic(self, state: int) -> float:
        return distance(self.decode(state), self.target)

    def replay(self, states: Sequence[int]) -> tuple[float, Sequence[Point], Sequence[Point]]:
        portals = np.array(states[1:-1], np.int64)
        bends, segments = _pulled(self, portals)
        return self._checked(bends.tolist(), portals, segments)


@native
def _pulled(query: _Faces, portals: Any) -> tuple[Any, Any]:
    """The vertices where the taut path bends, and for each portal the segment that crosses it.

    The funnel's two sides narrow from portal to portal. Where one would cross the other, that
    other's end is a bend, and the funnel begins again from there.
    """
    surface, bends, segments = query._surface, [START], np.zeros(len(portals), np.int64)
    apex = left = right = START
    left_at = right_at = place = -1
    while place < len(portals):
        place += 1
        new_left = new_right = GOAL
        if place < len(portals):
            new_left, new_right = surface.tails[portals[place]], surface.heads[portals[place]]
            segments[place] = len(bends) - 1
        origin, left_point, right_point = (
            query._point(apex),
            query._point(left),
            query._point(right),
        )
        one, other = query._point(new_left), query._point(new_right)
        if surface.side(origin, one, other) == 0 and _is_between(origin, one, other):
            left = right = apex  # the apex is on this portal, which so hides nothing
            left_at = right_at = place
        elif (
            surface.side(origin, left_point, other) > 0
            and surface.side(origin, right_point, other) >= 0
        ):
            apex = right = left
            place = right_at = left_at
            bends.append(apex)
        elif (
            surface.side(origin, right_point, one) < 0
            and surface.side(origin, left_point, one) <= 0
        ):
            apex = left = right
            place = left_at = right_at
            bends.append(apex)
        else:
            if surface.side(origin, right_point, other) >= 0:
                right, right_at = new_right, place
            if surface.side(origin, left_point, one) <= 0:
                left, left_at = new_left, place
    bends.append(GOAL)
    return np.array(bends), segments


def _is_between(point: Point, one: Point, other: Point) -> bool:
    x, y = point
    return (one[0] - x) * (other[0] - x) + (one[1] - y) * (other[1] - y) <= 0
