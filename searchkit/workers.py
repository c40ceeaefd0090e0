"""Share work among threads. Compiled code lets the others run."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

Done = TypeVar("Done")
thread_count = ContextVar("thread_count", default=1)


@contextmanager
def using_threads(count: int) -> Iterator[None]:
    """Let tables that are built meanwhile use so many threads."""
    token = thread_count.set(count)
    try:
        yield
    finally:
        thread_count.reset(token)


def in_threads(work: Callable[[Any], Done], items: Iterable[Any]) -> Iterator[Done]:
    """The outcomes, in order. After an error or Ctrl-C, no further item is begun."""
    if thread_count.get() == 1:
        yield from map(work, items)
        return
    from concurrent.futures import ThreadPoolExecutor

    pool = ThreadPoolExecutor(thread_count.get())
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
