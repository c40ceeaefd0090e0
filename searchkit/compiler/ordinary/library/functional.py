"""`operator`, `functools`, `copy`, and our own arithmetic on costs."""

import operator
from collections.abc import Iterable
from typing import Any

from searchkit.compiler.ordinary.library.marks import is_function
from searchkit.compiler.ordinary.runtime import converting, integers, reals, values
from searchkit.compiler.ordinary.runtime.machine import UnsureError

OPERATORS = {
    operator.add: lambda a, b: a + b,
    operator.sub: lambda a, b: a - b,
    operator.mul: lambda a, b: a * b,
    operator.truediv: lambda a, b: a / b,
    operator.floordiv: lambda a, b: a // b,
    operator.mod: lambda a, b: a % b,
    operator.pow: lambda a, b: a**b,
    operator.lshift: lambda a, b: a << b,
    operator.rshift: lambda a, b: a >> b,
    operator.and_: lambda a, b: a & b,
    operator.or_: lambda a, b: a | b,
    operator.xor: lambda a, b: a ^ b,
    operator.concat: lambda a, b: a + b,
    operator.eq: lambda a, b: a == b,
    operator.ne: lambda a, b: a != b,
    operator.lt: lambda a, b: a < b,
    operator.le: lambda a, b: a <= b,
    operator.gt: lambda a, b: a > b,
    operator.ge: lambda a, b: a >= b,
    operator.is_: lambda a, b: a is b,
    operator.is_not: lambda a, b: a is not b,
    operator.contains: lambda a, b: b in a,
    operator.getitem: lambda a, b: a[b],
    operator.neg: lambda a: -a,
    operator.invert: lambda a: ~a,
    operator.not_: lambda a: not a,
    operator.truth: lambda a: bool(a),
    operator.abs: lambda a: abs(a),
    operator.index: lambda a: integers.as_integer(a),
}


def itemgetter(first: Any, /, *others: Any) -> Any:
    return lambda thing: (thing[first], *(thing[key] for key in others)) if others else thing[first]


def attrgetter(*names: str) -> Any:
    return lambda thing: _attributes(thing, *names) if len(names) > 1 else getattr(thing, names[0])


def _attributes(thing: Any, *names: str) -> tuple[Any, ...]:
    return (getattr(thing, names[0]), *_attributes(thing, *names[1:])) if names else ()


def reduce(function: Any, items: Iterable[Any], /, initial: Any = ...) -> Any:
    total, is_first = None if initial is ... else initial, initial is ...
    for item in items:
        total, is_first = item if is_first else function(total, item), False
    if is_first:
        raise TypeError
    return total


def copy(value: Any, /) -> Any:
    return converting.copied(value, False)


def deepcopy(value: Any, /) -> Any:
    return converting.copied(value, True)


def checked(cost: Any) -> Any:
    if not cost >= 0:
        raise UnsureError
    return reals.same_real(cost) if converting.is_kind(cost, values.SINGLE) else values.plain(cost)


def extended(g: Any, step: Any) -> Any:
    return g + checked(step)


def cache(function: Any, /) -> Any:
    """For a function inside another. One outside has a cache that lasts: see `runtime/memo.py`."""
    known: dict[Any, Any] = {}

    def cached(*arguments: Any) -> Any:
        if arguments not in known:
            known[arguments] = function(*arguments)
        return known[arguments]

    return cached


def lru_cache(maxsize: Any = 128) -> Any:
    return cache(maxsize) if is_function(maxsize) else cache
