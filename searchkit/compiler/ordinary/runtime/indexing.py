"""`len`, `in`, subscripts and attributes."""

from searchkit.compiler.ordinary.runtime import (
    arrays,
    dicts,
    finding,
    iterating,
    reals,
    sequences,
    tables,
)
from searchkit.compiler.ordinary.runtime.integers import index_of
from searchkit.compiler.ordinary.runtime.machine import *
from searchkit.compiler.ordinary.runtime.values import *


@inline
def length(value: Value) -> int:
    if likely(is_object(value) and value[HEADER] & 255 <= DICT):
        return value[COUNT]
    return short_length(value) if value & 7 == SHORT_TEXT else _length(value)


def _length(value: Value) -> int:
    kind = kind_of(value)
    require(kind in (TUPLE, VIEW, ARRAY))
    return 2 if kind == TUPLE else value[BASE][COUNT] if kind == VIEW else value[COUNT]


@inline
def contains(container: Value, item: Value) -> bool:
    if is_object(container) and SET <= container[HEADER] & 255 <= DICT:
        is_set = container[HEADER] & 255 != DICT
        return not (is_set and tables.is_sifted_out(container, item)) and tables.has(
            container, item
        )
    return _contains(container, item)


def _contains(container: Value, item: Value) -> bool:
    if container & (WIDE_LETTER | 7) == SHORT_TEXT and item & 255 == 8 | SHORT_TEXT:
        for place in range(short_length(container)):
            if sequences.short_item(container, place) == item:
                return True
        return False
    kind = kind_of(container)
    if kind == VIEW and variant_of(container) == iterating.KEYS:
        return tables.has(container[BASE], item)
    require(kind != ARRAY or not container[arrays.INNER])
    given = iterating.items_of(container)
    if kind in (TEXT, BYTES, BYTEARRAY):
        return finding.place_of_run(given, run_of(kind, item), 0, given[COUNT]) >= 0
    return finding.place_of(given, item, 0, given[COUNT]) >= 0


@inline
def is_byte(value: Value) -> bool:
    return value & ~510 == 1


def run_of(kind: int, item: Value) -> Items:
    """What is looked for in a string, or in bytes."""
    if kind != TEXT and is_byte(item):
        made = sequence(BYTES, 1)
        made[ITEMS][0] = item
        return made
    require(kind_of(item) == kind)
    return sequences.spread(item)


@inline
def item(container: Value, key: Value) -> Value:
    is_sequence = is_object(container) and container[HEADER] & 255 <= RANGE
    if likely(is_sequence and key & 1 and is_below(key >> 1, container[COUNT])):
        return container[ITEMS][key >> 1]
    return _item(container, key)


def _item(container: Value, key: Value) -> Value:
    if is_object_of(container, DICT):
        return dicts.value_for(container, key)
    if container & 7 == PAIR:
        return iterating.half_of(container, sequences.place_for(key, 2))
    if container & 7 == SHORT_TEXT:
        return sequences.short_item(container, sequences.place_for(key, short_length(container)))
    kind = kind_of(container)
    if kind <= RANGE:
        return container[ITEMS][sequences.place_for(key, container[COUNT])]
    require(kind == ARRAY and kind_of(key) != BOOL)
    if key & 7 == PAIR:
        return arrays.cell(container, first_of(key), second_of(key))
    if kind_of(key) != TUPLE:
        return arrays.item(container, sequences.place_for(key, container[COUNT]))
    keys = sequences.spread(key)
    for axis in range(keys[COUNT]):
        require(kind_of(keys[ITEMS][axis]) != TUPLE and is_object_of(container, ARRAY))
        container = _item(container, keys[ITEMS][axis])
    return container


@inline
def set_item(container: Value, key: Value, value: Value) -> None:
    is_list = is_object(container) and container[HEADER] == LIST and is_local(container)
    if likely(is_list and key & 1 and is_below(key >> 1, container[COUNT])):
        container[ITEMS][key >> 1] = value
    else:
        _set_item(container, key, value)


def _set_item(container: Value, key: Value, value: Value) -> None:
    kind = kind_of(container)
    if kind == ARRAY:
        raise SharedError
    require(kind in (LIST, DEQUE, DICT) or (kind == BYTEARRAY and is_byte(value)))
    require_local(container)
    if kind == DICT:
        tables.store(container, key, value)
    else:
        container[ITEMS][sequences.place_for(key, container[COUNT])] = value


def delete_item(container: Value, key: Value) -> None:
    if kind_of(container) in (LIST, DEQUE):
        sequences.taken_at(container, index_of(key))
        return
    require(is_object_of(container, DICT) and variant_of(container) != tables.COUNTER)
    place = tables.find(container, key)
    if place < 0:
        raise KeyError
    tables.remove_at(container, place)


@inline
def has_field(value: Value, place: int) -> bool:
    """An OBJECT has an item for each name that the program reads of any value."""
    is_one = is_object(value) and value[HEADER] & 255 in (OBJECT, ALIAS)
    return is_one and place < value[COUNT] and value[ITEMS][place] != UNSET


def real_part(value: Value) -> Value:
    require(REAL <= kind_of(value) <= INT)
    return real(real_in(value)) if is_object_of(value, COMPLEX) else value


def imaginary_part(value: Value) -> Value:
    require(REAL <= kind_of(value) <= INT)
    return whole(0) if kind_of(value) in (INT, LONG) else real(reals.imaginary_part(value))


def builtin_kind(value: Value, is_exact: bool) -> int:
    """What `type` or `isinstance` goes by. A NumPy number may be held as Python's own."""
    kind = kind_of(value)
    require(
        kind not in (OPAQUE, OBJECT, VIEW, ITERATOR, ARRAY)
        and not (get(HAS_ARRAYS) and NARROW <= kind <= BOOL)
    )
    if kind == ALIAS and not is_exact:
        kind = kind_of(value[BASE])
    return OBJECT if is_exact and variant_of(value) else INT if kind == LONG else kind


def is_of_kinds(value: Value, kinds: int) -> bool:
    """Each kind has a bit."""
    is_unsure = get(HAS_ARRAYS) and NARROW <= kind_of(value) <= BOOL
    if is_unsure and not kinds & (1 << INT | 1 << REAL | 1 << BOOL | 1 << COMPLEX):
        return False
    return kinds >> builtin_kind(value, False) & 1 != 0


def is_sequence_for(value: Value, names: int, has_star: bool) -> bool:
    """Whether a pattern with so many names can match it."""
    require(kind_of(value) != OPAQUE)
    if kind_of(value) not in (TUPLE, LIST, DEQUE, RANGE):
        return False
    return length(value) >= names - 1 if has_star else length(value) == names


@inline
def root_value(number: int) -> Value:
    return get(ROOTS)[number]
