"""Pancakes, Hanoi and the cubes. Their censuses are in `experiments/puzzles.py`."""

import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

import searchkit as sk
from searchkit_problems import cube, hanoi, pancakes
from searchkit_problems.cube import patterns
from sources import reference

SOLVED = "".join(face * 9 for face in "URFDLB")


@given(size=st.integers(1, 70), burnt=st.booleans(), seed=st.integers(0, 99))
def test_a_flip_reverses_the_top(size, burnt, seed):
    (puzzle,) = pancakes.random_stacks(1, size, burnt=burnt, seed=seed)
    stack, sign = puzzle.decode(puzzle.start), -1 if burnt else 1
    flips = {n: (*(sign * p for p in stack[:n][::-1]), *stack[n:]) for n in range(1, size + 1)}
    found = {count: puzzle.decode(child) for count, child in puzzle.successors(puzzle.start)}
    assert found == {count: child for count, child in flips.items() if child != stack}


def test_stacks_of_forty_are_solved_optimally():
    for puzzle in pancakes.random_stacks(3, 40):
        result = sk.ida_star(puzzle, engine="compiled")
        stack = [*result.path[0], 41]
        gaps = sum(abs(a - b) > 1 for a, b in itertools.pairwise(stack))
        assert result.optimal and gaps <= result.cost <= gaps + 2


@pytest.mark.parametrize(("size", "burnt"), [(6, False), (4, True)])
def test_pancake_heuristics_are_consistent(size, burnt):
    (puzzle,) = pancakes.random_stacks(1, size, burnt=burnt)
    databases = pancakes.PatternDatabase(2), pancakes.PatternDatabase(2, additive=False)
    audit = sk.audit(puzzle, "gap", *databases, engine="python")
    assert audit.consistent and audit.passed and audit.zero_at_goals
    assert all(finding.tightness > 0.5 for finding in audit.findings.values())
    assert sk.bidirectional_astar(puzzle, engine="python").cost == sk.explore(puzzle)[range(size)]


@pytest.mark.parametrize("row", reference("hanoi_four_pegs")[:14], ids=lambda row: row["discs"])
def test_hanoi_with_four_pegs(row):
    discs = int(row["discs"])
    result = sk.astar(hanoi.Hanoi.tower(discs, 4), engine="compiled" if discs > 4 else "python")
    assert (result.cost, result.optimal) == (int(row["optimal_moves"]), True)


@pytest.mark.parametrize("pegs", [3, 4])
def test_hanoi_follows_its_rules(pegs):
    (puzzle,) = hanoi.random_towers(1, 5, pegs, seed=3)
    audit = sk.audit(puzzle, "pdb", hanoi.PatternDatabase(2), engine="python")
    assert audit.consistent and audit.passed and audit.states == pegs**5
    result = sk.astar(puzzle, engine="python")
    piles = dict(zip("ABCD", map(list, result.path[0]), strict=False))
    for source, target in result.actions:
        piles[target].append(piles[source].pop())
        assert piles[target] == sorted(piles[target], reverse=True)
    assert piles["ABCD"[pegs - 1]] == [5, 4, 3, 2, 1]
    assert sk.astar(hanoi.Hanoi.tower(10), engine="python").cost == 2**10 - 1


@pytest.mark.parametrize(
    ("scramble", "facelets"),
    [
        ("R", "UUFUUFUUF RRRRRRRRR FFDFFDFFD DDBDDBDDB LLLLLLLLL UBBUBBUBB"),
        (  # the superflip
            "U R2 F B R B2 R U2 L B2 R U' D' R2 F R' L B2 U2 F2",
            "UBULURUFU RURFRBRDR FUFLFRFDF DFDLDRDBD LULBLFLDL BUBRBLBDB",
        ),
        ("(RUR\u2019U')" * 6, SOLVED),
        ("R U " * 105, SOLVED),
    ],
)
def test_known_scrambles(scramble, facelets):
    puzzle = cube.Cube.from_scramble(scramble)
    assert puzzle.decode(puzzle.start) == facelets.replace(" ", "")
    colours = facelets.translate(str.maketrans("URFDLB", "wrgyob"))
    assert cube.Cube.from_facelets(colours) == puzzle


@pytest.mark.parametrize(
    ("cycles", "reason"),
    [
        ([(8, 9, 20)], "a corner is twisted"),
        ([(5, 10)], "an edge is flipped"),
        ([(5, 7), (10, 19)], "two pieces are swapped"),
        ([(9, 20)], "no corner has the colours"),
        ([(4, 9)], "two centres have one colour"),
    ],
)
def test_impossible_cubes_are_named(cycles, reason):
    letters = list(SOLVED)
    for cycle in cycles:
        for place, source in zip(cycle, cycle[1:] + cycle[:1], strict=True):
            letters[place] = SOLVED[source]
    with pytest.raises(sk.InputError, match=f"impossible: {reason}"):
        cube.Cube.from_facelets("".join(letters))


@pytest.mark.parametrize("metric", ["half", "quarter"])
@pytest.mark.parametrize("search", [sk.astar, sk.ida_star])
def test_pruned_turns_lose_no_solution(metric, search):
    for puzzle in cube.random_cubes(8, 5, metric=metric):
        pruned, full = (search(puzzle, "small", engine="python", prune_undo=p) for p in (1, 0))
        assert pruned.cost == full.cost
    turns = [len(list(puzzle.successors_after(puzzle.start, turn))) for turn in (0, 9)]
    assert turns == {"half": [15, 12], "quarter": [11, 9]}[metric]


def test_a_small_cube_is_solved_as_it_is_held():
    scramble = "L D' B2 R F' D2 L' U B"
    turns = sk.ida_star(cube.Cube.from_scramble(scramble, size=2)).actions
    solved = cube.Cube.from_scramble(f"{scramble} {' '.join(turns)}", size=2)
    assert solved.is_goal(solved.start) and len(turns) <= 9


def test_fourteen_turns_with_korfs_tables():
    (puzzle,) = cube.random_cubes(1, 14)
    result = sk.ida_star(puzzle, "korf")
    assert result.optimal and result.cost <= 14
    table = patterns._database(puzzle._turns, *patterns._GROUPS["corners"][0])._table.costs
    published = [int(row["states"]) for row in reference("cube_corner_depths")]
    assert [int((table == depth).sum()) for depth in range(12)] == published
    assert sk.audit(puzzle, "korf", max_states=2000, engine="python").passed


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["pancakes", "3 1 3"], "2 is missing"),
        (["pancakes", "3 one 2"], "pancake 2 is 'one'"),
        (["pancakes", "random:1", "--size", "500"], "from 1 to 126"),
        (["pancakes", "random:1", "--size", "60", "-H", "pdb"], "use gap"),
        (["hanoi", "1 2//"], "a disc on a smaller"),
        (["hanoi", "31"], "from 1 to 30"),
        (["hanoi", "3", "--seed", "2"], "--seed is for random"),
        (["cube", "R u F"], "turn 2 is 'u': wide turns"),
        (["cube", "R4"], "turn 1 is 'R4'"),
        (["cube", SOLVED[1:]], "not 53"),
        (["cube", "R" + SOLVED[1:]], "10 of R, 8 of U"),
    ],
)
def test_mistakes_get_one_line(arguments, message, cli):
    assert message in cli("solve", *arguments).complaint
