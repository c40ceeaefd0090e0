"""`functools.cache`: a dict in an arena of its own, which lasts for the whole search."""

from searchkit.compiler.ordinary.runtime import sequences, tables
from searchkit.compiler.ordinary.runtime.machine import *
from searchkit.compiler.ordinary.runtime.values import *


def recall(key: Value) -> Value:
    """UNSET if it is not known."""
    place = tables.find(get(MEMO), key) if get(MEMO) else -1
    return UNSET if place < 0 else get(MEMO)[tables.VALUES][place]


def remember(key: Value, value: Value) -> Value:
    """Keep a copy, if there is room, and give that. Like a field, it cannot be changed."""
    top, end, depth = get(TOP), get(END), get(DEPTH)
    put(TOP, get(MEMO_TOP))
    put(END, get(MEMO_END))
    try:
        put(MEMO, get(MEMO) if get(MEMO) else tables.new_table(DICT))
        copy = _copied(value, end)
        tables.store(get(MEMO), _copied(key, end), copy)
        value = copy
    except Failure:
        put(DEPTH, depth)
    put(MEMO_TOP, get(TOP))
    put(TOP, top)
    put(END, end)
    return value


def _copied(value: Value, end: Word) -> Value:
    """With no part left in the arena that has this end."""
    if not is_object(value) or not get(FLOOR) <= value < end:
        require(value & 7 != SPECIAL or value <= TRUE)
        return value
    kind = value[HEADER] & 255
    if NARROW <= kind <= COMPLEX:
        made = allocate(4)
        sequences.copy_words(made, value, 4)
        return made
    require(kind <= DICT or kind == RECORD)
    if SET <= kind <= DICT:
        made = tables.copy_of(value[HEADER], value)
    else:
        made = sequence(value[HEADER], value[COUNT])
        sequences.copy_words(made[ITEMS], value[ITEMS], value[COUNT])
    descend()
    for place in range(made[COUNT] if made[ITEMS] else 0):
        made[ITEMS][place] = _copied(made[ITEMS][place], end)
        if kind == DICT:
            made[tables.VALUES][place] = _copied(made[tables.VALUES][place], end)
    ascend()
    return made
