"""Limits, Ctrl-C and progress, and problems that are very deep or very wide."""

import time

import attrs
import pytest

import searchkit as sk
from searchkit import progress

SEARCHES = [sk.astar, sk.greedy, sk.bfs, sk.ida_star, sk.iddfs]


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
