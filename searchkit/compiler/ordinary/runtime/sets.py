"""The operators of sets."""

from searchkit.compiler.ordinary.runtime import iterating, tables
from searchkit.compiler.ordinary.runtime.integers import AND, OR, SUBTRACT, XOR
from searchkit.compiler.ordinary.runtime.machine import *
from searchkit.compiler.ordinary.runtime.values import *


def sifted(one: Value, other: Value, kind: int, wanted: bool) -> Value:
    """The members of one set that are in the other, or those that are not."""
    if not one[ITEMS] and not other[ITEMS]:
        return tables.set_of_bits(
            kind, one[tables.BITS] & (other[tables.BITS] if wanted else ~other[tables.BITS])
        )
    made, given = tables.new_table(kind), tables.members(one)
    for place in range(given[COUNT]):
        if tables.has(other, given[ITEMS][place]) == wanted:
            tables.add_new(made, given[ITEMS][place])
    return made


def union(one: Value, other: Value, kind: int) -> Value:
    if not one[ITEMS] and not other[ITEMS]:
        return tables.set_of_bits(kind, one[tables.BITS] | other[tables.BITS])
    made = tables.copy_of(kind, one)
    tables.add_members(made, tables.members(other))
    return made


def is_within(one: Value, other: Value) -> bool:
    """Whether every key of one is in the other."""
    if not one[ITEMS] and not other[ITEMS]:
        return not one[tables.BITS] & ~other[tables.BITS]
    if one[COUNT] > other[COUNT]:
        return False
    given = tables.members(one)
    for place in range(given[COUNT]):  # noqa: SIM110
        if not tables.has(other, given[ITEMS][place]):
            return False
    return True


def as_set(value: Value) -> Value:
    if is_object_of(value, VIEW) and variant_of(value) == iterating.KEYS:
        return tables.set_of(SET, iterating.items_of(value))
    require(kind_of(value) in (SET, FROZENSET))
    return value


def binary(operation: int, one: Value, other: Value) -> Value:
    kind = SET if is_object_of(other, VIEW) else kind_of(one)
    kind, one, other = SET if kind == VIEW else kind, as_set(one), as_set(other)
    if operation == OR:
        return union(one, other, kind)
    if operation == AND and one[COUNT] >= other[COUNT]:
        return sifted(other, one, kind, True)
    require(operation in (SUBTRACT, AND, XOR))
    made = sifted(one, other, kind, operation == AND)
    if operation == XOR:
        tables.add_members(made, tables.members(sifted(other, one, kind, False)))
    return made
