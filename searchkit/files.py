"""Read and write users' files, and say where in them a mistake is."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path

from searchkit import cache
from searchkit.errors import InputError
from searchkit.machine import show_bytes


def read_text(path: str | PathLike[str], most_bytes: int) -> str:
    """The text of a UTF-8 file, with `\\n` for any line end."""
    with located(str(path)):
        if Path(path).stat().st_size > most_bytes:
            raise InputError(f"the file is over the limit of {show_bytes(most_bytes)}")
        return Path(path).read_text(encoding="utf-8-sig")


@contextmanager
def located(place: str | Callable[[], str]) -> Iterator[None]:
    """Put a place, such as a file or a line, before the message of a mistake in the input.

    A function is asked for the place only when there is a mistake.
    """
    try:
        yield
        return
    except InputError as error:
        kind, message = type(error), str(error)
    except UnicodeDecodeError:
        kind, message = InputError, "this is not UTF-8 text; save it as UTF-8"
    except OSError as error:
        kind, message = InputError, str(error.strerror or error)
    raise kind(f"{place() if callable(place) else place}: {message}")


@contextmanager
def replacing(path: str | PathLike[str]) -> Iterator[Path]:
    """Where to write a user's file. It takes the place of the old one only when it is whole."""
    with located(str(path)), cache.drafting(Path(path)) as draft:
        yield draft
