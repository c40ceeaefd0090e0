"""What is checked in users' code: integer arithmetic is exact, and no attribute is assigned to."""

import operator
from typing import Any, NoReturn

from llvmlite import ir
from numba import types

from searchkit.compiler.explain import at_line
from searchkit.compiler.internals import cgutils
from searchkit.compiler.intrinsics import raise_if
from searchkit.errors import CompileError

_WIDE = ir.IntType(128)  # holds the exact sum, difference, product or shift of two words
_EXACT = {operator.add: "add", operator.sub: "sub", operator.mul: "mul", operator.lshift: "shl"}
_CHECKED = {*_EXACT, operator.rshift, operator.pow}
_TOO_LARGE = "the result does not fit a 64-bit integer"


def refuse_assignment(file: str, line: int) -> NoReturn:
    raise CompileError(at_line(file, line, "compiled methods cannot assign to attributes"))


def checked(
    context: Any, builder: Any, operation: Any, operands: list[tuple[Any, Any]], result: Any
) -> Any:
    """Check an operation on pairs (type, value). Give its value, or None to leave it to Numba."""
    kinds = [result, *(kind for kind, _ in operands)]
    if operation not in _CHECKED or not all(isinstance(kind, types.Integer) for kind in kinds):
        return None
    left, right = (_widened(builder, *operand) for operand in operands)
    if operation is operator.pow:
        raise_if(
            context, builder, _power_overflows(builder, left, right), OverflowError, _TOO_LARGE
        )
        return None
    if operation in (operator.lshift, operator.rshift):
        is_negative = cgutils.is_neg_int(builder, right)
        raise_if(context, builder, is_negative, ValueError, "negative shift count")
        right = builder.select(builder.icmp_signed(">", right, _WIDE(64)), _WIDE(64), right)
    exact = getattr(builder, _EXACT.get(operation, "ashr"))(left, right)
    value = builder.trunc(exact, context.get_value_type(result))
    is_lost = builder.icmp_signed("!=", _widened(builder, result, value), exact)
    raise_if(context, builder, is_lost, OverflowError, _TOO_LARGE)
    return value


def _power_overflows(builder: Any, base: Any, exponent: Any) -> Any:
    real = ir.DoubleType()
    reals = [builder.sitofp(builder.trunc(n, ir.IntType(64)), real) for n in (base, exponent)]
    power = builder.call(builder.module.declare_intrinsic("llvm.pow", [real]), reals)
    too_large = builder.fcmp_ordered(">=", builder.fmul(power, power), real(2.0**126))
    return builder.or_(too_large, cgutils.is_neg_int(builder, exponent))


def _widened(builder: Any, kind: Any, value: Any) -> Any:
    return (builder.sext if kind.signed else builder.zext)(value, _WIDE)
