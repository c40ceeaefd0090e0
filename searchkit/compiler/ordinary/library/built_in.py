"""The built-in functions."""

import sys
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from searchkit.compiler.ordinary.library import iterators, ordering
from searchkit.compiler.ordinary.library.marks import (
    as_dict,
    gives_a_constant,
    has_own_order,
    in_python,
    is_spelled_out,
    is_stream,
    zipped,
)
from searchkit.compiler.ordinary.runtime import (
    converting,
    dicts,
    iterating,
    reals,
    sequences,
    sorting,
    tables,
    values,
)
from searchkit.compiler.ordinary.runtime.machine import UnsureError

_SUM_COMPENSATES, _FOR_INTEGERS_TOO = sys.version_info >= (3, 12), sys.version_info >= (3, 14)


def _sequence(kind: int, items: Iterable[Any]) -> Any:
    if is_stream(items):
        return converting.retagged(kind, [*items])
    return sequences.copied_as(kind, items)


def tuple_(items: Iterable[Any] = (), /) -> Any:
    return _sequence(values.TUPLE, items)


def list_(items: Iterable[Any] = (), /) -> Any:
    return [item for item in items] if is_stream(items) else sequences.copied_as(values.LIST, items)


def deque(iterable: Iterable[Any] = (), maxlen: int | None = None) -> Any:
    if maxlen is not None:
        raise UnsureError
    return _sequence(values.DEQUE, iterable)


def _set(kind: int, items: Iterable[Any]) -> Any:
    if not is_stream(items):
        return converting.set_from(kind, items)
    made = tables.new_table(kind)
    for item in items:
        tables.add_member(made, item)
    return made


def set_(items: Iterable[Any] = (), /) -> Any:
    return _set(values.SET, items)


def frozenset_(items: Iterable[Any] = (), /) -> Any:
    return _set(values.FROZENSET, items)


def _binary(kind: int, source: Any) -> Any:
    if not is_stream(source) and converting.is_kind(source, values.INT):
        if source < 0:
            raise ValueError
        return converting.bytes_of(kind, [0] * source)
    return converting.bytes_of(kind, source)


def bytes_(source: Any = (), /, encoding: Any = ...) -> Any:
    return _binary(values.BYTES, source) if encoding is ... else source.encode(encoding)


def bytearray_(source: Any = (), /, encoding: Any = ...) -> Any:
    return _binary(values.BYTEARRAY, source if encoding is ... else source.encode(encoding))


def stored_in(table: Any, given: Any, keywords: dict[str, Any] | None) -> Any:
    """The table, with a dict's items or some pairs, and the keywords."""
    if given is not ...:
        if not is_stream(given) and converting.is_kind(given, values.DICT):
            tables.store_all(table, given)
        else:
            for key, value in given:
                tables.store(table, key, value)
    if keywords is not None:
        tables.store_all(table, keywords)
    return table


def dict_(given: Any = ..., /, **keywords: Any) -> Any:
    return stored_in({}, given, as_dict(keywords))


def fromkeys(keys: Iterable[Any], value: Any = None, /) -> Any:
    return {key: value for key in keys}


def defaultdict(factory: Any = None, given: Any = ..., /, **keywords: Any) -> Any:
    if factory is None:
        raise UnsureError
    made = dicts.new_dict(tables.WITH_DEFAULT, factory() if gives_a_constant(factory) else ...)
    return stored_in(made, given, as_dict(keywords))


def int_(value: Any = 0, /, base: Any = ...) -> Any:
    if base is not ...:
        return in_python(int, value, base)
    if not converting.is_kind(value, values.TEXT):
        return reals.truncate(value)
    return (
        in_python(int, value)
        if converting.is_unset(found := converting.simple_integer(value))
        else found
    )


def float_(value: Any = 0, /) -> Any:
    if not converting.is_kind(value, values.TEXT):
        return reals.same_real(value)
    return reals.INFINITY if value == "inf" else in_python(float, value)


def complex_(real: Any = 0, imag: Any = 0) -> Any:
    return reals.complex_of(real, imag)


def round_(number: Any, ndigits: int | None = None) -> Any:
    if ndigits is None:
        return reals.nearest(number)
    return reals.to_places(number, ndigits) if ndigits >= 0 else in_python(round, number, ndigits)


