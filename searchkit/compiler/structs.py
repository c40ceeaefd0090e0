"""An object of a compilable class, in compiled code: a pointer to a struct of its fields.

The struct is filled on each call and lives on the caller's stack. Nested objects are embedded,
methods are inlined, and numbers that the call has changed are written back to the object.
"""

import functools
from collections.abc import Callable, Mapping
from typing import Any

from llvmlite import ir
from numba.core import cgutils, errors, imputils, types
from numba.core.registry import cpu_target
from numba.core.typing import signature
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_getattr
from numba.extending import NativeValue, models, register_model, unbox

REASON = "searchkit: "  # begins a line of a Numba error that we wrote for the user to read


def refusal(reason: str) -> Exception:
    error: Exception = errors.TypingError(f"\n{REASON}{reason}\n")
    return error


class Unpickled(types.Type):
    """A type that the disk cache knows only by name: loaded code needs no more."""

    def __reduce__(self) -> tuple[Any, ...]:
        return types.Opaque, (self.name,)


class Struct(Unpickled):
    """`methods` and `getters` hold dispatchers; `refused` says why a member cannot be used."""

    def __init__(
        self,
        name: str,
        fields: Mapping[str, Any],
        methods: Mapping[str, Any],
        getters: Mapping[str, Any],
        functions: Mapping[str, Any],
        refused: Mapping[str, str],
    ) -> None:
        self.fields, self.methods, self.getters = fields, methods, getters
        self.functions, self.refused = functions, refused
        super().__init__(name)


@register_model(Struct)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, struct: Struct) -> None:
        members = [
            manager[kind].get_value_type().pointee
            if isinstance(kind, Struct)
            else manager[kind].get_value_type()
            for kind in struct.fields.values()
        ]
        super().__init__(manager, struct, ir.LiteralStructType(members).as_pointer())


def _address(builder: Any, struct: Struct, pointer: Any, name: str) -> Any:
    return cgutils.gep_inbounds(builder, pointer, 0, list(struct.fields).index(name))


@unbox(Struct)
def _unbox(struct: Struct, instance: Any, c: Any) -> Any:
    pointer = cgutils.alloca_once(c.builder, c.context.get_value_type(struct).pointee)
    cleanups: list[Callable[[], None]] = []
    _fill(c, struct, pointer, instance, cleanups)

    def cleanup() -> None:
        for step in reversed(cleanups):
            step()

    return NativeValue(pointer, is_error=c.pyapi.c_api_error(), cleanup=cleanup)


def _fill(
    c: Any, struct: Struct, pointer: Any, instance: Any, cleanups: list[Callable[[], None]]
) -> None:
    for name, kind in struct.fields.items():
        field = c.pyapi.object_getattr(instance, interned(c, name))
        cleanups.append(functools.partial(c.pyapi.decref, field))
        address = _address(c.builder, struct, pointer, name)
        if isinstance(kind, Struct):
            _fill(c, kind, address, field, cleanups)
            continue
        value = c.unbox(kind, field).value
        c.builder.store(value, address)
        if kind in (types.int64, types.float64, types.boolean):
            cleanups.append(functools.partial(_write_back, c, instance, name, kind, value, address))
        else:
            cleanups.append(functools.partial(c.context.nrt.decref, c.builder, kind, value))


def interned(c: Any, name: str) -> Any:
    """A Python string that is made on the first call and then kept."""
    module, builder = c.builder.module, c.builder
    kept = cgutils.add_global_variable(module, c.pyapi.pyobj, f"name.{name}")
    kept.linkage, kept.initializer = "internal", c.pyapi.pyobj(None)
    with cgutils.if_unlikely(builder, cgutils.is_null(builder, builder.load(kept))):
        shape = ir.FunctionType(c.pyapi.pyobj, [c.pyapi.cstring])
        intern = cgutils.get_or_insert_function(module, shape, "PyUnicode_InternFromString")
        builder.store(builder.call(intern, [c.context.insert_const_string(module, name)]), kept)
    return builder.load(kept)


