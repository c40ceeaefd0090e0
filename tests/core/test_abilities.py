"""Abilities are lost, doubted, vouched for, misshapen and misspelt."""

import dataclasses
import math
import re

import attrs
import numpy as np
import pytest

import searchkit as sk
from searchkit import toolkit
from searchkit.model.abilities import ABILITIES
from searchkit_problems import grids, hanoi, planning, tiles
from sources import ROOT


class Line(sk.Problem):
    """From 0 to 6 by steps of one, with every ability."""

    start, least_cost = 0, 1

    def __init__(self):
        self.goal = 6

    def is_goal(self, state):
        return state == self.goal

    def successors(self, state):
        return [(step, state + step) for step in (-1, 1) if abs(state + step) < 9]

    def predecessors(self, state):
        return [(-step, other) for step, other in Line.successors(self, state)]

    def heuristic(self, state):
        return abs(self.goal - state)

    def between(self, state, other):
        return abs(other - state)


class Leaping(Line):
    def successors(self, state):
        return super().successors(state) + [(9, 6)] * (state == -1)


def doubted(search, *arguments, match="nothing is proved"):
    with pytest.warns(sk.SearchWarning, match=match):
        result = search(*arguments, engine="python")
    assert not result.optimal and result.status != "no_path" and result.lower_bound == 0
    return result


def test_an_inherited_heuristic_is_used_and_proves_nothing():
    problem = Leaping()
    assert doubted(sk.astar, problem, match="rewrites successors, on which its heur").cost == 6
    assert doubted(sk.ara_star, problem, problem.heuristic).cost == 6
    assert sk.astar(Leaping(), "zero").cost == 2


def test_a_pack_s_heuristic_is_doubted_in_every_form():
    class Light(tiles.SlidingPuzzle):
        def cost(self, state, action, child):
            return 0.5

        def heuristics(self):
            return {**super().heuristics(), "mine": lambda board: 0}

    class Wrapper(sk.Heuristic):
        def bind(self, problem):
            return "manhattan"

    puzzle = Light.from_rows("4 1 3/0 2 5")
    for form in (
        None,
        "manhattan",
        puzzle.heuristics()["manhattan"],
        sk.maximum("zero", "manhattan"),
        Wrapper(),
    ):
        assert doubted(sk.astar, puzzle, form).cost == 2
    assert sk.astar(puzzle, "mine").optimal


def test_still_holds_keeps_an_ability_until_the_next_rewriting():
    class Heavy(tiles.SlidingPuzzle):
        still_holds = "heuristics"

        def cost(self, state, action, child):
            return 2

    class Free(Heavy):
        def cost(self, state, action, child):
            return 0

    plain = sk.ida_star(tiles.SlidingPuzzle.from_rows("4 1 3/0 2 5"), "zero", engine="python")
    heavy = sk.ida_star(Heavy.from_rows("4 1 3/0 2 5"), "zero", check_cycles=False)
    assert heavy.stats.generated == plain.stats.generated  # the move back is still pruned
    assert sk.astar(Heavy.from_rows("4 1 3/0 2 5")).optimal
    doubted(sk.astar, Free.from_rows("4 1 3/0 2 5"))
    (problem := Leaping()).still_holds = ["heuristics", "predecesors"]
    with pytest.raises(sk.InputError, match="did you mean 'predecessors'"):
        sk.astar(problem)


def test_what_a_search_cannot_do_without_is_doubted():
    class Either(Line):
        def is_goal(self, state):
            return state in (-2, 6)

    for search in sk.bidirectional_astar, sk.d_star_lite:
        assert doubted(search, Either(), "zero", match="is_goal, on which its goal").cost == 6
        doubted(search, Leaping(), "zero", match="its predecessors")
    assert sk.lpa_star(Either(), "zero").cost == 2
    doubted(sk.astar, Line(), sk.PatternDatabase(Leaping(), abs), match="its predecessors")
    with pytest.warns(sk.SearchWarning, match="its goal"):
        sk.explore(Either(), backward=True)


def test_a_goal_that_is_no_goal_proves_nothing():
    problem = sk.problem(0, Line().successors, goal=6, predecessors=Line().predecessors)
    problem.goal = 20
    assert doubted(sk.bidirectional_astar, problem, match="false at its goal").status == "gave_up"


