"""Searches, traces, enumerations, audits and pattern databases, on states that are not numbers."""

import enum
import itertools
import math
from typing import NamedTuple

import attrs
import numpy as np
import pytest

import searchkit as sk
from searchkit.kit import Frontier, Tree, search


@sk.compilable
class Flips(sk.Problem):
    """Pancakes, as a string."""

    def __init__(self, start):
        self.start, self.goal = start, "".join(sorted(start))

    def is_goal(self, stack):
        return stack == self.goal

    def successors(self, stack):
        return [(f"flip {k}", stack[:k][::-1] + stack[k:]) for k in range(2, len(stack) + 1)]

    predecessors = successors

    def between(self, stack, other):
        places = [other.index(each) for each in stack] + [len(stack)]
        return sum(abs(a - b) > 1 for a, b in itertools.pairwise(places))

    def heuristic(self, stack):
        return self.between(stack, self.goal)


@sk.compilable
class NoUndoing(Flips):
    def undoes(self, action, previous):
        return action == previous


def agree(method, problem, *heuristic, **options):
    one, other = (method(problem, *heuristic, engine=e, **options) for e in ("python", "compiled"))
    assert attrs.evolve(one, engine="compiled") == other
    return other


@pytest.mark.parametrize(
    ("method", "options"),
    [
        (sk.astar, {"tie_break": "fifo"}),
        (sk.ida_star, {"threads": 1}),
        (sk.bidirectional_astar, {}),
        (sk.sma_star, {"max_nodes": 40}),
        (sk.ara_star, {"weight": 3}),
        (sk.beam, {"width": 5}),
        (sk.d_star_lite, {}),
    ],
)
def test_the_engines_agree(method, options):
    assert agree(method, Flips("gcaehbfd"), **options).actions[0].startswith("flip")
    assert agree(method, Flips("fedcbaghijklmnopqrstuvwxyzλ"), **options).cost == 1


def test_an_ability_reads_the_actions():
    pruned = agree(sk.ida_star, NoUndoing("gcaehbfd"), check_cycles=False)
    whole = sk.ida_star(Flips("gcaehbfd"), check_cycles=False)
    assert pruned.cost == whole.cost and pruned.stats.generated < whole.stats.generated


def test_a_trace_has_the_problems_own_states():
    one, other = (sk.trace(sk.astar, Flips("cadb"), engine=e) for e in ("python", "compiled"))
    assert other.result.engine == "compiled" and one.steps == other.steps


def test_an_enumeration():
    space, plain = sk.explore(Flips("abcde")), sk.explore(Flips("abcde"), engine="python")
    assert space.counts == {0: 1, 1: 4, 2: 12, 3: 35, 4: 48, 5: 20}  # OEIS A092113
    assert dict(space) == dict(plain) and "abc" not in space and [] not in space.at(1)
    for ours, pythons in zip(space.arrays(), plain.arrays(), strict=True):
        assert ours[1:].tolist() == pythons[1:].tolist()


def test_an_audit():
    heuristics = None, lambda stack: 2 * (stack != "abcde")
    one, other = (sk.audit(Flips("abcde"), *heuristics, engine=e) for e in ("python", "compiled"))
    assert (one.findings, one.edges, one.goals) == (other.findings, other.edges, 1)
    assert not other.admissible


def blurred(stack):
    return "".join(each if each > "d" else "." for each in stack)


def test_pattern_databases_of_strings_and_of_numbers():
    class Numbers(Flips):
        def __init__(self):
            self.goal = (0, 0, 0, 0, 1, 2, 3)

    by_text = sk.PatternDatabase(Flips("....efg"), blurred)
    by_number = sk.PatternDatabase(Numbers(), lambda s: tuple(max(ord(c) - 100, 0) for c in s))
    one, other = (agree(sk.astar, Flips("gcaebfd"), each) for each in (by_text, by_number))
    assert one == other and one.cost == sk.bfs(Flips("gcaebfd"), engine="python").cost
    assert agree(sk.astar, Flips("gcaebfd"), sk.maximum(by_text, None)).optimal


def test_functions_and_lambdas_need_no_mark():
    def steps(word):
        yield from ((c, word + c) for c in "ab")

    problem = sk.problem("", steps, goal="abba", cost=lambda _, c, child: {"a": 1, "b": 2}[c])
    assert agree(sk.astar, problem, lambda word: max(4 - len(word), 0)).cost == 6
    assert sk.astar(problem).engine == "python"
    assert sk.astar(sk.problem("", sk.compilable(steps), goal="ab")).engine == "compiled"


class Place(NamedTuple):
    x: int
    y: int


class Size(enum.IntEnum):
    ONE = 1


def test_equal_states_of_different_types_are_one():
    def steps(state):
        x, y = state
        if x < 6 and y < 6:
            yield from enumerate([Place(x + 1, y), (x, y + 1.0), (Size.ONE, y), (x, x > 2)])

    assert agree(sk.astar, sk.problem((0, 0), steps, goal=(9, 9))).status == "no_path"


@sk.compilable
class Wrapping(sk.Problem):
    start = np.uint8(0)

    def is_goal(self, state):
        return state == 300

    def successors(self, state):
        yield 0, state + 1


def test_a_state_keeps_the_types_of_its_numbers():
    def steps(state):
        with_sign = math.copysign(1, state[1])
        return [(0, (state[0] + (with_sign < 0), -state[1], "x"))]

    problem = sk.problem((0, 0.0, "x"), steps, is_goal=lambda state: state[0] == 200)
    assert agree(sk.astar, problem).status == "no_path"  # 0.0 and -0.0 are one state
    with np.errstate(over="ignore"):
        assert agree(sk.astar, Wrapping()).stats.stored == 256


def test_reals_and_dead_ends_that_come_late():
    problem = sk.problem(
        "",
        lambda word: [(c, word + c) for c in "ab"],
        is_goal=lambda word: len(word) == 9,
        cost=lambda word, c, child: 0.5 if len(word) == 5 else math.inf if "bb" in child else 1,
        heuristic=lambda word: math.inf if word.endswith("aaaa") else 0,
    )
    assert agree(sk.astar, problem).cost == 8.5


def test_a_depth_first_search_keeps_no_states():
    def steps(numbers):
        for k in range(4):
            yield k, (*numbers, 10**9 + k)

    endless = sk.problem((), steps, is_goal=lambda numbers: False)
    result = sk.ida_star(endless, engine="compiled", max_expanded=1_500_000, max_memory=6_000_000)
    assert result.status == "node_limit"  # its states would take 60 MB


def test_the_pool_of_long_states_counts_as_memory():
    problem = sk.problem("x" * 900, lambda word: [(c, word[1:] + c) for c in "ab"], goal="")
    result = sk.astar(problem, engine="compiled", max_memory=20_000_000)
    assert result.status == "memory_limit" and 20_000 < result.stats.stored < 44_000


@search
def by_length(tree: Tree, frontier: Frontier):
    for root in tree.roots():
        frontier.push(root, 0)
    while frontier:
        if tree.is_goal(node := frontier.pop()):
            return node
        for child in tree.expand(node):
            frontier.push(child, ord(child.state[0]))
    return None


def test_a_search_that_reads_states_is_not_given_keys():
    with pytest.warns(sk.SearchWarning, match="by_length reads states"):
        assert by_length(Flips("cab")) == by_length(Flips("cab"), engine="python")
