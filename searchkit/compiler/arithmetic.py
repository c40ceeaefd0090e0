"""Arithmetic that gives what Python and NumPy give, or else raises an error that ends the run."""

import math
import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numba import types

from searchkit.compiler.classes import COMPARISONS, Classes, of_result, of_sum
from searchkit.compiler.internals import cgutils, for_each
from searchkit.compiler.intrinsics import raise_if
from searchkit.compiler.ranges import (
    IN_SINGLES,
    REAL,
    TOO_LARGE,
    WHOLE,
    WIDE,
    InexactError,
    Number,
    Ranges,
)

_BASIC = {operator.add: "add", operator.sub: "sub", operator.mul: "mul"}
_BITS = {operator.and_: "and_", operator.or_: "or_", operator.xor: "xor"}
_EXACT = _BASIC | _BITS | {operator.lshift: "shl", operator.rshift: "ashr"}
_OF_REALS = {operation: f"f{name}" for operation, name in _BASIC.items()}
_OF_REALS[operator.truediv] = "fdiv"
_SIGNS = dict(zip(COMPARISONS, ("==", "!=", "<", "<=", ">", ">="), strict=True))
_DIVISIONS = operator.truediv, operator.floordiv, operator.mod, divmod
_ROUNDINGS = int, round, math.floor, math.ceil, math.trunc


