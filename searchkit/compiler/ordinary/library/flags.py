"""The special methods of `enum.Flag`. Each is first given the class."""

from collections.abc import Iterator
from typing import Any

from searchkit.compiler.ordinary.library.marks import in_python
from searchkit.compiler.ordinary.runtime import converting, values
from searchkit.compiler.ordinary.runtime.machine import UnsureError


def _bits(cls: Any, flag: Any) -> Any:
    if converting.is_kind(flag, values.INT) and isinstance(cls(0), int):
        return flag
    if not isinstance(flag, cls):
        raise UnsureError
    return flag._value_


def or_(cls: Any, flag: Any, other: Any) -> Any:
    return cls(flag._value_ | _bits(cls, other))


def and_(cls: Any, flag: Any, other: Any) -> Any:
    return cls(flag._value_ & _bits(cls, other))


def xor(cls: Any, flag: Any, other: Any) -> Any:
    return cls(flag._value_ ^ _bits(cls, other))


def invert(cls: Any, flag: Any) -> Any:
    return in_python("__invert__", flag)


def contains(cls: Any, flag: Any, other: Any) -> Any:
    if not isinstance(other, cls):
        raise UnsureError
    return not other._value_ & ~flag._value_


def iter_(cls: Any, flag: Any) -> Iterator[Any]:
    return (each for each in cls if each._value_ & flag._value_)


def len_(cls: Any, flag: Any) -> Any:
    return flag._value_.bit_count()


def bool_(cls: Any, flag: Any) -> Any:
    return flag._value_ != 0
