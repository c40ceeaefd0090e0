"""The Towers of Hanoi, with three or four pegs. See `docs/puzzles.md`."""

from searchkit_problems.hanoi.towers import Hanoi, PatternDatabase, random_towers

__all__ = ["Hanoi", "PatternDatabase", "random_towers"]
