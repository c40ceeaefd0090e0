"""A vehicle with a heading, a shape and a turning circle, on a grid. See `docs/robot.md`."""

from searchkit_problems.robot.problem import Drive, random_drives
from searchkit_problems.robot.vehicle import Motion, Vehicle, car

__all__ = ["Drive", "Motion", "Vehicle", "car", "random_drives"]
