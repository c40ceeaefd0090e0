"""What a search calls: states go in and out as keys of `WIDTH` words.

A state's key is its bytes, if they fit. Otherwise the bytes are kept once in a pool, and the key
says where. Once dresses are mixed, all states go there, and equal ones share the first one's bytes.
"""

from searchkit.compiler.ordinary.runtime import (
    comparing,
    hashing,
    packing,
    python,
    reals,
    sequences,
    tables,
    unpacking,
)
from searchkit.compiler.ordinary.runtime.machine import *
from searchkit.compiler.ordinary.runtime.values import *

(
    WIDTH, BY_EQUALITY, HAS_REAL_COSTS, HAS_REAL_ESTIMATES, KEEPS_ACTIONS,
    ENTRIES,  # for each: its address or 0, its calls so far, and the call to be compared next
    GIVEN,  # a state's key, and the key of the action before it or 0
    FOUND, MOST_FOUND,  # for each child: its action's key if those are kept, its cost, its key
    CHILDREN, NEXT_CHILD, EXPANSIONS, KEPT_TOP,  # the latest expansion's values stay in the arena
    RESULT,
    POOL, POOL_USED, POOL_SIZE, INDEX, INDEX_MASK, POOLED, LONGEST,
    REGISTERS,
) = range(FIRST_OF_SEARCH, FIRST_OF_SEARCH + 22)  # fmt: skip
ANSWER, COMPARE, GROW, REFUSE, RECEIVE = range(python.FIRST_OWN_HOOK, python.FIRST_OWN_HOOK + 5)
ADDRESS, CALLS, DUE, ENTRY_WORDS = range(4)
STEP_WORDS = 3  # in the list of an expansion: the cost, the child and the action
_LONGEST_GAP = 16384  # calls between comparisons, and then a 64th of all so far
_CODE, _VALUE, _BYTES = 0, 2, 3  # with its COUNT, the words of a state that is pending
_PLACE = (1 << 32) - 1


def _ask(hook: int, number: int, note: Value, first: Value, second: Value) -> Value:
    arguments = sequence(TUPLE, 4)
    items = arguments[ITEMS]
    items[0], items[1], items[2], items[3] = whole(number), note, first, second
    put(DEPTH, 0)
    return python.ask(hook, arguments)


@inline
def _answer(number: int, first: Value, second: Value) -> Value:
    """Compiled code's, or else Python's."""
    entry, top = get(ENTRIES) + 8 * ENTRY_WORDS * number, get(TOP)
    entry[CALLS] += 1
    if not entry[ADDRESS]:
        return _ask(ANSWER, number, NONE, first, second)
    try:
        found = call_at(entry[ADDRESS], first, second)
    except Failure as error:
        if error & ERROR_MASK == IN_PYTHON:
            raise_again(error)
        put(TOP, top)
        return _ask(ANSWER, number, whole(error), first, second)
    if not likely(entry[CALLS] < entry[DUE]):
        calls = entry[CALLS]
        entry[DUE] = calls + (calls if calls < _LONGEST_GAP else _LONGEST_GAP + (calls >> 6))
        _ask(COMPARE, number, found, first, second)
    return found


def _refuse(error: int) -> int:
    """Leave an exception for the caller to raise."""
    if error & ERROR_MASK != IN_PYTHON:
        put(TOP, get(FLOOR))
        put(CHILDREN, 0)
        try:
            _ask(REFUSE, error, NONE, NONE, NONE)
        except Failure:
            return -1
    return -1


@inline
def _code_of(words: Word, count: int, value: Value) -> int:
    code = hashing.hash_of(value) if value else 0
    for place in range(0 if value else count):
        code = hashing.mixed(code, words[place])
    return unsigned_shift(code * tables.GOLDEN, 32)


def _pending(count: int, value: Value) -> Word:
    """The BUFFER's words, on their way into the pool. If a value is given, an equal one will do."""
    made = allocate(_BYTES + count)
    sequences.copy_words(made + 8 * _BYTES, get(BUFFER), count)
    made[_CODE], made[COUNT], made[_VALUE] = _code_of(get(BUFFER), count, value), count, value
    prefetch(get(INDEX), 8 * (made[_CODE] & get(INDEX_MASK)))
    return made


@inline
def _foresee(pending: Word) -> None:
    found = get(INDEX)[pending[_CODE] & get(INDEX_MASK)]
    prefetch(get(POOL), 8 * (found & _PLACE))


def _pooled(pending: Word) -> Word:
    """The key."""
    count, words, value = pending[COUNT], pending + 8 * _BYTES, pending[_VALUE]
    if get(POOL_USED) + count + 4 > get(POOL_SIZE) or 3 * get(POOLED) > 2 * get(INDEX_MASK):
        _ask(GROW, count, NONE, NONE, NONE)
    slot = code = pending[_CODE]
    while found := get(INDEX)[slot & get(INDEX_MASK)]:
        if unsigned_shift(found, 32) == code:
            known, same = get(POOL) + 8 * (found & _PLACE), 0
            while same < count and known[same] == words[same]:
                same += 1
            if same == count or (value and comparing.equal(unpacking.unpack(known), value)):
                return (found & _PLACE) << 8 | packing.POOLED
        slot += 1
    place = get(POOL_USED)
    sequences.copy_words(get(POOL) + 8 * place, words, count)
    get(INDEX)[slot & get(INDEX_MASK)] = code << 32 | place
    put(POOL_USED, place + count)
    put(POOLED, get(POOLED) + 1)
    put(LONGEST, count if count > get(LONGEST) else get(LONGEST))
    return place << 8 | packing.POOLED


