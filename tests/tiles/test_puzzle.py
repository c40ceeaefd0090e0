import itertools
import pickle
import random
from collections import Counter

import attrs
import pytest

import searchkit as sk
from searchkit_problems import tiles
from searchkit_problems.tiles import SlidingPuzzle
from sliding import depths, in_rows, slide
from sources import reference, traps

KORF = {int(row["id"]): row for row in reference("korf_1985")}
USUAL = (1, 2, 3, 4, 5, 6, 7, 8, 0)


@pytest.mark.parametrize("search", [sk.astar, sk.ucs, sk.bfs, sk.ida_star, sk.iddfs])
@pytest.mark.parametrize("trap", traps("tiles"))
def test_trap(trap, search, engine):
    if str(trap["expected"]).startswith("error: "):
        with pytest.raises(sk.InputError, match=trap["expected"].removeprefix("error: ")):
            SlidingPuzzle.from_rows(trap["rows"], trap["goal"])
        return
    result = search(SlidingPuzzle.from_rows(trap["rows"], trap["goal"]), engine=engine)
    if trap["expected"] == "no_path":
        assert (result.status, result.stats.expanded) == ("no_path", 0)
    else:
        assert (result.cost, result.optimal, result.engine) == (trap["expected"], True, engine)


def test_korfs_instances_are_the_published_ones():
    for number, row in KORF.items():
        puzzle = tiles.korf(number)
        assert puzzle.decode(puzzle.start) == tuple(map(int, row["tiles"].split()))


@pytest.mark.parametrize("number", [79, 12, 42, 55, 97, 19, 94, 47, 93, 9])
def test_ida_star_generates_exactly_korfs_counts(number):
    result = sk.ida_star(tiles.korf(number), "manhattan", engine="compiled")
    assert result.cost == int(KORF[number]["length"])
    assert result.stats.generated == int(KORF[number]["generated_exact"])


def test_korfs_count_in_python_and_how_a_cycle_check_changes_it():
    exact = int(KORF[79]["generated_exact"])
    assert sk.ida_star(tiles.korf(79), engine="python").stats.generated == exact
    assert sk.ida_star(tiles.korf(79), check_cycles=True).stats.generated < exact


@pytest.mark.parametrize("shape", [(1, 4), (4, 1), (2, 2), (2, 3), (3, 2)])
def test_parity_and_costs_against_enumeration(shape):
    cells, chance = range(shape[0] * shape[1]), random.Random(1)
    for goal in (tuple(chance.sample(cells, len(cells))) for _ in range(2)):
        true = depths(goal, shape[1])
        for board in itertools.permutations(cells):
            puzzle = SlidingPuzzle.from_rows(in_rows(board, shape[1]), in_rows(goal, shape[1]))
            assert sk.astar(puzzle, "linear-conflict", engine="python").cost == true.get(board)


@pytest.mark.parametrize(
    ("shape", "heuristic"),
    [((3, 4), "pdb"), ((4, 4), "linear-conflict"), ((5, 5), "manhattan"), ((7, 9), "manhattan")],
)
def test_engines_agree_and_the_moves_lead_to_the_goal(shape, heuristic):
    for puzzle in tiles.random_boards(3, shape, walk=22):
        result = sk.ida_star(puzzle, heuristic, engine="python")
        assert attrs.evolve(result, engine="compiled") == sk.ida_star(puzzle, heuristic)
        board = result.path[0]
        for move in result.actions:
            board = slide(board, shape[1], move)
        assert board == (*range(1, len(board)), 0)


def test_random_boards():
    true = depths(USUAL, 3)

    def drawn(count, **how):
        return [puzzle.decode(puzzle.start) for puzzle in tiles.random_boards(count, **how)]

    assert drawn(5, seed=1) == drawn(5, seed=1) != drawn(5, seed=2)
    assert {true[board] for board in drawn(50, depth=17)} == {17}
    assert all(true[board] <= 9 and true[board] % 2 for board in drawn(50, walk=9))
    assert sum(true[board] for board in drawn(2000)) / 2000 == pytest.approx(21.97, abs=0.25)
    counts = Counter(drawn(2400, shape=(2, 2)))
    assert len(counts) == 12 and min(counts.values()) > 150
    with pytest.raises(sk.InputError, match="depths are 0 to 31"):
        drawn(1, depth=32)


def test_a_puzzle_is_a_value():
    puzzle = tiles.korf(3)
    assert eval(repr(puzzle)) == pickle.loads(pickle.dumps(puzzle)) == puzzle