def _write_back(c: Any, instance: Any, name: str, kind: Any, before: Any, address: Any) -> None:
    after = c.builder.load(address)
    bits = [
        c.builder.bitcast(v, ir.IntType(64)) if kind == types.float64 else v
        for v in (before, after)
    ]
    with c.builder.if_then(c.builder.icmp_unsigned("!=", *bits)):
        boxed = c.pyapi.from_native_value(kind, after)
        c.pyapi.object_setattr(instance, interned(c, name), boxed)
        c.pyapi.decref(boxed)


@infer_getattr
class _Attributes(AttributeTemplate):
    key = Struct

    def generic_resolve(self, struct: Struct, name: str) -> Any:
        if name in struct.fields:
            return struct.fields[name]
        if name in struct.methods:
            return types.BoundFunction(_call_template(name), struct)
        if name in struct.functions:
            return types.Dispatcher(struct.functions[name])
        if name in struct.getters:
            return _call_type(self.context, struct.getters[name], (struct,), {}).return_type
        if name in struct.refused:
            raise refusal(f"'{name}' is {struct.refused[name]}")
        raise refusal(f"{struct.name.rpartition('_')[0]} has no attribute '{name}'")


_compiling: list[tuple[Any, Struct]] = []


def _call_type(context: Any, method: Any, args: tuple[Any, ...], kws: Any) -> Any:
    if (method, args[0]) in _compiling:
        raise refusal(f"'{method.py_func.__name__}' is recursive; use a loop")
    _compiling.append((method, args[0]))
    try:
        return types.Dispatcher(method).get_call_type(context, args, kws)
    finally:
        _compiling.pop()


def _call(context: Any, builder: Any, method: Any, call: Any, args: Any) -> Any:
    function = context.get_function(types.Dispatcher(method), call)
    context.add_linking_libs(getattr(function, "libs", ()))
    return function(builder, args)


@functools.cache
def _call_template(name: str) -> type:
    class Call(AbstractTemplate):
        key = (Struct, name)

        def generic(self, args: tuple[Any, ...], kws: Any) -> Any:
            args = tuple(map(types.unliteral, args))
            return _call_type(
                self.context, self.this.methods[name], (self.this, *args), kws
            ).as_method()

    def lower(context: Any, builder: Any, call: Any, args: Any) -> Any:
        return _call(context, builder, call.args[0].methods[name], call, args)

    cpu_target.target_context.insert_func_defn(
        [(lower, Call.key, (Struct, types.VarArg(types.Any)))]
    )
    return Call


@imputils.lower_getattr_generic(Struct)
def _get(context: Any, builder: Any, struct: Struct, pointer: Any, name: str) -> Any:
    if name in struct.functions:
        return context.get_dummy_value()
    if name in struct.getters:
        getter = struct.getters[name]
        call = _call_type(context.typing_context, getter, (struct,), {})
        return _call(context, builder, getter, signature(call.return_type, struct), [pointer])
    kind, address = struct.fields[name], _address(builder, struct, pointer, name)
    if isinstance(kind, Struct):
        return address
    value = builder.load(address)
    if isinstance(kind, types.Array):
        # The array outlives the call, so it needs no reference counting: that would cost time,
        # and a generator would never give its reference back.
        array = context.make_array(kind)(context, builder, value)
        array.meminfo = array.meminfo.type(None)
        return array._getvalue()
    return imputils.impl_ret_borrowed(context, builder, kind, value)


@imputils.lower_setattr_generic(Struct)
def _set(context: Any, builder: Any, call: Any, args: Any, name: str) -> None:
    struct, given = call.args
    kind = struct.fields[name]
    if kind not in (types.int64, types.float64, types.boolean):
        raise refusal(f"'{name}' is not a number, so it cannot be assigned to")
    builder.store(
        context.cast(builder, args[1], given, kind), _address(builder, struct, args[0], name)
    )
