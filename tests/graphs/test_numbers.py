"""Costs and coordinates of any size, against exact arithmetic."""

import itertools
import math
import random
from fractions import Fraction

import pytest

import searchkit as sk
from searchkit.toolkit import evaluator_of
from searchkit_problems import graphs
from searchkit_problems.graphs import Graph, negative

pytestmark = pytest.mark.filterwarnings("ignore:straight-line is")
NODES = range(7)
COSTS = {
    "a closed road": lambda r: r.choice([r.uniform(0, 9)] * 4 + [1e12, 1e17, 1e30]),
    "any real": lambda r: r.choice([0.0, r.random(), 10 ** r.uniform(-300, 300)]),
    "nearly equal reals": lambda r: r.choice([0, 1e12]) + r.randrange(99) / 7,
    "huge integers": lambda r: r.choice([0, 2**40, 2**55]) + r.randrange(4),
}


def random_edges(chance, cost):
    return [(*chance.sample(NODES, 2), cost(chance)) for _ in range(chance.randint(5, 18))]


def exact_distances(edges):
    """Floyd and Warshall's algorithm, in fractions."""
    true = {(a, b): math.inf if a != b else 0 for a in NODES for b in NODES}
    for a, b, cost in edges:
        true[a, b] = min(true[a, b], Fraction(cost))
    for via, a, b in itertools.product(NODES, repeat=3):
        true[a, b] = min(true[a, b], true[a, via] + true[via, b])
    return true


def assert_right(result, true):
    if true == math.inf:
        assert result.status == "no_path"
    else:
        is_whole = type(result.cost) is int
        assert result.cost == (true if is_whole else pytest.approx(float(true), rel=1e-10, abs=0))
        assert result.optimal


def assert_consistent(problem, name, edges):
    """Exactly for integers, and for reals but for the estimate's last bits."""
    h = evaluator_of(name, problem).estimate
    assert h(problem.goals[0]) == 0
    for a, b, cost in edges:
        if (after := h(b)) < math.inf:
            leeway = 1 if type(cost) is int else 1 + Fraction(1, 2**48)
            assert h(a) <= (Fraction(cost) + Fraction(after)) * leeway


@pytest.mark.parametrize("kind", COSTS)
def test_any_spread_of_costs(kind):
    for seed in range(25):
        edges = random_edges(random.Random(seed), COSTS[kind])
        edges += [(b, a, cost) for a, b, cost in edges] * (seed % 2)
        graph, true = Graph.from_edges(edges, nodes=NODES), exact_distances(edges)
        for goal in NODES:
            problem = graph.problem(0, goal)
            assert_consistent(problem, "landmarks", edges)
            for result in (
                sk.astar(problem, "landmarks", engine="python"),
                sk.DStarLite(problem, "landmarks", engine="python").plan(),
                graphs.ch(problem),
                graphs.bellman_ford(problem),
            ):
                assert_right(result, true[0, goal])
        for method in "landmarks", "ch":
            expected = pytest.approx(list(map(float, true.values())), rel=1e-10, abs=0)
            assert graph.distances(true, method).tolist() == expected


@pytest.mark.parametrize("closed", [1e12, 1e300, 2**60])
def test_a_closed_road_leaves_landmarks_perfect_elsewhere(closed):
    step = type(closed)(3)
    edges = [(n, n + 1, step) for n in range(40)] + [(20, "far", closed)]
    problem = Graph.from_edges(edges, directed=False).problem(10, 30)
    assert evaluator_of("landmarks", problem).estimate(10) == 60


@pytest.mark.parametrize("size", [1e-320, 1e-162, 1, 1e154, 1e307])
@pytest.mark.parametrize("kind", ["a closed road", "huge integers"])
def test_the_straight_line_at_any_scale(size, kind):
    for seed in range(25):
        chance = random.Random(seed)
        edges = random_edges(chance, COSTS[kind])
        places = {n: (size * chance.uniform(-3, 3), size * chance.randrange(2)) for n in NODES}
        graph, true = Graph.from_edges(edges, coordinates=places), exact_distances(edges)
        for goal in NODES:
            assert_consistent(graph.problem(0, goal), "straight-line", edges)
            assert_right(sk.astar(graph.problem(0, goal), engine="python"), true[0, goal])
            assert graph.nearest(*places[goal]) == goal


