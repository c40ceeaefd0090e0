"""A hashable value as bytes, and back. The bytes tell where they end.

Equal values have equal bytes, unless they are dressed differently: 1, 1.0 and True are equal, and
so are a named tuple and a plain one. So the dress at each position in a state is noted, and
`IS_MIXED` is set when two have been seen at one.
"""

from searchkit.compiler.ordinary.runtime import comparing, lanes, tables
from searchkit.compiler.ordinary.runtime.machine import *
from searchkit.compiler.ordinary.runtime.sorting import sort_words
from searchkit.compiler.ordinary.runtime.values import *

# The first byte. Below _LETTERS it is a small integer, and then a character that prints.
_LEAST_INT, _LETTERS, _SPACE = -16, 128, 32
_WORDS = 224  # plus the count of a word's low bytes, which follow
_TINY_PAIR, _SMALL_PAIR, _BITS, _SET, _OBJECT, _NUMBER, _TUPLE = range(_WORDS + 9, _WORDS + 16)
_FEW = 14  # a tuple of fewer items begins with _TUPLE plus their count
NO_VALUE, POOLED = 254, 255  # no value begins with these
_TINY = 15 << 34 | 15 << 4 | PAIR  # the bits of a pair of numbers below 16
_MINUS_ZERO = 1 << 63
POSITIONS = 4096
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
    set_byte(out, 0, _WORDS + size)
    (out + 1)[0] = word
    return out + 1 + size


@inline
def _whole(value: Value, out: Word) -> Word:
    if not likely(is_below((value >> 1) - _LEAST_INT, _LETTERS)):
        return _word(value, out)
    set_byte(out, 0, (value >> 1) - _LEAST_INT)
    return out + 1


@inline
def _pack(value: Value, out: Word, position: int) -> Word:
    if value & 1:
        _note(position + _NUMBERS, INT)
        return _whole(value, out)
    if value & 255 == 8 | SHORT_TEXT and is_below((value >> 8) - _SPACE, _WORDS - _LETTERS):
        _note(position + _TEXTS, TEXT)
        set_byte(out, 0, (value >> 8) - _SPACE + _LETTERS)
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
            out[0] = _TINY_PAIR | (value >> 34 | value & 240) << 8
            return out + 2
        first, second = (first_of(value) >> 1) - _LEAST_INT, (second_of(value) >> 1) - _LEAST_INT
        if not is_below(first | second, 256):
            return _word(value, out)
        out[0] = _SMALL_PAIR | first << 8 | second << 16
        return out + 3
    if value & 7 == SPECIAL:
        require(value <= TRUE)
        if value != NONE:
            _note(position + _NUMBERS, BOOL)
        return _word(value, out)
    kind = value[HEADER] & 255
    if kind in (OBJECT, ALIAS):
        require(not value[HEADER] & OWN_EQUALITY)
        if kind == ALIAS:
            _note(position + (_NUMBERS if value[BASE] & 1 else _TEXTS), value[HEADER])
        return _word(value, out)
    require(NARROW <= kind <= COMPLEX and kind != SINGLE)
    if kind != REAL or real_in(value) == floored(real_in(value)):
        _note(position + _NUMBERS, _dress_of(value, kind))
    size = _words_of(kind)
    out[0] = _NUMBER | kind << 8
    for place in range(size):
        (out + 2)[place] = value[NUMBER + place]
    return out + 2 + 8 * size


@inline
def _words_of(kind: int) -> int:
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
            set_byte(out, 0, _BITS)
            return _word(given[tables.BITS], out + 1)
    elif header & 255 <= TEXT:
        _note(position + (_TEXTS if header == TEXT else _TUPLES), header)
    if header == TUPLE and given[COUNT] < _FEW:
        set_byte(out, 0, _TUPLE + given[COUNT])
        out += 1
    else:
        set_byte(out, 0, _SET if header == FROZENSET else _OBJECT)
        out = _whole(whole(given[COUNT]), out + 1)
        out = out if header == FROZENSET else _whole(whole(header), out)
    items, count, position = given[ITEMS], given[COUNT], _within(position, 0)
    descend()
    place = 0
    while place < count:
        require(out < get(BUFFER_END))
        few = count - place if count - place < lanes.LANES else lanes.LANES
        out = _pack_few(items + 8 * place, few, out, position + 4 * place * step, step, header)
        place += few
    ascend()
    return out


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
        out[0] = lanes.as_bytes(items, 1, -_LEAST_INT)
        fitting = lanes.within(items, whole(_LEAST_INT), 2 * _LETTERS) & lanes.matching(items, 1, 1)
        return INT if fitting & wanted == wanted else 0
    if items[0] & 255 != letter(0):
        return 0
    out[0] = lanes.as_bytes(items, 8, _LETTERS - _SPACE)
    fitting = lanes.within(items, letter(_SPACE), _WORDS - _LETTERS << 8)
    return TEXT if fitting & lanes.matching(items, 255, letter(0)) & wanted == wanted else 0


def _canonical(value: Value) -> Items:
    """A set of bits if it can be one, or else the members in the order of their hashes."""
    if not value[ITEMS]:
        return value
    count, keys, bits = value[COUNT], tables.members(value)[ITEMS], 0
    made, codes = sequence(LIST, count), allocate(count)
    for place in range(count):
        key = made[ITEMS][place] = keys[place]
        codes[place] = (
            key | 1 if key & 7 == PAIR else comparing.mixed(0, comparing.hash_of(key)) | 1
        )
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


@inline
def unpack(address: Word) -> Value:
    put(CURSOR, address)
    return _next()


@inline
def _next() -> Value:
    at = get(CURSOR)
    first = byte_at(at, 0)
    put(CURSOR, at + 1)
    if first < _WORDS:
        return whole(first + _LEAST_INT) if first < _LETTERS else letter(first - _LETTERS + _SPACE)
    return _next_other(first, at + 1)


def _next_other(first: int, at: Word) -> Value:
    if first < _TINY_PAIR:
        size = first - _WORDS
        put(CURSOR, at + size)
        return at[0] if size == 8 else at[0] & (1 << 8 * size) - 1
    if first == _TINY_PAIR:
        put(CURSOR, at + 1)
        return (byte_at(at, 0) & 15) << 34 | byte_at(at, 0) & 240 | PAIR
    if first == _SMALL_PAIR:
        put(CURSOR, at + 2)
        return pair(whole(byte_at(at, 0) + _LEAST_INT), whole(byte_at(at, 1) + _LEAST_INT))
    if first == _BITS:
        return tables.set_of_bits(FROZENSET, _next())
    if first == _NUMBER:
        made, size = allocate(4), _words_of(byte_at(at, 0))
        made[HEADER] = byte_at(at, 0)
        for place in range(size):
            made[NUMBER + place] = (at + 1)[place]
        put(CURSOR, at + 1 + 8 * size)
        return made
    count = first - _TUPLE if first >= _TUPLE else _next() >> 1
    if first == _SET:
        made = tables.new_table(FROZENSET)
        tables.make_room(made, count)
        for _ in range(count):
            tables.append_key(made, _next())
        return made
    made = sequence(TUPLE if first >= _TUPLE else _next() >> 1, count)
    if made[HEADER] == BYTES:
        at = get(CURSOR)
        put(CURSOR, at + count)
        for place in range(count):
            made[ITEMS][place] = whole(byte_at(at, place))
        return made
    for place in range(count):
        made[ITEMS][place] = _next()
    return made
