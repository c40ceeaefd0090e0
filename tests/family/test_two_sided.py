"""NBS, BAE*, and the expansions that they cannot do without."""

import math

import attrs
import networkx as nx
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import searchkit as sk
from claims import LIMITS, TIES, check_claims, check_optimal, check_trace, on_both_engines
from digraphs import cases, digraph, distances_to
from searchkit_problems import tiles


@attrs.frozen
class Vouched(sk.Heuristic):
    """The graph's own estimates, with the word that they are consistent."""

    problem: sk.Problem
    admissible = consistent = True

    def estimate(self, state):
        return self.problem.heuristic(state)

    def between(self, state, other):
        return self.problem.between(state, other)


@given(case=cases(), tie_break=TIES, reopen=st.booleans(), limit=LIMITS)
def test_nbs_finds_and_proves_the_optimum(case, tie_break, reopen, limit):
    options = {"engine": "python", "tie_break": tie_break}
    check_optimal(sk.nbs(case.problem, **options), case)
    check_claims(sk.nbs(case.problem, reopen=reopen, max_expanded=limit, **options), case)


@given(case=cases(consistent=True), tie_break=TIES, limit=LIMITS)
def test_bae_star_finds_and_proves_the_optimum(case, tie_break, limit):
    problem, options = case.problem, {"engine": "python", "tie_break": tie_break}
    check_optimal(sk.bae_star(problem, Vouched(problem), **options), case)
    check_claims(sk.bae_star(problem, Vouched(problem), max_expanded=limit, **options), case)


@given(case=cases())
def test_bae_star_claims_nothing_false_of_an_inconsistent_h(case):
    try:
        check_claims(sk.bae_star(case.problem, engine="python"), case)
    except sk.InputError as error:
        assert "needs a consistent heuristic" in str(error)


def test_an_inconsistent_h_is_refused():
    problem = digraph([(n, n + 1, 1) for n in range(6)], [0], [6], {0: 6})
    for function in sk.bae_star, sk.must_expand:
        with pytest.raises(sk.InputError, match="needs a consistent heuristic"):
            function(problem, engine="python")


@given(case=cases(consistent=True))
def test_must_expand_is_the_least_cover_and_nbs_is_within_twice_that(case):
    assume(case.optimum < math.inf)
    below = case.optimum * (1 - 1e-11)
    ahead = distances_to(case.starts, [(b, a, cost) for a, b, cost in case.edges])
    behind = distances_to(case.goals, case.edges)
    pairs = nx.Graph(
        (("ahead", u), ("behind", v))
        for u, g in ahead.items()
        for v, other_g in behind.items()
        if max(g + case.h[u], other_g + min(case.between[s, v] for s in case.starts), g + other_g)
        < below
    )
    needed = sk.must_expand(case.problem, engine="python")
    assert needed.least == len(nx.max_weight_matching(pairs))  # König's theorem
    spent = sk.nbs(case.problem, engine="python").stats.expanded_below_cost
    assert spent <= 2 * needed.least


@pytest.mark.parametrize("search", [sk.nbs, sk.bae_star])
def test_engines_agree_and_a_trace_shows_both_sides(search):
    board = tiles.HeavyPuzzle.from_rows("8 6 7/2 5 4/3 0 1")
    result = on_both_engines(search, board)
    assert result.optimal and result.cost == sk.astar(board, engine="python").cost
    steps = check_trace(search, board, max_expanded=20)
    assert [node.is_backward for node in steps.expanded] == [False, True] * 10


@pytest.mark.parametrize("search", [sk.nbs, sk.bae_star, sk.must_expand])
def test_a_problem_with_no_way_back_is_refused(search):
    with pytest.raises(sk.InputError, match="predecessors"):
        search(sk.problem(0, lambda n: [("up", n + 1)], goal=3))
