"""Sort a stack of plain or burnt pancakes by flipping its top. See `docs/puzzles.md`."""

from searchkit_problems.pancakes.heavy import HeavyPancakes
from searchkit_problems.pancakes.heuristics import PatternDatabase
from searchkit_problems.pancakes.stack import Pancakes, random_stacks

__all__ = ["HeavyPancakes", "Pancakes", "PatternDatabase", "random_stacks"]
