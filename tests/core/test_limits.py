"""Limits, Ctrl-C and progress, and problems that are very deep or very wide."""

import math
import time

import attrs
import pytest

import searchkit as sk
from searchkit.support import progress

SEARCHES = [sk.astar, sk.greedy, sk.bfs, sk.ida_star, sk.iddfs]
OTHERS = [sk.ara_star, sk.beam, sk.sma_star, sk.bidirectional_astar, sk.lpa_star, sk.d_star_lite]


@sk.compilable
@attrs.frozen
class Fan(sk.Problem):
    """A state leads to the next `width` numbers."""

    width: int
    goal: int
    start: int = 0

    def is_goal(self, state):
        return state == self.goal

    def successors(self, state):
        for step in range(1, self.width + 1):
            yield step << 40, state + step

    def heuristic(self, state):
        return (abs(self.goal - state) + self.width - 1) // self.width


ENDLESS = Fan(3, goal=-1)


@sk.compilable
class Line(sk.Problem):
    """The goal is out of reach. Far from both ends, a step takes `work` turns of a loop."""

    start, goal = 0, -(10**15)

    def __init__(self, work=0):
        self.work = work

    def is_goal(self, state):
        return state == self.goal

    def successors(self, state):
        yield 0, state + 1

    def predecessors(self, state):
        yield 0, state - 1

    def cost(self, state, action, child):
        total = 0.0
        for turn in range(self.work * (min(abs(state), abs(state - self.goal)) > 3000)):
            total += math.sin(turn + state)
        return 1 + int(total > 1e9)


@pytest.mark.parametrize("search", OTHERS)
def test_the_other_searches_keep_every_limit(search, engine):
    result = search(Line(), engine=engine, max_expanded=1000)
    assert (result.status, result.stats.expanded) == ("node_limit", 1000)
    assert search(Line(), engine=engine, max_seconds=0.05).status == "time_limit"
    assert search(Line(), engine=engine, max_memory=1_000_000).status == "memory_limit"


@pytest.mark.filterwarnings("ignore::ResourceWarning")
@pytest.mark.parametrize("search", [sk.astar, sk.bfs, *OTHERS])
def test_limits_hold_when_expansions_turn_slow(search, engine, ctrl_c_after):
    """A slow step takes 10 ms or more, so 0.2 s has room for 20."""
    slow = Line(2_000_000 if engine == "compiled" else 200_000)
    quick = 6002 if search is sk.bidirectional_astar else 3001
    result = search(slow, engine=engine, max_seconds=0.2)
    assert result.status == "time_limit" and result.stats.expanded < quick + 100
    began = time.monotonic()
    with pytest.raises(KeyboardInterrupt):
        ctrl_c_after(0.1)
        search(slow, engine=engine, max_expanded=quick + 1000)
    assert time.monotonic() - began < 5  # the thousand slow steps would take twice that


@pytest.mark.parametrize("heuristic", [None, lambda state: abs(300 - state.number)])
def test_sma_star_compares_a_state_with_few_others_in_a_corridor(heuristic):
    compared = []

    @attrs.frozen(eq=False)
    class Place:
        number: int

        def __eq__(self, other):
            compared.append(self)
            return self.number == other.number

        def __hash__(self):
            return self.number

    def both_ways(place):
        return [(step, Place(place.number + step)) for step in (-1, 1)]

    assert sk.sma_star(sk.problem(Place(0), both_ways, goal=Place(300)), heuristic).cost == 300
    assert len(compared) < 30 * 300


@pytest.mark.parametrize("search", SEARCHES)
def test_node_and_time_limits(search, engine):
    result = search(ENDLESS, engine=engine, max_expanded=1000)
    assert (result.status, result.stopped_by) == ("node_limit", "node_limit")
    assert (result.stats.expanded, result.cost, result.closest) == (1000, None, (0,))
    assert result.lower_bound > 1
    assert search(ENDLESS, engine=engine, max_seconds=0.05).status == "time_limit"


@pytest.mark.parametrize("search", [sk.astar, sk.bfs, sk.ida_star])
def test_memory_limit(search, engine):
    result = search(Fan(1, goal=10**9), engine=engine, max_memory=1_000_000)
    assert result.status == "memory_limit"
    assert 1000 < result.stats.stored < 100_000


@pytest.mark.parametrize("search", [sk.astar, sk.ida_star])
def test_closest_leads_to_the_lowest_estimate(search, engine):
    closest = search(Fan(1, goal=100), engine=engine, max_expanded=10).closest
    assert closest == tuple(range(11 if search is sk.astar else 10))


@pytest.mark.parametrize("search", [sk.astar, sk.bfs, sk.ida_star])
def test_any_depth(search, engine):
    assert search(Fan(1, goal=20_000), engine=engine).path == tuple(range(20_001))


@pytest.mark.parametrize("search", SEARCHES)
def test_any_branching_factor_and_large_actions(search, engine):
    result = search(Fan(700, goal=1400), engine=engine)
    assert (result.path, result.actions) == ((0, 700, 1400), (700 << 40, 700 << 40))


@pytest.mark.filterwarnings("ignore::ResourceWarning")  # the signal may come as a file is opened
@pytest.mark.parametrize("search", [sk.astar, sk.bfs, sk.ida_star])
def test_ctrl_c_stops_a_search_long_before_its_limit(search, engine, ctrl_c_after):
    search(ENDLESS, engine=engine, max_expanded=1)
    began = time.monotonic()
    with pytest.raises(KeyboardInterrupt):
        ctrl_c_after(0.2)
        search(ENDLESS, engine=engine, max_seconds=30)
    assert time.monotonic() - began < 15


def test_progress_is_shown_only_on_request(capsys, monkeypatch):
    monkeypatch.setattr(progress, "DELAY", 0)
    sk.ida_star(ENDLESS, engine="python", max_seconds=0.3)
    assert capsys.readouterr() == ("", "")
    sk.ida_star(ENDLESS, engine="python", max_seconds=0.3, progress=True)
    assert "IDA*" in capsys.readouterr().err
