"""Every search against brute force, on random graphs."""

import math
from functools import partial

import attrs
import pytest
from hypothesis import given
from hypothesis import strategies as st

import searchkit as sk
from digraphs import cases, large_digraph

TIES = st.sampled_from(["h-lifo", "h-fifo", "lifo", "fifo"])
SEARCHES = [sk.astar, sk.weighted_astar, sk.greedy, sk.ucs, sk.bfs, sk.ida_star, sk.iddfs]
SEARCHES += [sk.ara_star, partial(sk.sma_star, max_nodes=4), partial(sk.beam, width=2)]
SEARCHES += [sk.bidirectional_astar]
FOR_LARGE_GRAPHS = [sk.ida_star, sk.iddfs, sk.ara_star, sk.bidirectional_astar, sk.lpa_star]
FOR_LARGE_GRAPHS += [sk.d_star_lite, partial(sk.sma_star, max_nodes=2000)]
FOR_LARGE_GRAPHS += [partial(sk.beam, width=1000)]


def near(cost):
    return pytest.approx(cost, rel=1e-10, abs=0)


def cost_of(result):
    assert result.status in ("solved", "no_path")
    return math.inf if result.cost is None else result.cost


@pytest.mark.parametrize("search", [sk.astar, sk.ucs, sk.ida_star])
@given(case=cases(), tie_break=TIES)
def test_optimal_searches_find_the_optimum(search, case, tie_break):
    result = search(case.problem, engine="python", tie_break=tie_break)
    assert cost_of(result) == near(case.optimum) == result.lower_bound
    assert result.optimal == (case.optimum < math.inf)


@pytest.mark.parametrize("search", [sk.bfs, sk.iddfs])
@given(case=cases())
def test_step_searches_find_the_fewest_steps(search, case):
    result = search(case.problem, engine="python")
    assert (math.inf if result.path is None else len(result.actions)) == case.fewest_steps


@given(case=cases(), weight=st.sampled_from([0, 0.5, 1, 1.25, 2, 10]))
def test_weighted_astar_keeps_its_bound(case, weight):
    result = sk.weighted_astar(case.problem, weight=weight, engine="python")
    assert cost_of(result) <= max(1, weight) * case.optimum * (1 + 1e-10)


@given(case=cases(consistent=True), ties=st.tuples(TIES, TIES))
def test_a_consistent_heuristic_reopens_nothing_and_ties_do_not_matter_below_the_cost(case, ties):
    one, other = (sk.astar(case.problem, engine="python", tie_break=tie).stats for tie in ties)
    assert one.reopened == one.inconsistent == 0
    assert one.expanded_below_cost == other.expanded_below_cost


@pytest.mark.parametrize("search", SEARCHES)
@given(case=cases(), tie_break=TIES, reopen=st.booleans(), limit=st.none() | st.integers(0, 6))
def test_engines_agree_and_every_claim_is_true(search, case, tie_break, reopen, limit):
    problem = case.problem
    options = {"tie_break": tie_break, "reopen": reopen, "max_expanded": limit}
    result = search(problem, engine="python", **options)
    assert attrs.evolve(result, engine="compiled") == search(problem, engine="compiled", **options)
    assert result.lower_bound <= case.optimum * (1 + 1e-10)
    assert limit is None or result.stats.expanded <= limit
    if result.status == "solved":
        assert sk.validate(problem, result.path) == near(result.cost)
        assert not result.optimal or result.cost == near(case.optimum)
    else:
        assert result.closest[0] in case.starts
        assert result.status in ("node_limit", "gave_up") or case.optimum == math.inf


@pytest.mark.parametrize("is_real", [False, True])
@pytest.mark.parametrize("search", [*SEARCHES[:5], *FOR_LARGE_GRAPHS])
def test_engines_agree_while_every_container_grows(search, is_real):
    problem, optimum = large_digraph(is_real)
    result = search(problem, engine="python", max_expanded=4000)
    compiled = search(problem, engine="compiled", max_expanded=4000)
    assert attrs.evolve(result, engine="compiled") == compiled
    assert result.stats.generated > 4000 and result.lower_bound <= optimum * (1 + 1e-10)
    assert not result.optimal or result.cost == near(optimum)


@given(case=cases(), tie_break=TIES)
def test_buckets_and_heap_give_the_same_search(case, tie_break):
    whole = case.problem
    real = attrs.evolve(whole, costs=whole.costs * 1.0, estimates=whole.estimates * 1.0)
    one, other = (sk.astar(p, engine="compiled", tie_break=tie_break) for p in (whole, real))
    assert one == other
