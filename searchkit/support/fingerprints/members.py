"""Which members of a class, a function or an object say what it is, and which are bookkeeping."""

import copyreg
import dataclasses
import enum
import functools
import inspect
from collections.abc import Mapping
from typing import Any

import attrs

from searchkit.support.fingerprints.digests import SCALARS

_LAZY = ("__annotate__", "__annotate_func__", "_abc_impl")
_BOOKKEEPING = frozenset(
    f"__{word}__"
    for word in (
        "abstractmethods", "all", "annotations", "builtins", "cached", "conditional_annotations",
        "doc", "file", "firstlineno", "hash", "loader", "match_args", "module", "name",
        "non_callable_proto_members", "orig_bases", "package", "parameters", "path",
        "protocol_attrs", "qualname", "slotnames", "slots", "spec", "static_attributes",
        "type_params", "warningregistry", "wrapped",
    )
)  # fmt: skip
_KEEPERS = ("__annotate", "__attrs_", "__dataclass_", "__pydantic_")
_FIELD_SETTINGS = (
    "name", "default", "default_factory", "converter", "validator", "init", "kw_only",
    "compare", "eq", "eq_key", "order", "order_key", "hash", "metadata",
)  # fmt: skip


def is_special(name: str) -> bool:
    return name.startswith("__") and name.endswith("__")


def is_bookkeeping(name: str) -> bool:
    """Whether Python, attrs or the like keeps this for itself. Other special names are a user's."""
    return name in _BOOKKEEPING or name.startswith(_KEEPERS)


def is_special_data(name: str, member: Any) -> bool:
    """Whether this is a constant or a table with a special name. Our marks are."""
    return is_special(name) and not is_bookkeeping(name) and _is_data(member)


def _is_data(value: Any, depth: int = 8) -> bool:
    if type(value) in (tuple, list, set, frozenset, dict):
        parts = flat(value) if isinstance(value, dict) else value
        return depth > 0 and all(_is_data(part, depth - 1) for part in parts)
    return type(value) in SCALARS or inspect.isfunction(value) or type(value).__name__ == "ndarray"


def attributes_of(value: Any) -> dict[str, Any]:
    """What has been assigned to a function, a module or the like."""
    return {
        name: member
        for name, member in sorted(getattr(value, "__dict__", {}).items())
        if not is_special(name) or is_special_data(name, member)
    }


def members_of(cls: type) -> dict[str, Any]:
    members = {name: member for name, member in vars(cls).items() if _counts(cls, name, member)}
    if issubclass(cls, enum.Enum):
        members |= {**cls.__members__, "__members__": tuple(cls.__members__)}
    if fields := fields_of(cls):
        members["__fields__"] = [
            [getattr(field, setting, None) for setting in _FIELD_SETTINGS] for field in fields
        ]
    return dict(sorted(members.items()))


def fields_of(cls: Any) -> Any:
    if dataclasses.is_dataclass(cls):
        return dataclasses.fields(cls)
    return attrs.fields(cls) if attrs.has(cls) else ()


def _counts(cls: type, name: str, member: Any) -> bool:
    if name in _LAZY or inspect.ismemberdescriptor(member) or inspect.isgetsetdescriptor(member):
        return False
    is_enums_own = issubclass(cls, enum.Enum) and name.startswith("_") and name.endswith("_")
    if is_special(name) or is_enums_own:
        is_code = hasattr(type(member), "__get__") or callable(member)
        return is_code or is_special_data(name, member)
    return True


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
