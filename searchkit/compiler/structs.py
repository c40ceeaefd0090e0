"""An object of a compilable class, in compiled code: a pointer to a struct of its fields.

The struct lives on the stack of the call. Nested objects are embedded, and methods are inlined. A
*shared* object is an argument of the call itself, and the objects that hold it only borrow it:
their value is their own pointer, and beside it the values of what they borrow.
"""

import functools
import operator
from collections.abc import Collection, Mapping
from typing import Any

from llvmlite import ir
from numba import TypingError, types
from numba.extending import (
    lower_builtin,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    register_model,
)

from searchkit.compiler import internals
from searchkit.compiler.internals import cgutils, templates
from searchkit.errors import CompileError

REASON = "searchkit: "  # begins a line of a Numba error that we wrote for the user to read
NUMBERS = types.int64, types.float64, types.boolean
SYNC = ir.FunctionType(cgutils.bool_t, [cgutils.voidptr_t, cgutils.voidptr_t])
"""Given a struct, and the name of a method to call or one of these orders: see `crossing.py`."""
ONLY_WRITE, ONLY_READ = cgutils.intp_t(0), cgutils.intp_t(1)  # no name has such an address


def refusal(reason: str) -> Exception:
    error: Exception = TypingError(f"\n{REASON}{reason}\n")
    return error


class MisuseError(CompileError):
    """Our own code does not compile for what it was given. The caller's line is to blame."""

    reason: str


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
        callbacks: Collection[str],
        refused: Mapping[str, str],
        is_shared: bool,
    ) -> None:
        self.fields, self.methods, self.getters = fields, methods, getters
        self.functions, self.callbacks, self.refused = functions, callbacks, refused
        self.is_shared = is_shared
        self.borrowed = [name for name, kind in fields.items() if getattr(kind, "is_shared", False)]
        self.owned = {name: kind for name, kind in fields.items() if name not in self.borrowed}
        self.numbers = [name for name, kind in fields.items() if kind in NUMBERS]
        super().__init__(name)

    def address(self, builder: Any, pointer: Any, name: str) -> Any:
        return cgutils.gep_inbounds(builder, pointer, 0, list(self.owned).index(name))

    def shadow(self, builder: Any, pointer: Any, name: str) -> Any:
        """Where a number's value is kept as the Python object last had it."""
        return cgutils.gep_inbounds(builder, pointer, 0, len(self.owned) + self.numbers.index(name))

    def instance(self, builder: Any, pointer: Any) -> Any:
        """Where the Python object is kept. After it comes the function that calls it back."""
        return cgutils.gep_inbounds(builder, pointer, 0, len(self.owned) + len(self.numbers))

    def caller(self, builder: Any, pointer: Any) -> Any:
        return cgutils.gep_inbounds(builder, pointer, 0, len(self.owned) + len(self.numbers) + 1)

    def at(self, context: Any, builder: Any, pointer: Any) -> Any:
        """The value for a struct that has borrowed nothing yet."""
        return builder.insert_value(context.get_value_type(self)(None), pointer, 0)

    def pointers(self, builder: Any, value: Any) -> dict[str, tuple["Struct", Any]]:
        """This struct and all that it borrows, by their ways from here."""
        found = {"": (self, builder.extract_value(value, 0))}
        for place, name in enumerate(self.borrowed, 1):
            lender = self.fields[name].pointers(builder, builder.extract_value(value, place))
            found |= {f"{name}.{way}": each for way, each in lender.items()}
        return found


class _Body(Unpickled):
    def __init__(self, struct: Struct) -> None:
        self.struct = struct
        super().__init__(f"body of {struct.name}")


@register_model(_Body)
class _BodyModel(models.PrimitiveModel):
    def __init__(self, manager: Any, body: _Body) -> None:
        struct = body.struct
        members = [
            manager[_Body(kind)].get_value_type().pointee
            if isinstance(kind, Struct)
            else manager[kind].get_value_type()
            for kind in (*struct.owned.values(), *map(struct.owned.get, struct.numbers))
        ]
        hidden = [cgutils.voidptr_t, cgutils.voidptr_t]
        super().__init__(manager, body, ir.LiteralStructType(members + hidden).as_pointer())


@register_model(Struct)
class _Model(models.StructModel):
    def __init__(self, manager: Any, struct: Struct) -> None:
        borrowed = [(f"borrowed_{name}", struct.fields[name]) for name in struct.borrowed]
        super().__init__(manager, struct, [("body", _Body(struct)), *borrowed])


@templates.infer_getattr
class _Attributes(templates.AttributeTemplate):
    key = Struct

    def generic_resolve(self, struct: Struct, name: str) -> Any:
        if name in struct.fields:
            return struct.fields[name]
        if name in struct.methods:
            return types.BoundFunction(_call_template(name), struct)
        if name in struct.callbacks:
            return types.BoundFunction(_callback_template(name), struct)
        if name in struct.functions:
            return types.Dispatcher(struct.functions[name])
        if name in struct.getters:
            return _call_type(struct.getters[name], (struct,), {}).return_type
        if name in struct.refused:
            raise refusal(f"'{name}' is {struct.refused[name]}")
        raise refusal(f"{struct.name.rpartition('_')[0]} has no attribute '{name}'")


