"""The binary and unary operators. Small integers take a few instructions in line."""

from searchkit.compiler.ordinary.runtime import (
    arrays,
    dicts,
    iterating,
    reals,
    scalars,
    sequences,
    sets,
    tables,
)
from searchkit.compiler.ordinary.runtime.integers import *
from searchkit.compiler.ordinary.runtime.machine import *
from searchkit.compiler.ordinary.runtime.values import *


@inline
def _slowly(operation: int, one: Value, other: Value, is_in_place: bool) -> Value:
    return _in_place(operation, one, other) if is_in_place else binary(operation, one, other)


@inline
def add(one: Value, other: Value, is_in_place: bool) -> Value:
    if likely(one & other & 1 and not sum_overflows(one, other - 1)):
        return one + (other - 1) | 1
    return _add(one, other, is_in_place)


def _add(one: Value, other: Value, is_in_place: bool) -> Value:
    if sequences.are_joined_short(one, other):
        return sequences.joined_short(one, other)
    if is_object(one) and is_object(other) and one[HEADER] == other[HEADER] == TUPLE:
        return sequences.joined(one, other)
    if one & 1 and other in (FALSE, TRUE) and not sum_overflows(one, 2):
        return one + 2 * (other == TRUE)
    return _slowly(ADD, one, other, is_in_place)


@inline
def subtract(one: Value, other: Value, is_in_place: bool) -> Value:
    if likely(one & other & 1 and not difference_overflows(one, other - 1)):
        return one - (other - 1) | 1
    return _slowly(SUBTRACT, one, other, is_in_place)


@inline
def multiply(one: Value, other: Value, is_in_place: bool) -> Value:
    if likely(one & other & 1 and not product_overflows(one >> 1, other - 1)):
        return (one >> 1) * (other - 1) | 1
    return _slowly(MULTIPLY, one, other, is_in_place)


@inline
def divide(one: Value, other: Value, is_in_place: bool) -> Value:
    return _slowly(DIVIDE, one, other, is_in_place)


@inline
def _quotient(dividend: int, divisor: int) -> int:
    sign = dividend >> 63
    return (dividend ^ sign) // divisor ^ sign


@inline
def floor_divide(one: Value, other: Value, is_in_place: bool) -> Value:
    if likely(one & other & 1 and other > 1):
        return whole(_quotient(one >> 1, other >> 1))
    return _slowly(FLOOR_DIVIDE, one, other, is_in_place)


@inline
def modulo(one: Value, other: Value, is_in_place: bool) -> Value:
    if likely(one & other & 1 and other > 1):
        return whole((one >> 1) - _quotient(one >> 1, other >> 1) * (other >> 1))
    return _slowly(MODULO, one, other, is_in_place)


@inline
def power(one: Value, other: Value, is_in_place: bool) -> Value:
    if other == whole(2) and one & 1:
        return multiply(one, one, False)
    return _slowly(POWER, one, other, is_in_place)


@inline
def shift_left(one: Value, other: Value, is_in_place: bool) -> Value:
    count = other >> 1
    if likely(one & 1 and tables.is_small(other) and one - 1 << count >> count == one - 1):
        return one - 1 << count | 1
    return _slowly(SHIFT_LEFT, one, other, is_in_place)


@inline
def shift_right(one: Value, other: Value, is_in_place: bool) -> Value:
    if likely(one & 1 and tables.is_small(other)):
        return one >> (other >> 1) | 1
    return _slowly(SHIFT_RIGHT, one, other, is_in_place)


@inline
def both(one: Value, other: Value, is_in_place: bool) -> Value:
    return one & other if likely(one & other & 1) else _slowly(AND, one, other, is_in_place)


@inline
def either(one: Value, other: Value, is_in_place: bool) -> Value:
    return one | other if likely(one & other & 1) else _slowly(OR, one, other, is_in_place)


@inline
def differing(one: Value, other: Value, is_in_place: bool) -> Value:
    return one ^ other | 1 if likely(one & other & 1) else _slowly(XOR, one, other, is_in_place)


@inline
def negative(value: Value) -> Value:
    if likely(value & 1 and not difference_overflows(2, value)):
        return 2 - value | 1
    return _negative(value)


def _negative(value: Value) -> Value:
    if is_object_of(value, COMPLEX):
        return reals.complex_of(-real_in(value), -reals.imaginary_part(value))
    if is_object_of(value, SINGLE):
        return scalars.single(-real_in(value))
    require(not (is_object_of(value, NARROW) and value[MOST] == 1))
    return real(-real_in(value)) if is_object_of(value, REAL) else binary(SUBTRACT, whole(0), value)