def test_rewriting_on_an_instance_a_mixin_or_a_proxy():
    class Cheap:
        def cost(self, state, action, child):
            return 0.1

    class Proxy(sk.Problem):
        inner = tiles.SlidingPuzzle.from_rows("2 1/3 0")
        successors = staticmethod(inner.successors)

        def __getattr__(self, name):
            return getattr(self.inner, name)

        def is_goal(self, state):
            return state != self.start

    (line := Line()).cost = Cheap().cost
    made = sk.problem(0, line.successors, goal=6, heuristic=line.heuristic)
    assert sk.astar(made).optimal
    made.cost = line.cost
    for problem in line, made, type("Mixed", (Cheap, Line), {})():
        doubted(sk.astar, problem)
        assert sk.bfs(problem).lower_bound <= 0.6
    assert sk.astar(Proxy()).cost == 1


@pytest.mark.parametrize("decorate", [dataclasses.dataclass, attrs.define, attrs.frozen])
def test_a_field_is_as_old_as_the_class_that_declared_it(decorate):
    @decorate
    class Base(sk.Problem):
        goal: int
        start = 0
        successors, predecessors, is_goal = Line.successors, Line.predecessors, Line.is_goal

    @decorate
    class Either(Base):
        other: int

        def is_goal(self, state):
            return state in (self.goal, self.other)

    assert sk.bidirectional_astar(Base(6)).optimal
    doubted(sk.bidirectional_astar, Either(6, -2))


def test_an_abstract_class_leaves_its_methods_to_be_written():
    class Base(sk.Problem):
        start, goal = 0, 6
        successors, predecessors = Line.successors, Line.predecessors
        heuristic, between = Line.heuristic, Line.between

    class Whole(Base):
        is_goal = Line.is_goal

        def cost(self, state, action, child):
            return 2

    assert sk.bidirectional_astar(Whole()).optimal


def test_further_starts_outdate_is_solvable():
    class Several(tiles.SlidingPuzzle):
        def starts(self):
            return [self.start, self.encode([1, 2, 0, 3])]

    assert sk.astar(Several.from_rows("2 1/3 0")).cost == 1


def test_hanoi_moves_a_disc_twice_where_that_is_cheaper(engine):
    @sk.compilable
    class DearJumps(hanoi.Hanoi):
        def cost(self, state, action, child):
            return 100 if abs((action >> 2) - (action & 3)) == 2 else 1

    result = sk.ucs(DearJumps.tower(3), engine=engine)
    assert (result.cost, result.optimal) == (3**3 - 1, True)


def test_an_infinite_estimate_that_may_be_too_high_proves_no_dead_end(engine):
    @sk.compilable
    @attrs.frozen
    class Rash(sk.Heuristic):
        beyond: int
        admissible = False

        def estimate(self, state):
            return math.inf if state >= self.beyond else 0.0

    walled = grids.Grid.from_rows(["S..#G"]).problem()
    assert sk.astar(walled, Rash(0), engine=engine).status == "gave_up"
    assert sk.astar(walled, Rash(10), engine=engine).status == "gave_up"
    assert sk.astar(walled, Rash(1000), engine=engine).status == "no_path"


def test_a_safe_heuristic_proves_dead_ends():
    domain = "(define (domain d) (:predicates (p) (q) (r)) (:action a :parameters () "
    domain += ":precondition (p) :effect (and (q) (not (p)))) (:action b :parameters () "
    domain += ":precondition (and (p) (q)) :effect (r)))"
    task = planning.Task.from_text(
        domain, "(define (problem t) (:domain d) (:init (p)) (:goal (r)))"
    )
    assert sk.greedy(task, "hff", engine="python").status == "no_path"


@pytest.mark.parametrize(
    ("name", "member", "search", "message"),
    [
        ("undoes", lambda self, action: True, sk.astar, r"undoes\(action, previous\), and it is"),
        ("is_solvable", True, sk.astar, r"a method is_solvable\(\), and it is True"),
        ("replay", lambda self: None, sk.astar, r"a method replay\(states\)"),
        ("starts", 3, sk.astar, "a list of states"),
        ("least_cost", lambda self: 1, sk.bfs, "must be a number"),
        ("predecessors", {}, sk.lpa_star, r"a method predecessors\(state\)"),
        ("has_shortcut", lambda self, a, b: True, sk.astar, "needs shortcut_cost"),
    ],
)
def test_a_member_of_another_shape_is_named(name, member, search, message):
    with pytest.raises(sk.InputError, match=message):
        search(type("Mine", (Line,), {name: member})())


