"""The compiled versions of the functions in `bits.py`, `costs.py` and `primitives.py`."""

import random
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from searchkit.compiler import primitives, tuples
from searchkit.compiler.internals import cgutils
from searchkit.compiler.memory import fits, prefetch_at
from searchkit.compiler.structs import refusal
from searchkit.errors import InputError
from searchkit.model import costs, node
from searchkit.support import bits

NATIVE: dict[Callable[..., Any], Any] = {}
"""For a Python function, what compiled code calls in its place."""

_WORD = ir.IntType(64)
_GOLDEN = _WORD(0x9E3779B97F4A7C15 - 2**64)


def native(function: Callable[..., Any], **options: bool) -> Callable[[Callable[..., Any]], None]:
    def register(definition: Callable[..., Any]) -> None:
        NATIVE[function] = intrinsic(**options)(definition) if options else intrinsic(definition)

    return register


def raise_if(context: Any, builder: Any, condition: Any, error: type, *message: str) -> None:
    with cgutils.if_unlikely(builder, condition):
        context.call_conv.return_user_exc(builder, error, message)


@native(bits.word)
def _word(typing: Any, number: Any) -> Any:
    return types.int64(types.int64), lambda context, builder, call, args: args[0]


@native(bits.trailing_zeros)
def _trailing_zeros(typing: Any, number: Any) -> Any:
    def lower(context: Any, builder: Any, call: Any, args: Any) -> Any:
        return builder.cttz(args[0], cgutils.false_bit)

    return types.int64(types.int64), lower


@native(bits.count_bits)
def _count_bits(typing: Any, number: Any) -> Any:
    return types.int64(types.int64), lambda context, builder, call, args: builder.ctpop(args[0])


@native(bits.prefetch)
def _prefetch(typing: Any, array: Any, index: Any) -> Any:
    def lower(context: Any, builder: Any, call: Any, args: Any) -> Any:
        parts = context.make_array(array)(context, builder, args[0])
        offset = builder.mul(args[1], builder.extract_value(parts.strides, 0))
        prefetch_at(builder, cgutils.pointer_add(builder, parts.data, offset))
        return context.get_dummy_value()

    return types.none(array, types.int64), lower


@native(primitives.invoke)
def _invoke(typing: Any, address: Any, registers: Any, argument: Any) -> Any:
    def lower(context: Any, builder: Any, call: Any, args: Any) -> Any:
        function = builder.inttoptr(args[0], ir.FunctionType(_WORD, [_WORD, _WORD]).as_pointer())
        result = builder.call(function, args[1:])
        with cgutils.if_unlikely(builder, cgutils.is_neg_int(builder, result)):
            context.call_conv.return_exc(builder)
        return result

    return types.int64(types.int64, types.int64, types.int64), lower


def _uniform(state: Any, function: str) -> Any:
    if not isinstance(state, types.UniTuple):
        raise refusal(f"{function} needs a plain tuple whose items are all of one type")
    return types.unliteral(state)


@native(bits.replaced)
def _replaced(typing: Any, state: Any, index: Any, value: Any) -> Any:
    state = _uniform(state, "replaced")
    if not fits(value, state.dtype):
        raise refusal(f"replaced cannot put a {value} into a tuple of {state.dtype}")

    def lower(context: Any, builder: Any, call: Any, args: Any) -> Any:
        return tuples.with_item(context, builder, *args)

    return state(state, types.int64, state.dtype), lower


@native(bits.flipped)
def _flipped(typing: Any, state: Any, start: Any, stop: Any) -> Any:
    state = _uniform(state, "flipped")

    def lower(context: Any, builder: Any, call: Any, args: Any) -> Any:
        items, first, end = args
        outside = builder.or_(
            builder.icmp_unsigned(">", first, end),
            builder.icmp_unsigned(">", end, _WORD(len(state))),
        )
        message = "flipped needs 0 <= start <= stop <= len(state)"
        raise_if(context, builder, outside, IndexError, message)
        source, copy = (cgutils.alloca_once_value(builder, items) for _ in range(2))
        last = builder.sub(builder.add(first, end), _WORD(1))
        with cgutils.for_range(builder, end, start=first) as loop:
            item = builder.load(cgutils.gep_inbounds(builder, source, 0, loop.index))
            builder.store(
                item, cgutils.gep_inbounds(builder, copy, 0, builder.sub(last, loop.index))
            )
        return builder.load(copy)

    return state(state, types.int64, types.int64), lower


def _number(*kinds: Any) -> Any:
    """The type in which these numbers are added: int64 or float64."""
    for kind in kinds:
        if not fits(kind, types.float64):
            raise refusal(f"a cost or an estimate must be a number, and here it is {kind}")
    return types.float64 if any(isinstance(kind, types.Float) for kind in kinds) else types.int64


def _check(context: Any, builder: Any, value: Any) -> None:
    if value.type == _WORD:
        bad = cgutils.is_neg_int(builder, value)
    else:
        bad = builder.fcmp_unordered("<", value, value.type(0))
    raise_if(context, builder, bad, costs.BadCostError)


def _exactly(context: Any, builder: Any, operation: Any, *operands: Any) -> Any:
    value, overflowed = cgutils.unpack_tuple(builder, operation(*operands), 2)
    raise_if(context, builder, overflowed, OverflowError, "a path's cost overflows 64 bits")
    return value


@native(costs.checked)
def _checked(typing: Any, value: Any) -> Any:
    kind = _number(value)

    def lower(context: Any, builder: Any, call: Any, args: Any) -> Any:
        _check(context, builder, args[0])
        return args[0]

    return kind(kind), lower


