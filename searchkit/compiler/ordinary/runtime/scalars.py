"""Arithmetic with NumPy's narrow numbers. Those of 64 bits are held as Python's own."""

from searchkit.compiler.ordinary.runtime import arrays, operators, reals
from searchkit.compiler.ordinary.runtime.integers import AND, DIVIDE
from searchkit.compiler.ordinary.runtime.machine import *
from searchkit.compiler.ordinary.runtime.values import *


def with_narrow(operation: int, one: Value, other: Value) -> Value:
    """NumPy keeps the type, and wraps. So both numbers, and the result, have to fit it."""
    narrow = one if is_object_of(one, NARROW) else other
    rest = other if narrow == one else one
    require(kind_of(rest) in (NARROW, INT, REAL))
    found = operators.with_numbers(operation, plain(one), plain(other))
    if is_object_of(found, REAL) or (narrow[MOST] == 1 and rest & 1):
        return found
    require(narrow[MOST] > 1 or operation >= AND)
    require(rest & 1 or rest[MOST] == narrow[MOST])
    require(_fits(found, narrow) and _fits(plain(rest), narrow))
    return arrays.narrow_integer(found >> 1, narrow[LEAST], narrow[MOST])


@inline
def _fits(value: Value, narrow: Value) -> bool:
    return value & 1 and narrow[LEAST] <= value >> 1 <= narrow[MOST]


def single(number: float) -> Value:
    made = real(reals.finite(as_single(number)))
    made[HEADER] = SINGLE
    return made


def beside_single(value: Value) -> float:
    """One of Python's numbers takes the type of a float32 that it meets. One of NumPy's may not."""
    if is_object_of(value, SINGLE):
        return real_in(value)
    require(not get(HAS_ARRAYS) & WIDE_ARRAYS)
    return as_single(reals.exactly_real(value))


def with_single(operation: int, one: Value, other: Value) -> Value:
    require(operation <= DIVIDE)
    return single(real_in(reals.with_reals(operation, beside_single(one), beside_single(other))))
