"""Make a value of one built-in type from another."""

from searchkit.compiler.ordinary.runtime import integers, iterating, sequences, tables
from searchkit.compiler.ordinary.runtime.machine import *
from searchkit.compiler.ordinary.runtime.values import *

_LAST_CODE = 0x10FFFF
_ZERO, _MINUS, _SMALL_A = map(ord, "0-a")


@inline
def code_of(value: Value) -> int:
    require(value & 63 == 8 | SHORT_TEXT)
    return value >> 8


def letter_of(code: int) -> Value:
    require(0 <= code <= _LAST_CODE)
    return letter(code)


def digits_of(value: Value, base: int) -> Value:
    number, made = integers.wide_of(value), sequences.new_list()
    left = -number if number < 0 else number
    while left != 0 or not made[COUNT]:
        above = integers.calculated(integers.FLOOR_DIVIDE, left, widen(base))
        digit, left = low_word(left - above * widen(base)), above
        sequences.push(made, letter(digit + (_ZERO if digit < 10 else _SMALL_A - 10)))
    if number < 0:
        sequences.push(made, letter(_MINUS))
    sequences.turn_round(made[ITEMS], made[COUNT])
    made[HEADER] = TEXT
    return sequences.settled(made)


def bytes_of(kind: int, given: Items) -> Value:
    require(given[HEADER] != TEXT)
    made = sequence(kind, given[COUNT])
    if given[HEADER] in (BYTES, BYTEARRAY):
        sequences.copy_words(made[ITEMS], given[ITEMS], given[COUNT])
        return made
    for place in range(given[COUNT]):
        number = integers.index_of(given[ITEMS][place])
        if not is_below(number, 256):
            raise ValueError
        made[ITEMS][place] = whole(number)
    return made


def set_from(kind: int, value: Value) -> Value:
    if kind_of(value) in (SET, FROZENSET):
        return value if kind == value[HEADER] == FROZENSET else tables.copy_of(kind, value)
    return tables.set_of(kind, iterating.items_of(value))


@inline
def retagged(kind: int, made: Value) -> Value:
    """A list that nothing else refers to, as another sequence."""
    made[HEADER] = kind
    return sequences.settled(made)


def as_set(value: Value) -> Value:
    return value if kind_of(value) in (SET, FROZENSET) else set_from(SET, value)


@inline
def is_kind(value: Value, kind: int) -> bool:
    return kind_of(value) == kind


def simple_text(value: Value) -> Value:
    """`str`, of a string or an integer. Otherwise UNSET."""
    if is_below(value >> 1, 10) and value & 1:
        return letter(_ZERO + (value >> 1))
    return digits_of(value, 10) if value & 1 else value if kind_of(value) == TEXT else UNSET


def simple_integer(text: Value) -> Value:
    """`int`, of a few plain digits. Otherwise UNSET."""
    given, number = sequences.spread(text), 0
    for place in range(given[COUNT]):
        digit = (given[ITEMS][place] >> 8) - _ZERO
        if not is_below(digit, 10):
            return UNSET
        number = 10 * number + digit
    return whole(number) if 0 < given[COUNT] < 19 else UNSET


def printable(value: Value) -> Value:
    """NumPy's numbers may be held as Python's own, and they print differently."""
    require(not get(HAS_ARRAYS) & WIDE_ARRAYS or kind_of(value) in (TEXT, OBJECT, ALIAS, NOTHING))
    return value


@inline
def snapshot(value: Value) -> Value:
    """A value that will print as this one does now."""
    return _snapshot(value) if is_object(value) and is_local(value) else value


def _snapshot(value: Value) -> Value:
    kind = value[HEADER] & 255
    if kind == SET:
        return tables.copy_of(SET, value)
    if kind not in (TUPLE, LIST, BYTEARRAY, RECORD):  # the other mutable kinds are never printed
        return value
    made = sequence(value[HEADER], value[COUNT])
    descend()
    for place in range(value[COUNT]):
        made[ITEMS][place] = snapshot(value[ITEMS][place])
    ascend()
    return made


@inline
def is_unset(value: Value) -> bool:
    return value == UNSET


@inline
def require_kind(value: Value, kind: int) -> None:
    require(kind_of(value) == kind)


def copied(value: Value, is_deep: bool) -> Value:
    """`copy.copy` or `copy.deepcopy`. Python sees to objects, and to a list that is met twice."""
    return _copied(value, tables.new_table(SET) if is_deep else 0)


def _copied(value: Value, seen: Word) -> Value:
    kind = kind_of(value)
    require(kind not in (OPAQUE, OBJECT, ARRAY, VIEW, ITERATOR))
    if not is_object(value) or not (is_mutable(kind) or (seen and kind in (TUPLE, RECORD))):
        return value
    if SET <= kind <= DICT:
        made = tables.copy_of(value[HEADER], value)
    else:
        made = sequence(value[HEADER], value[COUNT])
        sequences.copy_words(made[ITEMS], value[ITEMS], value[COUNT])
    if seen and is_mutable(kind):
        require(not tables.has(seen, value | 1))
        tables.add_new(seen, value | 1)
    if seen and kind != SET:
        items = made[tables.VALUES] if kind == DICT else made[ITEMS]
        descend()
        for place in range(made[COUNT]):
            items[place] = _copied(items[place], seen)
        ascend()
    return made


def is_unordered(value: Value) -> bool:
    return is_object_of(value, OBJECT) or header_of(value) & UNORDERED != 0
