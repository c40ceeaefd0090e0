"""Rubik's cube, 2×2×2 and 3×3×3, solved in the fewest turns. See `docs/puzzles.md`."""

from searchkit_problems.cube.puzzle import Cube, random_cubes

__all__ = ["Cube", "random_cubes"]
