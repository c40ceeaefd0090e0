"""Road networks and other weighted graphs. See `docs/graphs.md`."""

from searchkit_problems.graphs.files import read
from searchkit_problems.graphs.graph import Graph
from searchkit_problems.graphs.hierarchy import Hierarchy, ch
from searchkit_problems.graphs.landmarks import Landmarks
from searchkit_problems.graphs.like_networkx import astar_path
from searchkit_problems.graphs.negative import NegativeCycleError, bellman_ford
from searchkit_problems.graphs.problem import GraphProblem
from searchkit_problems.graphs.textbook import romania

__all__ = [
    "Graph",
    "GraphProblem",
    "Hierarchy",
    "Landmarks",
    "NegativeCycleError",
    "astar_path",
    "bellman_ford",
    "ch",
    "read",
    "romania",
]
