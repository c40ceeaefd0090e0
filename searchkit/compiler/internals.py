"""All that relies on Numba's internals. `tests/engine/test_numba.py` names each assumption.

Only the functions that are given to `dispatcher` are compiled differently: Numba is not patched.
"""

import graphlib
import pickle
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any, NamedTuple

import llvmlite.binding as llvm
import numba
from numba import types
from numba.core import callconv, cgutils, codegen, compiler, cpu, ir, lowering, serialize
from numba.core import typed_passes as typed
from numba.core import untyped_passes as untyped
from numba.core.compiler_lock import global_compiler_lock as compiler_lock
from numba.core.compiler_machinery import register_pass
from numba.core.errors import UnsupportedBytecodeError
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys
from numba.core.typing import templates

__all__ = ["cgutils", "compiler_lock", "templates"]  # and all that is defined here

# Beyond 100 uses of a struct's address, LLVM would assume that any store may change its fields.
llvm.set_option("searchkit", "--capture-tracking-max-uses-to-explore=5000")

FAILURES = numba.NumbaError, UnsupportedBytecodeError, NotImplementedError
_NEEDLESS_IF_PLAIN = {
    untyped.WithLifting,
    untyped.InlineClosureLikes,
    untyped.MakeFunctionToJitFunction,
    untyped.InlineInlinables,
    untyped.FindLiterallyCalls,
    untyped.LiteralUnroll,
    untyped.LiteralPropagationSubPipelinePass,
    typed.NopythonRewrites,
}


class Rules(NamedTuple):
    """How a function is compiled, where that is not Numba's way.

    Attributes:
        around: Is entered while it compiles.
        item_at: Lowers the reading of a uniform tuple at an index that varies.
        guard: The module that checks its arithmetic and assignments, if they are to be checked.
        is_plain: It has no `with`, inner function, `isinstance`, `hasattr` or `literal_unroll`.
    """

    around: Callable[[], AbstractContextManager[None]]
    item_at: Callable[..., Any]
    guard: Any
    is_plain: bool


def dispatcher(function: Any, rules: Rules, *, is_entry: bool) -> Any:
    """Python can call an entry point, and other threads run meanwhile. All else is inlined."""
    function.rules = rules
    return numba.njit(
        function,
        pipeline_class=_Pipeline,
        boundscheck=rules.guard is not None,
        nogil=is_entry,
        forceinline=not is_entry,
        no_cpython_wrapper=not is_entry,
        no_cfunc_wrapper=True,
    )


def call_type(function: Any, arguments: tuple[Any, ...], keywords: Any) -> Any:
    """Compile a dispatcher for these types, and give the signature."""
    return types.Dispatcher(function).get_call_type(cpu_target.typing_context, arguments, keywords)


def lower_call(context: Any, builder: Any, function: Any, call: Any, arguments: Any) -> Any:
    lower = context.get_function(types.Dispatcher(function), call)
    context.add_linking_libs(getattr(lower, "libs", ()))
    return lower(builder, arguments)


def lower_from_now(lower: Callable[..., Any], key: object, *kinds: Any) -> None:
    """As `lower_builtin`, but it holds for a function that is being compiled already."""
    cpu_target.target_context.insert_func_defn([(lower, key, kinds)])


def mark_cold(call: Any) -> None:
    set.add(call.attributes, "cold")  # llvmlite does not know this one, which LLVM does


def processor() -> object:
    """What machine code is made for."""
    return cpu_target.target_context.codegen().magic_tuple()


def dumps(compiled: Any) -> bytes | None:
    """One of an entry point's `overloads`, unless it holds addresses of this process."""
    return None if compiled.library.has_dynamic_globals else serialize.dumps(compiled._reduce())


def loads(kept: bytes | memoryview) -> Any:
    """The machine code that `dumps` was given, or an exception that was pickled in its place."""
    rtsys.initialize(cpu_target.target_context)
    found = pickle.loads(kept)
    if isinstance(found, Exception):
        return found
    return compiler.CompileResult._rebuild(cpu_target.target_context, *found).entry_point


class _Pipeline(compiler.Compiler):
    def compile_extra(self, function: Any) -> Any:
        state, self.rules = self.state, function.rules
        is_entry = not state.flags.forceinline
        state.flags.noalias = is_entry  # nothing else points into the structs that it is given
        library = _EntryLibrary if is_entry else _InlinedLibrary
        state.library = library(state.targetctx.codegen(), function.__qualname__)
        state.library.enable_object_caching()
        with self.rules.around():
            return super().compile_extra(function)

    def define_pipelines(self) -> Any:
        (pipeline,) = super().define_pipelines()
        pipeline.passes = [
            (_Lowering if step is typed.NativeLowering else step, title)
            for step, title in pipeline.passes
            if not (self.rules.is_plain and step in _NEEDLESS_IF_PLAIN)
        ]
        pipeline.finalize()
        return [pipeline]


