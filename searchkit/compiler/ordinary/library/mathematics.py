"""`math`, under its own names. Python is called for the rest of it."""

import math
from collections.abc import Iterable
from typing import Any

from searchkit.compiler.ordinary.library.marks import in_python
from searchkit.compiler.ordinary.runtime import integers, reals


def _as_in_c(function: Any, *numbers: float) -> float:
    """Where the result is not finite, Python may have an error to raise."""
    return reals.finite(function(*numbers))


AS_IN_C = {
    math.exp: lambda x: _as_in_c(reals.exp, x),
    math.log2: lambda x: _as_in_c(reals.log2, x),
    math.log10: lambda x: _as_in_c(reals.log10, x),
    math.sin: lambda x: _as_in_c(reals.sin, x),
    math.cos: lambda x: _as_in_c(reals.cos, x),
    math.tan: lambda x: _as_in_c(reals.tan, x),
    math.asin: lambda x: _as_in_c(reals.asin, x),
    math.acos: lambda x: _as_in_c(reals.acos, x),
    math.atan: lambda x: _as_in_c(reals.atan, x),
    math.tanh: lambda x: _as_in_c(reals.tanh, x),
    math.atan2: lambda y, x: _as_in_c(reals.atan2, y, x),
}


def log(number: float, base: Any = ..., /) -> float:
    return _as_in_c(reals.log, number) if base is ... else log(number) / log(base)


def pow(base: float, exponent: float, /) -> float:
    return _as_in_c(reals.raised, base, exponent)


def hypot(*numbers: float) -> float:
    return reals.norm(numbers)


def dist(one: Any, other: Any, /) -> float:
    if len(one) != len(other):
        raise ValueError
    return reals.norm([reals.difference(mine, its) for mine, its in zip(one, other)])


def radians(angle: float, /) -> float:
    return reals.same_real(angle) * (math.pi / 180)


def degrees(angle: float, /) -> float:
    return reals.same_real(angle) * (180 / math.pi)


def isinf(number: float, /) -> bool:
    return math.fabs(number) == math.inf


def isfinite(number: float, /) -> bool:
    return math.fabs(number) < math.inf


def isnan(number: float, /) -> bool:
    """Compiled code holds no NaN."""
    return math.fabs(number) < 0


def isclose(a: float, b: float, *, rel_tol: float = 1e-9, abs_tol: float = 0.0) -> bool:
    if rel_tol < 0 or abs_tol < 0:
        raise ValueError
    if isinf(a) or isinf(b):
        return a == b
    return math.fabs(reals.difference(a, b)) <= max(
        rel_tol * max(math.fabs(a), math.fabs(b)), abs_tol
    )


def gcd(*numbers: int) -> int:
    found = 0
    for number in numbers:
        left = abs(integers.as_integer(number))
        while left:
            found, left = left, found % left
    return found


def lcm(*numbers: int) -> int:
    found = 1
    for number in numbers:
        found = abs(found // gcd(found, number) * number) if found and number else 0
    return found


def isqrt(number: int, /) -> int:
    if integers.as_integer(number) >= 2**52:
        return in_python(math.isqrt, number)
    return math.floor(math.sqrt(number))


def prod(items: Iterable[Any], /, *, start: Any = 1) -> Any:
    for item in items:
        start = start * item
    return start


def fsum(items: Iterable[float], /) -> float:
    return in_python(math.fsum, list(items))


def factorial(number: int, /) -> int:
    return perm(number)


def perm(count: int, taken: int | None = None, /) -> int:
    if count < 0 or (taken is not None and taken < 0):
        raise ValueError
    return prod(range(count, 0 if taken is None else max(count - taken, -1), -1))


def comb(count: int, taken: int, /) -> int:
    if count < 0 or taken < 0:
        raise ValueError
    found = int(taken <= count)
    for step in range(min(taken, count - taken)):
        found = found * (count - step) // (step + 1)
    return found
