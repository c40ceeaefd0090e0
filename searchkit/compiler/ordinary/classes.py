"""What compiled code has to know of a class whose instances it holds as values."""

import dataclasses
import enum
import functools
import inspect
import operator
import types
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar, cast

import attrs

from searchkit.compiler.ordinary.runtime import values
from searchkit.compiler.ordinary.world import InPython

Remembered = TypeVar("Remembered", bound=Callable[..., Any])
_SEQUENCE_METHODS = "__getitem__", "__iter__", "__len__", "__contains__", "__bool__"
_ORDER = "__lt__", "__le__", "__gt__", "__ge__"
OF_FLAGS = {
    "__or__", "__and__", "__xor__", "__ror__", "__rand__", "__rxor__", "__invert__",
    "__contains__", "__iter__", "__len__", "__bool__",
}  # fmt: skip
CHECKS = "__post_init__", "__attrs_post_init__"
_ALIASED = int, str
_HEAP_TYPE, _IMMUTABLE_TYPE = 1 << 9, 1 << 8
_MADE_IN_PYTHON = _HEAP_TYPE | _IMMUTABLE_TYPE  # of these flags, such a class has only the first
_CALLABLES = type, functools.partial, operator.itemgetter, operator.attrgetter
FREEZE_IT = "use a NamedTuple, or a frozen dataclass that compares all its fields in the usual way"
INSTEAD = "use tuples, strings, sets, lists, dicts, enums or frozen records"


def _remembered(function: Remembered) -> Remembered:
    return cast(Remembered, functools.lru_cache(maxsize=1 << 14)(function))


class Layout(NamedTuple):
    """
    Attributes:
        header: An instance's first word, but for the class's number.
        fields: Of a named tuple or a record.
    """

    header: int
    fields: tuple[str, ...] = ()

    @property
    def kind(self) -> int:
        return self.header & 255


@_remembered
def is_written(cls: type, name: str) -> bool:
    """Whether a class has this method in someone's own Python, and not generated or built in."""
    if issubclass(cls, enum.Flag) and name in OF_FLAGS:
        return True
    member = next((vars(base)[name] for base in cls.__mro__ if name in vars(base)), None)
    member = inspect.unwrap(getattr(member, "__func__", member))  # type: ignore[arg-type]
    return isinstance(member, types.FunctionType) and not is_generated(member)


def is_generated(member: Any) -> bool:
    """By `enum`, `collections`, `dataclasses`, `attrs` or `total_ordering`."""
    function = getattr(member, "__func__", member)
    if not isinstance(function, types.FunctionType):
        return False
    package = function.__globals__.get("__name__", "").partition(".")[0]
    is_by_exec = function.__code__.co_filename.startswith(("<string>", "<attrs"))
    is_special = function.__name__.startswith("__")
    return package in ("enum", "collections", "dataclasses", "attr", "functools") or (
        is_by_exec and is_special
    )


@_remembered
def slots_of(cls: type) -> frozenset[str]:
    """The attributes that its instances store, though not in their `__dict__`."""
    kinds = types.MemberDescriptorType | types.DynamicClassAttribute
    members = {name: each for base in reversed(cls.__mro__) for name, each in vars(base).items()}
    return frozenset(name for name, each in members.items() if isinstance(each, kinds))


def is_function(thing: Any) -> bool:
    return inspect.isroutine(thing) or isinstance(thing, _CALLABLES)


def can_be_held(thing: Any) -> bool:
    is_called = is_function(thing) or isinstance(thing, InPython)
    return is_called or layout_of(type(thing)).kind != values.OPAQUE


def described(thing: Any) -> str:
    if inspect.ismodule(thing) or inspect.isclass(thing):
        return str(thing.__name__)
    return f"an object of the class {type(thing).__name__}"


def why_not_called(thing: Any) -> str:
    name = getattr(thing, "__qualname__", None) or getattr(thing, "__name__", described(thing))
    package = str(getattr(thing, "__module__", None) or "builtins").partition(".")[0].strip("_")
    if thing is print:
        return "print is not compiled; remove it, or put it under `if self.verbose:`"
    if isinstance(thing, type) and layout_of(thing).kind == values.OBJECT:
        return f"compiled code cannot make a {name}; {FREEZE_IT}"
    if package == "random" or thing in (
        eval,
        exec,
        input,
        open,
        id,
        setattr,
        delattr,
        vars,
        globals,
        locals,
    ):
        return f"{name} is not compiled; a method should depend only on its arguments and on fields"
    whose = "" if package == "builtins" else f" of {package}"
    return f"{name}{whose} is not compiled; call it before the search, or write it as a loop"


