"""For a search with a loop of its own: its options, and its result."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from searchkit.errors import InputError
from searchkit.model.costs import INFINITY, exceeds
from searchkit.model.options import Options
from searchkit.model.problem import Cost, Problem, State
from searchkit.model.replay import replay_steps
from searchkit.model.result import Result, Stats, Status
from searchkit.support.progress import showing
from searchkit.support.threads import allowed_threads, thread_count


@contextmanager
def settings(options: Mapping[str, Any]) -> Iterator[Options]:
    """The common options, checked and with their defaults. Meanwhile, bars show and
    `in_threads` uses threads, if they or a caller's say so.
    """
    chosen = Options.of(options)
    token = allowed_threads.set(max(chosen.threads, thread_count()))
    try:
        with showing(chosen.progress):
            yield chosen
    finally:
        allowed_threads.reset(token)


def checked_result(
    problem: Problem,
    states: Sequence[State] | None,
    claimed: Cost | None,
    stats: Stats,
    lower_bound: Cost | None = None,
) -> Result:
    """Replay a compiled search's path, which may cost no more than is claimed. None is no path.

    Without a lower bound, the path is taken to be optimal.
    """
    if states is None:
        closest = [problem.decode(problem.start)]
        return Result(
            status=Status.NO_PATH,
            lower_bound=INFINITY,
            closest=closest,
            engine="compiled",
            stats=stats,
        )
    cost, path, actions = replay_steps(problem, states, in_bulk=True)
    if claimed is not None and exceeds(cost, claimed):
        raise InputError(f"the search claims a cost of {claimed}, and its path costs {cost}")
    is_optimal = lower_bound is None or not exceeds(cost, lower_bound)
    return Result(
        status=Status.SOLVED,
        cost=cost,
        path=path,
        actions=actions,
        lower_bound=cost if is_optimal else lower_bound,
        optimal=is_optimal,
        engine="compiled",
        stats=stats,
    )
