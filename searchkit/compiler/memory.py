"""`Slots` in compiled code: a pointer and a length, with packed loads and stores."""

import operator
from collections.abc import Callable, Iterator
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import NativeValue, lower_builtin, models, register_model, unbox

from searchkit.compiler.internals import cgutils, templates
from searchkit.compiler.primitives import Place
from searchkit.compiler.structs import Unpickled

_WORD = ir.IntType(64)


class SlotsType(Unpickled):
    """`stored` is the type in memory, and `loaded` the one that code sees."""

    def __init__(self, sample: Any) -> None:
        self.stored = numba.typeof(_mapped(sample, lambda leaf: None if _is_place(leaf) else leaf))
        self.loaded = numba.typeof(_mapped(sample, _widened))
        super().__init__(f"Slots({self.stored} as {self.loaded})")


def _mapped(sample: Any, change: Callable[[Any], Any]) -> Any:
    if isinstance(sample, tuple):
        return getattr(sample, "_make", tuple)(_mapped(item, change) for item in sample)
    return change(sample)


def _widened(leaf: Any) -> Any:
    return leaf.item() if isinstance(leaf, np.generic) else 0 if _is_place(leaf) else leaf


def _is_place(leaf: Any) -> bool:
    return isinstance(leaf, Place)


@register_model(SlotsType)
class _Model(models.StructModel):
    def __init__(self, manager: Any, slots: SlotsType) -> None:
        super().__init__(manager, slots, [("data", types.voidptr), ("length", types.int64)])


@unbox(SlotsType)
def _unbox(slots: SlotsType, instance: Any, c: Any) -> Any:
    array = c.pyapi.object_getattr_string(instance, "memory")
    value = slots_of(c.context, c.builder, slots, array)
    c.pyapi.decref(array)
    return NativeValue(value)


def slots_of(context: Any, builder: Any, slots: SlotsType, array: Any) -> Any:
    # NumPy's C interface fixes the start of an array object: its header, data, nd, dimensions.
    header = ir.ArrayType(ir.IntType(8), object.__basicsize__)
    layout = ir.LiteralStructType([header, cgutils.voidptr_t, cgutils.int32_t, _WORD.as_pointer()])
    fields = builder.bitcast(array, layout.as_pointer())
    data, shape = (builder.load(cgutils.gep_inbounds(builder, fields, 0, n)) for n in (1, 3))
    return cgutils.make_anonymous_struct(builder, [data, builder.load(shape)])


def _leaves(kind: Any) -> Iterator[Any]:
    """The numbers in a type, in the order in which they are stored."""
    if isinstance(kind, types.BaseTuple):
        for item in kind:
            yield from _leaves(item)
    elif kind != types.none:
        yield kind


def _addresses(context: Any, builder: Any, slots: SlotsType, value: Any, index: Any) -> list[Any]:
    stored = [context.get_data_type(leaf) for leaf in _leaves(slots.stored)]
    record = ir.LiteralStructType(stored, packed=True)
    first = builder.bitcast(builder.extract_value(value, 0), record.as_pointer())
    return [cgutils.gep_inbounds(builder, first, index, place) for place in range(len(stored))]


def _load(
    context: Any, builder: Any, stored: Any, loaded: Any, addresses: Iterator[Any], index: Any
) -> Any:
    if isinstance(stored, types.BaseTuple):
        pairs = zip(stored, loaded, strict=True)
        items = [_load(context, builder, *pair, addresses, index) for pair in pairs]
        return context.make_tuple(builder, loaded, items)
    if stored == types.none:
        return context.get_dummy_value() if loaded == types.none else index
    value = context.unpack_value(builder, stored, next(addresses), align=1)
    return context.cast(builder, value, stored, loaded)


