"""Every pack's problem under other costs, moves and goals, against brute force."""

import copy
import heapq
import itertools
import math
import random
import warnings
import zlib

import attrs
import pytest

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

PACKS = {
    "alignment": lambda: alignment.Alignment(["ACGT", "AGT"]),
    "cube": lambda: cube.Cube.from_scramble("R U", size=2),
    "decoding": lambda: decoding.random_lattices(1, 9)[0],
    "graph": lambda: graphs.romania().problem("Arad", "Bucharest"),
    "grid": lambda: grids.Grid.from_rows(["S..#", ".#..", "...G"], 8).problem(),
    "walled grid": lambda: grids.Grid.from_rows(["S.#.", "..#G"]).problem(),
    "hanoi": lambda: hanoi.Hanoi.tower(2),
    "mesh": lambda: mesh.read(SAMPLES / "ell.mesh").problem((0.2, 0.5), (1.5, 1.9)),
    "pancakes": lambda: pancakes.Pancakes.from_stack("3 1 4 2"),
    "planning": lambda: planning.read(SAMPLES / "ferry.pddl"),
    "robot": lambda: robot.Drive(grids.Grid.from_rows(["." * 9] * 7), (3, 3, 0), (3, 5, 0)),
    "tiles": lambda: tiles.SlidingPuzzle.from_rows("4 1 3/0 2 5"),
    "unsolvable tiles": lambda: tiles.SlidingPuzzle.from_rows("2 1/3 0"),
}
SEARCHES = [sk.astar, sk.ucs, sk.bfs, sk.ida_star, sk.iddfs, sk.ara_star, sk.sma_star]
SEARCHES += [sk.bidirectional_astar, sk.lpa_star, sk.d_star_lite]
REWRITES = [
    methods
    for count in (1, 2, 3)
    for methods in itertools.combinations(("cost", "successors", "is_goal"), count)
]
MOST_STATES = 400
SLOW_TO_BUILD = "korf", "corners", "small"


def as_subclass(problem, **members):
    kind = type("Mine", (type(problem),), members)
    if attrs.has(kind):
        return kind(*attrs.astuple(problem, recurse=False))
    other = copy.copy(problem)
    other.__class__ = kind
    return other


def rewritten(problem, methods, seed):
    """Costs are cheaper or dearer; a third of the moves go, and some double moves come."""

    def draw(*things):
        return zlib.crc32(repr((seed, things)).encode()) % 12

    def successors(self, state):
        for action, child in problem.successors(state):
            if draw("keep", state, child) > 3:
                yield action, child
            if draw("leap", state, child) < 2:
                yield from ((action, far) for _, far in list(problem.successors(child))[:1])
        if draw("warp", state) < 2 and hasattr(problem, "goal"):
            yield from ((action, problem.goal) for action, _ in list(problem.successors(state))[:1])

    def cost(self, state, action, child):
        return [0, 0.25, 0.5, 1, 1, 2, 3, 5, 9, 9, 20, math.inf][draw("cost", state, child)]

    def is_goal(self, state):
        return state != problem.start and draw("goal", state) < 2

    written = {"successors": successors, "cost": cost, "is_goal": is_goal}
    return as_subclass(problem, **{name: written[name] for name in methods})


def brute_force(problem):
    """The optimum by Dijkstra's algorithm, and False; or a bound on it, and True."""
    queue, done, order = [(0, 0, problem.start)], set(), itertools.count(1)
    while queue:
        g, _, state = heapq.heappop(queue)
        if problem.is_goal(state) or len(done) > MOST_STATES:
            return g, len(done) > MOST_STATES
        if state not in done:
            done.add(state)
            for action, child in problem.successors(state):
                if (step := problem.cost(state, action, child)) < math.inf:
                    heapq.heappush(queue, (g + step, next(order), child))
    return math.inf, False


@pytest.mark.parametrize("pack", PACKS)
def test_no_search_claims_what_a_subclass_has_made_untrue(pack):
    plain, proofs = PACKS[pack](), 0
    offered = {name: h for name, h in plain.heuristics().items() if name not in SLOW_TO_BUILD}
    offered = {name: h for name, h in offered.items() if not name.startswith("pdb-")}
    named = [*offered, *offered.values()]
    for seed, methods in enumerate(REWRITES * 2):
        problem, chance = rewritten(plain, methods, seed), random.Random(seed)
        optimum, is_cut = brute_force(problem)
        if is_cut:
            continue
        for search, heuristic in itertools.product(
            SEARCHES, ["zero", *chance.sample(named, bool(named))]
        ):
            with warnings.catch_warnings(record=True, action="always") as said:
                try:
                    result = search(problem, heuristic, engine="python", max_expanded=MOST_STATES)
                except sk.InputError as error:
                    assert " needs " in str(error)
                    continue
            case = search.__name__, heuristic, methods, seed
            if result.optimal or result.status == "no_path":
                found = math.inf if result.cost is None else result.cost
                assert found == pytest.approx(optimum) and not said, case
                proofs += 1
            assert result.lower_bound <= optimum * (1 + 1e-9), case
            if search is sk.ucs and not result.stopped_by:
                assert result.optimal or result.status == "no_path", case
    assert proofs > 20
