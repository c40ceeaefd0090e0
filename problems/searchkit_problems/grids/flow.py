"""Flow fields: every cell's distance to the goals, and its next step."""

from typing import Any

import attrs
import numpy as np

import searchkit as sk
from searchkit_problems.grids.heuristics import terrain_of
from searchkit_problems.grids.problem import GridProblem
from searchkit_problems.grids.terrain import STEPS, Cell

_PIECE = 1 << 20  # cells between chances for Ctrl-C
_FAR = 2**61  # in place of infinity, among integers


@sk.derived_from("successors", "cost", "is_goal")
class FlowField(sk.Heuristic):
    """Made by `Grid.flow_field`. As a heuristic, it is perfect for that grid and those goals.

    Attributes:
        distances: [row, column]: the cost to the nearest goal, or infinity.
        steps: [row, column]: what the next step adds to the row and the column. It is (0, 0) at
            a goal, and where no goal can be reached.
    """

    admissible = consistent = True

    def __init__(self, problem: GridProblem) -> None:
        terrain, self._problem = problem._terrain, problem
        space = sk.explore(problem, backward=True)
        if not space.is_complete:
            raise sk.InputError("there is not enough memory for a flow field of this grid")
        states, distances, moves = space.arrays()
        self._costs = np.full(problem.state_count, np.inf)
        steps = np.zeros((problem.state_count, 2), np.int8)
        for first in range(0, len(states), _PIECE):
            piece = slice(first, first + _PIECE)
            self._costs[states[piece]] = distances[piece]
            steps[states[piece]] = np.array(STEPS, np.int8)[moves[piece]]
        steps[problem.goals] = 0
        self._costs.flags.writeable = steps.flags.writeable = False
        self.distances = terrain.square(self._costs)[1:-1, 1:-1]
        self.steps = steps.reshape(-1, terrain.stride, 2)[1:-1, 1:-1]
        if terrain.needs_integers:
            self._costs = np.full(problem.state_count, _FAR)
            self._costs[states] = np.minimum(distances, _FAR)

    def path(self, start: Cell) -> list[Cell] | None:
        """A cheapest path from a cell to a goal, or None."""
        row, column = self._problem.grid._inside(start, "start")
        if self.distances[row, column] == np.inf:
            return None
        path = [(row, column)]
        while any(step := self.steps[row, column].tolist()):
            row, column = row + step[0], column + step[1]
            path.append((row, column))
        return path

    def bind(self, problem: sk.Problem) -> sk.Heuristic:
        terrain_of(problem)
        assert isinstance(problem, GridProblem)
        if problem.grid != self._problem.grid:
            raise sk.InputError("this flow field was made for another grid")
        if not np.array_equal(problem.goals, self._problem.goals):
            raise sk.InputError("this flow field was made for other goals")
        return (_WholeLookup if self._costs.dtype.kind == "i" else _Lookup)(self._costs)


@sk.compilable(guard=False)
@attrs.frozen(eq=False)
class _Lookup(sk.Heuristic):
    costs: Any

    def estimate(self, state: int) -> float:
        return float(self.costs[state])


@sk.compilable(guard=False)
@attrs.frozen(eq=False)
class _WholeLookup(_Lookup):
    """For integer costs too large to be added to reals."""

    def estimate(self, state: int) -> int:
        return int(self.costs[state])
