"""A hashable value as bytes. The bytes tell where they end.

Equal values have equal bytes, unless they are dressed differently: 1, 1.0 and True are equal, and
so are a named tuple and a plain one. So the dress at each position in a state is noted, and
`IS_MIXED` is set when two have been seen at one.
"""

from searchkit.compiler.ordinary.runtime import hashing, lanes, squeezing, tables
from searchkit.compiler.ordinary.runtime.machine import *
from searchkit.compiler.ordinary.runtime.sorting import sort_words
from searchkit.compiler.ordinary.runtime.values import *

# The first byte. Below LETTERS it is a small integer, and then a character that prints.
LEAST_INT, LETTERS, SPACE = -16, 128, 32
WORDS = 224  # plus the count of a word's low bytes, which follow
SPECIALS = WORDS + 9  # plus 0 for None, and 1 or 2 for a boolean
(
    TINY_PAIR, SMALL_PAIR, SET_OF_BITS, THING, BOXED, SQUEEZED,
    OTHER_SET, OTHER, SHORT_RECORD, SHORT_TUPLE,
) = range(SPECIALS + 3, SPECIALS + 13)  # fmt: skip
NO_VALUE, POOLED = 254, 255  # no value begins with these
_FEW = NO_VALUE - SHORT_TUPLE  # a tuple of fewer items begins with SHORT_TUPLE plus their count
_TINY = 15 << 34 | 15 << 4 | PAIR  # the bits of a pair of numbers below 16
_MINUS_ZERO = 1 << 63
POSITIONS, CLASSES = 4096, 256  # whose dress is noted; whose LAYOUTS are
_NUMBERS, _TUPLES, _TEXTS, _RUNS = range(4)  # families of values that may be equal; `_pack_few`'s


@inline
def _note(position: int, dress: int) -> None:
    seen = get(DRESSES)[position & POSITIONS - 1]
    if not likely(seen == dress):
        put(IS_MIXED, get(IS_MIXED) | seen)
        get(DRESSES)[position & POSITIONS - 1] = seen if seen else dress


@inline
def _within(position: int, place: int) -> int:
    return 37 * position + 4 * place + 4


@inline
def _word(word: Word, out: Word) -> Word:
    size = 8 - (leading_zeros(word) >> 3)
    set_byte(out, 0, WORDS + size)
    (out + 1)[0] = word
    return out + 1 + size


@inline
def _whole(value: Value, out: Word) -> Word:
    if not likely(is_below((value >> 1) - LEAST_INT, LETTERS)):
        return _word(value, out)
    set_byte(out, 0, (value >> 1) - LEAST_INT)
    return out + 1


@inline
def _pack(value: Value, out: Word, position: int) -> Word:
    if value & 1:
        _note(position + _NUMBERS, INT)
        return _whole(value, out)
    if value & 255 == 8 | SHORT_TEXT and is_below((value >> 8) - SPACE, WORDS - LETTERS):
        _note(position + _TEXTS, TEXT)
        set_byte(out, 0, (value >> 8) - SPACE + LETTERS)
        return out + 1
    if value & 7 == SHORT_TEXT:
        _note(position + _TEXTS, TEXT)
        return _word(value, out)
    if is_object(value) and value[HEADER] & 255 in (TUPLE, TEXT, BYTES, RECORD, FROZENSET):
        return _pack_container(value, out, position)
    return _pack_other(value, out, position)


def _pack_other(value: Value, out: Word, position: int) -> Word:
    if value & 7 == PAIR:
        _note(position + _TUPLES, TUPLE)
        _note(_within(position, 0), INT)
        _note(_within(position, 1), INT)
        if not value & ~_TINY:
            out[0] = TINY_PAIR | (value >> 34 | value & 240) << 8
            return out + 2
        first, second = (first_of(value) >> 1) - LEAST_INT, (second_of(value) >> 1) - LEAST_INT
        if not is_below(first | second, 256):
            return _word(value, out)
        out[0] = SMALL_PAIR | first << 8 | second << 16
        return out + 3
    if value & 7 == SPECIAL:
        require(value <= TRUE)
        if value != NONE:
            _note(position + _NUMBERS, BOOL)
        set_byte(out, 0, SPECIALS + (value >> 3))
        return out + 1
    kind = value[HEADER] & 255
    if kind in (OBJECT, ALIAS):
        require(not value[HEADER] & OWN_EQUALITY)
        if kind == ALIAS:
            _note(position + (_NUMBERS if value[BASE] & 1 else _TEXTS), value[HEADER])
        set_byte(out, 0, THING)
        return _whole(whole(value - get(FIRST_FROZEN) >> 3), out + 1)
    require(NARROW <= kind <= COMPLEX and kind != SINGLE)
    if kind != REAL or real_in(value) == floored(real_in(value)):
        _note(position + _NUMBERS, _dress_of(value, kind))
    size = words_of(kind)
    out[0] = BOXED | kind << 8
    for place in range(size):
        (out + 2)[place] = value[NUMBER + place]
    return out + 2 + 8 * size


@inline
def words_of(kind: int) -> int:
    return 3 if kind == NARROW else 1 if kind <= REAL else 2


