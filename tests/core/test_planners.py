"""LPA* and D* Lite against fresh searches, as the world changes."""

import math
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import searchkit as sk
from digraphs import Case, cases, digraph, estimates_for
from lattices import PALETTES, optimum, queries
from searchkit_problems import graphs, grids

PLANNERS = [sk.LPAStar, sk.DStarLite]
WHOLE, REAL = [0, 0, 1, 2, 7], [0.0, 0.1, 0.2, 0.3, math.sqrt(2), math.inf]


def agrees(result, cost):
    found = math.inf if result.cost is None else result.cost
    is_told = result.optimal or result.status == "no_path"
    return is_told and found == pytest.approx(cost, rel=1e-9, abs=0)


def world(edges, starts, goals, share, is_real):
    estimates = estimates_for(edges, goals, [share] * 8, is_real)
    problem = digraph(edges, starts, goals, estimates[0], between=estimates[1], nodes=range(8))
    return problem, Case(edges, starts, goals, {}).optimum


@pytest.mark.parametrize("kind", PLANNERS)
@given(case=cases(), seed=st.integers(0, 10**6))
def test_changing_graphs(kind, case, seed):
    """The heuristic changes too, as do the ends. Either end of an edge may be the one named."""
    chance, is_real = random.Random(seed), case.problem.costs.dtype == float
    edges, starts, goals = list(case.edges), case.starts, case.goals
    first = world(edges, starts, goals, 1, is_real)[0]
    planners = [kind(first, engine=engine) for engine in ("python", "compiled")]
    for _ in range(8):
        gone = [edges.pop(chance.randrange(len(edges))) for _ in range(min(2, len(edges) // 3))]
        costs = REAL if is_real else WHOLE
        new = [(*chance.choices(range(8), k=2), chance.choice(costs)) for _ in range(3)]
        edges += new
        if chance.random() < 0.3:
            starts, goals = chance.choice([([chance.randrange(8)], goals), (starts, starts[:1])])
        problem, cost = world(edges, starts, goals, chance.choice([0, 1, 1]), is_real)
        changed, limit = [edge[chance.randrange(2)] for edge in gone + new], chance.randrange(6)
        results = []
        for planner in planners:
            planner.update(problem, changed)
            cut = planner.plan(max_expanded=limit)
            assert cut.lower_bound <= cost * (1 + 1e-9)
            results.append(cut if limit == 1 else planner.plan())
        assert limit == 1 or agrees(results[0], cost)
        assert (results[0].path, results[0].stats) == (results[1].path, results[1].stats)


@pytest.mark.parametrize("kind", PLANNERS)
@given(query=queries(), seed=st.integers(0, 10**6))
def test_changing_grids(kind, query, seed):
    (grid, starts, goals), chance = query, random.Random(seed)
    planner = kind(grid.problem(starts=starts, goals=goals), engine="python")
    palette = chance.choice(PALETTES)
    for _ in range(5):
        result = planner.plan()
        assert agrees(result, optimum(grid, starts, goals))
        if kind is sk.DStarLite and result.path:
            starts = [chance.choice(result.path[:3])]
            planner.move_to(starts[0])
        cells = {tuple(map(chance.randrange, grid.shape)) for _ in range(3)} - {*starts, *goals}
        grid = grid.with_cells({cell: chance.choice(palette) for cell in sorted(cells)})
        planner.update(grid)


def test_a_long_walk_with_diagonals_of_root_two():
    truth = np.random.default_rng(5).random((70, 70)) < 0.27
    truth[:3, :3] = truth[-3:, -3:] = False
    known, here, goal = grids.Grid.from_rows(np.ones((70, 70)), moves=8), (0, 0), (69, 69)
    planner, reused, afresh = sk.DStarLite(known.problem(here, goal)), 0, 0
    while here != goal:
        near = np.argwhere(truth)
        near = near[abs(near - here).max(axis=1) <= 1]
        known = known.with_cells({tuple(cell): "#" for cell in near.tolist()})
        planner.update(known)
        result, fresh = planner.plan(), sk.d_star_lite(known.problem(here, goal))
        assert agrees(result, sk.astar(known.problem(here, goal)).cost)
        reused, afresh = reused + result.stats.expanded, afresh + fresh.stats.expanded
        planner.move_to(here := result.path[1])
    assert reused < afresh / 3


@pytest.mark.parametrize("kind", PLANNERS)
def test_a_rise_upstream_of_a_zero_cost_cycle(kind, engine):
    edges = [("s", "a", 1), ("a", "b", 0), ("b", "a", 0), ("b", "g", 1), ("s", "g", 50)]
    graph = graphs.Graph.from_edges(edges, directed=True)
    planner = kind(graph.problem("s", "g"), engine=engine)
    assert planner.plan().cost == 2
    for change, cost in [
        ({("s", "a"): 10}, 11),
        ({("b", "g"): 20}, 30),
        ({("s", "a"): math.inf}, 50),
        ({("s", "g"): math.inf}, None),
        ({("s", "b"): 3}, 23),
    ]:
        planner.update(graph := graph.with_edges(change))
        assert planner.plan().cost == cost
    assert planner.plan().stats.expanded == 0


def changeable(roads):
    return sk.problem(
        "s",
        lambda a: [(b, b) for b in roads[a]],
        goal="g",
        cost=lambda a, _, b: roads[a][b],
        predecessors=lambda b: [(b, a) for a in roads if b in roads[a]],
    )


@pytest.mark.parametrize("kind", PLANNERS)
@pytest.mark.parametrize("named", "ag")
def test_a_problem_that_is_changed_in_place(kind, named):
    problem = changeable(roads := {"s": {"a": 1, "g": 9}, "a": {"g": 1}, "g": {}})
    planner = kind(problem)
    assert planner.plan().cost == 2
    del roads["a"]["g"]
    planner.update(problem, [named])
    assert planner.plan().cost == 9


def test_an_untold_change_is_noticed_on_the_path():
    planner = sk.LPAStar(changeable(roads := {"s": {"a": 1, "g": 9}, "a": {"g": 1}, "g": {}}))
    planner.plan()
    roads["a"]["g"] = 30
    with pytest.raises(sk.InputError, match="was a change missing"):
        planner.plan()
    assert planner.plan().cost == 9
    with pytest.raises(sk.InputError, match="needs changed_states"):
        planner.update(changeable(roads))


@pytest.mark.parametrize("search", [sk.lpa_star, sk.d_star_lite])
@given(case=cases())
def test_an_inconsistent_heuristic_is_refused_or_harmless(search, case):
    try:
        assert agrees(search(case.problem, engine="python"), case.optimum)
    except sk.InputError as error:
        assert "needs a consistent heuristic" in str(error)
