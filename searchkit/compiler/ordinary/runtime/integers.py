"""Integers: 63 bits in a word, and up to 126 in an object. Python sees to larger ones."""

from searchkit.compiler.ordinary.runtime.machine import *
from searchkit.compiler.ordinary.runtime.values import *

(
    ADD, SUBTRACT, MULTIPLY, DIVIDE, FLOOR_DIVIDE, MODULO, POWER,
    SHIFT_LEFT, SHIFT_RIGHT, AND, OR, XOR,
) = range(12)  # fmt: skip
_MOST_BITS = 125


@inline
def index_of(value: Value) -> int:
    return value >> 1 if likely(value & 1) else _index_of(value)


def _index_of(value: Value) -> int:
    require(plain(value) & 1 and not (is_object_of(value, NARROW) and value[MOST] == 1))
    return plain(value) >> 1


def as_integer(value: Value) -> Value:
    """`operator.index`."""
    return value if is_object_of(value, LONG) else whole(index_of(value))


def wide_of(value: Value) -> Wide:
    if value & 1:
        return widen(value >> 1)
    require(is_object_of(value, LONG))
    return widen(value[UPPER]) << 64 | widen(value[NUMBER]) & (widen(1) << 64) - 1


def integer(number: Wide) -> Value:
    low = low_word(number)
    if widen(low << 1 >> 1) == number:
        return whole(low)
    require(_length(number) <= _MOST_BITS)
    made = allocate(3)
    made[HEADER], made[NUMBER], made[UPPER] = LONG, low, low_word(number >> 64)
    return made


def _length(number: Wide) -> int:
    number = -number if number < 0 else number
    upper = low_word(number >> 64)
    return 128 - leading_zeros(upper) if upper else 64 - leading_zeros(low_word(number))


def bit_length(value: Value) -> int:
    return _length(wide_of(plain(value)))


@inline
def bit_count(value: Value) -> int:
    return count_bits(value) - 1 if likely(value & 1 and value > 0) else _bit_count(value)


def _bit_count(value: Value) -> int:
    number = wide_of(plain(value))
    number = -number if number < 0 else number
    return count_bits(low_word(number)) + count_bits(low_word(number >> 64))


def low_bits(value: Value) -> Value:
    return integer(widen(low_word(wide_of(plain(value)))))


def low_bits_of_product(one: Value, other: Value) -> Value:
    return integer(widen(low_word(wide_of(one)) * low_word(wide_of(other))))


def bits_in_word(value: Value) -> int:
    return count_bits(low_word(wide_of(plain(value))))


def refuse_zero() -> None:
    require(not get(HAS_ARRAYS))  # NumPy only warns
    raise ZeroDivisionError


def _quotient(dividend: Wide, divisor: Wide) -> Wide:
    """Rounded down."""
    if divisor == 0:
        refuse_zero()
    if divisor < 0:
        dividend, divisor = -dividend, -divisor
    if dividend < 0:
        return ~_quotient(~dividend, divisor)
    if (dividend | divisor) >> 63 == 0:
        return widen(low_word(dividend) // low_word(divisor))
    found, shift = widen(0), _length(dividend) - _length(divisor)
    while shift >= 0:
        if dividend >> widen(shift) >= divisor:
            dividend -= divisor << widen(shift)
            found |= widen(1) << widen(shift)
        shift -= 1
    return found


def _product(one: Wide, other: Wide) -> Wide:
    require(_length(one) + _length(other) <= _MOST_BITS + 1)
    return one * other


def _power(base: Wide, exponent: Wide) -> Wide:
    if exponent == 0:
        return widen(1)
    half = _power(base, exponent >> 1)
    return _product(_product(half, half), base) if exponent & 1 != 0 else _product(half, half)


def calculated(operation: int, one: Wide, other: Wide) -> Wide:
    if operation <= SUBTRACT:
        return one + other if operation == ADD else one - other
    if operation >= AND:
        return one & other if operation == AND else one | other if operation == OR else one ^ other
    if operation in (MULTIPLY, POWER):
        return _product(one, other) if operation == MULTIPLY else _power(one, other)
    if operation in (FLOOR_DIVIDE, MODULO):
        quotient = _quotient(one, other)
        return quotient if operation == FLOOR_DIVIDE else one - quotient * other
    if other < 0:
        require(not get(HAS_ARRAYS))
        raise ValueError
    if operation == SHIFT_RIGHT:
        return one >> (other if other < 127 else widen(127))
    require(other + widen(_length(one)) <= _MOST_BITS)
    return one << other
