"""Say that code is being compiled, since that takes seconds."""

import contextlib
import sys
from collections.abc import Iterator

from searchkit.support.progress import showing_progress


@contextlib.contextmanager
def compiling(title: str) -> Iterator[None]:
    """Meanwhile a line on standard error says so, on a terminal or if progress is wanted."""
    if not (showing_progress.get() or (sys.stderr and sys.stderr.isatty())):
        yield
        return
    line = f"compiling {title} (only this once) ..."
    print(line, end="\r", file=sys.stderr, flush=True)
    try:
        yield
    finally:
        print(" " * len(line), end="\r", file=sys.stderr, flush=True)
