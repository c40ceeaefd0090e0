"""Equality, order and truth."""

from searchkit.compiler.ordinary.runtime import (
    finding,
    integers,
    iterating,
    reals,
    scalars,
    sequences,
    sets,
    tables,
)
from searchkit.compiler.ordinary.runtime.machine import *
from searchkit.compiler.ordinary.runtime.values import *

LESS, LESS_OR_EQUAL, GREATER, GREATER_OR_EQUAL = range(4)
_SECOND = 2 * PAIR_LIMIT - 1 << 4  # its bits in a pair


@inline
def equal(one: Value, other: Value) -> bool:
    """As a container compares its items: an object is equal to itself."""
    return one == other or (not (one & 3 and other & 3) and _equal(one, other))


@inline
def are_equal(one: Value, other: Value) -> bool:
    """`==`, which for an array and itself is an array."""
    if likely(one & 3 and other & 3):
        return one == other
    return _equal(one, other)


@inline
def is_unknown(value: Value, kind: int) -> bool:
    return kind in (OPAQUE, ARRAY, VIEW, SINGLE) or header_of(value) & OWN_EQUALITY != 0


@inline
def _is_binary(kind: int) -> bool:
    return kind in (BYTES, BYTEARRAY)


def _equal(one: Value, other: Value) -> bool:
    """The usual cases, which need little room on the stack."""
    if not (is_object(one) or is_object(other)) and NONE in (one, other):
        return one == other
    if is_object(one) and is_object(other) and one[HEADER] == other[HEADER]:
        kind = one[HEADER] & (OWN_EQUALITY | 255)
        if kind <= RANGE or kind == RECORD:
            return _same_items(one, other)
        if kind in (OBJECT, ALIAS):
            return one == other
    return _equal_otherwise(one, other)


def _equal_otherwise(one: Value, other: Value) -> bool:
    if UNSET in (one, other):  # a gap in a table
        return False
    kind, other_kind = kind_of(one), kind_of(other)
    if (kind <= RANGE and kind == other_kind) or (_is_binary(kind) and _is_binary(other_kind)):
        return _same_items(sequences.spread(one), sequences.spread(other))
    if SINGLE in (kind, other_kind):
        return _order_numbers(one, other) == 0
    require(not (is_unknown(one, kind) or is_unknown(other, other_kind)))
    if kind in (ALIAS, NARROW, BOOL) or other_kind in (ALIAS, NARROW, BOOL):
        require(NARROW not in (kind, other_kind) or (kind >= ALIAS and other_kind >= ALIAS))
        return equal(plain(one), plain(other))
    if REAL <= kind <= INT and REAL <= other_kind <= INT:
        if COMPLEX in (kind, other_kind):
            is_level = reals.imaginary_part(one) == reals.imaginary_part(other)
            return is_level and reals.real_part(one) == reals.real_part(other)
        return _order_numbers(one, other) == 0
    if kind in (SET, FROZENSET) and other_kind in (SET, FROZENSET):
        return one[COUNT] == other[COUNT] and sets.is_within(one, other)
    if kind == other_kind == RECORD:
        return one[HEADER] == other[HEADER] and _same_items(one, other)
    if kind == other_kind == DICT:
        require(_is_like_dict(one) and _is_like_dict(other))
        return one[COUNT] == other[COUNT] and _same_values(tables.members(one), other)
    return one == other


def _is_like_dict(table: Value) -> bool:
    """To a counter, a count of zero is no count."""
    if variant_of(table) != tables.COUNTER:
        return variant_of(table) != tables.ORDERED
    counts = iterating.values_of(table)
    return finding.place_of(counts, whole(0), 0, counts[COUNT]) < 0


def _same_items(one: Items, other: Items) -> bool:
    return one[COUNT] == other[COUNT] and _first_difference(one, other) == one[COUNT]


@inline
def _first_difference(one: Items, other: Items) -> int:
    descend()
    place, count = 0, one[COUNT] if one[COUNT] < other[COUNT] else other[COUNT]
    while place < count and equal(one[ITEMS][place], other[ITEMS][place]):
        place += 1
    ascend()
    return place


def _same_values(one: Value, other: Value) -> bool:
    descend()
    place = 0
    while place < one[COUNT] and (there := tables.find(other, one[ITEMS][place])) >= 0:
        if not equal(one[tables.VALUES][place], other[tables.VALUES][there]):
            break
        place += 1
    ascend()
    return place == one[COUNT]


