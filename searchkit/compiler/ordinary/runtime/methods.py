"""The methods of lists, deques, sets and dicts, and those that all sequences have.

Each is named as in Python, and finds out for itself what it was called on.
"""

from searchkit.compiler.ordinary.runtime import finding, indexing, integers, sequences, tables
from searchkit.compiler.ordinary.runtime.comparing import equal
from searchkit.compiler.ordinary.runtime.machine import *
from searchkit.compiler.ordinary.runtime.values import *


@inline
def _require_own(target: Value, kind: int, other_kind: int) -> None:
    require(is_object(target) and (is_object_of(target, kind) or is_object_of(target, other_kind)))
    require_local(target)


@inline
def append(target: Value, item: Value) -> None:
    if not likely(is_object_of(target, LIST)):
        require(
            is_object_of(target, DEQUE)
            or (is_object_of(target, BYTEARRAY) and indexing.is_byte(item))
        )
    require_local(target)
    sequences.push(target, item)


def extend(target: Value, given: Items) -> None:
    _require_own(target, LIST, DEQUE)
    sequences.push_all(target, given)


def insert(target: Value, place: Value, item: Value) -> None:
    _require_own(target, LIST, DEQUE)
    require(place != NONE)
    first, given = sequences.clamped(place, target[COUNT], 0, 0), sequence(LIST, 1)
    given[ITEMS][0] = item
    sequences.splice(target, first, first, given)


def appendleft(target: Value, item: Value) -> None:
    _require_own(target, DEQUE, DEQUE)
    insert(target, whole(0), item)


def popleft(target: Value) -> Value:
    _require_own(target, DEQUE, DEQUE)
    return sequences.taken_at(target, 0)


def reverse(target: Value) -> None:
    _require_own(target, LIST, DEQUE)
    sequences.turn_round(target[ITEMS], target[COUNT])


def pop(target: Value, key: Value = ..., default: Value = ...) -> Value:
    kind = kind_of(target)
    if kind in (LIST, DEQUE):
        require(default == UNSET and (kind == LIST or key == UNSET))
        return sequences.taken_at(target, -1 if key == UNSET else integers.index_of(key))
    _require_own(target, SET, DICT)
    require((key == UNSET) == (kind == SET))
    if kind == SET:
        if not target[COUNT]:
            raise KeyError
        place = 0 if target[ITEMS] else trailing_zeros(target[tables.BITS])
        while target[ITEMS] and target[ITEMS][place] == UNSET:
            place += 1
        key = target[ITEMS][place] if target[ITEMS] else whole(place)
    elif (place := tables.find(target, key)) < 0:
        if default == UNSET:
            raise KeyError
        return default
    tables.remove_at(target, place)
    return key if kind == SET else target[tables.VALUES][place]


def popitem(target: Value) -> Value:
    _require_own(target, DICT, DICT)
    if not tables.members(target)[COUNT]:
        raise KeyError
    key = target[ITEMS][target[COUNT] - 1]
    return pair(key, pop(target, key, UNSET))


def remove(target: Value, item: Value) -> None:
    if is_object_of(target, SET):
        if not tables.has(target, item):
            raise KeyError
        discard(target, item)
    else:
        _require_own(target, LIST, DEQUE)
        sequences.taken_at(target, integers.index_of(index(target, item, NONE, NONE)))


def add(target: Value, item: Value) -> None:
    _require_own(target, SET, SET)
    tables.add_member(target, item)


def discard(target: Value, item: Value) -> None:
    _require_own(target, SET, SET)
    if (place := tables.find(target, item)) >= 0:
        tables.remove_at(target, place)


def clear(target: Value) -> None:
    if kind_of(target) in (LIST, DEQUE):
        require_local(target)
        target[COUNT] = 0
    else:
        _require_own(target, SET, DICT)
        sequences.copy_words(target, tables.new_table(target[HEADER]), tables.DEFAULT)


def copy(value: Value) -> Value:
    if kind_of(value) in (LIST, DEQUE):
        return sequences.copied_as(value[HEADER], value)
    require(SET <= kind_of(value) <= DICT)
    return tables.copy_of(value[HEADER], value)


def get_or(table: Value, key: Value, default: Value = None) -> Value:
    require(is_object_of(table, DICT))
    place = tables.find(table, key)
    return default if place < 0 else table[tables.VALUES][place]


def setdefault(target: Value, key: Value, default: Value = None) -> Value:
    found = get_or(target, key, UNSET)
    if found != UNSET:
        return found
    require_local(target)
    tables.store(target, key, default)
    return default


def find(value: Value, item: Value, start: Value = None, stop: Value = None) -> int:
    kind, given = kind_of(value), sequences.spread(value)
    require(kind in (TEXT, BYTES, BYTEARRAY))
    run, end = indexing.run_of(kind, item), sequences.clamped(stop, given[COUNT], given[COUNT], 0)
    if start != NONE and integers.index_of(start) > given[COUNT]:
        return -1
    return finding.place_of_run(given, run, sequences.clamped(start, given[COUNT], 0, 0), end)


def index(value: Value, item: Value, start: Value = None, stop: Value = None) -> Value:
    kind, given = kind_of(value), sequences.spread(value)
    require(kind <= RANGE)
    if kind in (TEXT, BYTES, BYTEARRAY):
        place = find(given, item, start, stop)
    else:
        first = sequences.clamped(start, given[COUNT], 0, 0)
        end = sequences.clamped(stop, given[COUNT], given[COUNT], 0)
        place = finding.place_of(given, item, first, end)
    if place < 0:
        raise ValueError
    return whole(place)


def count(value: Value, item: Value) -> int:
    kind, given, found = kind_of(value), sequences.spread(value), 0
    require(kind <= RANGE)
    if kind in (TEXT, BYTES, BYTEARRAY):
        run, place = indexing.run_of(kind, item), 0
        while (place := finding.place_of_run(given, run, place, given[COUNT])) >= 0:
            found, place = found + 1, place + run[COUNT] + (run[COUNT] == 0)
        return found
    for place in range(given[COUNT]):
        found += equal(given[ITEMS][place], item)
    return found


def join(separator: Value, given: Items) -> Value:
    kind, made = kind_of(separator), sequences.new_list()
    require(kind in (TEXT, BYTES))
    between = sequences.spread(separator)
    sequences.reserve(made, given[COUNT] + 16)
    for place in range(given[COUNT]):
        part = given[ITEMS][place]
        if place and between[COUNT]:
            sequences.push_all(made, between)
        if kind == TEXT and part & 63 == 8 | SHORT_TEXT:
            sequences.push(made, part)
        else:
            require(kind_of(part) == kind)
            sequences.push_all(made, sequences.spread(part))
    made[HEADER] = kind
    return sequences.settled(made)