@inline
def inverted(value: Value) -> Value:
    return ~value | 1 if likely(value & 1) else _inverted(value)


def _inverted(value: Value) -> Value:
    if is_object_of(value, NARROW):
        flipped = ~(value[BASE] >> 1) if value[LEAST] else value[MOST] - (value[BASE] >> 1)
        require(value[MOST] < 1 << 32)
        return arrays.narrow_integer(flipped, value[LEAST], value[MOST])
    require(kind_of(value) in (LONG, BOOL))
    return integer(~wide_of(plain(value)))


def positive(value: Value) -> Value:
    require(REAL <= kind_of(value) <= BOOL)
    return plain(value)


@inline
def absolute(value: Value) -> Value:
    if likely(value & 1 and not difference_overflows(2, value)):
        return (2 - value if value < 0 else value) | 1
    return _absolute(value)


def _absolute(value: Value) -> Value:
    if is_object_of(value, COMPLEX):
        return real(reals.finite(reals.hypot(real_in(value), reals.imaginary_part(value))))
    if is_object_of(value, REAL):
        return real(magnitude(real_in(value)))
    if is_object_of(value, SINGLE):
        return scalars.single(magnitude(real_in(value)))
    if wide_of(plain(value)) < 0:
        return _negative(value)
    return value if is_object_of(value, NARROW) else plain(value)


def binary(operation: int, one: Value, other: Value) -> Value:
    is_real, other_is_real = header_of(one) == REAL, header_of(other) == REAL
    if (is_real and (other_is_real or other & 1)) or (other_is_real and one & 1):
        left = real_in(one) if is_real else as_real(one >> 1)
        right = real_in(other) if other_is_real else as_real(other >> 1)
        return reals.with_reals(operation, left, right)
    return _binary(operation, one, other)


def _binary(operation: int, one: Value, other: Value) -> Value:
    kind, other_kind = kind_of(one), kind_of(other)
    if kind < RANGE and kind == other_kind:
        require(operation == ADD)
        return sequences.joined(one, other)
    if kind in (SET, FROZENSET, VIEW):
        return sets.binary(operation, one, other)
    if REAL <= kind <= BOOL and REAL <= other_kind <= BOOL:
        found = with_numbers(operation, plain(one), plain(other))
        return boolean(found != 1) if kind == other_kind == BOOL and operation >= AND else found
    if SINGLE in (kind, other_kind):
        return scalars.with_single(operation, one, other)
    if NARROW in (kind, other_kind):
        return scalars.with_narrow(operation, one, other)
    if kind == ALIAS or other_kind == ALIAS:
        return binary(operation, plain(one), plain(other))
    if kind == DICT:
        return dicts.binary(operation, one, other)
    require(operation == MULTIPLY)
    if kind < RANGE:
        return sequences.repeated(one, index_of(other))
    return sequences.repeated(other, index_of(one))


def with_numbers(operation: int, one: Value, other: Value) -> Value:
    if is_object_of(one, COMPLEX) or is_object_of(other, COMPLEX):
        return reals.with_complex(operation, one, other)
    if is_object_of(one, REAL) or is_object_of(other, REAL):
        return reals.with_reals(operation, reals.real_of(one), reals.real_of(other))
    left, right = wide_of(one), wide_of(other)
    if operation == DIVIDE or (operation == POWER and right < 0):
        require(operation == DIVIDE or not get(HAS_ARRAYS))
        return reals.with_reals(operation, reals.exactly_real(one), reals.exactly_real(other))
    found = calculated(operation, left, right)
    require(not get(HAS_ARRAYS) or widen(low_word(found)) == found)  # NumPy's int64 would wrap
    return integer(found)


def _in_place(operation: int, one: Value, other: Value) -> Value:
    kind = kind_of(one)
    if not is_mutable(kind):
        return binary(operation, one, other)
    require_local(one)
    if operation == ADD and kind in (LIST, DEQUE):
        require(kind_of(other) != ARRAY)
        sequences.push_all(one, iterating.items_of(other))
    elif operation == OR and kind == SET:
        tables.add_members(one, tables.members(sets.as_set(other)))
    else:
        sequences.copy_words(
            one, binary(operation, one, other), 4 if kind < RANGE else tables.DEFAULT
        )
    return one
