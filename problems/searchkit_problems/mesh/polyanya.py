"""Polyanya (Cui, Harabor and Grastien, 2017), as a state space for the shared A*.

A state is (root, portal, right, left): the part of a half-edge that is seen from the root, between
the rays through two vertices. Naming vertices, and not points where rays cross, keeps rounding from
building up. Its cost is the root's. A corner where the path bends is a state of its own, with no
portal, so A*'s detection of duplicates does the paper's pruning of roots.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Unpack

import attrs
import numpy as np

import searchkit as sk
from searchkit.toolkit import NO_ACTION, SearchOptions, brief
from searchkit_problems.mesh.query import GOAL, START, Query, query_of
from searchkit_problems.mesh.surface import Point, distance

View = tuple[int, int, int, int]
_NO_PORTAL = -1
_SAFELY = 1 - 1e-10  # so that rounding makes no estimate too high


def polyanya(
    problem: sk.Problem, heuristic: Any = None, **options: Unpack[SearchOptions]
) -> sk.Result:
    """The shortest path on a mesh, as the points where it bends. This is A* on `Mesh.problem`."""
    return sk.astar(query_of(problem), heuristic, **options)


@sk.compilable(guard=False)
@attrs.frozen(eq=False, repr=False)
class MeshProblem(Query):
    """Made by `Mesh.problem`. A readable state is a point (x, y), or in a trace, also a root with
    the two ends of what it sees. An action is the root that it comes from.
    """

    start = START, _NO_PORTAL, 0, 0
    default_heuristic = "straight-line"
    least_cost = 0

    def is_goal(self, state: View) -> bool:
        return state[0] == GOAL

    def successors(self, state: View) -> Iterator[tuple[int, View]]:
        return self.successors_after(state, NO_ACTION)

    def successors_after(self, state: View, previous: int) -> Iterator[tuple[int, View]]:
        surface = self._surface
        root, portal, right, left = state
        origin, is_bounded = self._point(root), portal != _NO_PORTAL
        right_point, left_point = self._point(right), self._point(left)
        first, end = (0, 1) if is_bounded else self._shadow(root, previous)
        for place in range(first, end):
            if root == START and not is_bounded:
                face = int(self._source_faces[place])
            else:
                face = int(surface.faces[portal if is_bounded else surface.fans[place]])
            if self._has_target(face) and not (
                is_bounded and self._is_aside(origin, right_point, left_point, self.target)
            ):
                yield root, (GOAL, _NO_PORTAL, 0, 0)
            for edge in range(surface.firsts[face], surface.firsts[face + 1]):
                tail, head = int(surface.tails[edge]), int(surface.heads[edge])
                tail_point, head_point = surface.point(tail), surface.point(head)
                if (
                    surface.is_corner[tail]
                    and tail != root
                    and not (is_bounded and self._is_known(portal, tail))
                    and not (
                        is_bounded and self._is_aside(origin, right_point, left_point, tail_point)
                    )
                    and self._turns(origin, tail) != 0
                ):
                    yield root, (tail, _NO_PORTAL, 0, 0)
                if not self._leads_on(edge) or surface.side(origin, tail_point, head_point) <= 0:
                    continue
                if is_bounded and surface.side(origin, right_point, tail_point) < 0:
                    tail, tail_point = right, right_point
                if is_bounded and surface.side(origin, left_point, head_point) > 0:
                    head, head_point = left, left_point
                if surface.side(origin, tail_point, head_point) > 0:
                    yield root, (root, int(surface.twins[edge]), tail, head)

    def _is_known(self, portal: int, vertex: int) -> bool:
        """The portal's own ends were met in the face before."""
        return bool(vertex == self._surface.tails[portal] or vertex == self._surface.heads[portal])

    def _is_aside(self, origin: Point, right: Point, left: Point, point: Point) -> bool:
        return (
            self._surface.side(origin, right, point) < 0
            or self._surface.side(origin, left, point) > 0
        )

    def _turns(self, origin: Point, corner: int) -> int:
        """1 if a taut path from the origin can bend left at the corner, 2 if right, 3 if either."""
        surface = self._surface
        first, last = (
            surface.fans[surface.fan_firsts[corner]],
            surface.fans[surface.fan_firsts[corner + 1] - 1],
        )
        point = surface.point(corner)
        one = surface.side(origin, point, surface.point(surface.heads[first]))
        other = surface.side(origin, point, surface.point(self._before(last)))
        return int(one >= 0 and other >= 0) + 2 * int(one <= 0 and other <= 0)

    def _before(self, edge: int) -> int:
        """The vertex before a half-edge's tail, in its face."""
        surface, face = self._surface, self._surface.faces[edge]
        return int(
            surface.tails[(surface.firsts[face + 1] if edge == surface.firsts[face] else edge) - 1]
        )

    def _shadow(self, root: int, previous: int) -> tuple[int, int]:
        """The part of a corner's fan that the corner hides from the root before it."""
        if root < 0:
            return 0, len(self._source_faces) * (root == START)
        surface = self._surface
        first, end = int(surface.fan_firsts[root]), int(surface.fan_firsts[root + 1])
        if previous == NO_ACTION:
            return first, end
        origin, point = self._point(previous), surface.point(root)
        turns = self._turns(origin, root)
        if turns == 1:
            for place in range(end - 1, first, -1):
                if (
                    surface.side(origin, point, surface.point(surface.heads[surface.fans[place]]))
                    < 0
                ):
                    return place, end
        if turns == 2:
            for place in range(first + 1, end):
                if (
                    surface.side(origin, point, surface.point(surface.heads[surface.fans[place]]))
                    > 0
                ):
                    return first, place
        return first, end

    def cost(self, state: View, action: int, child: View) -> float:
        return distance(self._point(state[0]), self._point(child[0]))

    def _ends(self, state: View) -> tuple[Point, Point]:
        """Where the right ray and the left one meet the portal."""
        surface, origin = self._surface, self._point(state[0])
        near, far = surface.point(surface.heads[state[1]]), surface.point(surface.tails[state[1]])
        return (
            _crossing(origin, surface.point(state[2]), near, far),
            _crossing(origin, surface.point(state[3]), far, near),
        )

    def heuristics(self) -> Mapping[str, sk.Heuristic]:
        return {"straight-line": _Through(self)}

    def decode(self, state: View) -> Any:
        root = self._point(state[0])
        return root if state[1] == _NO_PORTAL else (root, *self._ends(state))

    def encode(self, readable: Point) -> View:
        surface, ends = self._surface, {self.target: GOAL, self.source: START}
        if readable in ends:
            return ends[readable], _NO_PORTAL, 0, 0
        for vertex in np.flatnonzero(surface.is_corner & (surface.xs == readable[0])).tolist():
            if surface.point(vertex) == readable:
                return vertex, _NO_PORTAL, 0, 0
        raise sk.InputError(f"{brief(readable)} is neither an end nor a corner of the mesh")

    def replay(self, states: Sequence[View]) -> tuple[float, Sequence[Point], Sequence[Point]]:
        bends, portals, segments = [], [], []
        for root, portal, _, _ in states:
            if portal == _NO_PORTAL:
                bends.append(root)
            else:
                portals.append(portal)
                segments.append(len(bends) - 1)
        return self._checked(bends, portals, segments)


