"""Turn a snapshot into things that Numba compiles: copies of functions, and types."""

import builtins
import types
from collections.abc import Callable
from typing import Any

import numba
from numba.core import compiler, errors, typed_passes

from searchkit.compiler import crossing, keys  # noqa: F401 (they register with Numba)
from searchkit.compiler.explain import explained, foreseen, reason_of
from searchkit.compiler.guard import GuardedLowering
from searchkit.compiler.lowering import InlinedLibrary, InliningLowering
from searchkit.compiler.nodes import (
    Callback,
    Code,
    Constant,
    Field,
    Instance,
    Namespace,
    Node,
    Withheld,
)
from searchkit.compiler.structs import MisuseError, Struct
from searchkit.errors import CompileError

_made: dict[str, Any] = {}  # by digest, so equal code is compiled once in a process


class _Pipeline(compiler.Compiler):
    def compile_extra(self, function: Any) -> Any:
        snapshot: Code = function.snapshot
        self.is_guarded = snapshot.guarded
        # Nothing else points into the structs that an entry point is given.
        self.state.flags.noalias = not self.state.flags.forceinline
        if self.state.flags.forceinline:
            self.state.library = InlinedLibrary(self.state.targetctx.codegen(), function.__name__)
        if objection := foreseen(snapshot):
            raise CompileError(objection)
        try:
            return super().compile_extra(function)
        except (errors.NumbaError, errors.UnsupportedBytecodeError, NotImplementedError) as error:
            # Not being one of Numba's errors, this passes through the callers unchanged.
            failure = (MisuseError if snapshot.is_ours else CompileError)(
                explained(error, snapshot.code)
            )
            failure.reason = reason_of(error)  # type: ignore[attr-defined]
            raise failure from error

    def define_pipelines(self) -> Any:
        (pipeline,) = super().define_pipelines()
        ours = GuardedLowering if self.is_guarded else InliningLowering
        pipeline.passes = [
            (ours if step is typed_passes.NativeLowering else step, title)
            for step, title in pipeline.passes
        ]
        pipeline.finalize()
        return [pipeline]


def entry_point(function: Code, digest: str) -> Any:
    """A dispatcher that Python can call, and that lets other threads run meanwhile."""
    return _dispatcher(function, digest, nogil=True)


def type_of(node: Field | Instance) -> Any:
    return node.kind if isinstance(node, Field) else _once(node, _struct)


def _once(node: Any, make: Callable[[Any], Any]) -> Any:
    if node.digest not in _made:
        _made[node.digest] = make(node)
    return _made[node.digest]


def _value(node: Node) -> Any:
    if isinstance(node, Constant):
        return node.value
    if isinstance(node, Code):
        return _once(node, _inlined)
    if isinstance(node, Namespace):
        return _once(node, _module)
    return node  # withheld: it has no type, so any use of it fails


def _inlined(function: Code) -> Any:
    return _dispatcher(function, function.digest, forceinline=True, no_cpython_wrapper=True)


def _dispatcher(function: Code, digest: str, **options: bool) -> Any:
    scope = {name: _value(node) for name, node in function.scope.items()}
    copy: Any = types.FunctionType(
        function.code,
        scope | {"__name__": __name__, "__builtins__": builtins},
        argdefs=tuple(map(_value, function.defaults)),
        closure=tuple(types.CellType(_value(node)) for node in function.cells),
    )
    copy.__kwdefaults__ = {name: _value(node) for name, node in function.keyword_defaults.items()}
    # Symbols are named after this, and loaded code shares one table of symbols.
    copy.__qualname__ = f"{function.code.co_name}_{digest}"
    copy.snapshot = function
    return numba.njit(
        copy,
        pipeline_class=_Pipeline,
        boundscheck=function.guarded,
        no_cfunc_wrapper=True,
        **options,
    )


def _module(namespace: Namespace) -> types.ModuleType:
    module = types.ModuleType(f"namespace_{namespace.digest}")
    vars(module).update({name: _value(node) for name, node in namespace.parts.items()})
    return module


def _struct(instance: Instance) -> Struct:
    getters = {name: _value(code) for name, code in instance.getters.items()}
    functions, callbacks, refused = {}, [], {}
    for name, node in instance.constants.items():
        if isinstance(node, Code):
            functions[name] = _value(node)
        elif isinstance(node, Callback):
            callbacks.append(name)
        elif isinstance(node, Withheld):
            refused[name] = node.what
        else:
            getters[name] = _once(node, _constant_getter)
    return Struct(
        f"{instance.name}_{instance.digest}",
        {name: type_of(node) for name, node in instance.fields.items()},
        {name: _value(code) for name, code in instance.methods.items()},
        getters,
        functions,
        callbacks,
        refused,
        instance.is_shared,
    )


def _constant_getter(node: Node) -> Any:
    value = _value(node)

    def constant(self: Any) -> Any:
        return value

    constant.__qualname__ = f"constant_{node.digest}"
    return numba.njit(constant, forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True)