def _order_numbers(one: Value, other: Value) -> int:
    if is_object_of(one, SINGLE) or is_object_of(other, SINGLE):
        left, right = scalars.beside_single(one), scalars.beside_single(other)
        return (left > right) - (left < right)
    if is_object_of(one, REAL) or is_object_of(other, REAL):
        left, right = reals.beside(one, other), reals.beside(other, one)
        return (left > right) - (left < right)
    first, second = integers.wide_of(one), integers.wide_of(other)
    return (first > second) - (first < second)


@inline
def _in_order(short: Value) -> Word:
    """A short string's letters from the first down, and then its length."""
    return unsigned_shift(bytes_reversed(short >> 8) & ~255, 1) | short_length(short)


def order(one: Value, other: Value) -> int:
    """Below zero if one is less than the other, and above if it is greater."""
    if one & (WIDE_LETTER | 7) == other & (WIDE_LETTER | 7) == SHORT_TEXT:
        left, right = _in_order(one), _in_order(other)
        return (left > right) - (left < right)
    if one & 7 == other & 7 == PAIR:
        left, right = one + (PAIR_LIMIT << 4) & _SECOND, other + (PAIR_LIMIT << 4) & _SECOND
        return left - right if first_of(one) == first_of(other) else first_of(one) - first_of(other)
    kind = kind_of(one)
    if kind >= ALIAS or kind_of(other) == ALIAS:
        one, other = plain(one), plain(other)
        kind = kind_of(one)
        if kind != TEXT:
            return _order_numbers(one, other)
    require(kind == kind_of(other) and not (header_of(one) | header_of(other)) & UNORDERED)
    require(kind <= DEQUE or (kind == RECORD and one[HEADER] == other[HEADER]))
    one, other = sequences.spread(one), sequences.spread(other)
    place = _first_difference(one, other)
    if place in (one[COUNT], other[COUNT]):
        return one[COUNT] - other[COUNT]
    left, right = one[ITEMS][place], other[ITEMS][place]
    return (
        left - right
        if kind == TEXT
        else (left > right) * 2 - 1
        if left & right & 1
        else order(left, right)
    )


@inline
def is_before(one: Value, other: Value) -> bool:
    """`<`, for values that have a total order."""
    return one < other if likely(one & other & 1) else order(one, other) < 0


@inline
def _holds(relation: int, one: int, other: int) -> bool:
    if relation <= LESS_OR_EQUAL:
        return one < other if relation == LESS else one <= other
    return one > other if relation == GREATER else one >= other


@inline
def compare(relation: int, one: Value, other: Value) -> bool:
    if likely(one & other & 1):
        return _holds(relation, one, other)
    return _compare(relation, one, other)


def _compare(relation: int, one: Value, other: Value) -> bool:
    if is_object_of(one, REAL) and is_object_of(other, REAL):
        left, right = real_in(one), real_in(other)
        return _holds(relation, left > right, left < right)
    if kind_of(one) not in (SET, FROZENSET):
        return _holds(relation, order(one, other), 0)
    require(kind_of(other) in (SET, FROZENSET))
    is_within = sets.is_within(one, other) if relation < GREATER else sets.is_within(other, one)
    return is_within and _holds(relation, one[COUNT], other[COUNT])


@inline
def truth(value: Value) -> bool:
    if value & 1:
        return value != 1
    if value & 7 == SPECIAL:
        return value > FALSE
    return _truth(value) if is_object(value) else value != SHORT_TEXT


def _truth(value: Value) -> bool:
    kind = value[HEADER] & 255
    if kind <= DICT:
        return value[COUNT] != 0
    require(kind not in (OPAQUE, ARRAY) and not value[HEADER] & OWN_TRUTH)
    if kind in (ALIAS, NARROW, VIEW):
        return truth(value[BASE])
    if kind in (REAL, SINGLE, COMPLEX):
        return real_in(value) != 0 or (kind == COMPLEX and from_bits(value[UPPER]) != 0)
    return True


def is_same(one: Value, other: Value) -> bool:
    """`is`. Whether equal numbers, strings or tuples are one object is CPython's own affair."""
    kind = kind_of(one)
    if kind in (OBJECT, ALIAS, BOOL, NOTHING) or kind != kind_of(other):
        return one == other
    if is_mutable(kind) or (one == other and is_object(one) and kind in (TUPLE, RECORD, FROZENSET)):
        return one == other
    require(not equal(one, other))
    return False