@pytest.mark.parametrize("size", [1e-200, 1e200])
def test_the_straight_line_keeps_its_strength_at_any_scale(size):
    graph = Graph.from_edges([(0, 1, 10.0)], coordinates={0: (0, 0), 1: (3 * size, 4 * size)})
    assert graph.scale * size == pytest.approx(2)
    assert evaluator_of(None, graph.problem(0, 1)).estimate(0) == pytest.approx(10)


def test_the_straight_line_is_consistent_on_a_short_edge_far_from_the_goal():
    for far in range(2**56, 2**56 + 2**50, 2**45):
        edges = [(n, n + 1, 1) for n in range(30)] + [(30, 31, far)]
        places = {n: (n, 0) for n in range(31)} | {31: (far, 0)}
        assert_consistent(Graph.from_edges(edges, coordinates=places).problem(0, 31), None, edges)


def test_the_great_circle_is_consistent_near_the_antipode():
    longitudes = [0, 60, 120, *(180 - n * 2.0**-22 for n in range(12, -1, -1))]
    edges = [(n + 1, n, b - a) for n, (a, b) in enumerate(itertools.pairwise(longitudes))]
    places = {n: (x, 0) for n, x in enumerate(longitudes)}
    edges = [(a, b, cost * (1 + 1e-6 * (cost < 1))) for a, b, cost in edges]
    graph = Graph.from_edges(edges, coordinates=places, geographic=True)
    assert_consistent(graph.problem(1, 0), None, edges)


@pytest.mark.parametrize("heights", [[0, 1e3], [0, 1e12, 1e15], [0, 2**55]])
def test_bellman_ford_with_huge_costs_that_cancel(heights):
    for seed in range(60):
        chance = random.Random(seed)
        height = [chance.choice(heights) for _ in NODES]
        edges = random_edges(chance, lambda r: r.randint(-1, 9))
        edges = [(a, b, height[b] - height[a] + cost) for a, b, cost in edges if a < b or cost > 6]
        edges = [(a, b, cost + 0.1 * (type(cost) is float)) for a, b, cost in edges]
        graph = Graph.from_edges(edges, nodes=NODES, allow_negative=True)
        true = exact_distances(edges)
        for goal in NODES:
            assert_right(graphs.bellman_ford(graph.problem(0, goal)), true[0, goal])


def test_a_negative_cycle_is_found_beyond_a_huge_cost():
    graph = Graph.from_edges([(0, 1, 1e18), (1, 2, 1.0), (2, 1, -2.0)], allow_negative=True)
    with pytest.raises(graphs.NegativeCycleError):
        graphs.bellman_ford(graph.problem(0, 2))


@pytest.mark.parametrize("back", [-0.2, -0.2 - 1e-12])
def test_a_cycle_that_only_rounding_made_negative_is_not(back):
    edges = [(0, 1, 0.3), (1, 2, -0.1), (2, 0, back), (0, 3, 1.0), (2, 3, 0.5)]
    result = graphs.bellman_ford(Graph.from_edges(edges, allow_negative=True).problem(0, 3))
    assert (result.path, result.optimal) == ((0, 1, 2, 3), True)


def test_bellman_ford_looks_at_its_limits_within_a_round(monkeypatch):
    problem = Graph.from_edges([(n, n + 1, -1) for n in range(99)], allow_negative=True).problem(
        0, 99
    )
    whole = graphs.bellman_ford(problem)
    monkeypatch.setattr(negative, "_PIECE", 10)
    assert graphs.bellman_ford(problem) == whole and whole.cost == -99
    assert graphs.bellman_ford(problem, max_expanded=100) == whole
    assert graphs.bellman_ford(problem, max_expanded=12).stats.expanded == 15
    monkeypatch.setattr(negative.time, "perf_counter", itertools.count().__next__)
    stopped = graphs.bellman_ford(problem, max_seconds=3)
    assert (stopped.status, stopped.stats.expanded) == ("time_limit", 10)
