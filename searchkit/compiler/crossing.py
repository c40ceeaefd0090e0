"""Carry an object's fields into its struct and back: at a call's ends, and around a callback.

Numbers go both ways. `Slots` go in again after a callback, which may have grown them. All other
fields go in once. The functions that do this are made in the module of the call's wrapper, and a
struct holds the address of its own, so a callback costs its caller a few instructions.
"""

import functools
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import NativeValue, unbox

from searchkit.compiler.internals import cgutils
from searchkit.compiler.memory import SlotsType, slots_of
from searchkit.compiler.structs import ONLY_READ, ONLY_WRITE, SYNC, Struct

_WORD = ir.IntType(64)
_ONE_WAY = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t])


@unbox(Struct)
def _unbox(struct: Struct, instance: Any, c: Any) -> Any:
    context, builder = c.context, c.builder
    pointer = cgutils.alloca_once(builder, _body(context, struct).pointee)
    cleanups: list[Callable[[], None]] = []
    _fill(c, struct, pointer, instance, cleanups)
    _run(context, builder, _read, struct, pointer)

    def cleanup() -> None:
        with c.pyapi.err_push():  # a callback's exception waits meanwhile
            _run(context, builder, _write, struct, pointer)
            for step in reversed(cleanups):
                step()

    value = struct.at(context, builder, pointer)
    return NativeValue(value, is_error=c.pyapi.c_api_error(), cleanup=cleanup)


def _body(context: Any, struct: Struct) -> Any:
    return context.get_value_type(struct).elements[0]


def _fill(
    c: Any, struct: Struct, pointer: Any, instance: Any, cleanups: list[Callable[[], None]]
) -> None:
    builder = c.builder
    builder.store(instance, struct.instance(builder, pointer))
    if struct.callbacks or struct.is_shared:
        caller = _function(c.context, builder.module, _call_back, struct, SYNC)
        builder.store(builder.bitcast(caller, cgutils.voidptr_t), struct.caller(builder, pointer))
    for name, kind in struct.owned.items():
        if name in struct.numbers or isinstance(kind, SlotsType):
            continue
        field = c.pyapi.object_getattr(instance, _interned(c.context, builder, name))
        cleanups.append(functools.partial(c.pyapi.decref, field))
        address = struct.address(builder, pointer, name)
        if isinstance(kind, Struct):
            _fill(c, kind, address, field, cleanups)
        else:
            builder.store(value := c.unbox(kind, field).value, address)
            cleanups.append(functools.partial(c.context.nrt.decref, builder, kind, value))


def _run(context: Any, builder: Any, body: Any, struct: Struct, pointer: Any) -> None:
    function = _function(context, builder.module, body, struct, _ONE_WAY)
    builder.call(function, [builder.bitcast(pointer, cgutils.voidptr_t)])


def _function(context: Any, module: Any, body: Any, struct: Struct, shape: Any) -> Any:
    """It spends its time in Python's own functions, so it is not worth optimising."""
    function = cgutils.get_or_insert_function(module, shape, f"{body.__name__}.{struct.name}")
    if function.is_declaration:
        function.linkage = "internal"
        for attribute in "noinline", "optnone":
            function.attributes.add(attribute)
        builder = ir.IRBuilder(function.append_basic_block())
        pointer = builder.bitcast(function.args[0], _body(context, struct))
        found = body(context, builder, struct, pointer, *function.args[1:])
        builder.ret_void() if found is None else builder.ret(found)
    return function


def _read(context: Any, builder: Any, struct: Struct, pointer: Any) -> None:
    api, instance = context.get_python_api(builder), builder.load(struct.instance(builder, pointer))
    for name, kind in struct.owned.items():
        address = struct.address(builder, pointer, name)
        if isinstance(kind, Struct):
            _run(context, builder, _read, kind, address)
        elif name in struct.numbers or isinstance(kind, SlotsType):
            field = api.object_getattr(instance, _interned(context, builder, name))
            if isinstance(kind, SlotsType):
                array = api.object_getattr(field, _interned(context, builder, "memory"))
                builder.store(slots_of(context, builder, kind, array), address)
                api.decref(array)
            else:
                builder.store(value := _number(api, kind, field), address)
                builder.store(value, struct.shadow(builder, pointer, name))
            api.decref(field)


def _number(api: Any, kind: Any, number: Any) -> Any:
    if kind == types.boolean:
        return cgutils.is_true(api.builder, api.object_istrue(number))
    return api.float_as_double(number) if kind == types.float64 else api.long_as_longlong(number)


def _write(context: Any, builder: Any, struct: Struct, pointer: Any) -> None:
    """Only what has changed, since an object that compiled code merely reads may be frozen."""
    api, instance = context.get_python_api(builder), builder.load(struct.instance(builder, pointer))
    for name, kind in struct.owned.items():
        address = struct.address(builder, pointer, name)
        if isinstance(kind, Struct):
            _run(context, builder, _write, kind, address)
        elif name in struct.numbers:
            shadow = struct.shadow(builder, pointer, name)
            now, before = builder.load(address), builder.load(shadow)
            bits = [
                builder.bitcast(v, _WORD) if kind == types.float64 else v for v in (now, before)
            ]
            with builder.if_then(builder.icmp_unsigned("!=", *bits)):
                builder.store(now, shadow)
                boxed = api.from_native_value(kind, now)
                api.object_setattr(instance, _interned(context, builder, name), boxed)
                api.decref(boxed)


def _call_back(context: Any, builder: Any, struct: Struct, pointer: Any, order: Any) -> Any:
    """Write the fields, call the method that `order` names, and read them. False is an error."""
    api = context.get_python_api(builder)
    lock = api.gil_ensure()
    code = builder.ptrtoint(order, cgutils.intp_t)
    writes, reads = (builder.icmp_unsigned("!=", code, only) for only in (ONLY_READ, ONLY_WRITE))
    with builder.if_then(writes):
        _run(context, builder, _write, struct, pointer)
    with builder.if_then(builder.and_(writes, reads)):
        shape = ir.FunctionType(api.pyobj, [api.pyobj, api.cstring, api.cstring], var_arg=True)
        call = cgutils.get_or_insert_function(builder.module, shape, "PyObject_CallMethod")
        instance = builder.load(struct.instance(builder, pointer))
        api.decref(builder.call(call, [instance, order, api.cstring(None)]))
    with builder.if_then(reads), api.err_push(keep_new=True):
        _run(context, builder, _read, struct, pointer)
    is_well = builder.not_(api.c_api_error())
    api.gil_release(lock)
    return is_well


def _interned(context: Any, builder: Any, name: str) -> Any:
    """A Python string that is made on the first call and then kept."""
    module, pointer = builder.module, cgutils.voidptr_t
    shape = ir.FunctionType(pointer, [])
    function = cgutils.get_or_insert_function(module, shape, f"interned.{name}")
    if function.is_declaration:
        function.linkage = "internal"
        function.attributes.add("noinline")
        inner = ir.IRBuilder(function.append_basic_block())
        kept = cgutils.add_global_variable(module, pointer, f"name.{name}")
        kept.linkage, kept.initializer = "internal", pointer(None)
        with cgutils.if_unlikely(inner, cgutils.is_null(inner, inner.load(kept))):
            shape = ir.FunctionType(pointer, [pointer])
            intern = cgutils.get_or_insert_function(module, shape, "PyUnicode_InternFromString")
            inner.store(inner.call(intern, [context.insert_const_string(module, name)]), kept)
        inner.ret(inner.load(kept))
    return builder.call(function, [])
