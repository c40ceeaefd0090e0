"""Copy values out of Python's objects and into them, and call Python, through its C interface.

The built-in types are copied here. For all others, `heap.py` is called.
"""

from searchkit.compiler.ordinary.runtime import integers, iterating, sequences, tables
from searchkit.compiler.ordinary.runtime.machine import *
from searchkit.compiler.ordinary.runtime.values import *

FREEZE_OTHER, FREEZE_OPAQUE, REVIVE, CALL, FIRST_OWN_HOOK = range(5)  # places in the list of HOOKS
# TYPES has the addresses of these three, and then the address of the type of each kind.
SINGLETONS = None, False, True
_BEFORE_KINDS = len(SINGLETONS) - 1
_DEEPEST_FROZEN = DEEPEST // 2


@written(  # the registers are handed over too, so that LLVM knows that Python may change them
    "%r = call i64 @PyObject_CallObject(i64 %a0, i64 %a1, ptr %context); ret i64 %r",
    "declare i64 @PyObject_CallObject(i64, i64, ptr) nounwind",
)
def _call(function: Word, arguments: Word) -> Word: ...
@external("PyGILState_Ensure")
def _lock() -> Status: ...
@external("PyGILState_Release")
def _unlock(before: Word) -> None: ...
@external("Py_IncRef")
def _hold(thing: Word) -> None: ...
@external("Py_DecRef")
def _let_go(thing: Word) -> None: ...
@external("PyObject_Type")
def _type_of(thing: Word) -> Word: ...
@external("PyLong_AsLongLongAndOverflow")
def _read_integer(thing: Word, overflow: Word) -> Word: ...
@external("PyLong_FromLongLong")
def _new_integer(number: Word) -> Word: ...
@external("PyFloat_AsDouble")
def _read_real(thing: Word) -> float: ...
@external("PyFloat_FromDouble")
def _new_real(number: float) -> Word: ...
@external("PyUnicode_GetLength")
def _text_length(thing: Word) -> int: ...
@external("PyUnicode_ReadChar")
def _read_letter(thing: Word, place: int) -> Status: ...
@external("PyUnicode_FromKindAndData")
def _new_text(size: int, codes: Word, count: int) -> Word: ...
@external("PySequence_Tuple")
def _as_tuple(thing: Word) -> Word: ...
@external("PyTuple_New")
def _new_tuple(count: int) -> Word: ...
@external("PyTuple_Size")
def _tuple_length(thing: Word) -> int: ...
@external("PyTuple_GetItem")
def _tuple_item(thing: Word, place: int) -> Word: ...
@external("PyTuple_SetItem")
def _set_tuple_item(thing: Word, place: int, item: Word) -> Status: ...
@external("PyList_GetItem")
def _list_item(thing: Word, place: int) -> Word: ...
@external("PyDict_Values")
def _dict_values(thing: Word) -> Word: ...
@external("PyFrozenSet_New")
def _new_frozenset(items: Word) -> Word: ...


@inline
def _made(thing: Word) -> Word:
    if not thing:
        raise PythonError
    return thing


def _hook(number: int, arguments: Word) -> Word:
    """It takes over the tuple of arguments."""
    found = _call(_list_item(get(HOOKS), number), arguments)
    _let_go(arguments)
    return _made(found)


def _by_hook(number: int, thing: Word) -> Value:
    arguments = _made(_new_tuple(1))
    _hold(thing)
    _set_tuple_item(arguments, 0, thing)
    found = _hook(number, arguments)
    value = _read_integer(found, get(BUFFER))
    _let_go(found)
    return value


def freeze(thing: Word) -> Value:
    types, depth = get(TYPES), get(DEPTH)
    for place in range(_BEFORE_KINDS + 1):
        if thing == types[place]:
            return NONE + 8 * place
    own, kind = _type_of(thing), INT
    _let_go(own)
    if own != types[_BEFORE_KINDS + INT]:
        kind = TUPLE
        while kind < OPAQUE and own != types[_BEFORE_KINDS + kind]:
            kind += 1
    try:
        require(depth < _DEEPEST_FROZEN)
        put(DEPTH, depth + 1)
        value = _freeze_as(kind, thing)
    except Failure as error:
        if error != UNSURE:
            raise_again(error)
        value = _by_hook(FREEZE_OPAQUE, thing)
    put(DEPTH, depth)
    return value


