"""What was assigned to a problem object: by which class's code, and in what order.

Nothing watches the assignments themselves, which would slow every write. They are told from the
classes' code, from the order of the object's dictionary, and from what an earlier search found.
"""

import dis
import functools
import inspect
import types
import weakref
from collections.abc import Callable, Container, Iterator
from typing import Any

import attrs

_MAKING = ("MAKE_FUNCTION", "SET_FUNCTION_ATTRIBUTE")


@attrs.define
class _History:
    """
    Attributes:
        members: A way to get each as it was last found, the latest written last.
        replaced: The functions among them that are no longer the first that was found.
    """

    members: dict[str, Callable[[], Any]] = attrs.Factory(dict)
    replaced: set[str] = attrs.Factory(set)


_histories: dict[int, _History] = {}  # by id, since a problem may have no hash


def note_members(problem: object, names: Container[str]) -> None:
    """Compare these attributes with what they were the last time."""
    history = _histories.get(id(problem))
    if history is None:
        if not hasattr(problem, "__weakref__"):
            return
        history = _histories[id(problem)] = _History()
        weakref.finalize(problem, _histories.pop, id(problem), None)
    for name, member in vars(problem).items():
        if name not in names:
            continue
        former = history.members.get(name)
        if former is None or former() is not member:
            if history.members.pop(name, None) and callable(member):
                history.replaced.add(name)
            history.members[name] = _reference(member)


def _reference(member: Any) -> Callable[[], Any]:
    """Weak where it can be, since a function may hold its problem."""
    try:
        return weakref.ref(member)
    except TypeError:
        return lambda: member


def assigned_after(problem: object, name: str) -> list[str]:
    """The attributes that were written later than this one."""
    history, members = _histories.get(id(problem)), vars(problem)
    order = list(history.members | members if history else members)
    return [later for later in order[order.index(name) + 1 :] if later in members]


def is_replaced(problem: object, name: str) -> bool:
    """Whether an attribute that a class assigns is known to have been assigned again."""
    history, member = _histories.get(id(problem)), vars(problem)[name]
    if history and name in history.replaced:
        return True
    kind: Any = type(problem)
    own = _functions_for(kind, name) if callable(member) else None
    return bool(own and getattr(member, "__code__", None) not in own)


@functools.lru_cache(maxsize=1024)
def _functions_for(kind: type, name: str) -> list[types.CodeType]:
    """The inner functions of a class and its bases, if they assign only those to an attribute."""
    if any(name in inspect.get_annotations(cls) for cls in kind.__mro__):
        return []
    steps = [step for cls in kind.__mro__ for step in steps_of(cls)]
    for made, owner, store in zip(steps, steps[1:], steps[2:], strict=False):
        is_lambda = made.opname in _MAKING and not owner.is_jump_target
        if (store.opname, store.argval) == ("STORE_ATTR", name) and not is_lambda:
            return []
    return [step.argval for step in steps if inspect.iscode(step.argval)]


@functools.lru_cache(maxsize=1024)
def fields_of(cls: type) -> frozenset[str]:
    """The attributes that this very class declares or assigns."""
    inherited = getattr(cls, "__dataclass_fields__", ()) or getattr(cls, "__match_args__", ())
    assigned = {step.argval for step in steps_of(cls) if step.opname == "STORE_ATTR"}
    return frozenset(assigned.difference(inherited).union(inspect.get_annotations(cls)))


def attributes_read_by(cls: type) -> set[str]:
    loads = "LOAD_ATTR", "LOAD_METHOD", "LOAD_SUPER_ATTR"
    return {step.argval for step in steps_of(cls) if step.opname in loads}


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
