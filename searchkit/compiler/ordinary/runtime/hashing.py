"""Hashes. They are not Python's, but equal values have equal ones."""

from searchkit.compiler.ordinary.runtime import comparing, reals, tables
from searchkit.compiler.ordinary.runtime.machine import *
from searchkit.compiler.ordinary.runtime.values import *

_WHOLE_REALS = 2.0**62


@inline
def mixed(code: Word, part: Word) -> Word:
    code = (code + part) * tables.GOLDEN
    return code ^ unsigned_shift(code, 29)


@inline
def hash_of(value: Value) -> Word:
    """That of an integer, a short string or a pair is its word."""
    return value if value & 3 else _hash_of(value)


def _hash_of(value: Value) -> Word:
    kind = kind_of(value)
    require(not comparing.is_unknown(value, kind))
    if kind in (TUPLE, TEXT, BYTES, RECORD):
        return _hash_of_items(value)
    if kind in (OBJECT, NOTHING):
        return value
    if kind in (ALIAS, NARROW, BOOL):
        return hash_of(plain(value))
    return _hash_of_members(value) if kind == FROZENSET else _hash_of_number(value, kind)


@inline
def _hash_of_part(value: Value) -> Word:
    if value & 3 or header_of(value) & (OWN_EQUALITY | 255) == OBJECT:
        return value
    descend()
    code = _hash_of(value)
    ascend()
    return code


@inline
def _hash_of_items(given: Items) -> Word:
    """Hashes put a set's members in order. So unequal values should hardly ever share one."""
    kind, items = given[HEADER] & 255, given[ITEMS]
    code = mixed(0, given[HEADER] if kind == RECORD else kind)
    if kind == TUPLE and given[COUNT] == 2:  # it may equal a pair that fits a word
        first, second = _hash_of_part(items[0]), _hash_of_part(items[1])
        if fit_a_word(first, second):
            return short_pair(first, second)
        return mixed(mixed(code, first), second)
    for place in range(given[COUNT]):
        code = mixed(code, _hash_of_part(items[place]))
    return code


def _hash_of_members(value: Value) -> Word:
    given, code = tables.members(value), mixed(0, FROZENSET)
    for place in range(given[COUNT]):
        code += mixed(FROZENSET, mixed(0, _hash_of_part(given[ITEMS][place])))
    return code


def _hash_of_number(value: Value, kind: int) -> Word:
    require(kind in (LONG, REAL, COMPLEX))
    if kind == LONG or (kind == COMPLEX and from_bits(value[UPPER]) != 0):
        low = value[NUMBER] if kind == LONG else bits_of(real_in(value) + 0.0)
        return mixed(mixed(kind, low), value[UPPER])
    number = real_in(value)
    if number != floored(number) or magnitude(number) == reals.INFINITY:
        return mixed(REAL, value[NUMBER])
    require(magnitude(number) < _WHOLE_REALS)
    return whole(truncated(number))
