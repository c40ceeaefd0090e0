"""What searchkit raises and warns with."""

import difflib
import inspect
import linecache
import reprlib
import warnings
from collections.abc import Iterable


class InputError(ValueError):
    """A mistake in a problem, a heuristic, an option or a file. The message names it."""


class CompileError(InputError):
    """The compiled engine cannot run this code. The message gives the file, line and reason."""


class SearchWarning(UserWarning):
    """A search goes on, but not as its caller may expect."""


def warn(message: str) -> None:
    """Warn, at the line of the user's code that called into searchkit."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__name__", "").partition(".")[0] in _OURS:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, SearchWarning, stacklevel=level)


_OURS = ("searchkit", "searchkit_problems")
_brief = reprlib.Repr()
_brief.maxtuple = _brief.maxlist = 36
_brief.maxstring = _brief.maxother = 100


def brief(value: object) -> str:
    """The repr of a value, cut to a length that suits a one-line message."""
    return _brief.repr(value)


def at_line(file: str, line: int, reason: str) -> str:
    """The message of a `CompileError`."""
    source = linecache.getline(file, line).strip()
    return f"{file}, line {line}: cannot compile {f'`{source}`' if source else 'this'}: {reason}"


def unknown(what: str, name: object, choices: Iterable[str]) -> InputError:
    """The error for a name that is not among the choices."""
    known = list(choices)
    close = difflib.get_close_matches(str(name), known, n=1)
    hint = f" (did you mean {close[0]!r}?)" if close else ""
    return InputError(f"unknown {what} {brief(name)}{hint}; choose from {', '.join(known)}")
