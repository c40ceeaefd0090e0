"""Compiled code is compared with Python on every instance, and all through a search."""

import math

import attrs
import pytest

import searchkit as sk
from searchkit.kit import comparing

pytestmark = pytest.mark.usefixtures("fixed_types_only")
FAR = 10**9
LISTED = [0]  # compiled, it is a tuple: a difference that the guard does not see


@sk.compilable
@attrs.frozen
class Line(sk.Problem):
    """One of the methods differs between the engines, at the states from `first` to `last`."""

    goal: int = 9
    faulty: int = -1
    first: int = 1000
    last: int = FAR
    toll: int = 1
    start = 0

    def error(self, method, state):
        return int(method == self.faulty and self.first <= state <= self.last and LISTED != (0,))

    def is_goal(self, state):
        return state == self.goal or self.error(0, state) == 1

    def successors(self, state):
        yield self.error(1, state), state + 1

    def predecessors(self, state):
        yield self.error(2, state), state - 1

    def cost(self, state, action, child):
        return math.inf if child < 0 else self.toll + self.error(3, state)

    def heuristic(self, state):
        return self.error(4, state)

    def between(self, state, other):
        return 0


@pytest.fixture(autouse=True)
def _time_to_spare(monkeypatch):
    monkeypatch.setattr(comparing, "_ALLOWANCE", math.inf)


def differs(search, problem, what, **options):
    assert search(Line(), engine="compiled").cost == 9
    with pytest.raises(sk.CompileError, match=f"Line: .*not the same as in Python.*{what}"):
        search(problem, engine="compiled", **options)


@pytest.mark.parametrize(
    ("method", "what"), [(0, "goal test"), (1, "successors"), (3, "cost"), (4, "the estimate")]
)
def test_a_short_search_of_a_later_instance_is_compared(method, what):
    differs(sk.astar, Line(FAR, method, first=5), what, max_expanded=10)


def test_a_difference_in_the_middle_of_a_search_is_noticed():
    differs(sk.astar, Line(2_000_000, 1, last=1_999_000), "successors")


def test_a_depth_first_search_is_compared():
    differs(sk.ida_star, Line(FAR, 1, first=50), "successors", max_seconds=20)


def test_the_backward_side_is_compared():
    differs(sk.bidirectional_astar, Line(FAR, 2), "successors", max_expanded=1000)


def test_python_is_not_asked_what_would_take_more_than_its_share_of_the_time(monkeypatch):
    sk.astar(Line())
    looks = []
    monkeypatch.setattr(comparing._Side, "difference", lambda *given: looks.append(given))
    monkeypatch.setattr(comparing, "_ALLOWANCE", 0.01)
    monkeypatch.setattr(comparing, "_SLOWDOWN", 1e9)
    assert (sk.astar(Line()).engine, looks) == ("compiled", [])


def test_whole_costs_beside_infinity_are_exact():
    result = sk.astar(Line(toll=10**9 + 1), engine="compiled")
    assert (result.cost, type(result.cost), result.optimal) == (9 * 10**9 + 9, int, True)
    line = Line.cost.__code__.co_firstlineno + 1
    with pytest.warns(sk.SearchWarning, match=f"line {line}: .*both integers and reals"):
        assert sk.astar(Line(toll=10**12)).cost == 9 * 10**12
