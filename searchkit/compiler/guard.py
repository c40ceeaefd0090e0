"""Lowering for users' code: integer arithmetic is checked, and errors name their line."""

import operator
from typing import Any

from llvmlite import ir
from numba.core import callconv, cgutils, cpu, types
from numba.core import ir as numba_ir
from numba.core.compiler_machinery import register_pass
from numba.core.typed_passes import BaseNativeLowering

from searchkit.compiler.explain import at_line
from searchkit.compiler.lowering import InliningLower
from searchkit.errors import CompileError

_WIDE = ir.IntType(128)  # holds the exact sum, difference, product or shift of two words
_EXACT = {operator.add: "add", operator.sub: "sub", operator.mul: "mul", operator.lshift: "shl"}
_CHECKED = {*_EXACT, operator.rshift, operator.pow}


class _PlacedCalls(callconv.CPUCallConv):
    """Adds the line being lowered to the message of each error that is raised there."""

    def __init__(self, lower: "GuardedLower") -> None:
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


class GuardedLower(InliningLower):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.context.__class__ = _PlacedContext  # the context is this lowering's own copy
        self.context.call_conv = _PlacedCalls(self)

    def lower_inst(self, inst: Any) -> None:
        if isinstance(inst, numba_ir.SetAttr):
            reason = "compiled methods cannot assign to attributes"
            raise CompileError(at_line(inst.loc.filename, inst.loc.line, reason))
        super().lower_inst(inst)

    def lower_binop(self, resty: Any, expr: Any, op: Any) -> Any:
        operation = getattr(expr, "immutable_fn", op) if expr.op == "inplace_binop" else op
        operands = [(self.typeof(var.name), var.name) for var in (expr.lhs, expr.rhs)]
        result = self.fndesc.calltypes[expr].return_type
        kinds = [result, *(kind for kind, _ in operands)]
        if operation not in _CHECKED or not all(isinstance(k, types.Integer) for k in kinds):
            return super().lower_binop(resty, expr, op)
        left, right = (self._widen(self.loadvar(name), kind) for kind, name in operands)
        if operation is operator.pow:
            self._check_power(left, right)
            return super().lower_binop(resty, expr, op)
        exact = self._exact(operation, left, right)
        value = self.builder.trunc(exact, self.context.get_value_type(result))
        self._overflow_if(self.builder.icmp_signed("!=", self._widen(value, result), exact))
        return self.context.cast(self.builder, value, result, resty)

    def _exact(self, operation: Any, left: Any, right: Any) -> Any:
        builder = self.builder
        if operation in (operator.lshift, operator.rshift):
            with cgutils.if_unlikely(builder, cgutils.is_neg_int(builder, right)):
                self.context.call_conv.return_user_exc(
                    builder, ValueError, ("negative shift count",)
                )
            right = builder.select(builder.icmp_signed(">", right, _WIDE(64)), _WIDE(64), right)
        return getattr(builder, _EXACT.get(operation, "ashr"))(left, right)

    def _check_power(self, base: Any, exponent: Any) -> None:
        builder, real = self.builder, ir.DoubleType()
        reals = [builder.sitofp(builder.trunc(n, ir.IntType(64)), real) for n in (base, exponent)]
        power = builder.call(builder.module.declare_intrinsic("llvm.pow", [real]), reals)
        too_large = builder.fcmp_ordered(">=", builder.fmul(power, power), real(2.0**126))
        self._overflow_if(builder.or_(too_large, cgutils.is_neg_int(builder, exponent)))

    def _widen(self, value: Any, kind: Any) -> Any:
        return (self.builder.sext if kind.signed else self.builder.zext)(value, _WIDE)

    def _overflow_if(self, condition: Any) -> None:
        with cgutils.if_unlikely(self.builder, condition):
            message = "the result does not fit a 64-bit integer"
            self.context.call_conv.return_user_exc(self.builder, OverflowError, (message,))


@register_pass(mutates_CFG=True, analysis_only=False)
class GuardedLowering(BaseNativeLowering):
    _name = "searchkit_guarded_lowering"

    @property
    def lowering_class(self) -> type:
        return GuardedLower
