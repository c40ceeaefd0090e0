"""Say once, of a slow search in Python, that it would compile."""

import contextlib
import sys
from collections.abc import Callable, Iterator

import click

from searchkit.support.progress import adviser

PATIENCE = 3.0  # seconds
_ADVICE = (
    "searchkit: this runs in Python, and it would compile; for a search that is many times as "
    "fast, add `--engine compiled`, or mark the problem's class `@sk.compilable`"
)


@contextlib.contextmanager
def advising() -> Iterator[None]:
    has_looked = False

    def advise(seconds: float, would_compile: Callable[[], bool]) -> None:
        nonlocal has_looked
        if seconds >= PATIENCE and not has_looked:
            has_looked = True
            if would_compile():
                click.echo(_ADVICE, sys.stderr)

    token = adviser.set(advise)
    try:
        yield
    finally:
        adviser.reset(token)
