"""Say that code is being compiled, since that takes seconds."""

import contextlib
import sys
from collections.abc import Iterator

from searchkit.support.progress import showing_progress

_LINE = "compiling, only this once ..."


@contextlib.contextmanager
def compiling() -> Iterator[None]:
    """Meanwhile a line on standard error says so, if someone is watching or has asked for a bar."""
    is_watched = "ipykernel" in sys.modules or (sys.stderr and sys.stderr.isatty())
    if not (is_watched or showing_progress.get()):
        yield
        return
    print(_LINE, end="\r", file=sys.stderr, flush=True)
    try:
        yield
    finally:
        print(" " * len(_LINE), end="\r", file=sys.stderr, flush=True)
