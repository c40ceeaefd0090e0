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
