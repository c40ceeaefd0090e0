"""Navigation meshes: the shortest path between any two points. See `docs/meshes.md`."""

from searchkit_problems.mesh.files import read, read_scenarios
from searchkit_problems.mesh.funnel import funnel
from searchkit_problems.mesh.mesh import Mesh
from searchkit_problems.mesh.polyanya import polyanya

__all__ = ["Mesh", "funnel", "polyanya", "read", "read_scenarios"]
