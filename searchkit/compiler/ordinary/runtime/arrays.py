"""NumPy's arrays, which are read in place, and their items."""

from searchkit.compiler.ordinary.runtime import integers, sequences
from searchkit.compiler.ordinary.runtime.machine import *
from searchkit.compiler.ordinary.runtime.values import *

# An array's ITEMS are its data. INNER is like its rows, or 0. Its variant is its items' type.
STRIDE, INNER, _WORDS = 3, 5, 6
SIZE_MASK, IS_SIGNED, IS_REAL, IS_BOOL, IS_FROZEN = 15, 16, 32, 64, 128


def narrow_integer(number: int, least: int, most: int) -> Value:
    made = allocate(4)
    made[HEADER], made[LEAST], made[MOST], made[BASE] = NARROW, least, most, whole(number)
    return made


def item(array: Value, place: int) -> Value:
    address, form = array[ITEMS] + place * array[STRIDE], variant_of(array)
    if not array[INNER]:
        return scalar_at(address, form)
    return _copy_at(array[INNER], address)


@inline
def cell(array: Value, row: Value, column: Value) -> Value:
    require(inner := array[INNER])
    address = array[ITEMS] + sequences.place_for(row, array[COUNT]) * array[STRIDE]
    address += sequences.place_for(column, inner[COUNT]) * inner[STRIDE]
    return (
        _copy_at(inner[INNER], address) if inner[INNER] else scalar_at(address, variant_of(array))
    )


def _copy_at(array: Value, address: Word) -> Value:
    made = allocate(_WORDS)
    sequences.copy_words(made, array, _WORDS)
    made[ITEMS] = address
    return made


def _with_inner(array: Value, inner: Value) -> Value:
    """The inner axes have been cut, from a copy of them that began at address zero."""
    made = _copy_at(array, array[ITEMS] + inner[ITEMS])
    made[INNER] = inner
    return made


def sliced(array: Value, axis: int, start: Value, stop: Value, stride: Value) -> Value:
    require(is_object_of(array, ARRAY) and (array[INNER] or not axis))
    if axis:
        return _with_inner(array, sliced(_copy_at(array[INNER], 0), axis - 1, start, stop, stride))
    count, step = array[COUNT], 1 if stride == NONE else integers.index_of(stride)
    first, end = (
        sequences.first_of_slice(start, count, step),
        sequences.end_of_slice(stop, count, step),
    )
    made = _copy_at(array, array[ITEMS] + first * array[STRIDE])
    made[COUNT], made[STRIDE] = sequences.range_length(first, end, step), step * array[STRIDE]
    return made


def indexed(array: Value, axis: int, key: Value) -> Value:
    require(is_object_of(array, ARRAY) and (array[INNER] or not axis) and kind_of(key) != BOOL)
    if not axis:
        return item(array, sequences.place_for(key, array[COUNT]))
    inner = array[INNER]
    if axis > 1 or inner[INNER]:
        return _with_inner(array, indexed(_copy_at(inner, 0), axis - 1, key))
    made = _copy_at(array, array[ITEMS] + sequences.place_for(key, inner[COUNT]) * inner[STRIDE])
    made[INNER] = 0
    return made


def shape(array: Value) -> Value:
    require(is_object_of(array, ARRAY))
    if array[INNER] and not array[INNER][INNER]:
        return pair(whole(array[COUNT]), whole(array[INNER][COUNT]))
    made = sequences.new_list()
    while array:
        sequences.push(made, whole(array[COUNT]))
        array = array[INNER]
    made[HEADER] = TUPLE
    return made


def scalar_at(address: Word, form: int) -> Value:
    size, bits = form & SIZE_MASK, 0
    if form == IS_FROZEN:
        return address[0]
    if size == 8:
        bits = address[0]
        if form & IS_REAL:
            return real(from_bits(bits))
        require(bits << 1 >> 1 == bits and (form & IS_SIGNED or bits >= 0))
        return whole(bits) if form & IS_SIGNED else narrow_integer(bits, 0, (1 << 62) - 1)
    for place in range(size):
        bits |= byte_at(address, place) << 8 * place
    if form & IS_REAL:
        made = real(from_single(bits))
        made[HEADER] = SINGLE
        return made
    if form & IS_SIGNED:
        half = 1 << 8 * size - 1
        return narrow_integer((bits ^ half) - half, -half, half - 1)
    return narrow_integer(bits, 0, 1 if form & IS_BOOL else (1 << 8 * size) - 1)


def flat(array: Value) -> Value:
    """A list of all its items."""
    require(is_object_of(array, ARRAY))
    made = sequences.new_list()
    for place in range(array[COUNT]):
        if array[INNER]:
            sequences.push_all(made, flat(item(array, place)))
        else:
            sequences.push(made, item(array, place))
    return made


def tolist(value: Value) -> Value:
    if not is_object_of(value, ARRAY):
        return as_in_python(value)
    made = sequence(LIST, value[COUNT])
    for place in range(value[COUNT]):
        made[ITEMS][place] = tolist(item(value, place))
    return made


def as_in_python(number: Value) -> Value:
    """`item`."""
    kind = kind_of(number)
    require(get(HAS_ARRAYS) and kind in (NARROW, SINGLE, REAL, INT, TEXT))
    if kind == NARROW:
        return boolean(number[BASE] != 1) if number[MOST] == 1 else number[BASE]
    return real(real_in(number)) if kind == SINGLE else number


def total(array: Value) -> Value:
    """`sum`, of integers. NumPy adds reals in an order of its own."""
    given, form, found = flat(array), variant_of(array), 0
    require(not form & (IS_REAL | IS_FROZEN))
    for place in range(given[COUNT]):
        found += plain(given[ITEMS][place]) >> 1
        require(found << 1 >> 1 == found)
    return whole(found) if form & (IS_SIGNED | IS_BOOL) else narrow_integer(found, 0, (1 << 62) - 1)
