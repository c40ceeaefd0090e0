"""XDP, XUP, focal search, EES and DPS, and the heavy puzzles that they are for."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

import searchkit as sk
from claims import LIMITS, TIES, check_claims, check_trace, on_both_engines
from digraphs import cases
from searchkit_problems import pancakes, tiles

SEARCHES = [sk.xdp, sk.xup, sk.focal_search, sk.ees, sk.dps]
WEIGHTS = st.sampled_from([1, 1.1, 1.5, 2, 10])
GUESSES = st.lists(st.sampled_from([0, 1, 7, 1000, math.inf]), min_size=8, max_size=8)
BOARD = tiles.HeavyPuzzle.from_rows("7 2 4/5 0 6/8 3 1")


def check_bound(result, case, weight):
    check_claims(result, case)
    if case.optimum == math.inf:
        assert result.status == "no_path"
    else:
        assert result.cost <= weight * case.optimum * (1 + 1e-10)


@pytest.mark.parametrize("search", SEARCHES)
@given(case=cases(), weight=WEIGHTS, tie_break=TIES, reopen=st.booleans(), limit=LIMITS)
def test_the_bound_holds_for_an_admissible_h(search, case, weight, tie_break, reopen, limit):
    options = {"weight": weight, "tie_break": tie_break, "engine": "python"}
    check_bound(search(case.problem, **options), case, weight)
    check_claims(search(case.problem, reopen=reopen, max_expanded=limit, **options), case)


@pytest.mark.parametrize("search", [sk.xdp, sk.xup])
@given(case=cases(consistent=True), weight=WEIGHTS)
def test_the_parabolas_need_no_reopening_for_a_consistent_h(search, case, weight):
    check_bound(search(case.problem, weight=weight, reopen=False, engine="python"), case, weight)


@pytest.mark.parametrize("search", [sk.focal_search, sk.ees])
@given(case=cases(), weight=WEIGHTS, costs=GUESSES, steps=GUESSES)
def test_no_further_estimate_breaks_the_bound(search, case, weight, costs, steps):
    guesses = {"cost_to_go": dict(enumerate(costs)), "steps_to_go": dict(enumerate(steps))}
    check_bound(search(case.problem, weight=weight, engine="python", **guesses), case, weight)


@pytest.mark.parametrize(
    ("search", "rank"),
    [
        (sk.dps, lambda node, limit: node.h / (limit - node.g)),
        (sk.focal_search, lambda node, limit: node.h),
    ],
)
def test_each_expansion_is_the_best_of_the_focus(search, rank):
    steps = check_trace(search, BOARD, weight=1.3, max_expanded=300)
    for (waiting, _), step in zip(steps.lists(), steps.steps[1:], strict=False):
        limit = 1.3 * min(node.f for node in waiting)
        best = min(rank(node, limit) for node in waiting if node.f <= limit)
        assert rank(step.node, limit) == pytest.approx(best)
        assert len({node.state for node in step.opened}) == len(step.opened)


@pytest.mark.parametrize("search", SEARCHES)
def test_engines_agree_while_the_containers_grow(search):
    guess = {"steps_to_go": "manhattan"} if search is sk.ees else {}
    board = tiles.HeavyPuzzle.like(tiles.korf(12))
    result = on_both_engines(search, board, weight=1.2, max_expanded=4000, **guess)
    assert result.stats.expanded == 4000


def test_a_further_estimate_of_strings_is_given_strings():
    grow = sk.compilable(lambda word: [(letter, word + letter) for letter in "ab"])
    seen = []
    with pytest.warns(sk.SearchWarning, match="steps_to_go needs states that are numbers"):
        result = sk.ees(sk.problem("", grow, goal="ab"), steps_to_go=lambda s: seen.append(s) or 0)
    assert result.cost == 2 and {"", "a", "ab"} <= set(seen)


@pytest.mark.parametrize("search", SEARCHES)
def test_a_weight_below_one_is_refused(search):
    with pytest.raises(sk.InputError, match="weight must be"):
        search(BOARD, weight=0.5)


@pytest.mark.parametrize(
    "problem",
    [
        tiles.HeavyPuzzle.from_rows("4 5 0/1 2 3"),
        pancakes.HeavyPancakes.from_stack("3 5 1 4 2"),
        pancakes.HeavyPancakes.from_stack("3 -1 2"),
    ],
)
def test_the_heavy_heuristics_hold(problem):
    assert sk.audit(problem, problem.default_heuristic, engine="python").passed
    result = sk.bidirectional_astar(problem, engine="python")
    assert result.optimal and result.cost == sk.ucs(problem, engine="python").cost


def test_the_command_line_names_an_estimate_of_steps(cli):
    words = "solve tiles 724506831 --heavy -a ees --steps-to-go manhattan --engine python --json"
    (record,) = cli(*words.split()).records
    expected = sk.ees(BOARD, steps_to_go="manhattan", engine="python")
    assert record["stats"]["expanded"] == expected.stats.expanded
