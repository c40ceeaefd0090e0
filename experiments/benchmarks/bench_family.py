"""The other searches' rates of expansion, beside A*'s."""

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
