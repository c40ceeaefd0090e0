"""Share work among threads. Compiled code lets the others run."""

import contextlib
import queue
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from time import perf_counter
from typing import Any, TypeVar

Done = TypeVar("Done")
_TURN_SECONDS = 0.5
WAKE_SECONDS = 0.05  # a signal that another thread receives does not end a wait
allowed_threads = ContextVar("allowed_threads", default=1)


def thread_count() -> int:
    """The `threads` of the search, or of the `settings`, that this is called within."""
    return allowed_threads.get()


def next_in(news: "queue.SimpleQueue[Done]") -> Done:
    """Wait for it, and hear Ctrl-C meanwhile."""
    while True:
        with contextlib.suppress(queue.Empty):
            return news.get(timeout=WAKE_SECONDS)


def in_threads(work: Callable[[Any], Done], items: Iterable[Any]) -> Iterator[Done]:
    """The outcomes, in order. After an error or Ctrl-C, no further item is begun."""
    return outcomes_until(work, items, threading.Event())


def outcomes_until(
    work: Callable[[Any], Done], items: Iterable[Any], is_over: threading.Event
) -> Iterator[Done]:
    """`is_over` is set before the threads are waited for, so that long work can give up."""
    if thread_count() == 1:
        yield from map(work, items)
        return
    from concurrent.futures import ThreadPoolExecutor, wait

    pool = ThreadPoolExecutor(thread_count())
    try:
        futures = deque(pool.submit(work, item) for item in items)
        while futures:
            if wait([futures[0]], WAKE_SECONDS).done:
                yield futures.popleft().result()
    finally:
        is_over.set()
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
        for job, outcomes in zip(running, _turns(running), strict=True):
            yield from outcomes
            if not outcomes:
                waiting.remove(job)


def _turns(jobs: list[Iterator[Done]]) -> list[list[Done]]:
    """What each job yields in one turn, which Ctrl-C cuts short."""
    is_over = threading.Event()

    def turn(job: Iterator[Done]) -> list[Done]:
        outcomes, deadline = [], perf_counter() + _TURN_SECONDS
        for outcome in job:
            outcomes.append(outcome)
            if perf_counter() > deadline or is_over.is_set():
                break
        return outcomes

    return list(outcomes_until(turn, jobs, is_over))
