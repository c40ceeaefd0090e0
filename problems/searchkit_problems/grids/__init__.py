"""Game and robot maps, with jump point search and flow fields. See `docs/grids.md`."""

from searchkit_problems.grids.files import read
from searchkit_problems.grids.flow import FlowField
from searchkit_problems.grids.generators import maze, random_walls
from searchkit_problems.grids.grid import Grid
from searchkit_problems.grids.jumps import jps
from searchkit_problems.grids.problem import GridProblem
from searchkit_problems.grids.scenarios import Scenario, read_scenarios

__all__ = [
    "FlowField",
    "Grid",
    "GridProblem",
    "Scenario",
    "jps",
    "maze",
    "random_walls",
    "read",
    "read_scenarios",
]
