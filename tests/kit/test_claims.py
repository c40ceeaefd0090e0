"""However a search behaves, its result claims only what is true."""

import math
import random
from collections.abc import Iterator

import attrs
import pytest
from hypothesis import given
from hypothesis import strategies as st

import searchkit as sk
from digraphs import cases, digraph
from searchkit.kit import BackwardTree, Frontier, Meeting, Node, Path, Tree, search


@search
def erratic(tree: Tree, one: Frontier, other: Frontier, *, seed: int) -> Iterator[Node]:
    """It loses nodes, breaks off expansions, passes goals by and expands children at once."""
    chance = random.Random(seed)
    slip = chance.choice([0, 0.05, 0.3])
    for root in tree.roots():
        one.push(root, chance.random())
        if chance.random() < slip:
            break
    while one or other:
        node = one.pop() if one and (chance.random() < 0.5 or not other) else other.pop()
        if chance.random() < slip:
            continue
        if chance.random() > slip and tree.is_goal(node):
            yield node
        for child in (tree.discover if chance.random() < slip else tree.expand)(node):
            if chance.random() < slip:
                break
            if chance.random() < slip:
                for grandchild in tree.expand(child):
                    other.push(grandchild, -grandchild.g)
            chance.choice([one, other]).push(child, chance.random())


@search
def erratic_path(path: Path, *, seed: int) -> Iterator[Node]:
    chance = random.Random(seed)
    slip = chance.choice([0, 0.05, 0.3])
    for _, least in zip(range(4), path.bounds(), strict=False):
        path.start(bound := least + chance.choice([-1, 0, 2, math.inf]))
        while path and chance.random() > slip / 4:
            node = path.pop()
            if chance.random() > slip and path.is_goal(node):
                yield node
            elif chance.random() > slip:
                path.expand(node, bound + chance.choice([-1, 0, 1]))


@search
def erratic_ends(
    near: Tree, ahead: Frontier, far: BackwardTree, behind: Frontier, meeting: Meeting, *, seed: int
):
    chance = random.Random(seed)
    slip, sides = chance.choice([0, 0.05, 0.3]), [(near, ahead), (far, behind)]
    for tree, frontier in sides:
        for root in tree.roots() if chance.random() > slip else ():
            frontier.push(root, chance.random())
    while (ahead or behind) and chance.random() > slip / 2 + 0.05:
        tree, frontier = chance.choice([side for side in sides if side[1]])
        node = frontier.pop()
        for _ in range(1 + (chance.random() < slip)):
            for child in tree.expand(node):
                if chance.random() < slip:
                    break
                frontier.push(child, chance.random())
    return meeting.node()


@pytest.mark.parametrize("wild", [erratic, erratic_path, erratic_ends])
@given(case=cases(), reopen=st.booleans())
def test_no_search_can_claim_too_much(wild, case, reopen):
    problem, most = case.problem, case.optimum * (1 + 1e-10)
    for seed in range(8):
        options = {"engine": "python", "reopen": reopen, "seed": seed, "max_expanded": 200}
        for result in (results := list(sk.solutions(wild, problem, **options))):
            assert result.lower_bound <= most
            assert not result.optimal or result.cost <= most
            assert result.status != "no_path" or most == math.inf
        if wild is erratic:  # traced, it runs on the parts' plain methods
            traced = sk.trace(wild, problem, **options).result
            assert attrs.evolve(traced, stats=results[-1].stats) == results[-1]
            assert traced.stats == results[-1].stats


ROADS = digraph([("S", "A", 1), ("A", "G", 1), ("S", "F", 9), ("S", "X", 1)], "S", "GF")


@search
def untesting(tree: Tree, frontier: Frontier, *, wanted: int):
    """It tests for a goal only at this cost or more."""
    for root in tree.roots():
        frontier.push(root, 0)
    while frontier:
        node = frontier.pop()
        if node.g >= wanted and tree.is_goal(node):
            return node
        for child in tree.expand(node):
            frontier.push(child, child.g)
    return None


def test_a_goal_that_was_passed_by_counts(engine):
    assert untesting(ROADS, wanted=0, engine=engine).optimal
    dearer, nothing = (untesting(ROADS, wanted=cost, engine=engine) for cost in (5, 50))
    assert (dearer.cost, dearer.optimal, dearer.lower_bound) == (9, False, 2)
    assert (nothing.status, nothing.lower_bound) == ("gave_up", 2)
    cut_off = digraph([("S", "A", 1), ("G", "S", 1)], "S", "G")
    assert untesting(cut_off, wanted=50, engine=engine).status == "no_path"


@pytest.mark.parametrize("search", [sk.astar, sk.ida_star, sk.sma_star, sk.ara_star, sk.beam])
def test_whole_costs_are_not_called_optimal_within_a_real_s_tolerance(search):
    roads = {0: {2: 2**46 + 1, 1: 2**45}, 1: {2: 2**45}, 2: {}}
    onward = lambda a: [(b, b) for b in roads[a]]  # noqa: E731
    problem = sk.problem(0, onward, goal=2, cost=lambda a, _, b: roads[a][b])
    result = search(problem, {0: 0.0, 1: 2.0**45, 2: 0.0})
    assert not result.optimal or result.cost == 2**46


def test_a_sum_beyond_the_largest_real_is_no_closed_edge(engine):
    with pytest.raises(sk.InputError, match="beyond the largest real"):
        sk.astar(digraph([("S", "A", 1e308), ("A", "G", 1e308)], "S", "G"), engine=engine)


@pytest.mark.parametrize("search", [sk.bfs, sk.ida_star, sk.sma_star, sk.lpa_star])
def test_a_search_that_takes_no_shortcuts_proves_nothing_about_them(search):
    problem = sk.problem(0, lambda n: [(0, n + 1)], goal=4, predecessors=lambda n: [(0, n - 1)])
    problem.has_shortcut, problem.shortcut_cost = lambda a, b: b == a + 2, lambda a, b: 1
    result = search(problem)
    assert sk.validate(problem, [0, 2, 4]) == 2
    assert (result.cost, result.optimal, result.lower_bound) == (4, False, 0)