class _Lower(lowering.Lower):
    def init(self) -> None:
        super().init()
        self.rules = self.func_ir.func_id.func.rules
        if self.rules.guard:
            self.context.__class__ = _PlacedContext  # the context is this lowering's own copy
            self.context.call_conv = _PlacedCalls(self)

    def emit_environment_object(self) -> None:
        """Code that needs its environment declares it. An entry point's wrapper always does."""

    def setup_function(self, description: Any) -> None:
        # Numba inlines only the making of a generator. If any call to `next` remains, the
        # generator's variables live in memory and not in registers.
        description.inline = self.flags.forceinline
        super().setup_function(description)

    def lower_block(self, block: Any) -> None:
        # A loop over a generator gets its own copy of the first `next`. Then each copy knows
        # where the generator stands, and no test of that is left in the loop.
        made = [self.typeof(call.value.name) for call in block.find_exprs("getiter")]
        if made and isinstance(made[-1], types.Generator):
            block = block.copy()
            while isinstance(block.terminator, ir.Jump):  # the loop's head ends in a branch
                block.body[-1:] = self.blocks[block.terminator.target].body
        super().lower_block(block)

    def lower_inst(self, inst: Any) -> None:
        if self.rules.guard and isinstance(inst, ir.SetAttr):
            self.rules.guard.refuse_assignment(inst.loc.filename, inst.loc.line)
        super().lower_inst(inst)

    def lower_getitem(self, resty: Any, expr: Any, value: Any, index: Any, signature: Any) -> Any:
        container, number = self.typeof(value.name), self.typeof(index.name)
        if not (isinstance(container, types.UniTuple) and isinstance(number, types.Integer)):
            return super().lower_getitem(resty, expr, value, index, signature)
        context, builder = self.context, self.builder
        place = context.cast(builder, self.loadvar(index.name), number, types.int64)
        item = self.rules.item_at(context, builder, self.loadvar(value.name), place)
        self.incref(container.dtype, item)
        return context.cast(builder, item, container.dtype, resty)

    def lower_binop(self, resty: Any, expr: Any, op: Any) -> Any:
        if guard := self.rules.guard:
            operation = expr.immutable_fn if expr.op == "inplace_binop" else op
            operands = [(self.typeof(v.name), self.loadvar(v.name)) for v in (expr.lhs, expr.rhs)]
            result = self.fndesc.calltypes[expr].return_type
            value = guard.checked(self.context, self.builder, operation, operands, result)
            if value is not None:
                return self.context.cast(self.builder, value, result, resty)
        return super().lower_binop(resty, expr, op)


@register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(typed.BaseNativeLowering):
    _name = "searchkit_lowering"
    lowering_class = _Lower


class _PlacedCalls(callconv.CPUCallConv):
    """Adds the line being lowered to the message of each error that is raised there."""

    def __init__(self, lower: _Lower) -> None:
        super().__init__(lower.context)
        self.lower = lower

    def return_user_exc(
        self, builder: Any, exc: Any, exc_args: Any = None, loc: Any = None, func_name: Any = None
    ) -> None:
        if builder is self.lower.builder and loc is None and exc_args:
            place = self.lower.loc
            exc_args = (f"{place.filename}, line {place.line}: {exc_args[0]}",)
        super().return_user_exc(builder, exc, exc_args, loc, func_name)


class _PlacedContext(cpu.CPUContext):
    call_conv: Any = None  # in place of Numba's property


class _InlinedLibrary(codegen.JITCodeLibrary):
    """A function's own code, which is linked, optimised and emitted only with an entry point."""

    def add_ir_module(self, module: Any) -> None:
        for function in module.functions:
            if not function.is_declaration and not function.linkage:
                function.linkage = "linkonce_odr"  # it is dropped once it has been inlined
        self._final_module = llvm.parse_assembly(cgutils.normalize_ir_text(str(module)))
        self._globals = set(module.globals)

    def finalize(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        return 0

    def _get_module_for_linking(self) -> Any:
        """For a caller that Numba compiles in its own way, such as an inner function."""
        return _with_callees(self._final_module.clone(), self)

    @property
    def codegen(self) -> "_InlinedLibrary":
        """Numba calls `set_env` on this, which has to give the environment an address first."""
        return self

    def set_env(self, name: str, environment: Any) -> None:
        if name in self._globals:  # it prints, or raises an error with a value in it
            self._codegen._add_module(llvm.parse_assembly(f'@"{name}" = common global ptr null'))
            self._codegen._engine.finalize_object()
            self._codegen.set_env(name, environment)


class _EntryLibrary(codegen.JITCodeLibrary):
    def finalize(self) -> None:
        _with_callees(self._final_module, self)
        self._linking_libraries.clear()
        super().finalize()

    def _optimize_functions(self, module: Any) -> None:
        """They are optimised together, once all have been linked."""

    def _optimize_final_module(self) -> None:
        # First inline, and drop needless counting of references, which would hinder all else.
        first = llvm.create_new_module_pass_manager()
        first.add_sroa_pass()
        first.add_simplify_cfg_pass()
        first.add_always_inliner_pass()
        first.add_sroa_pass()
        first.add_instruction_combine_pass()
        first.add_refprune_pass()
        first.run(self._final_module, self._codegen._pass_builder())
        usual, builder = self._codegen._module_pass_manager()
        usual.run(self._final_module, builder)


def _with_callees(module: Any, library: Any) -> Any:
    """Link in all that a library calls. Callers go first: LLVM takes only what is called so far."""
    callees, waiting = {}, [library]
    while waiting:
        if (each := waiting.pop()) not in callees:
            is_open = each is library or isinstance(each, _InlinedLibrary)  # Numba's own are whole
            callees[each] = [x for x in each._linking_libraries if is_open and x is not each]
            waiting += callees[each]
    for each in reversed(list(graphlib.TopologicalSorter(callees).static_order())[:-1]):
        is_inlined = isinstance(each, _InlinedLibrary)
        code = each._final_module if is_inlined else each._get_module_for_linking()
        module.link_in(code, preserve=True)
        library._reload_init.update(each._reload_init)
    return module
