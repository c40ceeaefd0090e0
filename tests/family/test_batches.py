"""Batched heuristics, and searches that expand in batches."""

import math
from functools import partial

import attrs
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import searchkit as sk
from claims import LIMITS, check_claims, check_optimal, check_trace, on_both_engines
from digraphs import cases, digraph
from searchkit_problems import cube, pancakes, tiles

BOARD = tiles.SlidingPuzzle.from_rows("8 6 7/2 5 4/3 0 1")
CHAIN = digraph([(0, 1, 1), (1, 2, 1)], [0], [2])


def manhattan(boards):
    homes, cells = np.asarray(boards) - 1, np.arange(9)
    return ((abs(homes // 3 - cells // 3) + abs(homes % 3 - cells % 3)) * (homes >= 0)).sum(axis=1)


@attrs.frozen
class Tensor:
    """What the search asks of a PyTorch tensor that needs its gradient."""

    values: np.ndarray
    is_detached: bool = False

    def detach(self):
        return Tensor(self.values, True)

    def cpu(self):
        return self

    double = cpu

    def numpy(self):
        assert self.is_detached
        return self.values


@given(case=cases(), batch=st.sampled_from([1, 2, 5]), is_batched=st.booleans(), limit=LIMITS)
def test_batches_keep_the_guarantees(case, batch, is_batched, limit):
    h = (
        sk.batched(lambda names: [case.h[n] for n in names], admissible=True)
        if is_batched
        else None
    )
    options = {"batch": batch, "engine": "python"}
    check_optimal(sk.astar(case.problem, h, **options), case)
    weighted = sk.weighted_astar(case.problem, h, weight=1.5, **options)
    assert (math.inf if weighted.cost is None else weighted.cost) <= 1.5 * case.optimum * (
        1 + 1e-10
    )
    for search in sk.astar, sk.greedy:
        check_claims(search(case.problem, h, max_expanded=limit, **options), case)
    check_claims(sk.beam(case.problem, h, width=batch, max_expanded=limit, engine="python"), case)


@pytest.mark.parametrize("search", [sk.astar, sk.greedy, partial(sk.beam, width=300)])
def test_batching_the_heuristic_alone_changes_no_count(search):
    plain = search(BOARD, "manhattan", engine="python")
    result = on_both_engines(search, BOARD, sk.batched(manhattan, admissible=True, arrays=True))
    assert (
        attrs.evolve(result, engine="python", stats=attrs.evolve(result.stats, extra={})) == plain
    )


def test_there_is_one_call_for_each_batch_or_layer():
    sizes = []
    h = sk.batched(lambda boards: sizes.append(len(boards)) or manhattan(boards))
    stats = sk.astar(BOARD, h, batch=200, engine="compiled").stats
    assert (len(sizes), sum(sizes)) == (stats.extra["batches"], stats.evaluated)
    assert len(sizes) < stats.expanded / 100
    result = sk.beam(BOARD, h, engine="python")
    assert result.stats.extra["batches"] == len(result.path)
    check_trace(partial(sk.astar, batch=3), BOARD, heuristic=h, max_expanded=30)


def test_it_proves_nothing_unless_it_is_said_to_be_admissible():
    zeros, walls = (sk.batched(lambda states, h=h: [h] * len(states)) for h in (0, math.inf))
    for search in sk.astar, sk.beam, sk.ida_star:
        assert not search(CHAIN, zeros, engine="python").optimal
        assert search(CHAIN, walls, engine="python").status == "gave_up"


@pytest.mark.parametrize("form", [list, np.float32, Tensor, lambda values: values[:, None]])
def test_estimates_come_in_many_forms(form):
    h = sk.batched(lambda boards: form(manhattan(boards)))
    assert sk.greedy(BOARD, h, engine="python").path == sk.greedy(BOARD, engine="python").path


def test_a_plain_heuristic_may_give_its_value_in_an_array():
    result = sk.greedy(BOARD, lambda board: manhattan([board]), engine="python")
    assert result == sk.greedy(BOARD, engine="python")


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (lambda states: [-1] * len(states), "negative heuristic value -1.0 at 0"),
        (lambda states: [math.nan] * len(states), "NaN heuristic value"),
        (lambda states: [0, 0], "given 1 states"),
        (lambda states: ["far"], "not numbers"),
    ],
)
def test_bad_estimates_are_named(function, message):
    with pytest.raises(sk.InputError, match=message):
        sk.astar(CHAIN, sk.batched(function), engine="python")


@pytest.mark.parametrize(
    "problem",
    [
        tiles.korf(1),
        tiles.random_boards(1, (5, 5))[0],
        pancakes.random_stacks(1, 20, burnt=True)[0],
        cube.Cube.from_scramble("R U F' D2 L"),
        cube.Cube.from_scramble("R U F'", size=2),
    ],
)
def test_a_pack_s_array_has_its_readable_states(problem):
    states = [child for _, child in problem.successors(problem.start)]
    rows = [list(problem.decode(state)) for state in states]
    if isinstance(problem, cube.Cube):
        rows = [list(map("URFDLB".index, row)) for row in rows]
    assert problem.as_array(np.array(states)).tolist() == rows


def test_arrays_need_a_problem_that_has_them():
    with pytest.raises(sk.InputError, match="as_array"):
        sk.astar(CHAIN, sk.batched(len, arrays=True))


@pytest.mark.slow
def test_a_compiled_search_of_strings_hands_over_strings():
    grow = sk.compilable(lambda word: [(letter, word + letter) for letter in "ab"])
    h = sk.batched(lambda words: [sum(map(str.__ne__, "abba", w.ljust(4))) for w in words])
    assert on_both_engines(sk.astar, sk.problem("", grow, goal="abba"), h, batch=2).cost == 4
