"""A frontier's keys in compiled code. Their types are learned by trying to compile the search."""

from typing import Any

from llvmlite import ir
from numba import types

from searchkit.compiler import primitives
from searchkit.compiler.internals import cgutils
from searchkit.compiler.intrinsics import native, raise_if
from searchkit.compiler.memory import fits
from searchkit.compiler.primitives import LONGEST_KEY, NAN_KEY, OtherKeysError
from searchkit.compiler.structs import refusal
from searchkit.errors import InputError
from searchkit.model import costs

_WORD = ir.IntType(64)
_SIGN = _WORD(-(2**63))


def _items(kind: Any) -> list[Any]:
    """The type in which each number of a key is held."""
    kinds = list(kind) if isinstance(kind, types.BaseTuple) else [kind]
    if not 0 < len(kinds) <= LONGEST_KEY or not all(fits(each, types.float64) for each in kinds):
        raise refusal(f"a key is a number or a tuple of up to {LONGEST_KEY} numbers, not {kind}")
    return [types.float64 if isinstance(each, types.Float) else types.int64 for each in kinds]


def _joined(kind: Any, like: Any) -> Any:
    """A sample of the keys that are like either."""
    ones, others = _items(kind), _items(like)
    places = range(max(len(ones), len(others)))
    items = [0.0 if types.float64 in ones[n : n + 1] + others[n : n + 1] else 0 for n in places]
    return tuple(items) if len(items) > 1 else items[0]


def _values(builder: Any, kind: Any, value: Any) -> list[tuple[Any, Any]]:
    if isinstance(kind, types.BaseTuple):
        return list(zip(kind, cgutils.unpack_tuple(builder, value, len(kind)), strict=True))
    return [(kind, value)]


def _held(context: Any, builder: Any, kind: Any, value: Any, like: Any, rounds: bool) -> Any:
    """A key in the types of `like`. One that is shorter precedes all that begin with it."""
    given, items = _values(builder, kind, value), []
    for place, target in enumerate(_items(like)):
        if place >= len(given):
            items.append(_SIGN if target == types.int64 else ir.DoubleType()(float("-inf")))
            continue
        source, item = given[place]
        held = context.cast(builder, item, source, target)
        if isinstance(source, types.Float):
            raise_if(
                context, builder, builder.fcmp_unordered("uno", held, held), InputError, NAN_KEY
            )
            if rounds:
                held = context.compile_internal(builder, costs.rounded, target(target), [held])
        elif target == types.float64:
            size = builder.fmul(held, held)
            is_lossy = builder.fcmp_ordered(">=", size, size.type(2.0**106))
            message = "a frontier with real keys cannot hold an integer key beyond 53 bits"
            raise_if(context, builder, is_lossy, OverflowError, message)
        items.append(held)
    is_tuple = isinstance(like, types.BaseTuple)
    return context.make_tuple(builder, like, items) if is_tuple else items[0]


@native(primitives.held_keys)
def _held_keys(typing: Any, key: Any, tie: Any, like: Any, uses_ties: Any) -> Any:
    wanted = _joined(key, like[0]), _joined(tie, like[1])
    if repr(wanted) != repr((_joined(like[0], like[0]), _joined(like[1], like[1]))):
        raise OtherKeysError(wanted)

    def lower(context: Any, builder: Any, call: Any, args: Any) -> Any:
        first = _held(context, builder, key, args[0], like[0], rounds=True)
        second = _held(context, builder, tie, args[1], like[1], rounds=False)
        second = builder.select(args[3], second, second.type(None))
        return context.make_tuple(builder, like, [first, second])

    return like(key, tie, like, types.boolean), lower


@native(primitives.leading)
def _leading(typing: Any, key: Any) -> Any:
    def lower(context: Any, builder: Any, call: Any, args: Any) -> Any:
        return _values(builder, key, args[0])[0][1]

    return _items(key)[0](key), lower


@native(primitives.entry_of)
def _entry_of(typing: Any, key: Any, tie: Any, age: Any, like: Any) -> Any:
    if not (fits(key, like[0]) and fits(tie, like[1])):
        raise refusal(f"this queue's keys and ties are like {like}, and here they are {key, tie}")
    entry = types.UniTuple(types.int64, len(_items(like[0]) + _items(like[1])) + 1)

    def lower(context: Any, builder: Any, call: Any, args: Any) -> Any:
        numbers = _values(builder, like[0], args[0]) + _values(builder, like[1], args[1])
        ordinals = [_ordinal(builder, number) for _, number in numbers]
        return context.make_tuple(builder, entry, [*ordinals, args[2]])

    return entry(like[0], like[1], types.int64, like), lower


def _ordinal(builder: Any, number: Any) -> Any:
    if number.type == _WORD:
        return builder.xor(number, _SIGN)
    bits = builder.bitcast(builder.fadd(number, number.type(0)), _WORD)
    return builder.xor(bits, builder.or_(builder.ashr(bits, _WORD(63)), _SIGN))


@native(primitives.from_ordinal)
def _from_ordinal(typing: Any, bits: Any, like: Any) -> Any:
    kind = _items(like)[0]

    def lower(context: Any, builder: Any, call: Any, args: Any) -> Any:
        if kind == types.int64:
            return builder.xor(args[0], _SIGN)
        flips = builder.or_(builder.ashr(builder.not_(args[0]), _WORD(63)), _SIGN)
        return builder.bitcast(builder.xor(args[0], flips), ir.DoubleType())

    return kind(types.int64, like), lower


@native(primitives.precedes)
def _precedes(typing: Any, entry: Any, other: Any) -> Any:
    def lower(context: Any, builder: Any, call: Any, args: Any) -> Any:
        wide = ir.IntType(64 * len(entry))
        joined = []
        for value in args:
            total = wide(0)
            for item in cgutils.unpack_tuple(builder, value, len(entry)):
                total = builder.or_(builder.shl(total, wide(64)), builder.zext(item, wide))
            joined.append(total)
        return builder.icmp_unsigned("<", *joined)

    return types.boolean(entry, entry), lower
