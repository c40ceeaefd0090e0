import itertools
import math
import random

import attrs
import pytest
from hypothesis import given
from hypothesis import strategies as st

import searchkit as sk
from digraphs import cases, distances_to
from searchkit_problems import graphs, tiles
from sliding import depths
from sources import traps

GOAL = (1, 2, 3, 4, 5, 6, 7, 8, 0)
PUZZLE = tiles.SlidingPuzzle.from_rows("867254301")


def manhattan(board, counts_blank=False):
    homes = [(tile - 1) % 9 for tile in board]
    spans = [abs(c // 3 - h // 3) + abs(c % 3 - h % 3) for c, h in enumerate(homes)]
    return sum(spans) - (0 if counts_blank else spans[board.index(0)])


def with_blank(board):
    return manhattan(board, True)


def conflicts_for_each_pair(board):
    lines = [range(3 * n, 3 * n + 3) for n in range(3)] + [range(n, 9, 3) for n in range(3)]
    at_home = ([board[cell] for cell in line if board[cell] - 1 in line] for line in lines)
    pairs = (pair for line in at_home for pair in itertools.combinations(line, 2))
    return manhattan(board) + 2 * sum(first > second for first, second in pairs)


def test_the_classic_mistakes_get_true_counterexamples():
    report = sk.audit(PUZZLE, with_blank, conflicts_for_each_pair, "linear-conflict", "pdb-4-4")
    assert (report.is_exhaustive, report.states, report.passed) == (True, 181_440, False)
    for wrong in with_blank, conflicts_for_each_pair:
        found = report.findings[wrong.__name__].overestimate
        assert found.h == wrong(found.state) > found.true_cost == depths(GOAL, 3)[found.state]
    assert report.findings["with_blank"].drop.h - report.findings["with_blank"].drop.child_h == 2
    verdicts = [(each.admissible, each.consistent) for each in report.findings.values()]
    assert verdicts[2:] == [(True, True), (True, False)]
    assert ("conflicts_for_each_pair", "linear-conflict") in report.dominance


def test_mismatched_units():
    (trap,) = (each.values[0] for each in traps("graph") if "units" in each.id)
    report = sk.audit(graphs.Graph.from_edges(trap["edges"]).problem("S", "G"), trap["h"])
    assert "overestimates at 'A' (30 > 3" in str(report)


@given(cases(), st.booleans())
def test_verdicts_agree_with_brute_force(engine, case, extra):
    h = case.h | {case.starts[0]: case.h[case.starts[0]] + extra}
    problem = attrs.evolve(case, h=h).problem
    reached = distances_to(case.starts, [(b, a, cost) for a, b, cost in case.edges])
    true = distances_to(case.goals, case.edges)
    report = sk.audit(problem, engine=engine)
    assert report.states == len(reached)
    assert report.admissible == all(h[n] <= true.get(n, math.inf) * (1 + 1e-12) for n in reached)
    edges = [edge for edge in case.edges if edge[0] in reached]
    assert report.consistent == all(h[a] <= (c + h[b]) * (1 + 1e-12) for a, b, c in edges)


def test_a_sample_never_says_admissible_and_still_finds_an_overestimate():
    report = sk.audit(PUZZLE, "manhattan", max_states=2000)
    assert (report.admissible, report.consistent, report.passed) == (None, None, True)
    assert "no violation in" in str(report) and "admissible" not in str(report)
    found = sk.audit(PUZZLE, with_blank, max_states=2000).findings["with_blank"].overestimate
    assert found.h > found.true_cost >= depths(GOAL, 3)[found.state]


@attrs.define(unsafe_hash=True)
class Box:
    count: int


def bump(box):
    box.count += 1
    return [("up", box)]


class Drifting(sk.Heuristic):
    def begin(self, state):
        return 0, 0

    def update(self, h, memo, state, action, child):
        return int(memo >= 2), memo + 1


def ring(state):
    return [("on", (state + 1) % 5)]


@pytest.mark.parametrize(
    ("problem", "heuristic", "fault"),
    [
        (sk.problem(Box(0), bump, goal=None), None, "changed its state"),
        (sk.problem(0, lambda n: [("on", random.random())], goal=1), None, "changes between calls"),
        (sk.problem(0, lambda n: [("on", [n])], goal=1), None, "not hashable"),
        (sk.problem([0], ring, goal=1), None, "must be hashable"),
        (sk.problem(0, ring, goal=4, predecessors=ring), None, "predecessors disagree"),
        (sk.problem(0, ring, goal=4, cost=lambda *edge: -1), None, "negative cost"),
        (sk.problem(0, ring, goal=4), lambda n: 2 - n, "negative, NaN or no number at 3"),
        (sk.problem(0, ring, goal=4), Drifting(), "on 2 -> 3, update gives 1"),
    ],
)
def test_broken_code_is_named(problem, heuristic, fault):
    report = sk.audit(problem, heuristic)
    assert not report.passed and fault in report.faults[0]


def test_the_exit_status_follows_what_is_declared(cli):
    audit = "audit", "tiles", "867254301", "-H", "pdb-4-4"
    assert cli(*audit).status == 0
    done = cli(*audit, "--require", "consistent", "--json")
    assert (done.status, done.records[0]["admissible"], done.records[0]["consistent"]) == (
        1,
        True,
        False,
    )
