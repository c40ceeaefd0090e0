"""Navigation meshes on the command line."""

import re
from collections.abc import Sequence
from types import MappingProxyType
from typing import Any

import attrs
import click
import numpy as np

import searchkit as sk
from searchkit.cli import COLOURS, Instance, Pack, Run, draw_route
from searchkit.toolkit import located, require
from searchkit_problems.mesh import files
from searchkit_problems.mesh.funnel import funnel
from searchkit_problems.mesh.polyanya import polyanya
from searchkit_problems.mesh.query import query_of
from searchkit_problems.mesh.surface import Point

_ROUNDING = 1e-4  # of the lengths in scenario files


def _point(text: str) -> Point:
    parts = re.findall(r"[^\s,;()\[\]]+", text)
    if len(parts) != 2:
        raise ValueError(f"{text!r} is not X,Y")
    return float(parts[0]), float(parts[1])


@attrs.frozen(kw_only=True)
class MeshPack(Pack):
    """The shortest path between two points of a navigation mesh.

    INPUT is a .mesh file, a Wavefront .obj, or a map as for the grid pack.

    Its own searches: polyanya, funnel.
    """

    options = (
        click.Option(["--start"], type=_point, metavar="X,Y"),
        click.Option(["--goal"], type=_point, metavar="X,Y"),
        click.Option(["--scenarios"], metavar="FILE", help="Queries, with their lengths."),
        click.Option(["--snap"], is_flag=True, help="Move an end that is off the mesh onto it."),
        click.Option(["--up"], type=click.Choice([*"xyz"]), help="The vertical axis of an .obj."),
    )
    searches = MappingProxyType({"polyanya": polyanya, "funnel": funnel})

    start: Point | None
    goal: Point | None
    scenarios: str | None
    snap: bool
    up: str | None

    def read(self, source: str) -> Sequence[Instance]:
        mesh = files.read(source, up=self.up)
        if self.start and self.goal and not self.scenarios:
            return [Instance(source, mesh.problem(self.start, self.goal, snap=self.snap))]
        if self.start or self.goal or not self.scenarios:
            raise sk.InputError("give --start X,Y and --goal X,Y, or else --scenarios FILE")
        instances = []
        for start, goal, length, line in files.read_scenarios(self.scenarios):
            with located(f"{self.scenarios}: line {line}"):
                problem = mesh.problem(start, goal, snap=self.snap)
            instances.append(Instance(f"line {line}", problem, length, _ROUNDING))
        return instances

    def algorithm(self, instances: Sequence[Instance]) -> str:
        return "polyanya"

    def show(self, run: Run) -> str:
        points = (f"({x:g},{y:g})" for x, y in run.result.path or ())
        return click.wrap_text(" -> ".join(points), 100)

    def draw(self, run: Run, axes: Any) -> Any:
        query, nodes = query_of(run.problem), run.explored()
        query.mesh.draw(axes)
        if views := [node for node in nodes if len(node.state) == 3]:
            kind = require("matplotlib.collections", "--plot").LineCollection
            seen = kind([view.state[1:] for view in views], cmap=COLOURS, linewidths=1.2)
            coloured = axes.add_collection(seen)
        else:
            points = np.reshape([node.state for node in nodes], (-1, 2))
            coloured = axes.scatter(*points.T, s=12, c=np.zeros(len(nodes)), cmap=COLOURS, zorder=2)
        coloured.set_array([node.f for node in views or nodes])
        coloured.autoscale()
        draw_route(axes, run.result.path or (), [query.source], [query.target])
        return coloured
