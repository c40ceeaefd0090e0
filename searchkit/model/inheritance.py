"""Which class wrote a member of a problem, and whether something was rewritten after it."""

import functools
import inspect
from collections.abc import Iterable, Sequence
from typing import Any

from searchkit.model.assignments import assigned_after, fields_of, is_replaced
from searchkit.model.problem import Problem

INSTANCE = -1
"""The place of what was set on the object itself. A class's place is its index in the MRO."""


def place_of(problem: object, name: str) -> int | None:
    """Where a member was written, or None if it is missing or comes from `__getattr__`."""
    classes = type(problem).__mro__
    if name in getattr(problem, "__dict__", ()):
        place = next((n for n, cls in enumerate(classes) if name in fields_of(cls)), INSTANCE)
        return INSTANCE if place == INSTANCE or is_replaced(problem, name) else place
    for place, cls in enumerate(classes):
        if name in cls.__dict__:
            return place
    return None


def rewritten_after(problem: Problem, name: str, place: int, methods: Sequence[str]) -> str | None:
    """The first of these methods that was rewritten after the member of this name and place."""
    if place == INSTANCE:
        return next((later for later in assigned_after(problem, name) if later in methods), None)
    return rewritten_since(problem, place, methods)


def rewritten_since(problem: Problem, place: int, methods: Iterable[str]) -> str | None:
    """The first of these methods that is no longer the one that a class knew, if any is."""
    classes = type(problem).__mro__
    if place == INSTANCE or (place == 0 and not hasattr(problem, "__dict__")):
        return None
    has_siblings = len(classes[place].__mro__) < len(classes) - place
    for method in methods:
        writer = place_of(problem, method)
        if writer is None or (writer >= place and not has_siblings):
            continue
        if _is_new_to_an_heir(problem, classes[place], method, writer):
            return method
    return None


def _is_new_to_an_heir(problem: Problem, author: type, method: str, writer: int) -> bool:
    """Whether a class that has the author's member knew another method than the problem runs."""
    classes = type(problem).__mro__
    running = getattr(getattr(problem, method), "__func__", None)
    first, *behind = [None] if writer == INSTANCE else _writers(classes[writer:], method)
    for heir in classes:
        ancestors = heir.__mro__
        if author not in ancestors:
            continue
        is_same = first in ancestors or (running and running is getattr(heir, method, None))
        if not (is_same and all(cls in ancestors for cls in behind)) and _has_a_say(heir, method):
            return True
    return False


@functools.lru_cache(maxsize=1024)
def _writers(classes: tuple[type, ...], method: str) -> list[type]:
    """The first of these, which wrote a method, and those that it calls on through `super`."""
    found = [classes[0]]
    for cls in classes[1:]:
        function: Any = vars(found[-1]).get(method)
        code = getattr(inspect.unwrap(function), "__code__", None)
        if code and "super" in code.co_names and method in vars(cls):
            found.append(cls)
    return found


def _has_a_say(cls: type, method: str) -> bool:
    """A mixin or an abstract class has none about a method that it leaves to its subclasses."""
    if issubclass(cls, Problem) and not inspect.isabstract(cls):
        return True
    known = getattr(cls, method, None)
    return known is not None and known is not getattr(Problem, method, None)