@native(costs.extended)
def _extended(typing: Any, g: Any, step: Any) -> Any:
    kind = _number(g, step)

    def lower(context: Any, builder: Any, call: Any, args: Any) -> Any:
        _check(context, builder, args[1])
        if kind == types.float64:
            total, infinity = builder.fadd(*args), args[0].type(costs.INFINITY)
            with cgutils.if_unlikely(builder, builder.fcmp_ordered("==", total, infinity)):
                are_finite = builder.and_(*(builder.fcmp_ordered("<", a, infinity) for a in args))
                raise_if(context, builder, are_finite, InputError, costs.TOO_DEAR)
            return total
        return _exactly(context, builder, builder.sadd_with_overflow, *args)

    return kind(kind, kind), lower


@native(costs.priority)
def _priority(typing: Any, g: Any, h: Any, g_weight: Any, h_weight: Any) -> Any:
    kind = _number(g, h, g_weight, h_weight)

    def lower(context: Any, builder: Any, call: Any, args: Any) -> Any:
        pairs = args[0::2], args[1::2]
        if kind == types.float64:
            total = builder.fadd(*(builder.fmul(*pair) for pair in pairs))
            return context.compile_internal(builder, costs.rounded, kind(kind), [total])
        terms = [_exactly(context, builder, builder.smul_with_overflow, *pair) for pair in pairs]
        return _exactly(context, builder, builder.sadd_with_overflow, *terms)

    return kind(kind, kind, kind, kind), lower


def _shifted(cost: Any, share: float) -> Any:
    kind = _number(cost)

    def lower(context: Any, builder: Any, call: Any, args: Any) -> Any:
        return args[0] if kind == types.int64 else builder.fmul(args[0], args[0].type(1 + share))

    return kind(kind), lower


@native(costs.widened)
def _widened(typing: Any, cost: Any) -> Any:
    return _shifted(cost, costs.TOLERANCE)


@native(costs.narrowed)
def _narrowed(typing: Any, cost: Any) -> Any:
    return _shifted(cost, -costs.TOLERANCE)


@native(costs.exceeds)
def _exceeds(typing: Any, cost: Any, other: Any) -> Any:
    kind = _number(cost, other)

    def lower(context: Any, builder: Any, call: Any, args: Any) -> Any:
        if kind == types.int64:
            return builder.icmp_signed(">", *args)
        widest = builder.fmul(args[1], args[1].type(1 + costs.TOLERANCE))
        return builder.fcmp_ordered(">", args[0], widest)

    return types.boolean(kind, kind), lower


def _bit_patterns(context: Any, builder: Any, kind: Any, value: Any) -> list[Any]:
    """A word for each number in a value. Equal numbers get equal words, 0.0 and -0.0 too."""
    if isinstance(kind, types.BaseTuple):
        items = zip(kind, cgutils.unpack_tuple(builder, value, len(kind)), strict=True)
        return [word for item in items for word in _bit_patterns(context, builder, *item)]
    if isinstance(kind, types.Float):
        real = context.cast(builder, value, kind, types.float64)
        return [builder.bitcast(builder.fadd(real, real.type(0)), _WORD)]
    return [context.cast(builder, value, kind, types.int64)]


@native(primitives.scramble)
def _scramble(typing: Any, state: Any) -> Any:
    def lower(context: Any, builder: Any, call: Any, args: Any) -> Any:
        def folded(word: Any) -> Any:
            return builder.xor(word, builder.lshr(word, _WORD(32)))

        # A sum of products, which the processor works out side by side, and one more mixing.
        total, factors = _WORD(0), random.Random(0)
        for word in _bit_patterns(context, builder, state, args[0]):
            factor = _WORD(bits.word(factors.getrandbits(64) | 1))
            total = builder.add(total, builder.mul(folded(word), factor))
        return builder.lshr(builder.mul(folded(total), _GOLDEN), _WORD(32))

    return types.int64(state), lower


@native(primitives.reread)
def _reread(typing: Any, cell: Any) -> Any:
    def lower(context: Any, builder: Any, call: Any, args: Any) -> Any:
        address = builder.bitcast(builder.extract_value(args[0], 0), _WORD.as_pointer())
        return builder.load_atomic(address, "monotonic", 8)

    return types.int64(cell), lower


@native(primitives.choose)
def _choose(typing: Any, condition: Any, then: Any, otherwise: Any) -> Any:
    kind = typing.unify_pairs(types.unliteral(then), types.unliteral(otherwise))

    def lower(context: Any, builder: Any, call: Any, args: Any) -> Any:
        return tuples.select(builder, *args)

    return kind(types.boolean, kind, kind), lower


@native(primitives.lent, prefer_literal=True)
def _lent(typing: Any, borrower: Any, name: Any, lender: Any) -> Any:
    def lower(context: Any, builder: Any, call: Any, args: Any) -> Any:
        if name.literal_value not in borrower.borrowed:  # no code reads it
            return args[0]
        place = 1 + borrower.borrowed.index(name.literal_value)
        return builder.insert_value(args[0], args[2], place)

    return borrower(borrower, name, lender), lower


@native(node.node_of)
def _node_of(typing: Any, fields: Any) -> Any:
    kind = types.BaseTuple.from_types([types.unliteral(field) for field in fields], node.Record)

    def lower(context: Any, builder: Any, call: Any, args: Any) -> Any:
        items = zip(fields, kind, cgutils.unpack_tuple(builder, args[0]), strict=True)
        cast = [context.cast(builder, item, given, plain) for given, plain, item in items]
        return context.make_tuple(builder, kind, cast)

    return kind(fields), lower


@native(node.deeper)
def _deeper(typing: Any, depth: Any) -> Any:
    def lower(context: Any, builder: Any, call: Any, args: Any) -> Any:
        return args[0] if depth == types.none else builder.add(args[0], _WORD(1))

    return depth(depth), lower
