"""Lowering for all code, where Numba's own is slow in a search's inner loop."""

from typing import Any

import llvmlite.binding
from numba.core import codegen, ir, lowering, types
from numba.core.compiler_machinery import register_pass
from numba.core.typed_passes import BaseNativeLowering

from searchkit.compiler import tuples


class InliningLower(lowering.Lower):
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

    def lower_getitem(self, resty: Any, expr: Any, value: Any, index: Any, signature: Any) -> Any:
        container, number = self.typeof(value.name), self.typeof(index.name)
        if not (isinstance(container, types.UniTuple) and isinstance(number, types.Integer)):
            return super().lower_getitem(resty, expr, value, index, signature)
        context, builder = self.context, self.builder
        place = context.cast(builder, self.loadvar(index.name), number, types.int64)
        item = tuples.item_at(context, builder, self.loadvar(value.name), place)
        self.incref(container.dtype, item)
        return context.cast(builder, item, container.dtype, resty)


class InlinedLibrary(codegen.JITCodeLibrary):
    """The code of a function that only ever runs as a part of its callers.

    It is optimised and made into machine code once, with the entry point that it ends up in.
    """

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        """Numba then looks for the function's environment, so that alone is given an address."""
        self._finalize_dynamic_globals()
        self._finalized = True
        names = [each.name for each in self._final_module.global_variables]
        own = "".join(
            f'@"{name}" = common global ptr null\n' for name in names if "NumbaEnv" in name
        )
        self._codegen._add_module(llvmlite.binding.parse_assembly(own))
        self._codegen._engine.finalize_object()

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0


@register_pass(mutates_CFG=True, analysis_only=False)
class InliningLowering(BaseNativeLowering):
    _name = "searchkit_inlining_lowering"

    @property
    def lowering_class(self) -> type:
        return InliningLower
