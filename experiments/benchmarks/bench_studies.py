"""What a study and an audit cost."""

import tempfile

import searchkit as sk
from harness import Figure, benchmark, interleaved, seconds
from searchkit_problems import tiles


def _timed(jobs, *design):
    def run():
        with tempfile.TemporaryDirectory(dir=".") as folder:  # on a real disk
            return seconds(sk.Study(*design, store=f"{folder}/results.db").run, jobs)

    return run


@benchmark
def study():
    trivial = [sk.problem(n, lambda state: [], goal=n) for n in range(10_000)]
    yield Figure("A study of 10,000 trivial runs", _timed(1, trivial)() / 10, " ms a run", most=5)
    design = [tiles.korf(1)] * 8, [sk.ida_star]
    sk.ida_star(tiles.korf(12))
    ratio, times = interleaved(_timed(1, *design), _timed(2, *design), rounds=3)
    yield Figure("A study of long runs, two jobs", ratio, "× the speed of one", times, least=1.7)


@benchmark
def audit():
    puzzle = tiles.SlidingPuzzle.from_rows("867254301")
    assert sk.audit(puzzle, "linear-conflict").states == 181_440
    ratio, times = interleaved(
        lambda: seconds(sk.audit, puzzle, "linear-conflict"),
        lambda: seconds(sk.bfs, puzzle, engine="python"),
    )
    yield Figure(
        "A full audit of the eight-puzzle", ratio, "× the time of Python's `bfs`", times, most=1
    )
