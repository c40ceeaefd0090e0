"""What is particular to dicts, default dicts and counters."""

from searchkit.compiler.ordinary.runtime import comparing, converting, memo, operators, tables
from searchkit.compiler.ordinary.runtime.integers import ADD, AND, OR, SUBTRACT
from searchkit.compiler.ordinary.runtime.machine import *
from searchkit.compiler.ordinary.runtime.values import *


def new_dict(variant: int, default: Value = ...) -> Value:
    made = tables.new_table(DICT | variant << VARIANT_SHIFT)
    made[tables.DEFAULT] = default
    return made


def is_counter(value: Value) -> bool:
    return is_object_of(value, DICT) and variant_of(value) == tables.COUNTER


@inline
def value_for(table: Value, key: Value) -> Value:
    place = tables.find(table, key)
    return table[tables.VALUES][place] if likely(place >= 0) else _missing(table, key)


def _missing(table: Value, key: Value) -> Value:
    if is_counter(table):
        return whole(0)
    if variant_of(table) != tables.WITH_DEFAULT:
        raise KeyError
    require(table[tables.DEFAULT] != UNSET)
    made = converting.copied(table[tables.DEFAULT], False)
    if is_local(table):
        tables.store(table, key, made)
        return made
    require((kept := memo.keep(table, key, made)) != UNSET)  # as Python's, this key stays
    return kept


def binary(operation: int, one: Value, other: Value) -> Value:
    if is_counter(one) and is_counter(other):
        return _with_counters(operation, one, other)
    require(operation == OR and one[HEADER] == header_of(other) == DICT)
    made = tables.copy_of(DICT, one)
    tables.store_all(made, other)
    return made


def _with_counters(operation: int, one: Value, other: Value) -> Value:
    require(operation in (ADD, SUBTRACT, AND, OR))
    made, both = new_dict(tables.COUNTER, UNSET), tables.copy_of(DICT, one)
    tables.store_all(both, other)
    for place in range(both[COUNT]):
        key = both[ITEMS][place]
        count, its = value_for(one, key), value_for(other, key)
        require(count & its & 1)
        if operation <= SUBTRACT:
            count = operators.binary(operation, count, its)
        elif comparing.is_before(count, its) == (operation == OR):
            count = its
        if comparing.is_before(whole(0), count):
            tables.store(made, key, count)
    return made
