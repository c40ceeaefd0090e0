"""Game and robot maps, with jump point search and flow fields. See `docs/grids.md`."""

from searchkit_problems.grids.any_angle import lazy_theta_star, smoothed_astar, theta_star
from searchkit_problems.grids.files import read
from searchkit_problems.grids.flow import FlowField
from searchkit_problems.grids.generators import maze, random_walls, rooms
from searchkit_problems.grids.grid import Grid
from searchkit_problems.grids.hierarchical import hpa_star
from searchkit_problems.grids.jumps import jps
from searchkit_problems.grids.problem import GridProblem
from searchkit_problems.grids.scenarios import Scenario, read_scenarios

__all__ = [
    "FlowField",
    "Grid",
    "GridProblem",
    "Scenario",
    "hpa_star",
    "jps",
    "lazy_theta_star",
    "maze",
    "random_walls",
    "read",
    "read_scenarios",
    "rooms",
    "smoothed_astar",
    "theta_star",
]