def test_a_name_that_this_search_never_asks_for_is_free():
    assert sk.astar(type("Mine", (Line,), {"predecessors": {}, "updated": 2024})()).optimal


def test_starts_without_start_keeps_its_meaning():
    (problem := Line()).starts = [4, 5]
    with pytest.warns(sk.SearchWarning, match="both start and starts, which leaves out 0"):
        assert sk.astar(problem).cost == 1


@pytest.mark.parametrize(
    ("name", "member", "meant"),
    [
        ("heurstic", lambda self, state: 0, "heuristic"),
        ("costs", lambda self, state, action, child: 2, "cost"),
        ("isSolvable", lambda self: False, "is_solvable"),
        ("undo", lambda self, action, previous: False, "undoes"),
        ("strats", [0, 1], "starts"),
        ("state_counts", 9, "state_count"),
    ],
)
def test_a_near_miss_is_warned_of(name, member, meant):
    with pytest.warns(sk.SearchWarning, match=f"Mine.{name} is not used: did you mean '{meant}'"):
        sk.astar(type("Mine", (Line,), {name: member})())


def test_a_heuristic_s_near_miss_is_warned_of_and_plain_words_are_not():
    class Mine(sk.Heuristic):
        admissable = False

        def estimate(self, state):
            return 0

    class Plain(Line):
        costs, stats, states, goal_x = (1, 2), (), (), 3

        def predecessor(self, state):
            return state - 1

        def show(self, state):
            return self.predecessor(state)

    with pytest.warns(sk.SearchWarning, match="did you mean 'admissible'"):
        sk.astar(Line(), Mine())
    assert sk.astar(Plain()).optimal


def test_a_planner_forgets_its_old_start_and_its_old_goal():
    agent = sk.DStarLite(tiles.SlidingPuzzle.from_rows("2 1/3 0"), "zero", engine="python")
    assert agent.plan().status == "no_path"
    agent.move_to((1, 2, 0, 3))
    assert agent.plan().cost == 1

    def toward(goal):
        line = Line()
        return sk.problem(0, line.successors, is_goal=goal.__eq__, predecessors=line.predecessors)

    planner = sk.LPAStar(toward(6))
    assert planner.plan().cost == 6
    planner.update(toward(-2), [])
    assert planner.plan().cost == 2


def test_a_planner_sees_a_subclass_that_it_is_updated_with():
    class Dear(grids.GridProblem):
        def cost(self, state, action, child):
            return 3

    grid = grids.Grid.from_rows(["S..G"])
    planner = sk.LPAStar(grid.problem(), "zero", engine="python")
    assert planner.plan().cost == 3
    planner.update(Dear(*attrs.astuple(grid.problem(), recurse=False)))
    assert (planner.plan().cost, planner.plan().optimal) == (9, True)
    planner.update(grid)  # which gives a plain query again
    doubted(planner.plan, match="its updated")


@pytest.mark.parametrize("like", [0, 0.0])
def test_the_heap_orders_negative_keys_alike_on_both_engines(like):
    def drained(heap, keys, ties, order):
        for node in range(len(keys)):
            heap.push(keys[node], ties[node], node)
        for place in range(len(keys)):
            order[place] = heap.first()
            keys[place] = heap.least()[0]
            heap.drop_first()

    keys, ties = (np.random.default_rng(1).integers(-9, 9, (2, 300)) * (like + 1)).tolist()
    expected = sorted(range(300), key=lambda node: (keys[node], ties[node]))
    for run in drained, toolkit.native(drained):
        given, order = np.array(keys), np.zeros(300, int)
        run(toolkit.Heap(like, like, False), given, np.array(ties), order)
        assert (order.tolist(), given.tolist()) == (expected, sorted(keys))


def test_the_manual_lists_every_ability_with_what_it_rests_on():
    section = (ROOT / "docs/problems.md").read_text().split("### Optional abilities")[1]
    rows = re.findall(r"^\| `(\w+)[^|]*\|([^|]*)\|.*\|$", section.split("###")[0], re.M)
    listed = {name: tuple(re.findall(r"`(\w+)`", basis)) for name, basis in rows}
    assert listed == {name: ability.derived_from for name, ability in ABILITIES.items()}
