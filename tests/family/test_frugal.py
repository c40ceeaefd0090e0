"""PEA*, IBEX, branch and bound, and IDA* with a table and BPMX."""

import itertools
from functools import partial

import attrs
import pytest
from hypothesis import given
from hypothesis import strategies as st

import searchkit as sk
from claims import LIMITS, TIES, check_claims, check_optimal, check_trace, on_both_engines
from digraphs import Case, cases, digraph, estimates_for
from searchkit_problems import grids, pancakes, tiles

PRUNED = [
    partial(sk.ida_star, transpositions=size, bpmx=bpmx)
    for size, bpmx in [(2, False), (0, True), (100, True)]
]
SEARCHES = [sk.pea_star, partial(sk.pea_star, slack=1.5), sk.ibex, sk.branch_and_bound, *PRUNED]
BOARD = tiles.HeavyPuzzle.from_rows("7 2 4/5 0 6/8 3 1")


@sk.compilable(guard=False)
@attrs.frozen
class Fitful(sk.Heuristic):
    """Manhattan distance, but 0 for a third of the boards."""

    inner: sk.Heuristic

    def estimate(self, state):
        return self.inner.estimate(state) if state % 1009 % 3 else 0


@pytest.mark.parametrize("search", SEARCHES)
@given(case=cases(), tie_break=TIES, reopen=st.booleans(), limit=LIMITS)
def test_the_optimum_is_found_and_proved(search, case, tie_break, reopen, limit):
    options = {"engine": "python", "tie_break": tie_break}
    check_optimal(search(case.problem, **options), case)
    check_claims(search(case.problem, reopen=reopen, max_expanded=limit, **options), case)


@pytest.mark.parametrize("search", PRUNED[1:])
@given(case=cases(), data=st.data())
def test_bpmx_takes_the_true_cost_of_the_way_back(search, case, data):
    backs = [(b, a, cost * data.draw(st.sampled_from([1, 1, 3]))) for a, b, cost in case.edges]
    shares = [data.draw(st.sampled_from([0, 1])) for _ in range(8)]
    edges = case.edges + backs
    case = Case(edges, case.starts, case.goals, *estimates_for(edges, case.goals, shares, True))
    check_optimal(search(case.problem, engine="python"), case)


@pytest.mark.parametrize("search", [sk.pea_star, sk.ibex, sk.branch_and_bound])
def test_engines_agree(search):
    result = on_both_engines(search, tiles.HeavyPuzzle.like(tiles.korf(12)), max_expanded=5000)
    assert result.stats.expanded == 5000


def test_the_table_and_bpmx_each_save_work_on_both_engines():
    board = tiles.SlidingPuzzle.from_rows("7 2 4/5 0 6/8 3 1")
    h = Fitful(board.heuristics()["manhattan"].bind(board))
    plain = sk.ida_star(board, h, engine="python")
    for options in {"bpmx": True}, {"transpositions": 50}, {"transpositions": 1500}:
        result = on_both_engines(sk.ida_star, board, h, **options)
        assert result.optimal and result.cost == plain.cost
        assert result.stats.expanded < plain.stats.expanded
    assert sk.ida_star(board, h, transpositions=99, bpmx=True, threads=2).cost == plain.cost


def test_a_table_ends_the_search_of_a_room_with_no_way_out():
    room = grids.Grid.from_rows(["S.....#G", *["......#."] * 5]).problem()
    result = sk.ida_star(room, transpositions=1000, engine="python", max_expanded=20_000)
    assert result.status == "no_path"


class Commuting(sk.Problem):
    """Both "a" and "b" lead from 0 to 1, and then "c" to 2. Its pruning keeps only b, c."""

    start = 0

    def is_goal(self, state):
        return state == 2

    def successors(self, state):
        return [[("a", 1), ("b", 1)], [("c", 2)], []][state]

    def successors_after(self, state, previous):
        return [] if previous == "a" else self.successors(state)


def test_the_table_does_not_drop_the_one_path_that_the_problem_keeps():
    assert sk.ida_star(Commuting(), transpositions=9).cost == 2


def test_pea_star_stores_nothing_beyond_the_optimum():
    stack = pancakes.random_stacks(1, 12)[0]
    steps = check_trace(sk.pea_star, stack)
    assert max(node.f for step in steps.steps for node in step.opened) == steps.result.cost
    assert 3 * steps.result.stats.stored < sk.astar(stack, engine="python").stats.stored


def test_ibex_is_nearly_linear_on_a_chain_and_ida_star_quadratic():
    chain = digraph([(n, n + 1, 1) for n in range(300)], [0], [300])
    assert sk.ida_star(chain, engine="python").stats.expanded > 300**2 / 2
    assert check_trace(sk.ibex, chain).result.stats.expanded < 300 * 12


def test_ibex_is_ida_star_while_the_work_doubles():
    tree = sk.problem(1, lambda n: [(k, 3 * n + k) for k in range(3)], goal=400)
    assert sk.ibex(tree).stats.layers == sk.ida_star(tree).stats.layers


def test_branch_and_bound_gives_ever_cheaper_paths_within_its_upper_bound():
    options = {"engine": "python", "upper_bound": 130}
    found = list(sk.solutions(sk.branch_and_bound, BOARD, **options))
    assert len(found) > 2 and found[0].cost <= 130
    assert all(one.cost >= other.cost for one, other in itertools.pairwise(found))
    assert found[-1].optimal and found[-1].cost == sk.astar(BOARD, engine="python").cost
    below = sk.branch_and_bound(BOARD, engine="python", upper_bound=found[-1].cost - 1)
    assert (below.status, below.lower_bound) == ("gave_up", found[-1].cost)


@pytest.mark.parametrize("search", [sk.branch_and_bound, *PRUNED])
def test_a_trace_shows_every_expansion(search):
    check_trace(search, BOARD, max_expanded=200)


def test_the_command_line_sets_the_table_and_bpmx(cli):
    words = "solve tiles 724506831 -a ida-star --transpositions 99 --bpmx --engine python --json"
    (record,) = cli(*words.split()).records
    assert record["cost"] == 20 and record["stats"]["extra"].keys() >= {"cutoffs"}
    assert (
        "--bpmx is for ida-star"
        in cli(
            *words.replace("ida-star", "astar").replace("--transpositions 99", "").split()
        ).complaint
    )