@_remembered
def layout_of(cls: Any) -> Layout:
    def has_own(*names: str) -> bool:
        return any(is_written(cls, name) for name in names)

    truth = values.OWN_TRUTH * has_own("__bool__", "__len__")
    order = values.UNORDERED * has_own(*_ORDER)
    if has_own("__getattr__", "__getattribute__"):
        return Layout(values.OPAQUE)
    if has_own("__eq__", "__ne__"):
        is_builtin = issubclass(cls, (tuple, *_ALIASED))
        return Layout(values.OPAQUE if is_builtin else values.OBJECT | values.OWN_EQUALITY | truth)
    if issubclass(cls, enum.Enum) and issubclass(cls, _ALIASED):
        return Layout(
            values.OPAQUE if order or (truth and not issubclass(cls, enum.Flag)) else values.ALIAS
        )
    if issubclass(cls, tuple):
        is_named = hasattr(cls, "_fields") and not has_own(*_SEQUENCE_METHODS)
        return Layout(values.TUPLE | order, cls._fields) if is_named else Layout(values.OPAQUE)
    if (record := _record_of(cls)) is not None:
        names, is_ordered = record
        return Layout(values.RECORD | truth | order | values.UNORDERED * (not is_ordered), names)
    if all(base.__flags__ & _MADE_IN_PYTHON == _HEAP_TYPE for base in cls.__mro__[:-1]):
        return Layout(
            values.OBJECT | truth | values.OWN_EQUALITY * (cls.__eq__ is not object.__eq__)
        )
    return Layout(values.OPAQUE)


def _record_of(cls: Any) -> tuple[tuple[str, ...], bool] | None:
    """The fields of a frozen class that is compared by them all, and whether it has an order."""
    if "__dataclass_params__" in vars(cls):
        options, fields = cls.__dataclass_params__, dataclasses.fields(cls)
        if options.frozen and options.eq and all(field.compare for field in fields):
            return tuple(field.name for field in fields), options.order
    elif "__attrs_attrs__" in vars(cls) and cls.__hash__ and cls.__eq__ is not object.__eq__:
        declared = attrs.fields(cls)
        is_frozen = cls.__setattr__.__name__ == "_frozen_setattrs"
        if is_frozen and all(field.eq and not field.eq_key for field in declared):
            is_ordered = inspect.isfunction(cls.__lt__)
            is_ordered &= all(field.order and not field.order_key for field in declared)
            return tuple(field.name for field in declared), is_ordered
    return None


def made_of(cls: Any, items: tuple[Any, ...]) -> Any:
    """An instance with these fields. Its own checks were passed when it was first made."""
    if issubclass(cls, tuple):
        return tuple.__new__(cls, items)
    made = object.__new__(cls)
    for name, item in zip(layout_of(cls).fields, items, strict=True):
        object.__setattr__(made, name, item)
    if "_attrs_cached_hash" in cls.__hash__.__code__.co_names:
        object.__setattr__(made, "_attrs_cached_hash", None)
    return made


class Field(NamedTuple):
    """How a record's field is given: by this parameter, or else by calling the factory."""

    parameter: str
    factory: Callable[[], Any] | None = None
    converter: Callable[[Any], Any] | None = None


def fields_given(cls: Any) -> list[Field] | None:
    """For each field, if the class only stores what it is given, and checks it afterwards."""
    if any(is_written(cls, name) for name in ("__new__", "__init__", "__attrs_pre_init__")):
        return None
    checks = [getattr(cls, name) for name in CHECKS if is_written(cls, name)]
    if any("__setattr__" in inspect.unwrap(check).__code__.co_names for check in checks):
        return None
    if issubclass(cls, tuple):
        return [Field(name) for name in cls._fields]
    if attrs.has(cls):
        declared = attrs.fields(cls)
        factories = [field.default for field in declared if hasattr(field.default, "takes_self")]
        if any(
            f.validator or not f.init or isinstance(f.converter, attrs.Converter) for f in declared
        ):
            return None
        if any(factory.takes_self for factory in factories):
            return None
        return [
            Field(field.alias, getattr(field.default, "factory", None), field.converter)
            for field in declared
        ]
    fields = dataclasses.fields(cls)
    if len(inspect.signature(cls).parameters) != len(fields) or not all(f.init for f in fields):
        return None
    return [
        Field(f.name, f.default_factory if callable(f.default_factory) else None) for f in fields
    ]
