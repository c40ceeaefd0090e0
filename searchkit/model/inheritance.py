"""Which class wrote a member of a problem, and whether something was rewritten after it."""

import dis
import functools
import inspect
import types
from collections.abc import Iterable, Iterator

from searchkit.model.problem import Problem

INSTANCE = -1
"""The place of what was set on the object itself. A class's place is its index in the MRO."""


def place_of(problem: object, name: str) -> int | None:
    """Where a member was written, or None if it is missing or comes from `__getattr__`."""
    classes = type(problem).__mro__
    if name in getattr(problem, "__dict__", ()):
        return next((n for n, cls in enumerate(classes) if name in _fields_of(cls)), INSTANCE)
    for place, cls in enumerate(classes):
        if name in cls.__dict__:
            return place
    return None


def rewritten_since(problem: Problem, place: int, methods: Iterable[str]) -> str | None:
    """The first of these methods that is no longer the one that a class knew, if any is."""
    classes = type(problem).__mro__
    if place == INSTANCE or (place == 0 and not hasattr(problem, "__dict__")):
        return None
    for method in methods:
        writer = place_of(problem, method)
        if writer is None or writer >= place:
            continue
        heirs = [cls for cls in classes[writer + 1 : place + 1] if issubclass(cls, classes[place])]
        if any(_has_another(cls, problem, method) for cls in heirs):
            return method
    return None


def _has_another(cls: type, problem: Problem, method: str) -> bool:
    """A mixin or an abstract class has no say about a method that it leaves to its subclasses."""
    known = getattr(cls, method, None)
    if known is not None and known is getattr(getattr(problem, method), "__func__", None):
        return False
    is_whole = issubclass(cls, Problem) and not inspect.isabstract(cls)
    return is_whole or (known is not getattr(Problem, method, None) and known is not None)


@functools.lru_cache(maxsize=1024)
def _fields_of(cls: type) -> frozenset[str]:
    """The attributes that this very class declares or assigns."""
    inherited = getattr(cls, "__dataclass_fields__", ()) or getattr(cls, "__match_args__", ())
    assigned = {step.argval for step in steps_of(cls) if step.opname == "STORE_ATTR"}
    return frozenset(assigned.difference(inherited).union(inspect.get_annotations(cls)))


def steps_of(cls: type) -> Iterator[dis.Instruction]:
    """The instructions of all the methods and properties that this very class has."""
    for member in vars(cls).values():
        function = member.fget if isinstance(member, property) else member
        function = getattr(function, "__wrapped__", function)
        if isinstance(function, types.FunctionType):
            yield from _steps(function.__code__)


def _steps(code: types.CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for inner in filter(inspect.iscode, code.co_consts):
        yield from _steps(inner)
