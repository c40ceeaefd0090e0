"""The sliding puzzle in which a move costs the number of its tile."""

from collections.abc import Mapping
from typing import Any, Self

import attrs

import searchkit as sk
from searchkit_problems.tiles.distances import TileHeuristic, frame_and_goal, weighted_manhattan
from searchkit_problems.tiles.puzzle import SlidingPuzzle


@attrs.frozen
class HeavyManhattan(TileHeuristic):
    """The sum of the tiles' distances from home, each times the tile's number."""

    admissible = consistent = True

    def bind(self, problem: sk.Problem) -> sk.Heuristic:
        if not isinstance(problem, HeavyPuzzle):
            raise sk.InputError(f"this is for a HeavyPuzzle, not for {type(problem).__name__}")
        return weighted_manhattan(*frame_and_goal(problem))


@sk.compilable(guard=False)
@attrs.frozen(repr=False)
class HeavyPuzzle(SlidingPuzzle):
    """A move costs the number of its tile. Make one with `from_rows` or `like`.

    The plain puzzle's heuristics still never overestimate, and here they estimate the steps.

    Examples:
        >>> sk.astar(HeavyPuzzle.from_rows("1 2 3/4 0 6/7 5 8"), engine="python").cost
        13
    """

    compact, least_cost = True, 1
    default_heuristic = "heavy-manhattan"
    still_holds = "heuristics"

    @classmethod
    def like(cls, puzzle: SlidingPuzzle) -> Self:
        """With the board and the goal of a plain puzzle."""
        return cls(puzzle.start, puzzle.goal, puzzle._frame)

    def cost(self, state: Any, action: int, child: Any) -> int:
        return self._frame.slide(action) & (1 << self._frame.bits) - 1

    def heuristics(self) -> Mapping[str, sk.Heuristic]:
        return {"heavy-manhattan": HeavyManhattan(), **SlidingPuzzle.heuristics(self)}