def _store(
    context: Any, builder: Any, given: Any, value: Any, stored: Any, addresses: Iterator[Any]
) -> None:
    if isinstance(stored, types.BaseTuple):
        for place, (item, target) in enumerate(zip(given, stored, strict=True)):
            _store(context, builder, item, builder.extract_value(value, place), target, addresses)
    elif stored != types.none:
        narrow = context.cast(builder, value, given, stored)
        if isinstance(stored, types.Integer) and isinstance(given, types.Integer):
            back = context.cast(builder, narrow, stored, given)
            lost = builder.icmp_signed("!=", back, value)
            if not given.signed and stored.signed:
                lost = builder.or_(lost, cgutils.is_neg_int(builder, narrow))
            with cgutils.if_unlikely(builder, lost):
                message = f"a value does not fit the {stored.bitwidth} bits that are kept for it"
                context.call_conv.return_user_exc(builder, OverflowError, (message,))
        context.pack_value(builder, stored, narrow, next(addresses), align=1)


def fits(given: Any, kind: Any) -> bool:
    """Whether values of the given type can be stored as `kind` with nothing lost unnoticed."""
    given = types.unliteral(given)
    if isinstance(kind, types.BaseTuple):
        if not isinstance(given, types.BaseTuple) or len(given) != len(kind):
            return False
        return all(map(fits, given, kind))
    if isinstance(given, types.IntEnumMember):
        given = given.dtype
    if isinstance(kind, types.Float):
        return isinstance(given, types.Float | types.Integer | types.Boolean)
    if isinstance(kind, types.Integer):
        return isinstance(given, types.Integer | types.Boolean)
    return bool(given == kind)


@templates.infer_global(operator.getitem)
class _GetItem(templates.AbstractTemplate):
    def generic(self, args: Any, kws: Any) -> Any:
        if isinstance(args[0], SlotsType):
            return templates.signature(args[0].loaded, args[0], types.int64)
        return None


@templates.infer_global(operator.setitem)
class _SetItem(templates.AbstractTemplate):
    def generic(self, args: Any, kws: Any) -> Any:
        if isinstance(args[0], SlotsType) and fits(args[2], args[0].loaded):
            return templates.signature(types.none, args[0], types.int64, args[2])
        return None


@templates.infer_global(len)
class _Length(templates.AbstractTemplate):
    def generic(self, args: Any, kws: Any) -> Any:
        return templates.signature(types.int64, *args) if isinstance(args[0], SlotsType) else None


@templates.infer_getattr
class _Methods(templates.AttributeTemplate):
    key = SlotsType

    @templates.bound_function("slots.prefetch")
    def resolve_prefetch(self, slots: SlotsType, args: Any, kws: Any) -> Any:
        return templates.signature(types.none, types.int64)


@lower_builtin(operator.getitem, SlotsType, types.Integer)
def _get_item(context: Any, builder: Any, call: Any, args: Any) -> Any:
    slots = call.args[0]
    addresses = iter(_addresses(context, builder, slots, *args))
    return _load(context, builder, slots.stored, slots.loaded, addresses, args[1])


@lower_builtin(operator.setitem, SlotsType, types.Integer, types.Any)
def _set_item(context: Any, builder: Any, call: Any, args: Any) -> Any:
    slots, _, given = call.args
    addresses = iter(_addresses(context, builder, slots, *args[:2]))
    _store(context, builder, given, args[2], slots.stored, addresses)
    return context.get_dummy_value()


@lower_builtin(len, SlotsType)
def _length(context: Any, builder: Any, call: Any, args: Any) -> Any:
    return builder.extract_value(args[0], 1)


@lower_builtin("slots.prefetch", SlotsType, types.Integer)
def _prefetch(context: Any, builder: Any, call: Any, args: Any) -> Any:
    prefetch_at(builder, _addresses(context, builder, call.args[0], *args)[0])
    return context.get_dummy_value()


def prefetch_at(builder: Any, address: Any) -> None:
    shape = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, *[cgutils.int32_t] * 3])
    function = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
    for_reading, keep_near, is_data = map(cgutils.int32_t, (0, 3, 1))
    builder.call(
        function, [builder.bitcast(address, cgutils.voidptr_t), for_reading, keep_near, is_data]
    )
