"""`@compilable`. Marking is free: nothing is compiled, or imported, until a search asks."""

from collections.abc import Callable
from typing import Any, TypeVar, overload

Marked = TypeVar("Marked", bound=Callable[..., Any])
_MARK = "__searchkit_guard__"


@overload
def compilable(target: Marked, /) -> Marked: ...
@overload
def compilable(*, guard: bool = True) -> Callable[[Marked], Marked]: ...
def compilable(target: Any = None, /, *, guard: bool = True) -> Any:
    """Let the compiled engine run a problem class, a heuristic class or a heuristic function.

    The guard checks every index and every integer operation, and compares the first steps of a
    search with the Python engine's. `guard=False` is for tested code: there, a bad index
    corrupts memory and integers wrap at 64 bits. A subclass needs a mark of its own.
    """

    def mark(marked: Marked) -> Marked:
        setattr(marked, _MARK, guard)
        return marked

    return mark if target is None else mark(target)


def is_compilable(target: object) -> bool:
    """Whether this very class or function is marked."""
    return _MARK in getattr(target, "__dict__", ())


def is_guarded(target: object, default: bool = True) -> bool:
    """Whether the code of this class or function is to be compiled with checks."""
    return bool(vars(target).get(_MARK, default))
