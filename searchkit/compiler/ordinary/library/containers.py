"""The methods of sets, dicts, counters and deques that the runtime does not have."""

from collections.abc import Iterable, Iterator
from typing import Any

from searchkit.compiler.ordinary.library.built_in import stored_in
from searchkit.compiler.ordinary.library.marks import as_dict, is_stream
from searchkit.compiler.ordinary.runtime import converting, dicts, iterating, tables
from searchkit.compiler.ordinary.runtime import values as kinds
from searchkit.compiler.ordinary.runtime.machine import UnsureError


def _as_set(items: Iterable[Any]) -> Any:
    return set(items) if is_stream(items) else converting.as_set(items)


def _own_set(receiver: Any, must_copy: bool = False) -> Any:
    if not (
        converting.is_kind(receiver, kinds.FROZENSET) or converting.is_kind(receiver, kinds.SET)
    ):
        raise UnsureError
    return receiver.copy() if must_copy else receiver


def union(receiver: Any, /, *others: Iterable[Any]) -> Any:
    made = _own_set(receiver, not others)
    for other in others:
        made = made | _as_set(other)
    return made


def intersection(receiver: Any, /, *others: Iterable[Any]) -> Any:
    made = _own_set(receiver, not others)
    for other in others:
        made = made & _as_set(other)
    return made


def difference(receiver: Any, /, *others: Iterable[Any]) -> Any:
    made = _own_set(receiver, not others)
    for other in others:
        made = made - _as_set(other)
    return made


def symmetric_difference(receiver: Any, other: Iterable[Any], /) -> Any:
    return _own_set(receiver) ^ _as_set(other)


def issubset(receiver: Any, other: Iterable[Any], /) -> Any:
    return _own_set(receiver) <= _as_set(other)


def issuperset(receiver: Any, other: Iterable[Any], /) -> Any:
    return all(item in _own_set(receiver) for item in other)


def isdisjoint(receiver: Any, other: Iterable[Any], /) -> Any:
    if is_stream(other):
        return not any(item in receiver for item in other)
    return not receiver & converting.as_set(other)


def intersection_update(receiver: Any, /, *others: Iterable[Any]) -> None:
    converting.require_kind(receiver, kinds.SET)
    for other in others:
        receiver &= _as_set(other)


def difference_update(receiver: Any, /, *others: Iterable[Any]) -> None:
    converting.require_kind(receiver, kinds.SET)
    for other in others:
        receiver -= _as_set(other)


def symmetric_difference_update(receiver: Any, other: Iterable[Any], /) -> None:
    converting.require_kind(receiver, kinds.SET)
    receiver ^= _as_set(other)


def update(receiver: Any, /, *others: Any, **keywords: Any) -> None:
    kinds.require_local(receiver)
    for other in others:
        if converting.is_kind(receiver, kinds.SET):
            for item in other:
                tables.add_member(receiver, item)
        elif dicts.is_counter(receiver):
            _count_into(receiver, other)
        else:
            converting.require_kind(receiver, kinds.DICT)
            stored_in(receiver, other, None)
    if (named := as_dict(keywords)) is not None:
        if dicts.is_counter(receiver):
            raise UnsureError
        converting.require_kind(receiver, kinds.DICT)
        stored_in(receiver, ..., named)


def keys(table: Any, /) -> Any:
    return iterating.view(table, iterating.KEYS)


def values(table: Any, /) -> Any:
    return iterating.view(table, iterating.VALUES)


def _count_into(counts: Any, given: Any) -> None:
    if not is_stream(given) and converting.is_kind(given, kinds.DICT):
        for key, count in given.items():
            counts[key] += count
    else:
        for key in given:
            counts[key] += 1


def _counter(given: Any = (), /) -> Any:
    _count_into(made := dicts.new_dict(tables.COUNTER), given)
    return made


def most_common(counts: Any, /, n: int | None = None) -> Any:
    ranked = sorted(counts.items(), key=lambda pair: pair[1], reverse=True)
    return ranked if n is None else ranked[: max(n, 0)]


def elements(counts: Any, /) -> Iterator[Any]:
    return (key for key, count in counts.items() for _ in range(count))


def total(counts: Any, /) -> Any:
    return sum(counts.values())


def extendleft(receiver: Any, items: Iterable[Any], /) -> None:
    for item in list(items):
        receiver.appendleft(item)


def rotate(receiver: Any, steps: int = 1, /) -> None:
    for _ in range(-steps % len(receiver) if receiver else 0):
        receiver.append(receiver.popleft())


def translate(text: Any, table: Any, /) -> Any:
    converting.require_kind(text, kinds.TEXT)
    found = (table.get(ord(letter), letter) for letter in text)
    return "".join(
        chr(each) if converting.is_kind(each, kinds.INT) else each or "" for each in found
    )
