"""`functools.cache`: a dict in an arena of its own, which lasts for the whole search."""

from searchkit.compiler.ordinary.runtime import sequences, tables
from searchkit.compiler.ordinary.runtime.machine import *
from searchkit.compiler.ordinary.runtime.values import *


def recall(key: Value) -> Value:
    """UNSET if it is not known."""
    place = tables.find(get(MEMO), key) if get(MEMO) else -1
    return UNSET if place < 0 else get(MEMO)[tables.VALUES][place]


def remember(key: Value, value: Value) -> Value:
    """Give the copy that is kept, if there is room for one. Like a field, it cannot be changed."""
    kept = keep(0, key, value)
    return value if kept == UNSET else kept


def keep(table: Word, key: Value, value: Value) -> Value:
    """Store copies in a lasting dict, or else in the MEMO. Give the value's, or UNSET."""
    top, end, depth = get(TOP), get(END), get(DEPTH)
    put(TOP, get(MEMO_TOP))
    put(END, get(MEMO_END))
    try:
        put(MEMO, get(MEMO) if get(MEMO) else tables.new_table(DICT))
        key, copy = _copied(key, end), _copied(value, end)
        tables.store(table if table else get(MEMO), key, copy)
    except Failure:
        copy = UNSET
        put(DEPTH, depth)
    put(MEMO_TOP, get(TOP))
    put(TOP, top)
    put(END, end)
    return copy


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
    if kind == DICT and variant_of(value) == tables.WITH_DEFAULT and made[tables.DEFAULT] != UNSET:
        made[tables.DEFAULT] = _copied(made[tables.DEFAULT], end)
    descend()
    for place in range(made[COUNT] if made[ITEMS] else 0):
        made[ITEMS][place] = _copied(made[ITEMS][place], end)
        if kind == DICT:
            made[tables.VALUES][place] = _copied(made[tables.VALUES][place], end)
    ascend()
    return made