def reindex(old: Word, size: int) -> int:
    for place in range(size):
        if old[place]:
            slot = unsigned_shift(old[place], 32)
            while get(INDEX)[slot & get(INDEX_MASK)]:
                slot += 1
            get(INDEX)[slot & get(INDEX_MASK)] = old[place]
    return 0


@inline
def _write_key(state: Value, key: Word) -> bool:
    """Whether it is pending. Its address is then the key's second word, until `_settle`."""
    count = packing.pack(state)
    if get(IS_MIXED) and not get(BY_EQUALITY):
        raise RefitError
    is_pending = count > get(WIDTH) or get(BY_EQUALITY)
    if is_pending:
        pending = _pending(count, state if get(BY_EQUALITY) else 0)
        get(BUFFER)[0], get(BUFFER)[1], count = packing.POOLED, pending, 2
    for place in range(get(WIDTH)):
        key[place] = get(BUFFER)[place] if place < count else 0
    return is_pending


@inline
def _settle(key: Word) -> None:
    if key[0] == packing.POOLED:
        key[0], key[1] = _pooled(key[1]), 0


@inline
def _value_at(key: Word) -> Value:
    return unpacking.unpack(
        get(POOL) + 8 * (key[0] >> 8) if key[0] & 255 == packing.POOLED else key
    )


@inline
def _number(value: Value, register: int) -> Word:
    """A cost or an estimate, as the search holds it."""
    return value >> 1 if likely(value & 1 and not get(register)) else _other_number(value, register)


def _other_number(value: Value, register: int) -> Word:
    is_real = is_object_of(value, REAL) or is_object_of(value, SINGLE)
    if get(register):
        return value[NUMBER] if is_real else bits_of(reals.exactly_real(plain(value)))
    if is_real:
        put(register, True)
        raise RefitError
    require(plain(value) & 1)
    return plain(value) >> 1


@inline
def _row_words() -> int:
    return 1 + get(KEEPS_ACTIONS) + get(WIDTH)


@inline
def _key_of_child(place: int) -> Word:
    return get(FOUND) + 8 * (_row_words() * place + 1 + get(KEEPS_ACTIONS))


def expand(entry: int) -> int:
    """Fill FOUND for the GIVEN state, and give the count of children."""
    put(TOP, get(FLOOR))
    put(CHILDREN, 0)
    put(DEPTH, 0)
    put(EXPANSIONS, get(EXPANSIONS) + 1)
    try:
        state, before = _value_at(get(GIVEN)), get(GIVEN) + 8 * get(WIDTH)
        arrival = sequence(TUPLE, before[0] != 0)
        if before[0]:
            before[0] ^= packing.NO_VALUE
            arrival[ITEMS][0] = _value_at(before)
        steps = _answer(entry, state, arrival if get(KEEPS_ACTIONS) else NONE)
        count, pending = steps[COUNT] // STEP_WORDS, 0
        require(count <= get(MOST_FOUND))
        for place in range(count):
            step, row = steps[ITEMS] + 8 * STEP_WORDS * place, get(FOUND) + 8 * _row_words() * place
            row[get(KEEPS_ACTIONS)] = _number(step[0], HAS_REAL_COSTS)
            if get(KEEPS_ACTIONS):
                size = packing.pack_apart(step[2])
                row[0] = (
                    get(BUFFER)[0] if size == 1 else _pooled(_pending(size, 0))
                ) ^ packing.NO_VALUE
            pending |= _write_key(step[1], _key_of_child(place))
        for place in range(count if pending else 0):  # so that they wait for memory together
            if _key_of_child(place)[0] == packing.POOLED:
                _foresee(_key_of_child(place)[1])
        for place in range(count if pending else 0):
            _settle(_key_of_child(place))
    except Failure as error:
        return _refuse(error)
    put(CHILDREN, steps)
    put(NEXT_CHILD, 0)
    put(KEPT_TOP, get(TOP))
    return count


@inline
def _given_state() -> Value:
    """It is usually the next of the latest children, which need not be unpacked."""
    put(TOP, get(KEPT_TOP) if get(CHILDREN) else get(FLOOR))
    put(DEPTH, 0)
    steps, given, place = get(CHILDREN), get(GIVEN), get(NEXT_CHILD)
    while steps and place * STEP_WORDS < steps[COUNT]:
        key, same = _key_of_child(place), 0
        while same < get(WIDTH) and key[same] == given[same]:
            same += 1
        if same == get(WIDTH):
            put(NEXT_CHILD, place)
            return steps[ITEMS][STEP_WORDS * place + 1]
        place += 1
    return _value_at(given)


def test(entry: int) -> int:
    try:
        return comparing.truth(_answer(entry, _given_state(), NONE))
    except Failure as error:
        return _refuse(error)


def estimate(entry: int) -> int:
    try:
        put(RESULT, _number(_answer(entry, _given_state(), NONE), HAS_REAL_ESTIMATES))
    except Failure as error:
        return _refuse(error)
    return 0


def encode(thing: Word) -> int:
    """Make a Python object the GIVEN state."""
    put(TOP, get(KEPT_TOP) if get(CHILDREN) else get(FLOOR))
    put(DEPTH, 0)
    try:
        _write_key(python.freeze(thing), get(GIVEN))
        _settle(get(GIVEN))
    except Failure as error:
        return _refuse(error)
    return 0


def decode(unused: int) -> int:
    """Hand the GIVEN state to Python."""
    try:
        _ask(RECEIVE, 0, _given_state(), NONE, NONE)
    except Failure as error:
        return _refuse(error)
    return 0
