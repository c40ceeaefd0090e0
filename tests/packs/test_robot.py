import math

import numpy as np
import pytest
import shapely
from shapely import affinity

import searchkit as sk
from searchkit_problems import grids, robot
from sources import SAMPLES

YARD = grids.read(SAMPLES / "dead-end.txt")


def collides(drive, result, body):
    """By shapely, at ten poses between each two of the path."""
    rows, columns = np.argwhere(np.pad(drive.grid.walls, 1, constant_values=True)).T - 1
    walls = shapely.union_all(shapely.box(columns - 0.5, -rows - 0.5, columns + 0.5, -rows + 0.5))
    poses = drive.poses(result)
    poses[:, 2] = np.unwrap(poses[:, 2], period=360)
    return any(
        walls.intersects(affinity.translate(affinity.rotate(body, angle, (0, 0)), column, -row))
        for row, column, angle in np.linspace(poses[:-1], poses[1:], 10).reshape(-1, 3)
    )


def test_costs_equal_ucs_and_nothing_is_touched():
    drives = [*robot.random_drives(6, 30), robot.Drive(YARD, (6, 3, 0), (6, 3, 180))]
    solved = 0
    for drive in drives:
        result, blind = sk.astar(drive, engine="compiled"), sk.ucs(drive, engine="python")
        assert result.lower_bound == pytest.approx(blind.lower_bound)
        assert not collides(drive, result, shapely.box(-0.52, -0.7, 2.08, 0.7))
        solved += result.optimal
    assert solved >= 5 and "reverse right" in result.actions


def test_the_flow_field_is_consistent_on_weighted_ground():
    costs = np.random.default_rng(0).choice([1, 1, 1, 1, 1, 1, 4], (14, 14))
    drive = robot.Drive(grids.Grid.from_rows(costs), (3, 3, -45), (10, 10), robot.car(1, 0.6, 1))
    audit = sk.audit(drive, engine="python")
    assert audit.consistent and audit.passed and audit.states > 2000
    cost = sk.astar(drive, engine="python").cost
    assert sk.bidirectional_astar(drive, engine="python").cost == pytest.approx(cost)


@pytest.mark.parametrize("radius", [0.5, 2.5, 7])
def test_a_car_rolls_along_its_heading_and_keeps_its_radius(radius):
    for motion in robot.car(radius=radius, reverse_cost=math.inf).motions:
        steps, angles = np.diff(motion.poses[:, :2] @ (-1j, 1)), np.radians(motion.poses[:, 2])
        rolled = abs(steps) * np.exp(0.5j * (angles[1:] + angles[:-1]))
        assert steps == pytest.approx(rolled, abs=1e-9)
        assert (radius * abs(np.diff(angles)) <= abs(steps) * 1.001 + 1e-9).all()


def test_a_car_that_cannot_reverse_is_stuck():
    drive = robot.Drive(YARD, (6, 3, 0), (6, 3, 180), robot.car(radius=5, reverse_cost=math.inf))
    assert sk.astar(drive, engine="python").status == "no_path"


def test_a_vehicle_that_turns_on_the_spot():
    motions = []
    for angle, step in (0, (0, 1)), (90, (-1, 0)), (180, (0, -1)), (270, (1, 0)):
        motions.append(robot.Motion("go", [(0, 0, angle), (*step, angle)], 1))
        motions.append(robot.Motion("spin", [(0, 0, angle), (0, 0, angle + 90)], 0.5))
    vehicle = robot.Vehicle([(0.3, 0), (-0.2, 0.2), (-0.2, -0.2)], motions)
    drive = robot.Drive(grids.Grid.from_rows(["#.", ".."]), (1, 0, 0), (0, 1), vehicle)
    assert sk.astar(drive, engine="python").actions == ("go", "spin", "go")


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: robot.Drive(YARD, (4, 3, 0), (6, 9)), r"start \(4, 3, 0\), the vehicle touches"),
        (lambda: robot.Drive(YARD, (6, 3, 0), (60, 9, 0)), "in the 12 x 24 grid"),
        (lambda: robot.Vehicle([(1, 1), (2, 1), (1, 2)], []), "holds the point"),
        (lambda: robot.Motion("hop", [(0, 0, 0), (0, 1.5, 0)], 1), "to a cell's centre"),
        (lambda: robot.car(radius=0), "radius must be above 0"),
    ],
)
def test_mistakes_are_named(make, message):
    with pytest.raises(sk.InputError, match=message):
        make()
