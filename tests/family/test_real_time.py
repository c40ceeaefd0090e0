"""LSS-LRTA*."""

import itertools
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

import searchkit as sk
from claims import LIMITS, TIES, check_claims, check_optimal, check_trace, on_both_engines
from digraphs import Case, cases, digraph, estimates_for
from searchkit_problems import grids, tiles

TRAP = grids.Grid.from_rows([".......", ".####..", "S...#.G", ".####..", "......."]).problem()


@st.composite
def positive_cases(draw):
    """The costs are near each other, since learning takes as many steps as their ratio."""
    case = draw(cases())
    edges = [(a, b, cost if cost == math.inf else 1 + cost % 4) for a, b, cost in case.edges]
    shares = [draw(st.sampled_from([0, 0.5, 1])) for _ in range(8)]
    h, _ = estimates_for(edges, case.goals, shares, True)
    h = {
        node: 0.0 if value == math.inf and not shares[node] else value for node, value in h.items()
    }
    return Case(edges, case.starts, case.goals, h)


@given(case=positive_cases(), lookahead=st.sampled_from([1, 2, 3, 50]), ties=TIES, limit=LIMITS)
def test_the_trials_converge_on_the_optimum_or_on_no_path(case, lookahead, ties, limit):
    options = {"lookahead": lookahead, "tie_break": ties, "engine": "python"}
    check_optimal(sk.lss_lrta_star(case.problem, **options), case)
    check_claims(sk.lss_lrta_star(case.problem, trials=1, max_expanded=limit, **options), case)


def test_with_one_expansion_it_is_korf_s_lrta_star():
    problem = digraph([(0, 1, 1), (1, 2, 1), (0, 3, 5), (3, 4, 2)], [0], [4], directed=False)
    learned, walk = dict.fromkeys(range(5), 0), [0]
    while walk[-1] != 4:
        state = problem.encode(walk[-1])
        steps = [(problem.costs[a], problem.decode(c)) for a, c in problem.successors(state)]
        learned[walk[-1]], _, onward = min((c + learned[n], learned[n], n) for c, n in steps)
        walk.append(onward)
    assert sk.lss_lrta_star(problem, lookahead=1, trials=1, engine="python").path == tuple(walk)
    assert len(walk) > len(set(walk))


def test_no_look_is_longer_than_the_lookahead():
    steps = check_trace(sk.lss_lrta_star, TRAP, lookahead=3).steps
    looks = [
        len([*run]) for is_node, run in itertools.groupby(steps, lambda s: bool(s.node)) if is_node
    ]
    assert max(looks) == 3 and len(looks) > 5


def test_each_solution_is_cheaper_and_the_last_is_optimal():
    found = list(sk.solutions(sk.lss_lrta_star, TRAP, lookahead=1, engine="python"))
    assert found[0].cost > found[-1].cost == sk.astar(TRAP, engine="python").cost
    assert found[-1].optimal and not found[0].optimal


def test_engines_agree_while_the_containers_grow():
    board = tiles.HeavyPuzzle.from_rows("8 6 7/2 5 4/3 0 1")
    result = on_both_engines(sk.lss_lrta_star, board, lookahead=200, max_expanded=10_000)
    assert result.stats.stored > 2000 and result.stats.extra["trials"] > 1


def test_a_free_step_is_refused():
    with pytest.raises(sk.InputError, match="cost more than 0"):
        sk.lss_lrta_star(digraph([(0, 1, 0), (1, 2, 1)], [0], [2]), engine="python")
