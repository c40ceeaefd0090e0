"""Classical planning from PDDL. See `docs/planning.md`."""

from searchkit_problems.planning.blocks import random_blocks
from searchkit_problems.planning.task import Task, read

__all__ = ["Task", "random_blocks", "read"]
