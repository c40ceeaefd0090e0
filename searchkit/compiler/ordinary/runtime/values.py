"""How a Python value is held: in one word, whose low bits say what it is.

| Low bits | Is | Above them |
|---|---|---|
| 1 | an integer | its 63 bits |
| 010 | a string of up to 7 Latin-1 characters, or any one | its length, `WIDE_LETTER`, its bytes |
| 110 | a pair of integers | 30 bits for each |
| 100 | None, a boolean, or a function that compiled code has made | which |
| 000 | anything else | its address |

A value that fits a word is always held so. Hence two words of the first three sorts are equal
values only if they are the same word. Objects are made in an arena, and are never freed singly.
"""

from searchkit.compiler.ordinary.runtime.machine import (
    SharedError,
    UnsureError,
    Value,
    Word,
    bits_of,
    from_bits,
    get,
    inline,
    is_below,
    likely,
    put,
)

SHORT_TEXT, PAIR, SPECIAL = 2, 6, 4
NONE, FALSE, TRUE, UNSET, CLOSURE = range(SPECIAL, 40, 8)
WIDE_LETTER = 64
LONGEST_SHORT = 7
PAIR_LIMIT = 1 << 29

# An object's first word has its kind, then flags, then its class's number or another variant.
(
    TUPLE, LIST, TEXT, BYTES, DEQUE, BYTEARRAY, RANGE,  # the sequences, up to RANGE
    SET, FROZENSET, DICT, VIEW, ITERATOR, ARRAY,
    RECORD,  # a frozen dataclass or attrs class
    OBJECT,  # known by its identity: an enum's member, a function, an instance in a field
    ALIAS,  # an OBJECT that is equal to its BASE, as the member of an IntEnum is
    NARROW,  # NumPy's booleans and integers of fewer than 64 bits
    SINGLE,  # NumPy's float32
    REAL, LONG, COMPLEX, INT, BOOL, NOTHING,
    OPAQUE,  # a Python object that compiled code can only hand on
) = range(1, 26)  # fmt: skip
UNORDERED, OWN_EQUALITY, OWN_TRUTH = 1 << 8, 1 << 9, 1 << 10
VARIANT_SHIFT = 16

HEADER, COUNT, ITEMS = range(3)
CAPACITY = BASE = 3  # of a list or a table; of an ALIAS or a NARROW
SOURCE = 4  # the Python object that an OBJECT, an ALIAS, an ARRAY or an OPAQUE stands for
NUMBER, UPPER = 1, 2  # the halves of a LONG or a COMPLEX. A REAL has the first
LEAST, MOST = 1, 2  # that a NARROW can be

# The registers, which each search has for itself.
(
    TOP, END, FLOOR,  # of the arena
    ROOTS,  # the fields and globals that the program reads
    HAS_ARRAYS,  # so a number may be NumPy's. With WIDE_ARRAYS, one of 64 bits
    DEPTH,  # of the containers that a routine has entered
    MEMO_TOP, MEMO_END, MEMO,
    HOOKS, TYPES, FROZEN,  # of `python.py`
    BUFFER, BUFFER_END, CURSOR, DRESSES, IS_MIXED, FIRST_FROZEN, LAYOUTS, ALPHABET,  # for packing
    FIRST_OF_SEARCH,
) = range(21)  # fmt: skip
WIDE_ARRAYS = 2
DEEPEST = 200
LARGEST = 1 << 40  # items: more than any arena holds


@inline
def allocate(words: int) -> Word:
    address = get(TOP)
    if not likely(words <= get(END) - address >> 3):
        raise MemoryError
    put(TOP, address + 8 * words)
    return address


@inline
def whole(number: int) -> Value:
    """For a number that is known to fit."""
    return number << 1 | 1


@inline
def boolean(flag: Word) -> Value:
    return TRUE if flag else FALSE


@inline
def is_object(value: Value) -> bool:
    return value & 7 == 0


@inline
def is_object_of(value: Value, kind: int) -> bool:
    return is_object(value) and value[HEADER] & 255 == kind


@inline
def kind_of(value: Value) -> int:
    return value[HEADER] & 255 if likely(is_object(value)) else _kind_of_word(value)


def _kind_of_word(value: Value) -> int:
    if value & 3 == 2:
        return TEXT if value & 7 == SHORT_TEXT else TUPLE
    if value & 1:
        return INT
    return NOTHING if value == NONE else BOOL if value in (FALSE, TRUE) else OPAQUE


@inline
def variant_of(value: Value) -> int:
    return value[HEADER] >> VARIANT_SHIFT if is_object(value) else 0


@inline
def header_of(value: Value) -> int:
    return value[HEADER] if is_object(value) else 0


@inline
def plain(value: Value) -> Value:
    """The int or str that a boolean, an enum's member or a NumPy integer is equal to."""
    if value in (FALSE, TRUE):
        return whole(value == TRUE)
    return value[BASE] if is_object(value) and value[HEADER] & 255 in (ALIAS, NARROW) else value


@inline
def real(number: float) -> Value:
    if number != number:  # whether NaN is in a container depends on its identity
        raise UnsureError
    made = allocate(2)
    made[HEADER], made[NUMBER] = REAL, bits_of(number)
    return made


@inline
def real_in(value: Value) -> float:
    return from_bits(value[NUMBER])


@inline
def sequence(header: int, count: int) -> Value:
    """Its items are yet to be written."""
    made = allocate(count + 4)
    made[HEADER], made[COUNT], made[ITEMS], made[CAPACITY] = header, count, made + 32, count
    return made


@inline
def fit_a_word(first: Value, second: Value) -> bool:
    limit = 2 * PAIR_LIMIT
    return first & second & 1 and is_below(first + limit | second + limit, 2 * limit)


@inline
def short_pair(first: Value, second: Value) -> Value:
    return first >> 1 << 34 | (second >> 1 & 2 * PAIR_LIMIT - 1) << 4 | PAIR


@inline
def pair(first: Value, second: Value) -> Value:
    return (
        short_pair(first, second) if likely(fit_a_word(first, second)) else two_items(first, second)
    )


def two_items(first: Value, second: Value) -> Value:
    made = sequence(TUPLE, 2)
    made[ITEMS][0], made[ITEMS][1] = first, second
    return made


@inline
def first_of(short: Value) -> Value:
    return short >> 33 | 1


@inline
def second_of(short: Value) -> Value:
    return short << 30 >> 33 | 1


@inline
def letter(code: int) -> Value:
    return code << 8 | (WIDE_LETTER if code > 255 else 0) | 8 | SHORT_TEXT


@inline
def short_length(short: Value) -> int:
    return short >> 3 & 7


@inline
def is_mutable(kind: int) -> bool:
    return kind in (LIST, DEQUE, BYTEARRAY, SET, DICT)


@inline
def is_local(value: Value) -> bool:
    """Whether an object was made in this call, and is no field or global."""
    return get(FLOOR) <= value < get(END)


@inline
def require_local(value: Value) -> None:
    if not likely(is_local(value)):
        raise SharedError


@inline
def require(flag: Word) -> None:
    if not likely(flag):
        raise UnsureError


@inline
def descend() -> None:
    """Count a level of nesting. A call that fails need not climb back: the next begins at zero."""
    put(DEPTH, get(DEPTH) + 1)
    require(get(DEPTH) < DEEPEST)


@inline
def ascend() -> None:
    put(DEPTH, get(DEPTH) - 1)