class Arithmetic(Ranges):
    """Writes the instructions for one step. `usual` writes Numba's, and gives their result."""

    def result(
        self, operation: Any, operands: Sequence[Number], kind: Any, usual: Callable[[], Any]
    ) -> Any:
        operation = operator.pow if operation is pow else operation
        if operation in COMPARISONS:
            return self._compare(operation, *operands)
        classes = of_result(operation, *(operand.classes for operand in operands))
        if not classes:
            raise InexactError("NumPy has no such operation on these types")
        if operation in _DIVISIONS:
            self._check_division(operation, *operands)
        if operation is divmod:
            return usual()
        if isinstance(kind, types.Float):
            return self._of_reals(operation, operands, kind, classes, usual)
        if any(issubclass(cls, np.floating) for cls in classes):
            raise InexactError("NumPy gives a real for uint64 with a signed integer; use int()")
        if kind == types.boolean and int in classes:
            raise InexactError("in Python this gives an integer; use int() or 'not'")
        return self._of_integers(operation, operands, kind, classes, usual)

    def _of_integers(
        self, operation: Any, operands: Sequence[Number], kind: Any, classes: Classes, usual: Any
    ) -> Any:
        builder, wide = self.builder, [self._wide(operand) for operand in operands]
        for operand, value in zip(operands, wide, strict=True):
            if int in operand.classes:  # NumPy raises for one that the other's type cannot hold
                self._check_classes(value, classes)
        if operation in (operator.lshift, operator.rshift):
            is_negative = cgutils.is_neg_int(builder, wide[1])
            if classes != {int}:
                self._refuse_if(is_negative, "a NumPy integer is shifted by a negative count")
            raise_if(self.context, builder, is_negative, ValueError, "negative shift count")
            is_far = builder.icmp_signed(">", wide[1], WIDE(64))
            wide[1] = builder.select(is_far, WIDE(64), wide[1])
        if operation is operator.pow:
            self._check_power(*operands)
        if operation in _EXACT:
            exact = getattr(builder, _EXACT[operation])(*wide)
        elif operation in (operator.neg, abs):
            is_kept = cgutils.false_bit
            if operation is abs:
                is_kept = builder.icmp_signed(">", wide[0], WIDE(0))
            exact = builder.select(is_kept, wide[0], builder.neg(wide[0]))
        elif operation is operator.invert and int in classes:
            exact = builder.not_(wide[0])
        else:
            exact = self._wide(Number(kind, usual(), classes))
            if operation is operator.invert and kind == types.uint64:  # Numba inverts 64 bits
                exact = builder.and_(exact, WIDE(min(np.iinfo(cls).max for cls in classes)))
        self._check_classes(exact, classes)
        return self._narrow(exact, kind)

    def total(self, kind: Any, items: Number, start: Number | None = None) -> Any:
        """The `sum` of integers."""
        builder = self.builder
        total = cgutils.alloca_once(builder, WIDE)
        builder.store(self._wide(start) if start else WIDE(0), total)

        def add(item_kind: Any, item: Any) -> None:
            item = self._wide(Number(item_kind, item, items.classes))
            builder.store(builder.add(builder.load(total), item), total)

        for_each(self.context, builder, items.kind, items.value, add)
        exact = builder.load(total)
        self._check_classes(exact, of_sum(items.classes, *([start.classes] if start else [])))
        return self._narrow(exact, kind)

    def _of_reals(
        self, operation: Any, operands: Sequence[Number], kind: Any, classes: Classes, usual: Any
    ) -> Any:
        builder, value = self.builder, usual()
        if operation is operator.truediv and not any(each.is_real for each in operands):
            for operand in operands:  # Python rounds only the quotient
                self.check_conversion(operand.value, operand.kind, kind)
        if operation is operator.pow:
            self._check_finite(value, operands)
        if len(operands) == 2 and kind == types.float64 and np.float32 in classes:
            if operation not in _OF_REALS:
                raise InexactError(IN_SINGLES)
            single = getattr(builder, _OF_REALS[operation])(*map(self._single, operands))
            single = builder.fpext(single, REAL)
            if len(classes) > 1:
                self._refuse_if(builder.fcmp_ordered("!=", single, value), IN_SINGLES)
            return single
        self.check_whole(value, kind, classes)
        return value

    def _compare(self, operation: Any, left: Number, right: Number) -> Any:
        builder, sign = self.builder, _SIGNS[operation]
        if not (left.is_real or right.is_real):
            return builder.icmp_signed(sign, self._wide(left), self._wide(right))
        compare = builder.fcmp_unordered if sign == "!=" else builder.fcmp_ordered
        reals = self._real(left), self._real(right)
        value, classes = compare(sign, *reals), of_result(operator.add, left.classes, right.classes)
        if np.float32 in classes:
            single = compare(sign, self._single(left), self._single(right))
            if len(classes) > 1:
                self._refuse_if(builder.xor(single, value), IN_SINGLES)
            return single
        for operand in left, right:
            if not operand.is_real:  # rounding can only make the two equal
                with builder.if_then(builder.fcmp_ordered("==", *reals)):
                    self.check_conversion(operand.value, operand.kind, types.float64)
        return value

    def of_library(self, function: Any, operands: Sequence[Number], kind: Any, usual: Any) -> Any:
        """For `int`, `round` and the functions in `math`."""
        builder, first = self.builder, operands[0]
        if function is round and len(operands) == 2:
            self._check_digits(*operands)
        elif function in _ROUNDINGS and function is not int and not first.is_real:
            return self._narrow(self._wide(first), kind)
        elif function in _ROUNDINGS and first.is_real:
            self.check_truncation(first, types.int64)
        value = usual()
        if isinstance(kind, types.Float):
            self._check_finite(value, operands)
        elif function is math.gcd:
            self._overflow_if(cgutils.is_neg_int(builder, value), TOO_LARGE)
        return value

    def _check_digits(self, number: Number, digits: Number) -> None:
        """Numba rounds a product with a power of ten, which may have been rounded to a half."""
        if not number.is_real:
            raise InexactError("compiled code would round an integer to a real")
        builder, value = self.builder, self._real(number)
        is_odd = builder.icmp_unsigned(">", self._wide(digits), WIDE(22))
        scale = self._call("pow", REAL(10), self._real(digits))
        product = builder.fmul(value, scale)
        part = builder.fsub(product, self._call("floor", product))
        error = self._call("fma", value, scale, builder.fneg(product))
        is_close = builder.or_(
            builder.fcmp_ordered("==", part, REAL(0.5)),
            builder.fcmp_ordered(">=", self._call("fabs", product), REAL(WHOLE / 2)),
        )
        is_moved = builder.and_(is_close, builder.fcmp_ordered("!=", error, REAL(0)))
        self._refuse_if(builder.or_(is_odd, is_moved), "Python may round this the other way")

    def _check_division(self, operation: Any, left: Number, right: Number) -> None:
        builder = self.builder
        if any(issubclass(cls, np.generic) for cls in left.classes | right.classes):
            is_zero = builder.fcmp_ordered("==", self._real(right), REAL(0))
            self._refuse_if(is_zero, "NumPy divides by zero, where compiled code cannot")
        if operation in (operator.floordiv, divmod) and not (left.is_real or right.is_real):
            is_least = builder.icmp_signed("==", self._wide(left), WIDE(-(2**63)))
            is_turned = builder.icmp_signed("==", self._wide(right), WIDE(-1))
            self._overflow_if(builder.and_(is_least, is_turned), TOO_LARGE)

    def _check_power(self, base: Number, exponent: Number) -> None:
        size = self._call("pow", self._size(base), self._real(exponent))
        is_large = self.builder.fcmp_ordered(">=", size, REAL(2.0**63))
        is_lost = self.builder.or_(is_large, cgutils.is_neg_int(self.builder, self._wide(exponent)))
        self._overflow_if(is_lost, TOO_LARGE)

    def _check_finite(self, value: Any, operands: Sequence[Number]) -> None:
        """Python raises an error, or gives a complex number, where C gives NaN or infinity."""
        builder, size = self.builder, self._call("fabs", value)
        with cgutils.if_unlikely(builder, builder.fcmp_unordered("==", size, size.type(math.inf))):
            is_new = builder.fcmp_unordered("uno", value, value)
            are_finite = cgutils.true_bit
            for operand in operands:
                is_finite = builder.fcmp_ordered("<", self._size(operand), REAL(math.inf))
                are_finite = builder.and_(are_finite, is_finite)
            self._refuse_if(builder.or_(is_new, are_finite), "the result is no finite real")
