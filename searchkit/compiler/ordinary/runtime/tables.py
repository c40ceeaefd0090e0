"""Sets and dicts: keys in the order of their coming, with a hashed index once there are many.

A set that has held only integers from 0 to 63 is one word of `BITS`, and has no `ITEMS`.
"""

from searchkit.compiler.ordinary.runtime import comparing, finding, hashing, lanes, sequences
from searchkit.compiler.ordinary.runtime.machine import *
from searchkit.compiler.ordinary.runtime.values import *

# USED counts the keys, with those that were removed and are UNSET. A slot of the INDEX holds the
# upper half of a key's hash above its place plus one.
VALUES, USED, INDEX, MASK, DEFAULT, WORDS = range(4, 10)
BITS = SIEVE = VALUES  # a large set in the data has a bit for each key's hash
_FEW = 2 * lanes.LANES  # keys that need no index. If they are objects, half as many
_PLACE = (1 << 32) - 1
GOLDEN = 0x9E3779B97F4A7C15
# The variants of a dict. A missing key gives a copy of the DEFAULT, if that is not UNSET.
COUNTER, WITH_DEFAULT, ORDERED = range(1, 4)


@inline
def new_table(header: int) -> Value:
    made = allocate(WORDS)
    made[HEADER], made[COUNT], made[ITEMS], made[CAPACITY] = header, 0, 0, 0
    made[VALUES], made[USED], made[INDEX] = 0, 0, 0
    return made


@inline
def set_of_bits(kind: int, bits: Word) -> Value:
    made = new_table(kind)
    made[BITS], made[COUNT] = bits, count_bits(bits)
    return made


@inline
def is_small(key: Value) -> bool:
    return key & ~126 == 1


@inline
def _is_dict(table: Value) -> bool:
    return table[HEADER] & 255 == DICT


def members(table: Value) -> Items:
    """The keys, without gaps. A dict's `VALUES` then match them."""
    if table[ITEMS] or not table[COUNT]:
        if table[USED] != table[COUNT]:
            make_room(table, table[CAPACITY])
        return table
    made, bits = sequence(LIST, table[COUNT]), table[BITS]
    for place in range(table[COUNT]):
        made[ITEMS][place] = whole(trailing_zeros(bits))
        bits &= bits - 1
    return made


def make_room(table: Value, capacity: int) -> None:
    """Move the keys into new arrays, and drop the gaps."""
    require(capacity < 1 << 31)
    keys, count, is_dict = allocate(capacity), 0, _is_dict(table)
    values: Word = allocate(capacity) if is_dict else 0
    bits = 0 if table[ITEMS] or is_dict else table[BITS]
    while bits:
        keys[count], count, bits = whole(trailing_zeros(bits)), count + 1, bits & bits - 1
    if table[USED] == table[COUNT] and not count:
        count = table[USED]
        sequences.copy_words(keys, table[ITEMS], count)
        sequences.copy_words(values, table[VALUES], count * is_dict)
    for place in range(0 if table[USED] == table[COUNT] else table[USED]):
        if table[ITEMS][place] != UNSET:
            keys[count] = table[ITEMS][place]
            if is_dict:
                values[count] = table[VALUES][place]
            count += 1
    size = 1 << 64 - leading_zeros(2 * capacity - 1 if capacity else 1)
    index: Word = allocate(size) if capacity > _FEW else 0
    table[ITEMS], table[VALUES], table[USED], table[CAPACITY] = keys, values, count, capacity
    table[INDEX], table[MASK] = index, size - 1
    if index:
        for slot in range(size):
            index[slot] = 0
        for place in range(count):
            _enter(table, keys[place], place)


@inline
def _code_of(key: Value) -> Word:
    code = hashing.hash_of(key) * GOLDEN
    return unsigned_shift((code ^ unsigned_shift(code, 32)) * GOLDEN, 32)


@inline
def _enter(table: Value, key: Value, place: int) -> None:
    slot = code = _code_of(key)
    while table[INDEX][slot & table[MASK]]:
        slot += 1
    table[INDEX][slot & table[MASK]] = code << 32 | place + 1


def find(table: Value, key: Value) -> int:
    """The key's place, or -1. In a set of bits, the place is the key."""
    if not (key & 3 and table[ITEMS]):
        return _find(table, key)
    keys, index = table[ITEMS], table[INDEX]
    if not index:
        used, later = (1 << table[USED]) - 1, keys + 8 * lanes.LANES
        if (lanes.matching(keys, 3, 0) | lanes.matching(later, 3, 0) << lanes.LANES) & used:
            return _find(table, key)
        same = (
            lanes.matching(keys, -1, key) | lanes.matching(later, -1, key) << lanes.LANES
        ) & used
        return trailing_zeros(same) if same else -1
    slot = code = _code_of(key)
    while found := index[slot & table[MASK]]:
        if unsigned_shift(found, 32) == code:
            return (found & _PLACE) - 1 if keys[(found & _PLACE) - 1] == key else _find(table, key)
        slot += 1
    return -1


