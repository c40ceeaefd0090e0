"""Share work among threads. Compiled code lets the others run."""

from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from time import perf_counter
from typing import Any, TypeVar

Done = TypeVar("Done")
_TURN_SECONDS = 0.5
allowed_threads = ContextVar("allowed_threads", default=1)


def thread_count() -> int:
    """The `threads` of the search, or of the `settings`, that this is called within."""
    return allowed_threads.get()


def in_threads(work: Callable[[Any], Done], items: Iterable[Any]) -> Iterator[Done]:
    """The outcomes, in order. After an error or Ctrl-C, no further item is begun."""
    if thread_count() == 1:
        yield from map(work, items)
        return
    from concurrent.futures import ThreadPoolExecutor

    pool = ThreadPoolExecutor(thread_count())
    try:
        yield from pool.map(work, items)
    finally:
        pool.shutdown(cancel_futures=True)


def in_pieces(
    work: Callable[..., Done], arguments: tuple[Any, ...], count: int, size: int
) -> Iterator[Done]:
    """Call `work(*arguments, first, end)` for each piece of `range(count)`."""
    firsts = range(0, count, size)
    return in_threads(lambda first: work(*arguments, first, min(first + size, count)), firsts)


def side_by_side(jobs: Iterable[Iterator[Done]]) -> Iterator[Done]:
    """All that the jobs yield. A thread has one job at a time, and goes on with it for a turn."""
    waiting = list(jobs)
    while waiting:
        running = waiting[: thread_count()]
        for job, outcomes in zip(running, list(in_threads(_turn, running)), strict=True):
            yield from outcomes
            if not outcomes:
                waiting.remove(job)


def _turn(job: Iterator[Done]) -> list[Done]:
    outcomes, deadline = [], perf_counter() + _TURN_SECONDS
    for outcome in job:
        outcomes.append(outcome)
        if perf_counter() > deadline:
            break
    return outcomes