def pow_(base: Any, exp: Any, mod: Any = None) -> Any:
    return base**exp if mod is None else in_python(pow, base, exp, mod)


def divmod_(dividend: Any, divisor: Any, /) -> Any:
    return dividend // divisor, dividend % divisor


def bin_(number: int, /) -> Any:
    return ("-0b" if number < 0 else "0b") + converting.digits_of(abs(number), 2)


def sum_(items: Iterable[Any], /, start: Any = 0) -> Any:
    total, lost = start, 0
    for item in items:
        if _SUM_COMPENSATES and converting.is_kind(total, values.REAL):
            lost = lost + reals.lost_in_adding(total, item, _FOR_INTEGERS_TOO)
        total = total + item
    return total + lost if _SUM_COMPENSATES and lost else total


def any_(items: Iterable[Any], /) -> bool:
    for item in items:
        if item:
            return True
    return False


def all_(items: Iterable[Any], /) -> bool:
    for item in items:
        if not item:
            return False
    return True


def _best(
    is_better: Callable[[Any, Any], bool], given: tuple[Any, ...], key: Any, default: Any
) -> Any:
    if is_spelled_out(given) and len(given) == 2 and key is None:
        return given[1] if is_better(given[1], given[0]) else given[0]
    best, best_rank, is_first = None, None, True
    for item in given[0] if len(given) == 1 else given:
        rank = item if key is None else key(item)
        if is_first or is_better(rank, best_rank):
            best, best_rank, is_first = item, rank, False
    if not is_first:
        return best
    if default is ...:
        raise ValueError
    return default


def min_(*given: Any, key: Any = None, default: Any = ...) -> Any:
    return _best(lambda one, other: one < other, given, key, default)


def max_(*given: Any, key: Any = None, default: Any = ...) -> Any:
    return _best(lambda one, other: one > other, given, key, default)


def sort(items: Any, /, *, key: Any = None, reverse: bool = False) -> None:
    keys = items if key is None else [key(item) for item in items]
    if has_own_order() and keys and converting.is_unordered(keys[0]):
        _insertion_sort(items, list(keys), reverse)
    else:
        sorting.sort(items, keys, reverse)


def _insertion_sort(items: Any, keys: Any, reverse: bool) -> None:
    """Unlike the runtime's sort, this calls a class's own `__lt__`."""
    order: list[int] = []
    for place in range(len(keys) - 1, -1, -1) if reverse else range(len(keys)):
        order.insert(ordering.bisect_right(order, keys[place], key=lambda n: keys[n]), place)
    items[:] = [items[place] for place in order[:: -1 if reverse else 1]]


def sorted_(items: Iterable[Any], /, *, key: Any = None, reverse: bool = False) -> Any:
    sort(made := list(items), key=key, reverse=reverse)
    return made


def reversed_(items: Any, /) -> Iterator[Any]:
    given = iterating.turned([*items] if is_stream(items) else items)
    return _downward(given, iterating.count_of(given) - 1)


def _downward(given: Any, last: int) -> Iterator[Any]:
    for place in range(last, -1, -1):
        if not iterating.has_item(given, place):
            return
        yield iterating.item_at(given, place)


def zip_(*iterables: Iterable[Any], strict: bool = False) -> Iterator[Any]:
    if not is_spelled_out(iterables):
        return iterators.zip_strictly(*iterables) if strict else _columns(iterables)
    return _strictly(*iterables) if strict and len(iterables) > 1 else zipped(*iterables)


def _strictly(first: Iterable[Any], *others: Iterable[Any]) -> Iterator[Any]:
    rest = iter(zip(*others, strict=True))
    for item in first:
        for items in rest:
            yield item, *items
            break
        else:
            raise ValueError
    for _ in rest:
        raise ValueError


def _columns(iterables: Any) -> Iterator[Any]:
    rows, place = [iterating.items_of(each) for each in iterables], 0
    while rows and all(iterating.has_item(row, place) for row in rows):
        yield tuple(iterating.item_at(row, place) for row in rows)
        place += 1


def map_(function: Any, /, *iterables: Iterable[Any]) -> Iterator[Any]:
    for items in zip(*iterables):
        yield function(*items)


def filter_(function: Any, items: Iterable[Any], /) -> Iterator[Any]:
    for item in items:
        if item if function is None else function(item):
            yield item