@inline
def _dress_of(number: Value, kind: int) -> int:
    """0.0 and -0.0 are dressed differently."""
    if kind in (NARROW, LONG):
        return INT if kind == LONG else number[MOST] << 8 | NARROW
    upper = kind == COMPLEX and number[UPPER] == _MINUS_ZERO
    return kind | (number[NUMBER] == _MINUS_ZERO) << 8 | upper << 9


def _pack_container(value: Value, out: Word, position: int) -> Word:
    header, given, step = value[HEADER], value, 1
    if header == FROZENSET:
        given, step = _canonical(value), 0
        if not given[ITEMS]:
            if given[COUNT]:
                _note(_within(position, 0), INT)
            set_byte(out, 0, SET_OF_BITS)
            return _word(given[tables.BITS], out + 1)
    elif header & 255 <= TEXT:
        _note(position + (_TEXTS if header == TEXT else _TUPLES), header)
    items, count, position = given[ITEMS], given[COUNT], _within(position, 0)
    first = out = _heading(header, count, out)
    if header == BYTES:  # so that its first byte is not taken for SQUEEZED
        out[0], out = 0, out + 1
    descend()
    place = 0
    while place < count:
        require(out < get(BUFFER_END))
        few = count - place if count - place < lanes.LANES else lanes.LANES
        out = _pack_few(items + 8 * place, few, out, position + 4 * place * step, step, header)
        place += few
    ascend()
    return out if out - first < squeezing.LEAST_SQUEEZED else _squeezed(first, out - first)


@inline
def _heading(header: int, count: int, out: Word) -> Word:
    if header == TUPLE and count < _FEW:
        out[0] = SHORT_TUPLE + count
        return out + 1
    if 0 < header >> VARIANT_SHIFT < CLASSES:
        layout = get(LAYOUTS) + 16 * (header >> VARIANT_SHIFT)
        layout[HEADER], layout[COUNT] = header, count
        out[0] = SHORT_RECORD | header >> VARIANT_SHIFT << 8
        return out + 2
    out[0] = OTHER_SET if header == FROZENSET else OTHER
    out = _whole(whole(count), out + 1)
    return out if header == FROZENSET else _whole(whole(header), out)


def _squeezed(first: Word, count: int) -> Word:
    if not squeezing.can_be_squeezed(first, count):
        return first + count
    halves = squeezing.squeeze(first, count)
    set_byte(first, 0, SQUEEZED)
    out = _whole(whole(count), first + 1)
    move_bytes(out, halves, count + 1 >> 1)
    return out + (count + 1 >> 1)


@inline
def _pack_few(items: Word, count: int, out: Word, position: int, step: int, header: int) -> Word:
    """Small integers or letters go at once, if their positions have been noted so before."""
    if header == BYTES:
        out[0] = lanes.as_bytes(items, 1, 0)
        return out + count
    dress = _pack_alike(items, lanes.first_few(count), out) if count > 2 else 0
    noted, run = get(DRESSES) + 8 * (position + _RUNS & POSITIONS - 1), 2 * dress + step
    if dress and noted[0] >> 4 == run and noted[0] & 15 >= count:
        return out + count
    for place in range(count):
        out = _pack(items[place], out, position + 4 * place * step)
    if dress and not get(IS_MIXED):
        noted[0] = run << 4 | count
    return out


@inline
def _pack_alike(items: Word, wanted: int, out: Word) -> int:
    """If the wanted lanes take a byte each, and have one dress, write them and give that."""
    if items[0] & 1:
        out[0] = lanes.as_bytes(items, 1, -LEAST_INT)
        fitting = lanes.within(items, whole(LEAST_INT), 2 * LETTERS) & lanes.matching(items, 1, 1)
        return INT if fitting & wanted == wanted else 0
    if items[0] & 255 != letter(0):
        return 0
    out[0] = lanes.as_bytes(items, 8, LETTERS - SPACE)
    fitting = lanes.within(items, letter(SPACE), WORDS - LETTERS << 8)
    return TEXT if fitting & lanes.matching(items, 255, letter(0)) & wanted == wanted else 0


def _canonical(value: Value) -> Items:
    """A set of bits if it can be one, or else the members in the order of their hashes."""
    if not value[ITEMS]:
        return value
    count, keys, bits = value[COUNT], tables.members(value)[ITEMS], 0
    made, codes = sequence(LIST, count), allocate(count)
    for place in range(count):
        key = made[ITEMS][place] = keys[place]
        codes[place] = key | 1 if key & 7 == PAIR else hashing.mixed(0, hashing.hash_of(key)) | 1
        bits |= 1 << (key >> 1) if tables.is_small(key) else 0
    if count_bits(bits) == count:
        return tables.set_of_bits(FROZENSET, bits)
    sort_words(codes, made[ITEMS], count)
    for place in range(1, count):
        require(codes[place] != codes[place - 1])
    return made


@inline
def pack(value: Value) -> int:
    """Write the bytes into the BUFFER, and give the count of words that they take."""
    end = _pack(value, get(BUFFER), 0)
    end[0] = 0
    return end + 7 - get(BUFFER) >> 3


def pack_apart(value: Value) -> int:
    """`pack`, for a value that is no state, so that its dress does not matter."""
    dresses, was_mixed = get(DRESSES), get(IS_MIXED)
    put(DRESSES, dresses + 8 * POSITIONS)
    try:
        count = pack(value)
    except Failure:
        count = 0
    put(DRESSES, dresses)
    put(IS_MIXED, was_mixed)
    require(count > 0)
    return count
