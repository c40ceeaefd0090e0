"""What searchkit 0.1 was given, on Python 3.11, to write `release/stored/1-own-code`.

Its files hold hashes of this code, so edit none of it.
"""

import dataclasses
import enum
import functools
from typing import NamedTuple

import attrs
import numpy as np

import searchkit as sk
from searchkit_problems import (
    alignment,
    cube,
    decoding,
    graphs,
    grids,
    hanoi,
    mesh,
    pancakes,
    planning,
    robot,
    tiles,
)
from sources import SAMPLES

SIZE = 7
TOLLS = np.array([1, 2])


class Way(enum.IntEnum):
    UP = 0
    DOWN = 1


class Ends(NamedTuple):
    start: int
    goal: int = 0


@sk.compilable
@attrs.frozen
class Ring(sk.Problem):
    start: int
    goal: int = 0

    def is_goal(self, state):
        return state == self.goal

    def successors(self, state):
        yield Way.UP, (state + 1) % SIZE
        yield Way.DOWN, (state - 1) % SIZE

    def predecessors(self, state):
        yield Way.UP, (state - 1) % SIZE
        yield Way.DOWN, (state + 1) % SIZE


class Tolled(Ring):
    def cost(self, state, action, child):
        return int(TOLLS[action])


@dataclasses.dataclass
class Line(sk.Problem):
    ends: Ends

    @property
    def start(self):
        return self.ends.start

    def is_goal(self, state):
        return state == self.ends.goal

    def successors(self, state):
        return [("back", state - 1)]


class Near(sk.Heuristic):
    admissible = True

    def estimate(self, state):
        return away(state)


@functools.cache
def away(state):
    return min(state, 1)


def twice(problem, heuristic=None, **options):
    return sk.weighted_astar(problem, heuristic, weight=2, **options)


def study(store, goal=0):
    instances = {
        "attrs": Ring(3),
        "subclass": Tolled(4),
        "dataclass": Line(Ends(2)),
        "functions": sk.problem(3, lambda n: [("back", n - 1)], goal=goal),
    }
    searches = {
        "astar": sk.astar,
        "blind": sk.ucs,
        "partial": functools.partial(sk.weighted_astar, weight=1.5),
        "own": twice,
    }
    heuristics = {"class": Near(), "cached": away, "maximum": sk.maximum("zero", Near())}
    return sk.Study(instances, searches, heuristics, store=store, engine="python")


def database():
    return sk.PatternDatabase(Tolled(0), lambda state: state, name="ring")


def packs():
    ahead = robot.Motion("ahead", [(0, 0, 0), (0, 1, 0)], 1)  # a car's curves vary by platform
    cart = robot.Vehicle([(-0.3, -0.3), (0.3, -0.3), (0.3, 0.3), (-0.3, 0.3)], [ahead])
    return {
        "alignment": alignment.random_families(1, 2, 4)[0],
        "cube": cube.random_cubes(1, 2, 2)[0],
        "decoding": decoding.random_lattices(1, 6)[0],
        "graphs": graphs.romania().problem("Arad", "Bucharest"),
        "grids": grids.Grid.from_rows(["S#G", "..."]).problem(),
        "hanoi": hanoi.Hanoi.tower(3, 4),
        "mesh": mesh.read(SAMPLES / "ell.mesh").problem((0.5, 0.5), (1.5, 1.5)),
        "pancakes": pancakes.Pancakes.from_stack([3, 1, 2]),
        "planning": planning.random_blocks(1, 2)[0],
        "robot": robot.random_drives(1, 12, vehicle=cart)[0],
        "tiles": tiles.SlidingPuzzle.from_rows("4 5 0/1 2 3"),
    }


def ours():
    """Each search, each pack's problem, and the heuristics that it offers."""
    searches = [
        *(sk.astar, sk.weighted_astar, sk.greedy, sk.ucs, sk.bfs, sk.ida_star, sk.iddfs, sk.beam),
        *(sk.ara_star, sk.sma_star, sk.bidirectional_astar, sk.lpa_star, sk.d_star_lite),
        *(graphs.ch, graphs.bellman_ford, mesh.polyanya, mesh.funnel, grids.jps, grids.hpa_star),
        *(grids.theta_star, grids.lazy_theta_star, grids.smoothed_astar),
    ]
    found = {search.__name__: search for search in searches}
    found["partial"] = functools.partial(sk.beam, width=3)
    found["added"] = sk.added("gap", {1: 2})
    for pack, problem in (problems := packs()).items():
        found[pack] = problem
        found |= {f"{pack} {name}": each for name, each in problem.heuristics().items()}
    return found | {"database": sk.PatternDatabase(problems["tiles"], tuple)}
