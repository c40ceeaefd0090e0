import csv
import itertools
import math
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import searchkit as sk
from searchkit_problems import planning
from sources import SAMPLES, data

DOMAIN, PROBLEM = ((SAMPLES / f"{name}.pddl").read_text() for name in ("domain", "ferry"))


def test_the_competitions_optimal_costs():
    rows = list(csv.DictReader(data("pddl/optimal.tsv").read_text().splitlines(), delimiter="\t"))
    assert len(rows) == 20
    for row in rows:
        task = planning.read(data(f"pddl/{row['problem']}"))
        result = sk.astar(task, "lmcut", engine="compiled")
        assert result.optimal and result.cost == int(row["optimal_cost"]), row
        assert task.check(result.actions) == result.cost


FACTS = st.frozensets(st.integers(0, 5), max_size=3)
ACTIONS = st.lists(st.tuples(FACTS, FACTS, FACTS, FACTS, st.integers(0, 4)), min_size=1, max_size=9)


def strips(actions, start, goal):
    def atoms(facts, form="(p{})"):
        return " ".join(map(form.format, sorted(facts)))

    body = "".join(
        f"(:action a{n} :precondition (and {atoms(true)} {atoms(sorted(false)[2:], '(not (p{}))')})"
        f" :effect (and {atoms(adds)} {atoms(gone, '(not (p{}))')} (increase (total-cost) {cost})))"
        for n, (true, false, adds, gone, cost) in enumerate(actions)
    )
    return planning.Task.from_text(
        f"(define (domain d) (:predicates {atoms(range(6))}) (:functions (total-cost)) {body})",
        f"(define (problem p) (:domain d) (:init {atoms(start)}) (:goal (and {atoms(goal)}))"
        " (:metric minimize (total-cost)))",
    )


def relaxed(actions, start, goal, combine):
    costs = dict.fromkeys(start, 0)
    for _, (true, _, adds, _, cost) in itertools.product(range(6), actions):
        for fact in adds:
            through = cost + combine([0, *(costs.get(each, math.inf) for each in true)])
            costs[fact] = min(costs.get(fact, math.inf), through)
    return combine([0, *(costs.get(each, math.inf) for each in goal)])


@settings(max_examples=60)
@given(actions=ACTIONS, start=FACTS, goal=FACTS)
def test_random_tasks_against_their_definitions(actions, start, goal):
    def successors(state):
        for true, false, adds, deletes, cost in actions:
            if true <= state and not state & {*sorted(false)[2:]}:
                yield cost, state - deletes | adds

    plain = sk.problem(start, successors, is_goal=goal.issubset, cost=lambda _, cost, __: cost)
    task, truth = strips(actions, start, goal), sk.ucs(plain)
    for name in "blind", "hmax", "lmcut":
        assert sk.astar(task, name, engine="python").cost == truth.cost
    h = {name: each.bind(task).estimate(task.start) for name, each in task.heuristics().items()}
    assert h["hmax"] <= h["lmcut"] <= min(h["hff"], truth.lower_bound) and h["hff"] <= h["hadd"]
    if not any(len(false) > 2 for _, false, _, _, _ in actions):
        assert [h["hmax"], h["hadd"]] == [relaxed(actions, start, goal, how) for how in (max, sum)]


def test_the_heuristics_are_what_they_declare():
    (task,) = planning.random_blocks(1, 4, seed=2)
    audit = sk.audit(task, *task.heuristics(), engine="python")
    assert audit.passed and audit.states == 73
    assert audit.findings["hadd"].admissible is False and ("lmcut", "hmax") in audit.dominance
    assert not sk.astar(task, "hff", engine="python").optimal


@pytest.mark.parametrize("name", ["lmcut", "hff"])
def test_both_engines_agree(name):
    task = planning.read(SAMPLES / "ferry.pddl")
    one, other = (sk.astar(task, name, engine=engine) for engine in ("python", "compiled"))
    assert (one.actions, one.stats) == (other.actions, other.stats)


@pytest.mark.parametrize(
    ("plan", "message"),
    [
        ("(board van north)\n(board taxi north)", r"step 2.*\(loaded\) is true"),
        ("(sail north north)", r"\(= north north\) is true"),
        ("(board north van)", r"\?c cannot be north"),
        ("(fly van)", "no such action"),
        ("; nothing", "does not reach the goal"),
    ],
)
def test_a_bad_plan_is_refused(plan, message):
    with pytest.raises(sk.InputError, match=message):
        planning.read(SAMPLES / "ferry.pddl").check(plan)


def test_constants_letter_case_and_no_metric():
    domain = DOMAIN.replace("(:predicates", "(:constants north - bank) (:predicates").upper()
    problem = PROBLEM.replace("car north", "car").replace("(:metric minimize (total-cost))", "")
    assert sk.astar(planning.Task.from_text(domain, problem), engine="python").cost == 7


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("(and (aboard ?c) (moored ?b))", "(or (aboard ?c))", "line 17: disjunctive conditions"),
        ("(aboard ?c) (loaded)", "(when (loaded) (aboard ?c))", "conditional effects"),
        ("(not (loaded)))\n", "(forall (?d - car) (at ?d ?b)))\n", "quantifiers"),
        ("(:action land", "(:durative-action land", "durative actions"),
        (
            "(increase (total-cost) (distance ?from ?to))",
            "(increase (distance ?to ?to) 1)",
            "numer",
        ),
        (
            "(aboard ?c) (moored ?b)",
            "(abord ?c) (moored ?b)",
            "action land: .*abord is not declared",
        ),
        ("(at van north)", "(at van east)", "east is not declared"),
        ("(moored north)", "(moored)", "takes 1 arguments"),
        ("(= (distance south north) 7)", "", r"cost \(distance south north\) is not set"),
        ("(:goal", "(:gaol", "the problem: line 6: unexpected"),
        ("minimize", "maximize", "only metric"),
        ("(:domain ferry)", "(:domain barge)", "for the domain barge"),
        ("(:goal", "(:goal " + "(and " * 200, "nested"),
    ],
)
def test_other_features_and_mistakes_are_named(old, new, message):
    with pytest.raises(sk.InputError, match=message):
        planning.Task.from_text(DOMAIN.replace(old, new), PROBLEM.replace(old, new))
    assert getattr(sys, "tracebacklimit", None) is None
