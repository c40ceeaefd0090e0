"""Real and complex numbers, and the module `math`."""

from searchkit.compiler.ordinary.runtime.integers import *
from searchkit.compiler.ordinary.runtime.machine import *
from searchkit.compiler.ordinary.runtime.values import *

INFINITY = float("inf")
_EXACT = 1 << 53
_WHOLE, _BEYOND_INTEGERS = 2.0**62, 2.0**126
_SAFE_TO_SQUARE = 1e140


@inline
def real_of(value: Value) -> float:
    """`float(value)`, of a number."""
    if value & 1:
        return as_real(value >> 1)
    return real_in(value) if is_object_of(value, REAL) else _real_of(value)


def _real_of(value: Value) -> float:
    if is_object_of(value, SINGLE):
        return real_in(value)
    require(plain(value) & 1)
    return as_real(plain(value) >> 1)


def exactly_real(value: Value) -> float:
    if is_object_of(value, REAL):
        return real_in(value)
    require(value & 1 and -_EXACT <= value >> 1 <= _EXACT)
    return as_real(value >> 1)


def beside(value: Value, other: Value) -> float:
    """A real that compares with the other number, of which one is a real, as this number does."""
    if is_object_of(value, REAL) or (value & 1 and -_EXACT <= value >> 1 <= _EXACT):
        return exactly_real(value)
    size = magnitude(real_in(other))
    require(size <= as_real(_EXACT) or size >= _BEYOND_INTEGERS)
    return as_real(-2 * _EXACT if wide_of(value) < 0 else 2 * _EXACT)


@inline
def same_real(number: float) -> float:
    return number


def real_part(value: Value) -> float:
    return real_in(value) if is_object_of(value, COMPLEX) else exactly_real(value)


def imaginary_part(value: Value) -> float:
    return from_bits(value[UPPER]) if is_object_of(value, COMPLEX) else 0.0


def complex_of(across: float, up: float) -> Value:
    require(magnitude(across) + magnitude(up) < INFINITY)
    made = allocate(3)
    made[HEADER], made[NUMBER], made[UPPER] = COMPLEX, bits_of(across), bits_of(up)
    return made


def with_complex(operation: int, one: Value, other: Value) -> Value:
    a, b, c, d = real_part(one), imaginary_part(one), real_part(other), imaginary_part(other)
    if operation == MULTIPLY:
        return complex_of(a * c - b * d, a * d + b * c)
    require(operation <= SUBTRACT)
    return complex_of(a + c, b + d) if operation == ADD else complex_of(a - c, b - d)


@inline
def with_reals(operation: int, one: float, other: float) -> Value:
    if operation <= MULTIPLY:
        return real(
            one + other
            if operation == ADD
            else one - other
            if operation == SUBTRACT
            else one * other
        )
    return _with_reals(operation, one, other)


def _with_reals(operation: int, one: float, other: float) -> Value:
    require(operation <= POWER)
    if operation == POWER:
        return real(finite(raised(one, other)))
    if other == 0:
        refuse_zero()
    if operation == DIVIDE:
        return real(one / other)
    left = remainder(finite(one), finite(other))
    quotient = (one - left) / other
    if left != 0 and (left < 0) != (other < 0):  # what is left has the divisor's sign
        left, quotient = left + other, quotient - 1
    if operation == MODULO:
        return real(signed_like(left, other))
    below = floored(quotient)
    return real(signed_like(below + 1 if quotient - below > 0.5 else below, one / other))


@inline
def finite(number: float) -> float:
    """Otherwise, Python knows which error it is."""
    require(magnitude(number) < INFINITY)
    return number


def _whole_of(number: float) -> Value:
    require(magnitude(number) < _WHOLE)
    return whole(truncated(number))


def _is_whole(value: Value) -> bool:
    return kind_of(plain(value)) in (INT, LONG)


def truncate(value: Value) -> Value:
    return plain(value) if _is_whole(value) else _whole_of(real_of(value))


def floor(value: Value) -> Value:
    return plain(value) if _is_whole(value) else _whole_of(floored(real_of(value)))


def ceil(value: Value) -> Value:
    return plain(value) if _is_whole(value) else _whole_of(-floored(-real_of(value)))


def nearest(value: Value) -> Value:
    return plain(value) if _is_whole(value) else _whole_of(nearest_even(real_of(value)))


def to_places(value: Value, places: int) -> Value:
    require(0 <= places <= 15)
    if _is_whole(value):
        return plain(value)
    require(not get(HAS_ARRAYS))  # NumPy rounds in its own way
    number, scale = exactly_real(value), raised(10.0, as_real(places))
    scaled = number * scale
    found, error = nearest_even(scaled), multiply_add(number, scale, -scaled)
    require(magnitude(scaled) < 1e15)
    if magnitude(found - scaled) == 0.5 and error != 0:  # it only looked like a tie
        found = signed_like(scaled + signed_like(0.5, error), number)
    return real(found / scale)


def norm(given: Items) -> float:
    """The Euclidean length. Rounding errors are carried along, so it is rounded only once."""
    total, error = 0.0, 0.0
    for place in range(given[COUNT]):
        number = magnitude(real_of(given[ITEMS][place]))
        require(number == 0 or 1 / _SAFE_TO_SQUARE < number < _SAFE_TO_SQUARE)
        square = number * number
        error += multiply_add(number, number, -square) + lost_in_sum(total, square)
        total += square
    length = root(total + error)
    if length == 0:
        return length
    return length + (multiply_add(-length, length, total) + error) / (2 * length)


@inline
def lost_in_sum(one: float, other: float) -> float:
    if magnitude(one) >= magnitude(other):
        return one - finite(one + other) + other
    return other - finite(one + other) + one


def lost_in_adding(total: Value, item: Value, counts_integers: bool) -> Value:
    """What `sum` carries along, since Python 3.12. It does not for NumPy's numbers."""
    if not is_object_of(total, REAL) or not (is_object_of(item, REAL) or counts_integers):
        return whole(0)
    if magnitude(real_in(total) + real_of(item)) == INFINITY:
        return whole(0)
    lost = lost_in_sum(real_in(total), real_of(item))
    require(lost == 0 or not get(HAS_ARRAYS))
    return real(lost)


@inline
def difference(one: float, other: float) -> float:
    return one - other


def square_root(number: float) -> float:
    if number < 0:
        raise ValueError
    return root(number)


@inline
def absolute_real(number: float) -> float:
    return magnitude(number)


def with_sign(number: float, sign: float) -> float:
    return signed_like(number, sign)


@external("hypot")
def hypot(across: float, up: float) -> float: ...
@external("exp")
def exp(number: float) -> float: ...
@external("log")
def log(number: float) -> float: ...
@external("log2")
def log2(number: float) -> float: ...
@external("log10")
def log10(number: float) -> float: ...
@external("sin")
def sin(number: float) -> float: ...
@external("cos")
def cos(number: float) -> float: ...
@external("tan")
def tan(number: float) -> float: ...
@external("asin")
def asin(number: float) -> float: ...
@external("acos")
def acos(number: float) -> float: ...
@external("atan")
def atan(number: float) -> float: ...
@external("atan2")
def atan2(up: float, across: float) -> float: ...
@external("tanh")
def tanh(number: float) -> float: ...
