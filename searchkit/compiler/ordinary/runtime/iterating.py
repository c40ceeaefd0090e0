"""The items of anything that can be iterated over."""

from searchkit.compiler.ordinary.runtime import arrays, sequences, tables
from searchkit.compiler.ordinary.runtime.machine import *
from searchkit.compiler.ordinary.runtime.values import *

KEYS, VALUES, PAIRS = range(3)  # the variants of a view, whose BASE is its dict
_SPENT = -1
_STOPPED = ERRORS.index(StopIteration)


@inline
def items_of(value: Value) -> Items:
    return value if likely(is_object(value) and value[HEADER] & 255 <= RANGE) else _items_of(value)


def _items_of(value: Value) -> Items:
    if not is_object(value):
        return sequences.spread(value)
    kind = value[HEADER] & 255
    if kind <= DICT:
        return tables.members(value)
    if kind == ITERATOR:
        require(value[COUNT] != _SPENT)  # how much of it the first loop has used is not known
        made, value[COUNT] = sequences.copied_as(LIST, value), _SPENT
        return made
    require(kind in (VIEW, ARRAY))
    given = tables.members(value[BASE]) if kind == VIEW else value
    if kind == VIEW and variant_of(value) == KEYS:
        return given
    if kind == VIEW and variant_of(value) == VALUES:
        return values_of(given)
    made = sequence(LIST, given[COUNT])
    for place in range(given[COUNT]):
        if kind == ARRAY:
            made[ITEMS][place] = arrays.item(value, place)
        else:
            made[ITEMS][place] = pair(given[ITEMS][place], given[tables.VALUES][place])
    return made


def values_of(table: Value) -> Items:
    require(is_object_of(table, DICT))
    made = sequence(TUPLE, 0)
    made[COUNT], made[ITEMS] = tables.members(table)[COUNT], table[tables.VALUES]
    return made


def view(table: Value, variant: int) -> Value:
    require(is_object_of(table, DICT))
    made = allocate(4)
    made[HEADER], made[BASE] = VIEW | variant << VARIANT_SHIFT, table
    return made


@inline
def watched(value: Value) -> Word:
    """The container whose size must not change during a loop over this value, or 0."""
    if not is_object(value) or not DEQUE <= value[HEADER] & 255 <= VIEW:
        return 0
    return value[BASE] if value[HEADER] & 255 == VIEW else value


@inline
def stamp(container: Word) -> Word:
    return container[COUNT] + container[ITEMS] if container else 0


@inline
def require_stamp(container: Word, before: Word) -> None:
    require(stamp(container) == before)


def keys_of(table: Value) -> Items:
    require(is_object_of(table, DICT))
    return tables.members(table)


@inline
def value_at(keys: Items, place: int) -> Value:
    return keys[tables.VALUES][place]


@inline
def can_be_caught(error: int) -> bool:
    return not UNSURE <= error & ERROR_MASK <= NO_ROOM


@inline
def uncatchable(error: int) -> int:
    return error & ~ERROR_MASK | UNSURE if can_be_caught(error) else error


@inline
def error_of_generator(error: int) -> int:
    """Python makes a RuntimeError of a StopIteration that leaves a generator."""
    return uncatchable(error) if error & ERROR_MASK == _STOPPED else error


@inline
def has_item(given: Items, place: int) -> bool:
    return place < given[COUNT]


@inline
def item_at(given: Items, place: int) -> Value:
    return given[ITEMS][place]


@inline
def set_item_at(given: Items, place: int, item: Value) -> None:
    given[ITEMS][place] = item


def turned(value: Value) -> Items:
    """The items for `reversed`. A list's are not copied, since the loop may change them."""
    require(kind_of(value) not in (SET, FROZENSET, ITERATOR))
    return items_of(value)


@inline
def count_of(given: Items) -> int:
    return given[COUNT]


@inline
def exactly(value: Value, count: int) -> Items:
    """The items, for so many names."""
    given = items_of(value)
    if not likely(given[COUNT] == count):
        raise ValueError
    return given


@inline
def two_of(value: Value) -> Word:
    return value if value & 7 == PAIR else exactly(value, 2)


@inline
def half_of(two: Word, place: int) -> Value:
    if two & 7 == PAIR:
        return second_of(two) if place else first_of(two)
    return two[ITEMS][place]


def at_least(given: Items, count: int) -> Value:
    """A new list of the items, for so many names and a starred one."""
    if given[COUNT] < count:
        raise ValueError
    return sequences.copied_as(LIST, given)


def next_of(iterator: Value) -> Value:
    require(is_object_of(iterator, ITERATOR) and iterator[COUNT] != _SPENT)
    return sequences.taken_at(iterator, 0) if iterator[COUNT] else UNSET


def spend(iterator: Value) -> None:
    iterator[COUNT] = _SPENT


def picked(pool: Items, places: Items, count: int) -> Value:
    """A tuple of the items at the first few places."""
    made = sequence(TUPLE, count)
    for place in range(count):
        made[ITEMS][place] = pool[ITEMS][places[ITEMS][place] >> 1]
    return sequences.settled(made)


def turn_from(given: Items, first: int) -> None:
    sequences.turn_round(given[ITEMS] + 8 * first, given[COUNT] - first)


def require_settled(value: Value) -> None:
    """A generator is about to be run ahead of its time, so what it reads must not change."""
    if is_object(value) and is_local(value):
        kind = value[HEADER] & 255
        require(not is_mutable(kind) and kind != VIEW)
        for place in range(value[COUNT] if kind in (TUPLE, RECORD) else 0):
            require_settled(value[ITEMS][place])
