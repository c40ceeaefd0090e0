"""The other searches' rates of expansion, beside A*'s."""

import time

import numpy as np

import searchkit as sk
from harness import Figure, benchmark, interleaved
from searchkit_problems import tiles


@benchmark
def family():
    def timed(search, **options):
        def seconds_for_each():
            stats = search(
                tiles.korf(1), engine="compiled", max_expanded=2 * 10**6, **options
            ).stats
            return stats.seconds / stats.expanded

        return seconds_for_each

    for search, options in (
        (sk.ara_star, {}),
        (sk.beam, {"width": 30_000}),
        (sk.bidirectional_astar, {}),
    ):
        ratio, times = interleaved(timed(search, **options), timed(sk.astar))
        work = f"An expansion of `{search.__name__}`, Korf 1"
        yield Figure(work, 1 / ratio, "× the speed of A*'s", times, least=0.5)


def _each(search, problem, most=10**6, **options):
    def seconds_for_each():
        stats = search(problem, engine="compiled", max_expanded=most, **options).stats
        return stats.seconds / stats.expanded

    return seconds_for_each


@benchmark
def variants():
    """The weight is so low that every search runs to the limit."""
    board = tiles.korf(88)
    for search, options, most in (
        (sk.xdp, {"weight": 1.05}, 2),
        (sk.xup, {"weight": 1.05}, 2),
        (sk.pea_star, {}, 2),
        (sk.focal_search, {"weight": 1.05}, 4),
        (sk.dps, {"weight": 1.05}, 4),
        (sk.ees, {"weight": 1.05}, 4),
        (sk.nbs, {}, 4),
        (sk.bae_star, {}, 4),
    ):
        ratio, times = interleaved(_each(search, board, **options), _each(sk.astar, board))
        work = f"An expansion of `{search.__name__}`, Korf 88"
        yield Figure(work, ratio, "× the time of A*'s", times, most=most)


@benchmark
def batches():
    """The function looks up Manhattan distance, and its own time is taken off."""
    cells = np.arange(16)
    distances = abs(cells[:, None] // 4 - cells // 4) + abs(cells[:, None] % 4 - cells % 4)
    distances[0] = 0
    inside = []

    def manhattan(boards):
        began = time.perf_counter()
        estimates = distances[np.asarray(boards), cells].sum(axis=1)
        inside.append(time.perf_counter() - began)
        return estimates

    for arrays, form in (True, "one array"), (False, "a list of tuples"):
        inside.clear()
        h = sk.batched(manhattan, arrays=arrays)
        stats = sk.astar(tiles.korf(88), h, batch=100, max_expanded=500_000).stats
        outside = 1e6 * (stats.seconds - sum(inside)) / stats.evaluated
        yield Figure(f"A state outside a batched heuristic, as {form}", outside, " µs", most=2)
