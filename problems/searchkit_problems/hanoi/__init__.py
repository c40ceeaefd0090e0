"""The Towers of Hanoi, with three or four pegs. See `docs/puzzles.md`."""

from searchkit_problems.hanoi.towers import Hanoi, Patterns, random_towers

__all__ = ["Hanoi", "Patterns", "random_towers"]
