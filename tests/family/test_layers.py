"""Enumerations that stop at a depth, and those that only count."""

import collections
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

import searchkit as sk
from claims import LIMITS
from digraphs import cases, digraph, distances_to
from searchkit_problems import tiles

BOARD = tiles.SlidingPuzzle.from_rows("123456780")
DEPTHS = st.none() | st.integers(0, 4)


def unit_problem(edges, start):
    return sk.problem(start, lambda n: [(b, b) for a, b, _ in edges if a == n], goal=None)


def check_counts(found, distances, max_depth):
    """All but the layer that is marked are whole, and nothing that was asked for is missing."""
    wanted = collections.Counter(
        d for d in distances.values() if max_depth is None or d <= max_depth
    )
    whole = {d: count for d, count in found.counts.items() if d != found.cut_short}
    assert whole == {d: wanted[d] for d in sorted(wanted)[: len(whole)]}
    assert found.stopped_by or (whole == wanted and found.cut_short is None)
    assert not found.is_complete or sum(whole.values()) == len(distances)


@given(case=cases(), max_depth=DEPTHS, limit=LIMITS, is_unit=st.booleans())
def test_a_space_ends_at_its_depth_and_marks_a_cut(case, max_depth, limit, is_unit):
    edges = [
        (a, b, 1 if is_unit else round(cost) % 3) for a, b, cost in case.edges if cost < math.inf
    ]
    start = case.starts[0]
    problem = unit_problem(edges, start) if is_unit else digraph(edges, [start], [start])
    space = sk.explore(problem, max_depth=max_depth, max_expanded=limit, engine="python")
    distances = distances_to([start], [(b, a, cost) for a, b, cost in edges])
    check_counts(space, distances, max_depth)
    assert all(distances[state] == distance for state, distance in space.items())


@given(case=cases(), max_depth=DEPTHS, limit=LIMITS, is_directed=st.booleans())
def test_counts_alone_are_right_or_refused(case, max_depth, limit, is_directed):
    edges = [(a, b, 1) for a, b, _ in case.edges]
    edges += [(b, a, 1) for a, b, _ in edges[is_directed:]]
    options = {"max_depth": max_depth, "max_expanded": limit, "counts_only": True}
    try:
        layers = sk.explore(unit_problem(edges, case.starts[0]), **options)
    except sk.InputError as error:
        assert is_directed and "taken back" in str(error)
    else:
        check_counts(
            layers, distances_to(case.starts[:1], [(b, a, 1) for a, b, _ in edges]), max_depth
        )


def test_the_eight_puzzle_has_its_published_layers_in_less_memory():
    layers = sk.explore(BOARD, counts_only=True)
    assert layers.is_complete and layers.stats.stored < 181_440 / 2
    assert (sum(layers.counts.values()), layers.counts[20], layers.counts[31]) == (
        181_440,
        16_993,
        2,
    )
    options = {"counts_only": True, "max_expanded": 3000}
    one, other = (sk.explore(BOARD, engine=e, **options) for e in ("python", "compiled"))
    assert one == other and one.cut_short == max(one.counts)


def test_other_costs_are_refused_and_so_is_a_bad_depth():
    with pytest.raises(sk.InputError, match="cost 1"):
        sk.explore(tiles.HeavyPuzzle.like(BOARD), counts_only=True, engine="python")
    with pytest.raises(sk.InputError, match="max_depth"):
        sk.explore(BOARD, max_depth=-1)
