"""Huge and tiny numbers in grids, meshes, sequences, drives and tables, against exact answers."""

import functools
import itertools
import math
import random
import warnings
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest

import searchkit as sk
from searchkit.toolkit import evaluator_of
from searchkit_problems import alignment, decoding, grids, mesh, robot

PYTHON = {"engine": "python"}


def exact_cost(costs, moves, diagonal):
    """From corner to corner of a grid with no walls."""
    graph = nx.DiGraph()
    for a, b in itertools.permutations(np.ndindex(len(costs), len(costs)), 2):
        factor = {1: 1, 2: diagonal * (moves == 8)}.get((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2)
        if factor:
            graph.add_edge(a, b, weight=Fraction(factor) * Fraction(costs[b[0]][b[1]]))
    return nx.dijkstra_path_length(graph, (0, 0), (len(costs) - 1,) * 2)


@pytest.mark.parametrize(("moves", "diagonal"), [(4, 1), (8, 1), (8, 2), (8, 999)])
def test_huge_whole_cells_stay_exact(moves, diagonal):
    for seed in range(8):
        costs = (2**52 + np.random.default_rng(seed).integers(4, size=(5, 5))).tolist()
        grid = grids.Grid.from_rows(costs, moves, diagonal_cost=diagonal)
        problem, true = grid.problem((0, 0), (4, 4)), exact_cost(costs, moves, diagonal)
        heuristics = ["chebyshev", "octile", *["euclidean"] * (moves == 4 or diagonal > 1)]
        for h in *heuristics, grid.flow_field((4, 4)):
            result = sk.astar(problem, h, **PYTHON)
            assert (result.cost, result.optimal) == (true, True)


@pytest.mark.parametrize("diagonal", [1 + 1e-9, 1.41, 1.4142136, 1.999, 2.5])
def test_any_diagonal_cost_and_spread(diagonal):
    chance = random.Random(0)
    costs = [[chance.choice([1e-9, 0.1, 0.3, 1e14]) for _ in range(5)] for _ in range(5)]
    for cells in costs, [[0.1] * 5] * 5:
        problem = grids.Grid.from_rows(cells, 8, diagonal_cost=diagonal).problem((0, 0), (4, 4))
        true = pytest.approx(float(exact_cost(cells, 8, diagonal)), rel=1e-10, abs=0)
        assert sk.DStarLite(problem, **PYTHON).plan().cost == true
        for name in problem.heuristics():
            with warnings.catch_warnings(record=True, action="always") as said:
                result = sk.astar(problem, name, **PYTHON)
            assert result.optimal == (not said) and (said or result.cost == true)


def test_a_sum_beyond_64_bits_does_not_wrap():
    problem = grids.Grid.from_rows([[2**52] * 3000]).problem((0, 0), (0, 2999))
    assert sk.astar(problem, **PYTHON).cost == 2999 * 2**52


def test_hpa_star_is_optimal_only_at_the_exact_cost():
    for seed in range(8):
        costs = (2**45 + np.random.default_rng(seed).integers(4, size=(6, 6))).tolist()
        problem = grids.Grid.from_rows(costs).problem((0, 0), (5, 5))
        result, true = grids.hpa_star(problem, cluster=2, **PYTHON), exact_cost(costs, 4, 1)
        assert result.lower_bound <= true and (result.cost == true or not result.optimal)


@pytest.mark.filterwarnings("ignore:.*can overestimate")
@pytest.mark.parametrize("search", [grids.theta_star, grids.lazy_theta_star])
@pytest.mark.parametrize("heuristic", ["octile", "manhattan", "chebyshev"])
def test_only_the_straight_line_bounds_a_path_at_any_angle(search, heuristic):
    problem = grids.Grid.from_rows(["333", "3#3", "333"]).problem((0, 0), (2, 2))
    result = search(problem, heuristic, **PYTHON)
    assert (result.optimal, result.lower_bound) == (False, math.sqrt(8))


def test_a_tiny_mesh_is_right_or_refused():
    corners = np.array([(0, 0), (1, 0), (2, 0), (2, 2), (1, 2), (1, 1), (0, 1)])
    faces = [(0, 1, 5, 6), (1, 2, 3, 4, 5)]
    for size in 1e-129, 1e14:
        query = mesh.Mesh.from_faces(corners * size, faces).problem((0, size), (size, 2 * size))
        assert mesh.polyanya(query, **PYTHON).cost / size == pytest.approx(2)
        assert not mesh.funnel(query, **PYTHON).optimal
    with pytest.raises(sk.InputError, match="too small"):
        mesh.Mesh.from_faces(corners * 1e-162, faces)


def best_score(one, other, matrix, gap):
    @functools.cache
    def rest(i, j):
        if i == len(one) or j == len(other):
            return -Fraction(gap) * (len(one) - i + len(other) - j)
        paired = Fraction(matrix[one[i], other[j]]) + rest(i + 1, j + 1)
        return max(paired, max(rest(i + 1, j), rest(i, j + 1)) - Fraction(gap))

    return rest(0, 0)


@pytest.mark.parametrize(("size", "gap"), [(1e-13, 1e-13), (1, 0.3), (1e-12, 999_999.9), (1, 0)])
def test_alignment_with_real_scores(size, gap):
    for seed in range(10):
        chance, matrix = random.Random(seed), {}
        for a, b in itertools.combinations_with_replacement("ABC", 2):
            matrix[a, b] = matrix[b, a] = size * chance.uniform(-2, seed % 2)
        texts = ["".join(chance.choices("ABC", k=9)) for _ in range(2)]
        problem, true = alignment.Alignment(texts, matrix, gap), best_score(*texts, matrix, gap)
        result = sk.astar(problem, **PYTHON)
        assert problem.score(result) == pytest.approx(float(true), abs=size * 1e-9)
        estimate = evaluator_of(None, problem).estimate(problem.start)
        assert result.optimal and estimate == pytest.approx(result.cost, rel=1e-12, abs=0)


def test_a_score_that_dwarfs_the_others_is_warned_of():
    with pytest.warns(sk.SearchWarning, match="dwarfs"):
        decoding.Lattice([(0, 1, "a", -1.0), (0, 1, "b", -2.0), (1, 2, "c", 1e14)])
    with pytest.warns(sk.SearchWarning, match="dwarfs"):
        alignment.Alignment(["AB", "BA"], {("A", "A"): 1e6, ("A", "B"): 0.1, ("B", "B"): 0.2})


def test_the_robots_flow_field_with_any_spread():
    costs = np.random.default_rng(0).choice([1e-9, 0.3, 0.3, 0.3, 0.3, 1e13], (9, 9))
    vehicle = robot.car(length=0.5, width=0.1, radius=1)
    drive = robot.Drive(grids.Grid.from_rows(costs), (2, 2, 0), (6, 6), vehicle)
    report = sk.audit(drive, "flow-field", **PYTHON)
    assert report.admissible and report.consistent


@pytest.mark.parametrize(
    "step",
    [2**53 + 3, 2**63 + 1500, 10**400, Fraction(1, 10), 3 - Fraction(1, 10**20)],
    ids=range(5),
)
def test_a_pattern_database_rounds_down(step):
    line = sk.problem(
        1,
        lambda n: [("down", n - 1)] * n,
        goal=0,
        cost=lambda *edge: step,
        predecessors=lambda n: [("down", 1)] * (n == 0),
    )
    estimate = evaluator_of(sk.PatternDatabase(line, lambda n: n), line).estimate(1)
    assert min(step, 10**308) * (1 - Fraction(1, 2**51)) <= estimate <= step
