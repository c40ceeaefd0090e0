"""What compiles with fixed types, and why the rest does not."""

import enum
import math
import textwrap

import attrs
import numpy as np
import pytest

import searchkit as sk
from searchkit.cli import own_code
from searchkit.compiler import layout

pytestmark = pytest.mark.usefixtures("fixed_types_only")
STEPS = [(0, 1), (1, 0), (0, -1), (-1, 0)]
TOLLS = np.array([1.5, 2.0, 0.25])


class Gear(enum.IntEnum):
    SLOW = 1
    FAST = 2


def inside(value, size=6):
    return 0 <= value < size


@sk.compilable
class Everything(sk.Problem):
    """A plain class, with each of the things that the docs promise."""

    CORNER = (5, 4)
    start = (0, 0)

    def __init__(self):
        self.notes = {"unused": object()}
        self.wall = (1, 1)

    @property
    def goal(self):
        return self.CORNER

    @staticmethod
    def toll(cell):
        return TOLLS[sum([part * part for part in cell]) % 3]

    def is_goal(self, state):
        return state == self.goal

    def successors(self, state):
        for way, (down, right) in enumerate(STEPS):
            for gear in (Gear.SLOW, Gear.FAST):
                child = state[0] + down * gear.value, state[1] + right * gear.value
                if inside(child[0]) and inside(child[1]) and child != self.wall:
                    yield (way, gear.value), child

    def cost(self, state, action, child):
        return self.toll(child) * math.sqrt(action[1])

    def heuristic(self, state):
        return 0  # whole, while the costs are real


@sk.compilable
def halfway(state):
    return abs(5 - state[0]) / 8


def test_plain_python_compiles_and_means_the_same():
    heuristic = sk.maximum(None, halfway)
    compiled = sk.astar(Everything(), heuristic)
    assert compiled.engine == "compiled"
    assert attrs.evolve(compiled, engine="python") == sk.astar(
        Everything(), heuristic, engine="python"
    )
    assert compiled.cost % 1


def test_a_subclass_needs_a_mark_and_a_heuristic_does_not():
    class Unmarked(Everything):
        pass

    assert sk.astar(Unmarked()).engine == "python"
    assert sk.astar(Everything(), lambda state: 0).engine == "compiled"


TEMPLATE = """\
import numpy as np
import searchkit as sk
NAMES = {{0: 1}}
TABLE = np.arange(3)

def down(n): return 0 if n <= 0 else down(n - 1)
@sk.compilable
class Mine(sk.Problem):
    start = {start}
    def is_goal(self, state): return {goal}
    def successors(self, state):
{body}
    names = NAMES
    def label(self): return self.names[0]
"""


@pytest.fixture
def mine(tmp_path):
    """A problem whose `successors` begins on line 12 of mine.py."""

    def load(body, start=0, goal="state == 5"):
        path = tmp_path / "mine.py"
        path.write_text(
            TEMPLATE.format(body=textwrap.indent(body, " " * 8), start=start, goal=goal)
        )
        return own_code.load(f"{path}:Mine")

    return load


@pytest.mark.parametrize(
    ("body", "line", "reason"),
    [
        ("yield 'up', state + 1", 12, "an action must be a number"),
        ("yield 0, state + 1.0", 12, "the state changes type"),
        ("yield from [(0, state + 1)]", 12, "'yield from' is not supported"),
        ("yield 0, state + sum(1 for _ in range(1))", 12, "generator expressions"),
        ("pass\nyield 0, state + NAMES[0]", 13, "'NAMES' is a dict"),
        ("yield 0, state + 1 + down(3)", 6, "recursive"),
        ("self.count = 1\nyield 0, state + 1", 12, "count"),
        ("yield 0, state + (1).bit_length()", 12, "'bit_length' of"),
    ],
)
def test_code_that_cannot_be_compiled_gets_one_sentence(mine, body, line, reason):
    problem = mine(body)
    with pytest.raises(sk.CompileError, match=f"mine.py, line {line}: .*{reason}") as caught:
        sk.astar(problem, engine="compiled")
    assert "\n" not in str(caught.value)
    with pytest.warns(sk.SearchWarning, match=reason) as warned:
        result = sk.astar(problem)
    assert (result.engine, result.cost, warned[0].filename) == ("python", 5, __file__)


@pytest.mark.parametrize(
    ("body", "line", "reason"),
    [
        ("yield f'to {state}', state + 1", 12, "not text"),
        ("first, *rest = state, 1\nyield 0, first + 1", 12, "starred unpacking"),
        ("yield len(f'{state:3}'), state + 1", 12, "a format in an f-string"),
        ("yield len(frozenset()), state + 1", 12, "'frozenset'"),
        ("row = [state + 1]\nyield 0, tuple(row)[0]", 13, "sk.replaced"),
        ("yield self.label(), state + 1", 14, "'names' is a dict"),
    ],
)
def test_plain_obstacles_are_found_before_any_typing(mine, monkeypatch, body, line, reason):
    problem = mine(body)
    monkeypatch.delattr(layout, "_infer")
    with pytest.raises(sk.CompileError, match=f"mine.py, line {line}: .*{reason}"):
        sk.astar(problem, engine="compiled")


def test_slicing_a_tuple_points_to_the_helpers(mine):
    problem = mine("for k in range(2): yield k, state[:k] + (1,) + state[k + 1:]", (0, 0))
    with pytest.raises(sk.CompileError, match=r"line 12: .*sk.replaced"):
        sk.astar(problem, engine="compiled")


def test_a_state_that_cannot_be_stored_is_refused(mine):
    with pytest.raises(sk.CompileError, match="the start holds 'abc'"):
        sk.astar(mine("yield 0, state", start="'abc'"), engine="compiled")


def test_the_guard_catches_a_bad_index_beyond_the_first_steps(mine):
    problem = mine("yield TABLE[state // 1000], state + 1", goal="state == 10_000")
    with pytest.raises(IndexError, match=r"mine.py, line 12"):
        sk.astar(problem, engine="compiled")


def test_the_guard_catches_overflow_and_python_takes_over(mine):
    problem = mine("yield 0, state + 1 if state < 999 else state * 2", goal="state > 2.0**70")
    with pytest.warns(sk.SearchWarning, match=r"line 12: the result does not fit a 64-bit"):
        assert sk.astar(problem).path[-1] == 999 * 2**61


@sk.compilable
@attrs.frozen
class Toll(sk.Problem):
    toll: int
    start = 0
    compact = True

    def is_goal(self, state):
        return state == 3

    def successors(self, state):
        yield 0, state + 1

    def cost(self, state, action, child):
        return self.toll


def test_narrow_records_never_wrap():
    assert sk.astar(Toll(7), engine="compiled").cost == 21
    with pytest.warns(sk.SearchWarning, match="does not fit the 32 bits"):
        assert sk.astar(Toll(2**30)).cost == 3 * 2**30
