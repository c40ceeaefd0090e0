import random
import statistics

import numpy as np
import pytest

import searchkit as sk
from searchkit.model.binding import bind
from searchkit.toolkit import native
from searchkit_problems import tiles
from searchkit_problems.tiles import PatternDatabase, SlidingPuzzle
from sliding import depths, in_rows
from sources import reference

USUAL = (1, 2, 3, 4, 5, 6, 7, 8, 0)


@native
def _estimate_all(evaluator, states):
    return [evaluator.estimate(state) for state in states]


def estimates(heuristic, puzzle, states):
    return np.array(_estimate_all(bind(heuristic, puzzle).evaluator, np.array(states)))


def test_every_heuristic_is_admissible_on_all_eight_puzzles_and_they_rank_as_they_should():
    puzzle, true = SlidingPuzzle.from_rows(USUAL), depths(USUAL, 3)
    assert len(true) == 181_440
    states = [puzzle._frame.pack(board) for board in true]
    plain = PatternDatabase("4-4", reflect=False)
    names = "misplaced", "manhattan", "linear-conflict", plain, "pdb-4-4"
    h = {name: estimates(name, puzzle, states) for name in names}
    h["true"] = np.array(list(true.values()))
    for chain in (
        ["misplaced", "manhattan", "linear-conflict", "true"],
        ["manhattan", plain, "pdb-4-4", "true"],
    ):
        steps = np.diff([h[name] for name in chain], axis=0)
        assert (steps >= 0).all() and steps.any(axis=1).all()


@pytest.mark.parametrize("blank", range(6))
def test_databases_fit_any_goal_and_one_group_of_all_tiles_is_exact(blank):
    goal = [4, 1, 5, 3, 2]
    goal.insert(blank, 0)
    puzzle, true = SlidingPuzzle.from_rows(*[in_rows(goal, 3)] * 2), depths(tuple(goal), 3)
    for groups, compare in ([[1, 2, 3, 4, 5]], int.__eq__), ([[1, 5], [2, 4]], int.__le__):
        evaluator = bind(PatternDatabase(groups), puzzle).evaluator
        assert all(compare(evaluator.estimate(puzzle.encode(b)), true[b]) for b in true)


@pytest.mark.parametrize("blank", [0, 1, 4, 6])
def test_named_databases_turn_with_the_goal(blank):
    goal = [*range(1, 9)]
    goal.insert(blank, 0)
    for puzzle in tiles.random_boards(20, goal=goal):
        assert sk.astar(puzzle, "pdb-4-4", engine="python").cost == sk.astar(puzzle).cost


def test_a_table_indexed_by_rank_is_exact_too():
    puzzle, true = SlidingPuzzle.from_rows(USUAL), depths(USUAL, 3)
    evaluator = bind(PatternDatabase([range(1, 9)]), puzzle).evaluator
    for board in list(true)[::97]:
        assert evaluator.estimate(puzzle.encode(board)) == true[board]


@pytest.mark.parametrize("shape", [(3, 3), (2, 5), (5, 5)])
@pytest.mark.parametrize(
    "heuristic", ["misplaced", "manhattan", "linear-conflict", PatternDatabase([[1, 2], [4, 7]])]
)
def test_updates_agree_with_fresh_estimates(shape, heuristic):
    (puzzle,), chance = tiles.random_boards(1, shape), random.Random(0)
    evaluator, state = bind(heuristic, puzzle).evaluator, puzzle.start
    h, memo = evaluator.begin(state)
    for _ in range(300):
        action, child = chance.choice(list(puzzle.successors(state)))
        (h, memo), state = evaluator.update(h, memo, state, action, child), child
        assert (h, memo) == evaluator.begin(state)


def test_linear_conflict_counts_the_tiles_that_must_leave_and_not_the_pairs():
    puzzle = SlidingPuzzle.from_rows("3 2 1/4 5 6/7 8 0")
    assert bind("linear-conflict", puzzle).evaluator.estimate(puzzle.start) == 4 + 2 * 2


@pytest.mark.parametrize(
    ("name", "reflect", "mean"),
    [("5-5-5", False, 41.47), ("6-6-3", False, 42.24), ("6-6-3", True, 43.13)],
)
def test_mean_estimates_match_an_independent_build(name, reflect, mean):
    puzzles = tiles.random_boards(4000, (4, 4), goal=range(16))
    evaluator = bind(PatternDatabase(name, reflect=reflect), puzzles[0]).evaluator
    found = statistics.fmean(evaluator.estimate(puzzle.start) for puzzle in puzzles)
    assert found == pytest.approx(mean, abs=0.2)


def test_korfs_hundred_from_the_command_line(cli):
    done = cli("solve", "tiles", "korf:all", "-a", "ida-star", "-H", "pdb-6-6-3", "--json")
    assert [r["cost"] for r in done.records] == [int(r["length"]) for r in reference("korf_1985")]
    assert {(r["engine"], r["optimal"]) for r in done.records} == {("compiled", True)}


@pytest.mark.parametrize(
    ("groups", "message"),
    [
        ([[1, 2], [2, 3]], "tile 2 is in the groups twice"),
        ([[0, 1]], "the tiles are 1 to 15"),
        ("4-4", "is for 3x3 boards"),
        ([range(1, 14)], "too large"),
    ],
)
def test_bad_groups_are_refused(groups, message):
    with pytest.raises(sk.InputError, match=message):
        sk.ida_star(tiles.korf(1), PatternDatabase(groups))