def _freeze_as(kind: int, thing: Word) -> Value:
    if kind == INT:
        get(BUFFER)[0] = 0
        number = _read_integer(thing, get(BUFFER))
        return _by_hook(FREEZE_OTHER, thing) if get(BUFFER)[0] else integers.integer(widen(number))
    if kind == REAL:
        return real(_read_real(thing))
    if kind == OPAQUE:
        return _by_hook(FREEZE_OTHER, thing)
    if (
        kind not in (TUPLE, TEXT)
        and get(FROZEN)
        and (place := tables.find(get(FROZEN), thing | 1)) >= 0
    ):
        return get(FROZEN)[tables.VALUES][place]
    top = get(TOP)
    if kind == TEXT:
        made = sequence(TEXT, _text_length(thing))
        for place in range(made[COUNT]):
            made[ITEMS][place] = letter(_read_letter(thing, place))
    else:
        made = _frozen_items(
            kind if kind <= RANGE else LIST, _as_tuple(thing), thing * (kind == LIST)
        )
    if kind > RANGE:
        return _table(kind, made, thing)
    made = sequences.settled(made)
    if not is_object(made):
        put(TOP, top)
    return made


def _note(thing: Word, made: Value) -> None:
    """A container in the data is copied once, however many hold it, itself included."""
    if thing and get(FROZEN):
        tables.store(get(FROZEN), thing | 1, made)


def _frozen_items(kind: int, items: Word, thing: Word) -> Items:
    """It takes over the tuple."""
    try:
        made = sequence(kind, _tuple_length(_made(items)))
        _note(thing, made)
        for place in range(made[COUNT]):
            made[ITEMS][place] = freeze(_tuple_item(items, place))
    except Failure as error:
        _let_go(items)
        raise_again(error)
    _let_go(items)
    return made


def _table(kind: int, keys: Items, thing: Word) -> Value:
    made = tables.new_table(kind)
    if kind == DICT or keys[COUNT] > 64:
        tables.make_room(made, keys[COUNT] + 1)
    tables.add_members(made, keys)
    require(made[COUNT] == keys[COUNT])
    _note(thing, made)
    if kind != DICT and made[tables.INDEX] and get(FROZEN):
        tables.add_sieve(made)
    if kind == DICT:
        listed = _made(_dict_values(thing))
        values = _as_tuple(listed)
        _let_go(listed)
        sequences.copy_words(
            made[tables.VALUES], _frozen_items(LIST, values, 0)[ITEMS], keys[COUNT]
        )
    return made


def thaw(value: Value) -> Word:
    """A new reference."""
    kind = kind_of(value)
    if kind == INT:
        return _made(_new_integer(value >> 1))
    if kind == REAL:
        return _made(_new_real(real_in(value)))
    if kind in (NOTHING, BOOL, OBJECT, ALIAS, OPAQUE):
        require(is_object(value) or value <= TRUE)
        thing = value[SOURCE] if is_object(value) else get(TYPES)[value >> 3]
        _hold(thing)
        return thing
    if kind == TEXT:
        given = sequences.spread(value)
        codes = allocate(given[COUNT] + 1)
        for place in range(given[COUNT]):
            (codes + 4 * place)[0] = given[ITEMS][place] >> 8
        return _made(_new_text(4, codes, given[COUNT]))
    if NARROW <= kind <= COMPLEX:
        items = _thawed_items(two_items(whole(kind), whole(value)))
        return _hook(REVIVE, items)
    require(kind in (TUPLE, LIST, BYTES, BYTEARRAY, SET, FROZENSET, RECORD))
    given = value if kind == RECORD else iterating.items_of(value)
    if kind == TUPLE and not variant_of(value):
        return _thawed_items(given)
    if kind == FROZENSET:
        items = _thawed_items(given)
        thing = _new_frozenset(items)
        _let_go(items)
        return _made(thing)
    headed = sequence(LIST, 1)
    headed[ITEMS][0] = whole(value[HEADER])
    for place in range(given[COUNT]):
        sequences.push(headed, given[ITEMS][place])
    return _hook(REVIVE, _thawed_items(headed))


def _thawed_items(given: Items) -> Word:
    made = _made(_new_tuple(given[COUNT]))
    try:
        descend()
        for place in range(given[COUNT]):
            _set_tuple_item(made, place, thaw(given[ITEMS][place]))
        ascend()
    except Failure as error:
        _let_go(made)
        raise_again(error)
    return made


def ask(hook: int, arguments: Items) -> Value:
    """Call Python, from any thread."""
    before, thing, error = _lock(), 0, 0
    try:
        thing = _hook(hook, _thawed_items(arguments))
        value = freeze(thing)
    except Failure as caught:
        error = caught
    _let_go(thing)
    _unlock(before)
    if error:
        raise_again(error)
    return value


def call(arguments: Value) -> Value:
    """An `InPython`, the names of its keywords, their values, and its other arguments."""
    found = ask(CALL, arguments)
    require(not is_object_of(found, OPAQUE))
    return found


def frozen(thing: Word) -> Value:
    """For Python to call. It gives UNSET if the arena is full."""
    try:
        return freeze(thing)
    except Failure:
        return UNSET