def _crossing(origin: Point, ahead: Point, near: Point, far: Point) -> Point:
    x, y = ahead[0] - origin[0], ahead[1] - origin[1]
    one = x * (near[1] - origin[1]) - y * (near[0] - origin[0])
    other = x * (far[1] - origin[1]) - y * (far[0] - origin[0])
    share = 0.0 if one == other else min(max(one / (one - other), 0.0), 1.0)
    return near[0] + share * (far[0] - near[0]), near[1] + share * (far[1] - near[1])


@sk.derived_from("successors", "cost", "is_goal")
@sk.compilable(guard=False)
@attrs.frozen(eq=False)
class _Through(sk.Heuristic):
    """The shortest way from the root through what it sees to the goal, if there were no walls."""

    problem: MeshProblem

    admissible = True

    def estimate(self, state: View) -> float:
        problem = self.problem
        surface, origin, target = problem._surface, problem._point(state[0]), problem.target
        if state[1] == _NO_PORTAL:
            return _SAFELY * distance(origin, target)
        tail, head = surface.point(surface.tails[state[1]]), surface.point(surface.heads[state[1]])
        x, y = head[0] - tail[0], head[1] - tail[1]
        behind = (y * (target[0] - tail[0]) - x * (target[1] - tail[1])) / (x * x + y * y)
        if behind > 0:  # on the root's side of the portal, so take its mirror image
            target = target[0] - 2 * behind * y, target[1] + 2 * behind * x
        right, left = problem._ends(state)
        if not problem._is_aside(origin, right, left, target):
            return _SAFELY * distance(origin, target)
        one = distance(origin, right) + distance(right, target)
        return _SAFELY * min(one, distance(origin, left) + distance(left, target))
