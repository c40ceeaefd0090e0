"""The Python engine, what `@compilable` gains, and the cost of a call and of starting up."""

import heapq
import itertools
import runpy
import subprocess
import sys
from pathlib import Path

import searchkit as sk
from harness import ROOT, Figure, benchmark, interleaved, seconds
from searchkit_problems import tiles

NEIGHBOURS = [
    [to for to in range(9) if abs(to // 3 - cell // 3) + abs(to % 3 - cell % 3) == 1]
    for cell in range(9)
]
DISTANCES = [
    [
        tile and abs((tile - 1) // 3 - cell // 3) + abs((tile - 1) % 3 - cell % 3)
        for tile in range(9)
    ]
    for cell in range(9)
]


class EightPuzzle(sk.Problem):
    start = (8, 6, 7, 2, 5, 4, 3, 0, 1)

    def is_goal(self, state):
        return state == (1, 2, 3, 4, 5, 6, 7, 8, 0)

    def successors(self, state):
        blank = state.index(0)
        for to in NEIGHBOURS[blank]:
            child = list(state)
            child[blank], child[to] = child[to], 0
            yield to, tuple(child)

    def heuristic(self, state):
        return sum(DISTANCES[cell][tile] for cell, tile in enumerate(state))


def bare_astar(problem):
    """What one would write by hand: the same order of expansion, and no counters or checks."""
    order = itertools.count(0, -1)
    best, parents = {problem.start: 0}, {problem.start: None}
    frontier = [(0, 0, next(order), 0, problem.start)]
    while frontier:
        _, _, _, g, state = heapq.heappop(frontier)
        if g > best[state]:
            continue
        if problem.is_goal(state):
            return g
        for action, child in problem.successors(state):
            child_g = g + problem.cost(state, action, child)
            if child not in best or child_g < best[child]:
                best[child], parents[child] = child_g, state
                h = problem.heuristic(child)
                heapq.heappush(frontier, (child_g + h, h, next(order), child_g, child))
    return None


@benchmark
def python_engine():
    problem = EightPuzzle()
    assert sk.astar(problem).cost == bare_astar(problem)
    ratio, times = interleaved(
        lambda: seconds(sk.astar, problem), lambda: seconds(bare_astar, problem), rounds=31
    )
    work = "Python engine, an eight-puzzle on tuples"
    yield Figure(work, 1 / ratio, "× the speed of bare `heapq`", times, least=0.75)


@benchmark
def tutorial():
    problem = runpy.run_path(ROOT / "problems/samples/jugs.py")["cellar"]
    assert sk.astar(problem, engine="compiled").stats == sk.astar(problem, engine="python").stats
    ratio, times = interleaved(
        lambda: seconds(sk.astar, problem), lambda: seconds(sk.astar, problem, engine="python"), 5
    )
    yield Figure(
        "The tutorial's problem, compiled", 1 / ratio, "× its plain speed", times, least=15
    )


@benchmark
def one_step():
    puzzle = tiles.SlidingPuzzle.from_rows("1 2 3/4 5 6/7 0 8")
    for search in sk.astar, sk.ida_star:
        calls = sorted(seconds(search, puzzle, engine="compiled") for _ in range(2001))
        work = f"A one-step compiled `{search.__name__}`, warm"
        yield Figure(work, calls[1000] * 1e6, " µs", most=200)


@benchmark
def start_up():
    def timed(*command):
        return lambda: seconds(subprocess.run, command, check=True, capture_output=True)

    searchkit = Path(sys.executable).with_name("searchkit")
    for arguments, most in (["solve", "tiles", "867254301"], 3), (["--help"], 1):
        numba = timed(sys.executable, "-c", "import numba")
        ratio, times = interleaved(timed(searchkit, *arguments), numba, rounds=9)
        work = f"`searchkit {' '.join(arguments)}`"
        yield Figure(work, ratio, "× the time of `import numba`", times, most=most)
