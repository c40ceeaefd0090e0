"""A value from the bytes that `packing.py` has made of it."""

from searchkit.compiler.ordinary.runtime import squeezing, tables
from searchkit.compiler.ordinary.runtime.machine import *
from searchkit.compiler.ordinary.runtime.packing import *
from searchkit.compiler.ordinary.runtime.values import *


@inline
def unpack(address: Word) -> Value:
    put(CURSOR, address)
    return _next()


@inline
def _next() -> Value:
    at = get(CURSOR)
    first = byte_at(at, 0)
    put(CURSOR, at + 1)
    if first < WORDS:
        return whole(first + LEAST_INT) if first < LETTERS else letter(first - LETTERS + SPACE)
    return _next_other(first, at + 1)


def _next_other(first: int, at: Word) -> Value:
    if first >= OTHER_SET:
        return _container(first, at)
    if first < SPECIALS:
        size = first - WORDS
        put(CURSOR, at + size)
        return at[0] if size == 8 else at[0] & (1 << 8 * size) - 1
    if first < TINY_PAIR:
        return NONE + 8 * (first - SPECIALS)
    if first == THING:
        return get(FIRST_FROZEN) + 8 * (_next() >> 1)
    if first == TINY_PAIR:
        put(CURSOR, at + 1)
        return (byte_at(at, 0) & 15) << 34 | byte_at(at, 0) & 240 | PAIR
    if first == SMALL_PAIR:
        put(CURSOR, at + 2)
        return pair(whole(byte_at(at, 0) + LEAST_INT), whole(byte_at(at, 1) + LEAST_INT))
    if first == SET_OF_BITS:
        return tables.set_of_bits(FROZENSET, _next())
    made, size = allocate(4), words_of(byte_at(at, 0))
    made[HEADER] = byte_at(at, 0)
    for place in range(size):
        made[NUMBER + place] = (at + 1)[place]
    put(CURSOR, at + 1 + 8 * size)
    return made


def _container(first: int, at: Word) -> Value:
    if first >= SHORT_TUPLE:
        header, count = TUPLE, first - SHORT_TUPLE
    elif first == SHORT_RECORD:
        layout = get(LAYOUTS) + 16 * byte_at(at, 0)
        header, count = layout[HEADER], layout[COUNT]
        put(CURSOR, at + 1)
    else:
        count = _next() >> 1
        header = FROZENSET if first == OTHER_SET else _next() >> 1
    end = 0
    if count and byte_at(get(CURSOR), 0) == SQUEEZED:
        put(CURSOR, get(CURSOR) + 1)
        size = _next() >> 1
        end = get(CURSOR) + (size + 1 >> 1)
        put(CURSOR, squeezing.stretch(get(CURSOR), size))
    made = _items(header, count)
    put(CURSOR, end if end else get(CURSOR))
    return made


@inline
def _items(header: int, count: int) -> Value:
    if header == FROZENSET:
        made = tables.new_table(FROZENSET)
        tables.make_room(made, count)
        for _ in range(count):
            tables.append_key(made, _next())
        return made
    made = sequence(header, count)
    if header == BYTES:
        at = get(CURSOR) + 1
        put(CURSOR, at + count)
        for place in range(count):
            made[ITEMS][place] = whole(byte_at(at, place))
        return made
    for place in range(count):
        made[ITEMS][place] = _next()
    return made
