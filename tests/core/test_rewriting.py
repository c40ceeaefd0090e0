"""A rewritten method is noticed in a sibling class, on an instance, and behind a wrapper."""

import gc
import itertools
import math
import weakref

import attrs
import pytest

import searchkit as sk
from searchkit import toolkit
from searchkit_problems import grids, pancakes, tiles

PYTHON = {"engine": "python"}


def doubted(problem, heuristic=None, search=sk.astar):
    with pytest.warns(sk.SearchWarning, match="nothing is proved"):
        result = search(problem, heuristic, **PYTHON)
    return not result.optimal and result.lower_bound == 0


class Walk(sk.Problem):
    """One step to the goal, or three by the action 1."""

    start = 0

    def is_goal(self, state):
        return state == 3

    def successors(self, state):
        return [[(0, 3), (1, 1)], [(1, 2)], [(1, 3)], []][state]


def steps_left(state):
    return [1, 2, 1, 0][state]


def free_detour(state, action, child):
    return 1 - action


class Informed(Walk):
    def heuristic(self, state):
        return steps_left(state)


class Road(Walk):
    def cost(self, state, action, child):
        return free_detour(state, action, child)


class Doubled(Informed):
    heuristic = Informed.heuristic

    def cost(self, state, action, child):
        return 2 * super().cost(state, action, child)


class Hint:
    heuristic = Informed.heuristic


class Hinted(Hint, Walk):
    pass


@pytest.mark.parametrize("informed", [Informed, Doubled, Hinted])
def test_a_sibling_s_cost_is_new_wherever_it_comes(informed):
    for bases in itertools.permutations([informed, Road]):
        assert doubted(type("Both", bases, {})())
        vouched = type("Both", bases, {"still_holds": "heuristic"})
        assert sk.astar(vouched()).optimal


def test_a_sibling_that_is_never_called_and_a_mixin_change_nothing():
    class Priced(Walk):
        heuristic = Informed.heuristic

        def cost(self, state, action, child):
            return 2

    class Logged(Walk):
        def show(self): ...

    class Free:
        def heuristic(self, state):
            return 0

    for bases in (Priced, Road), (Informed, Logged), (Free, Road), (Road, Free):
        assert sk.astar(type("Both", bases, {})()).optimal


def test_a_second_rewriting_after_a_search_is_seen_and_can_be_made_good():
    problem = Walk()
    problem.cost, problem.heuristic = lambda *step: 1, steps_left
    assert sk.astar(problem).optimal
    problem.cost = free_detour
    assert doubted(problem) and doubted(problem)
    problem.heuristic = lambda state: 0
    assert (sk.astar(problem).cost, sk.astar(problem).optimal) == (0, True)


def test_replacing_what_the_class_assigned_is_seen():
    class Written(Walk):
        heuristic = Informed.heuristic

        def __init__(self):
            self.cost = lambda *step: 1

    class Given(Walk):
        heuristic = Informed.heuristic

        def __init__(self, cost=None):
            self.cost = cost if cost else lambda *step: 1

    searched, fresh = Given(lambda *step: 2), Written()
    assert sk.astar(searched).optimal and sk.astar(Written()).optimal
    for problem in searched, fresh:
        problem.cost = free_detour
        assert doubted(problem)


def test_a_problem_that_was_watched_is_freed():
    problem = Walk()
    problem.cost = Road.cost.__get__(problem)
    sk.astar(problem)
    watched = weakref.ref(problem)
    del problem
    gc.collect()
    assert watched() is None


class Slides(tiles.SlidingPuzzle):
    """Two moves may be made at once, at the price of two."""

    still_holds = "heuristics"

    def successors(self, state):
        for action, child in super().successors(state):
            yield action, child
            yield from ((action, far) for _, far in super().successors(child) if far != state)

    def predecessors(self, state):
        return self.successors(state)

    def cost(self, state, action, child):
        return sum(map(int.__ne__, self.decode(state), self.decode(child))) - 1


class Spatula(pancakes.Pancakes):
    """The same flips, numbered from the bottom."""

    still_holds = "heuristics"

    def successors(self, state):
        return [(self.count + 1 - flip, child) for flip, child in super().successors(state)]

    predecessors = successors


@pytest.mark.parametrize("search", [sk.astar, sk.bidirectional_astar])
def test_a_heuristic_that_still_holds_is_not_updated_by_unknown_actions(search):
    boards = "4 1 3/0 2 5", "0 5 4/3 2 1", "5 4 0/2 1 3", "3 5 1/4 0 2"
    problems = [Slides.from_rows(board) for board in boards]
    problems += map(Spatula.from_stack, itertools.permutations(range(1, 5)))
    for problem in problems:
        expected = sk.ucs(problem, **PYTHON).cost
        for heuristic in None, sk.maximum(None, "zero"):
            result = search(problem, heuristic, **PYTHON)
            assert (result.cost, result.optimal) == (expected, expected is not None)


@attrs.frozen
class Wrapper(sk.Heuristic):
    inner: object
    admissible: bool | None = None

    def bind(self, problem):
        inner = toolkit.evaluator_of(self.inner, problem)
        return lambda state: inner.begin(problem.encode(state))[0]


class Rash(sk.Heuristic):
    admissible = False

    def estimate(self, state):
        return math.inf if state == 3 else 0


def test_a_wrapper_has_the_doubts_of_what_it_wraps():
    class Free(grids.GridProblem):
        def cost(self, state, action, child):
            return 0

    plain = grids.Grid.from_rows(["S..G"]).problem()
    assert sk.astar(plain, Wrapper("manhattan"), **PYTHON).optimal
    free = Free(*attrs.astuple(plain, recurse=False))
    assert doubted(free, Wrapper("manhattan")) and doubted(free, Wrapper(Wrapper(None), True))
    assert sk.astar(free, Wrapper("zero"), **PYTHON).optimal


def test_a_wrapper_that_makes_no_claim_has_the_denial_of_what_it_wraps():
    class Rough(Rash):
        def estimate(self, state):
            return 0

    assert sk.astar(Walk(), Wrapper(Rash())).status == "gave_up"
    assert not sk.astar(Road(), Wrapper(Rough())).optimal
    assert sk.astar(Road(), Wrapper(Rough(), True)).optimal


def test_a_subclass_of_a_pack_s_heuristic_is_doubted_only_if_it_uses_that():
    class Light(tiles.SlidingPuzzle):
        def cost(self, state, action, child):
            return 0.5

    base = type(tiles.SlidingPuzzle.from_rows("1 2/3 0").heuristics()["manhattan"])

    class Anew(base):
        def bind(self, problem):
            return lambda board: 0

    class Inherits(base):
        pass

    class Calls(base):
        def bind(self, problem):
            return super().bind(problem)

    puzzle = Light.from_rows("4 1 3/0 2 5")
    assert sk.astar(puzzle, Anew(), **PYTHON).optimal
    assert doubted(puzzle, Inherits()) and doubted(puzzle, Calls())
