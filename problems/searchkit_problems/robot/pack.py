"""Vehicles on the command line."""

import functools
import re
from collections.abc import Sequence
from itertools import groupby
from typing import Any

import attrs
import click
import numpy as np

import searchkit as sk
from searchkit.cli import Instance, Pack, Run, draw_route
from searchkit_problems import grids
from searchkit_problems.robot.problem import Drive, random_drives
from searchkit_problems.robot.vehicle import Vehicle, car

_FORWARD, _BACKWARD = "#0072b2", "#e69f00"


def _pose(text: str) -> tuple[float, ...]:
    parts = re.findall(r"[^\s,;()°]+", text)
    if len(parts) not in (2, 3):
        raise ValueError(f"{text!r} is not ROW,COL,DEGREES")
    return int(parts[0]), int(parts[1]), *map(float, parts[2:])


@attrs.frozen(kw_only=True, slots=False)
class RobotPack(Pack):
    """A car on a grid, with a shape and a turning circle.

    INPUT is a map, as for the grid pack, or random:COUNT. A heading is in degrees, anticlockwise
    from the right. Lengths are in cells.

    Heuristics: flow-field.
    """

    options = (
        click.Option(["--start"], type=_pose, metavar="ROW,COL,DEGREES"),
        click.Option(["--goal"], type=_pose, metavar="ROW,COL[,DEGREES]"),
        click.Option(["--car-length"], type=float, help="Of the car; by default 2.6."),
        click.Option(["--car-width"], type=float, help="By default 1.4."),
        click.Option(["--radius"], type=float, help="Of its tightest turn; by default 2.5."),
        click.Option(["--turn-cost"], type=float, help="Of a right angle; by default 1."),
        click.Option(["--reverse-cost"], type=float, help="A factor; by default 2. inf forbids."),
        click.Option(["--zero"], metavar="[wall|free|cost]", help="What 0 means in the file."),
    )

    start: tuple[float, ...] | None
    goal: tuple[float, ...] | None
    car_length: float | None
    car_width: float | None
    radius: float | None
    turn_cost: float | None
    reverse_cost: float | None
    zero: str | None

    @functools.cached_property
    def _car(self) -> Vehicle:
        names = "car_length", "car_width", "radius", "turn_cost", "reverse_cost"
        given = {name.removeprefix("car_"): getattr(self, name) for name in names}
        return car(**{name: value for name, value in given.items() if value is not None})

    def read(self, source: str) -> Sequence[Instance]:
        if self.start is None or self.goal is None:
            raise sk.InputError("give --start ROW,COL,DEGREES and --goal ROW,COL[,DEGREES]")
        grid = grids.read(source, zero=self.zero)
        return [Instance(source, Drive(grid, self.start, self.goal, self._car))]

    def random(self, count: int, seed: int) -> Sequence[sk.Problem]:
        return random_drives(count, vehicle=self._car, seed=seed)

    def show(self, run: Run) -> str:
        counted = [(name, len(list(same))) for name, same in groupby(run.result.actions or ())]
        return click.wrap_text(", ".join(name + f" {n}" * (n > 1) for name, n in counted), 100)

    def draw(self, run: Run, axes: Any) -> None:
        drive, result = run.problem, run.result
        assert isinstance(drive, Drive)
        drive.grid.draw(axes)
        for pose, action in zip(result.path or (), ("", *(result.actions or ())), strict=False):
            colour = _BACKWARD if action.startswith("reverse") else _FORWARD
            rows, columns = drive.vehicle._outline(np.array(pose))[0].T
            axes.fill(columns, rows, facecolor=(colour, 0.08), edgecolor=colour, linewidth=0.9)
        for label, colour in ("forward", _FORWARD), ("in reverse", _BACKWARD):
            axes.plot([], color=colour, label=label)
        axes.legend(loc="upper left", fontsize=9, ncols=2, framealpha=1)
        path = drive.poses(result)[:, 1::-1].tolist()
        draw_route(axes, path, path[:1], [drive.decode(int(drive.goals[0]))[1::-1]])
