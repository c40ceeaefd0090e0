"""Which members of a class, a function or an object say what it is, and which are bookkeeping."""

import copyreg
import dataclasses
import enum
import functools
import inspect
from collections.abc import Mapping
from typing import Any

import attrs

from searchkit.support.fingerprints.digests import is_constant

_LAZY = ("__annotate__", "__annotate_func__", "_abc_impl")
_FIELD_SETTINGS = (
    "name", "default", "default_factory", "converter", "validator", "init", "kw_only",
    "compare", "eq", "eq_key", "order", "order_key", "hash",
)  # fmt: skip


def is_special(name: str) -> bool:
    return name.startswith("__") and name.endswith("__")


def attributes_of(value: Any) -> dict[str, Any]:
    """What has been assigned to a function, a module or the like. Our marks count."""
    return {
        name: member
        for name, member in sorted(getattr(value, "__dict__", {}).items())
        if not is_special(name) or _is_mark(name, member)
    }


def members_of(cls: type) -> dict[str, Any]:
    members = {name: member for name, member in vars(cls).items() if _counts(cls, name, member)}
    if issubclass(cls, enum.Enum):
        members |= {**cls.__members__, "__members__": tuple(cls.__members__)}
    if fields := _fields_of(cls):
        members["__fields__"] = [
            [getattr(field, setting, None) for setting in _FIELD_SETTINGS] for field in fields
        ]
    return dict(sorted(members.items()))


def _fields_of(cls: Any) -> Any:
    if dataclasses.is_dataclass(cls):
        return dataclasses.fields(cls)
    return attrs.fields(cls) if attrs.has(cls) else ()


def _counts(cls: type, name: str, member: Any) -> bool:
    if name in _LAZY or inspect.ismemberdescriptor(member) or inspect.isgetsetdescriptor(member):
        return False
    is_enums_own = issubclass(cls, enum.Enum) and name.startswith("_") and name.endswith("_")
    if is_special(name) or is_enums_own:
        return hasattr(type(member), "__get__") or callable(member) or _is_mark(name, member)
    return True


def _is_mark(name: str, member: Any) -> bool:
    return name.startswith("__searchkit") and is_constant(member)


def pickled_parts(value: Any) -> list[Any]:
    """What pickling would keep, but for cached properties. It raises if pickling would."""
    reduce = copyreg.dispatch_table.get(type(value))
    reduced: Any = reduce(value) if reduce else value.__reduce_ex__(4)
    if isinstance(reduced, str):
        return [reduced]
    make, arguments, state, items, pairs = [*reduced, None, None, None][:5]
    if isinstance(value, set | frozenset):
        arguments = frozenset(value)
    return [make, arguments, list(items or ()), list(pairs or ()), *_state(type(value), state)]


def _state(cls: type, state: Any) -> list[Any]:
    if isinstance(state, tuple) and not hasattr(cls, "__setstate__"):  # attributes, and slots
        state = {**(state[0] or {}), **state[1]}
    if type(state) is not dict or not all(isinstance(name, str) for name in state):
        return [] if state is None else [state]
    return flat(
        {
            name: state[name]
            for name in sorted(state)
            if not isinstance(getattr(cls, name, None), functools.cached_property)
            and name not in ("__module__", "__doc__", "__annotations__", "__annotate__")
        }
    )


def flat(mapping: Mapping[Any, Any]) -> list[Any]:
    return [part for pair in mapping.items() for part in pair]
