"""Lowering for all code, where Numba's own is slow in a search's inner loop."""

from typing import Any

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
    """The code of a function that only ever runs as a part of its callers."""

    def _finalize_specific(self) -> None:
        # Callers link to a copy, so the original needs no machine code.
        self._finalized = True
        self._get_module_for_linking()
        for function in self.get_defined_functions():
            function.linkage = "available_externally"
        super()._finalize_specific()


@register_pass(mutates_CFG=True, analysis_only=False)
class InliningLowering(BaseNativeLowering):
    _name = "searchkit_inlining_lowering"

    @property
    def lowering_class(self) -> type:
        return InliningLower
