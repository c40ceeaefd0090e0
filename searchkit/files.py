"""Read users' files, and say where in them a mistake is."""

from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path

from searchkit.errors import InputError
from searchkit.machine import show_bytes


def read_text(path: str | PathLike[str], most_bytes: int) -> str:
    """The text of a UTF-8 file, with `\\n` for any line end."""
    with located(str(path)):
        if Path(path).stat().st_size > most_bytes:
            raise InputError(f"the file is over the limit of {show_bytes(most_bytes)}")
        return Path(path).read_text(encoding="utf-8-sig")


@contextmanager
def located(place: str) -> Iterator[None]:
    """Put a place, such as a file or a line, before the message of a mistake in the input."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
    except UnicodeDecodeError:
        raise InputError(f"{place}: this is not UTF-8 text; save it as UTF-8") from None
    except OSError as error:
        raise InputError(f"{place}: {error.strerror or error}") from None