def _find(table: Value, key: Value) -> int:
    """Where the key may equal one that is another word."""
    if not table[INDEX]:
        if table[ITEMS] and (
            same := lanes.matching(table[ITEMS], -1, key) & lanes.first_few(table[USED])
        ):
            return trailing_zeros(same)
        code = hashing.hash_of(key)  # it may have none
        if table[ITEMS]:
            return finding.place_of(table, key, 0, table[USED])
        is_there = is_small(code) and table[BITS] >> (code >> 1) & 1
        return code >> 1 if is_there and comparing.equal(code, key) else -1
    slot = code = _code_of(key)
    while found := table[INDEX][slot & table[MASK]]:
        place = (found & _PLACE) - 1
        if unsigned_shift(found, 32) == code and comparing.equal(table[ITEMS][place], key):
            return place
        slot += 1
    return -1


def add_sieve(target: Value) -> None:
    """For a set that will not change. Most keys that it lacks are then told by one bit."""
    size = (target[MASK] >> 3) + 1
    sieve = target[SIEVE] = allocate(size)
    for place in range(size):
        sieve[place] = 0
    for place in range(target[COUNT]):
        code = _code_of(target[ITEMS][place])
        sieve[code >> 6 & target[MASK] >> 3] |= 1 << (code & 63)


@inline
def is_sifted_out(container: Value, key: Value) -> bool:
    """Of a set."""
    if not (key & 3 and container[INDEX] and container[SIEVE]):
        return False
    code = _code_of(key)
    return not container[SIEVE][code >> 6 & container[MASK] >> 3] >> (code & 63) & 1


@inline
def has(table: Value, key: Value) -> bool:
    if not table[ITEMS] and is_small(key):
        return table[BITS] >> (key >> 1) & 1
    return find(table, key) >= 0


def append_key(table: Value, key: Value) -> int:
    """Add a key that is not there, and give its place."""
    if table[USED] == table[CAPACITY]:
        few = _FEW if key & 3 else lanes.LANES
        make_room(table, few if table[COUNT] < few else 4 * table[COUNT])
    place = table[USED]
    table[ITEMS][place], table[USED], table[COUNT] = key, place + 1, table[COUNT] + 1
    if table[INDEX]:
        _enter(table, key, place)
    return place


@inline
def add_new(target: Value, key: Value) -> None:
    if not target[ITEMS] and is_small(key):
        target[BITS] |= 1 << (key >> 1)
        target[COUNT] += 1
    else:
        append_key(target, key)


@inline
def add_member(target: Value, key: Value) -> None:
    if not target[ITEMS] and is_small(key):
        target[BITS] |= 1 << (key >> 1)
        target[COUNT] = count_bits(target[BITS])
    elif not (target[COUNT] or key & 3 == 0) or find(target, key) < 0:
        append_key(target, key)


def add_members(target: Value, given: Items) -> None:
    for place in range(given[COUNT]):
        add_member(target, given[ITEMS][place])


def set_of(kind: int, given: Items) -> Value:
    made = new_table(kind)
    add_members(made, given)
    return made


def store(target: Value, key: Value, value: Value) -> None:
    place = find(target, key)
    place = append_key(target, key) if place < 0 else place
    target[VALUES][place] = value


def store_all(target: Value, given: Value) -> None:
    require(is_object_of(given, DICT))
    for place in range(members(given)[COUNT]):
        store(target, given[ITEMS][place], given[VALUES][place])


def remove_at(table: Value, place: int) -> None:
    require_local(table)
    table[COUNT] -= 1
    if table[ITEMS]:
        table[ITEMS][place] = UNSET
    else:
        table[BITS] ^= 1 << place


def _copied(words: Word, count: int) -> Word:
    made = allocate(count)
    sequences.copy_words(made, words, count)
    return made


def copy_of(header: int, table: Value) -> Value:
    made = allocate(WORDS)
    sequences.copy_words(made, table, WORDS)
    made[HEADER] = header
    if table[INDEX] and table[USED] == table[COUNT]:
        made[ITEMS], made[INDEX] = (
            _copied(table[ITEMS], table[CAPACITY]),
            _copied(table[INDEX], table[MASK] + 1),
        )
        made[VALUES] = _copied(table[VALUES], table[CAPACITY]) if _is_dict(table) else 0
    elif table[ITEMS]:
        make_room(made, table[COUNT] + 1)
    return made