_compiling: list[tuple[Any, Struct]] = []


def _call_type(method: Any, args: tuple[Any, ...], kws: Any) -> Any:
    if (method, args[0]) in _compiling:
        raise refusal(f"'{method.py_func.__name__}' is recursive; use a loop")
    _compiling.append((method, args[0]))
    kws = {name: types.unliteral(kind) for name, kind in kws.items()}
    try:
        return internals.call_type(method, tuple(map(types.unliteral, args)), kws)
    except MisuseError as error:
        raise refusal(error.reason) from error
    finally:
        _compiling.pop()


@functools.cache
def _call_template(name: str) -> type:
    class Call(templates.AbstractTemplate):
        key = (Struct, name)

        def generic(self, args: tuple[Any, ...], kws: Any) -> Any:
            method = self.this.methods[name]
            return _call_type(method, (self.this, *args), kws).as_method()

    def lower(context: Any, builder: Any, call: Any, args: Any) -> Any:
        return internals.lower_call(context, builder, call.args[0].methods[name], call, args)

    internals.lower_from_now(lower, Call.key, Struct, types.VarArg(types.Any))
    return Call


@functools.cache
def _callback_template(name: str) -> type:
    class Callback(templates.AbstractTemplate):
        key = (Struct, name, "in Python")

        def generic(self, args: tuple[Any, ...], kws: Any) -> Any:
            return None if args or kws else templates.signature(types.none, recvr=self.this)

    def lower(context: Any, builder: Any, call: Any, args: Any) -> Any:
        (struct, pointer), *lenders = call.args[0].pointers(builder, args[0]).values()
        for kind, lender in lenders:
            _sync(builder, kind, lender, ONLY_WRITE.inttoptr(cgutils.voidptr_t))
        is_well = _sync(builder, struct, pointer, context.insert_const_string(builder.module, name))
        for kind, lender in lenders:
            _sync(builder, kind, lender, ONLY_READ.inttoptr(cgutils.voidptr_t))
        with cgutils.if_unlikely(builder, builder.not_(is_well)):
            context.call_conv.return_exc(builder)
        return context.get_dummy_value()

    internals.lower_from_now(lower, Callback.key, Struct)
    return Callback


def _sync(builder: Any, struct: Struct, pointer: Any, order: Any) -> Any:
    function = builder.bitcast(builder.load(struct.caller(builder, pointer)), SYNC.as_pointer())
    arguments = builder.bitcast(pointer, cgutils.voidptr_t), order
    # The pointer is not kept, so the optimiser knows that no store to an array changes a field.
    call = builder.call(function, arguments, arg_attrs={0: ("captures(none)",)})
    internals.mark_cold(call)
    return call


def _special(operation: Any, name: str) -> None:
    """Let an operator on a shared object call its method."""

    @templates.infer_global(operation)
    class Special(templates.AbstractTemplate):
        def generic(self, args: tuple[Any, ...], kws: Any) -> Any:
            if args and isinstance(args[0], Struct) and name in args[0].methods:
                return _call_type(args[0].methods[name], args, kws)
            return None

    @lower_builtin(operation, Struct, types.VarArg(types.Any))
    def lower(context: Any, builder: Any, call: Any, args: Any) -> Any:
        found = internals.lower_call(context, builder, call.args[0].methods[name], call, args)
        return builder.not_(found) if operation is operator.not_ else found


SPECIALS = {
    bool: "__bool__",
    operator.not_: "__bool__",
    len: "__len__",
    operator.getitem: "__getitem__",
    operator.setitem: "__setitem__",
}
for _operation, _name in SPECIALS.items():
    _special(_operation, _name)


@lower_getattr_generic(Struct)
def _get(context: Any, builder: Any, struct: Struct, value: Any, name: str) -> Any:
    if name in struct.functions:
        return context.get_dummy_value()
    if name in struct.getters:
        getter = struct.getters[name]
        call = _call_type(getter, (struct,), {})
        return internals.lower_call(
            context, builder, getter, templates.signature(call.return_type, struct), [value]
        )
    if name in struct.borrowed:
        return builder.extract_value(value, 1 + struct.borrowed.index(name))
    kind = struct.fields[name]
    address = struct.address(builder, builder.extract_value(value, 0), name)
    if isinstance(kind, Struct):
        return kind.at(context, builder, address)
    found = builder.load(address)
    if isinstance(kind, types.Array):
        # The array outlives the call, so it needs no reference counting: that would cost time,
        # and a generator would never give its reference back.
        array = context.make_array(kind)(context, builder, found)
        array.meminfo = array.meminfo.type(None)
        return array._getvalue()
    context.nrt.incref(builder, kind, found)
    return found


@lower_setattr_generic(Struct)
def _set(context: Any, builder: Any, call: Any, args: Any, name: str) -> None:
    struct, given = call.args
    if name not in struct.numbers:
        raise refusal(f"'{name}' is not a number, so it cannot be assigned to")
    address = struct.address(builder, builder.extract_value(args[0], 0), name)
    builder.store(context.cast(builder, args[1], given, struct.fields[name]), address)
