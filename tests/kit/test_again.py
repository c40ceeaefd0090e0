"""One compiled search, run many times in the same parts."""

import math
import time
from concurrent.futures import ThreadPoolExecutor

import attrs
import numpy as np
import pytest

import searchkit as sk
from digraphs import digraph, large_digraph
from searchkit.kit import Again, Frontier, Queue, Tree, again, search
from searchkit.toolkit import settings
from searchkit_problems import tiles

WHOLE, OPTIMUM = large_digraph(False)


@search
def weighted(tree: Tree, frontier: Frontier, *, w: int = 1, then_never_reopen: bool = False):
    for root in tree.roots():
        frontier.push(root, w * root.h)
    while frontier:
        node = frontier.pop()
        if tree.is_goal(node):
            if then_never_reopen:
                for _ in tree.new_round(1, False):
                    pass
            return node
        for child in tree.expand(node):
            frontier.push(child, child.g + w * child.h)
    return None


@sk.compilable
@attrs.frozen
class Count(sk.Problem):
    start: float
    goal: float

    def successors(self, state):
        yield 0, state + 1

    def is_goal(self, state):
        return state >= self.goal


@sk.compilable
@attrs.frozen
class Left(sk.Heuristic):
    """Bound or not, it is of one class. Unbound, it takes every state for a dead end."""

    goal: float = math.inf

    def bind(self, problem):
        return self if self.goal == problem.goal else Left(float(problem.goal))

    def estimate(self, state):
        return max(self.goal - state - 1, 0.0)


def cost_of(result):
    return math.inf if result.cost is None else result.cost


def test_costs_are_those_of_astar_and_the_parts_are_kept(monkeypatch):
    made, make = [], again.KeptRun
    monkeypatch.setattr(again, "KeptRun", lambda *given: made.append(given) or make(*given))
    repeated = Again(weighted)
    problems = [attrs.evolve(WHOLE, starts=[start]) for start in (0, 1, 3000, 17, 0)]
    problems += [digraph([("S", "A", 1), ("G", "A", 1)], "S", "G"), WHOLE]
    costs = [repeated(problem) for problem in problems]
    assert costs == [cost_of(sk.astar(problem, engine="python")) for problem in problems]
    assert (costs[1], costs[-2], costs[-1], len(made)) == (0, math.inf, OPTIMUM, 1)


def test_options_and_heuristics_may_change_and_a_board_may_be_unsolvable():
    repeated = Again(weighted)
    odd = tiles.SlidingPuzzle.from_rows("2 1 3/4 5 6/7 8 0")
    for puzzle in odd, *tiles.random_boards(3, seed=1), odd:
        for w in 1, 5, 2:
            expected = sk.weighted_astar(puzzle, "manhattan", weight=w, engine="python")
            assert repeated(puzzle, "manhattan", w=w) == cost_of(expected)


def test_another_type_of_start_or_a_heuristic_to_bind_is_noticed():
    repeated = Again(weighted)
    assert repeated(Count(0, 3.0), Left()) == 3
    assert repeated(Count(0, 7.0), Left()) == 7
    assert repeated(Count(0.5, 3.5), Left()) == 3


def test_a_round_ends_with_its_call():
    edges = [("S", "A", 1), ("S", "B", 3), ("A", "B", 1), ("B", "G", 5)]
    inconsistent, repeated = digraph(edges, "S", "G", {"A": 6}), Again(weighted)
    assert repeated(inconsistent, then_never_reopen=True) == 7
    assert repeated(inconsistent) == 7


def test_threads_share_one():
    repeated = Again(weighted)
    problems = [attrs.evolve(WHOLE, starts=[start]) for start in range(0, 3600, 150)]
    expected = [cost_of(sk.astar(problem, engine="compiled")) for problem in problems]
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(repeated, problems)) == expected
    with settings({"threads": 2}):
        assert list(Again.in_threads(repeated, problems)) == expected


def test_an_error_on_one_thread_ends_the_search_on_another():
    repeated = Again(weighted)
    repeated(Count(0, 3.0), Left())

    def work(goal):
        if goal is None:
            time.sleep(0.1)
            raise LookupError
        return repeated(Count(0, goal), Left())

    began = time.monotonic()
    with settings({"threads": 2}), pytest.raises(LookupError):
        list(Again.in_threads(work, [None, 5e7]))
    assert time.monotonic() - began < 3


def test_only_a_search_of_a_tree_and_a_frontier_is_taken():
    def queued(tree: Tree, queue: Queue):
        pass

    def anytime(tree: Tree, frontier: Frontier):
        yield from tree.roots()

    for wrong in search(queued), search(anytime):
        with pytest.raises(sk.InputError, match="one Tree and one Frontier"):
            Again(wrong)
    for wrong in sk.astar, queued, "astar":
        with pytest.raises(sk.InputError, match="not made by @search"):
            Again(wrong)


def test_a_wrong_call_is_named_and_spoils_nothing():
    repeated = Again(weighted)
    for problem, options, message in [
        (WHOLE, {"max_seconds": 1}, "own options, and not max_seconds"),
        (WHOLE, {"v": 1}, "unknown option 'v'"),
        (attrs.evolve(WHOLE, starts=[0, 5]), {}, "one start"),
        (attrs.evolve(WHOLE, costs=np.negative(WHOLE.costs)), {}, "negative"),
        (sk.problem(0, lambda n: [], goal=1), {}, "cannot compile"),
    ]:
        with pytest.raises(sk.InputError, match=message):
            repeated(problem, **options)
        assert repeated(WHOLE) == OPTIMUM
