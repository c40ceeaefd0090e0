"""Check, in compiled code, that a number is held by a type with nothing lost."""

import math
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types

from searchkit.compiler.classes import Classes
from searchkit.compiler.internals import cgutils
from searchkit.compiler.intrinsics import raise_if
from searchkit.errors import CompileError

WIDE = ir.IntType(128)  # holds the exact sum, difference, product or shift of two words
REAL, _SINGLE = ir.DoubleType(), ir.FloatType()
WHOLE = 2**53  # up to here, every integer is a real
TOO_LARGE = "the result does not fit a 64-bit integer"
_ROUNDED = "an integer beyond 53 bits is mixed with reals"
IN_SINGLES = "NumPy would work in 32-bit reals here; use float() on the array's item"


class InexactError(Exception):
    """No compiled code would be exact for these types. The argument says why."""


class Number(NamedTuple):
    kind: Any
    value: Any
    classes: Classes = frozenset()

    @property
    def is_real(self) -> bool:
        return isinstance(self.kind, types.Float)


class Ranges:
    """Writes the instructions for such checks."""

    def __init__(self, context: Any, builder: Any) -> None:
        self.context, self.builder = context, builder

    def check_conversion(self, value: Any, given: Any, kind: Any) -> None:
        """Compiled code makes a number one of another type, where Python leaves it as it is."""
        builder, number = self.builder, Number(given, value)
        if not number.is_real and not isinstance(kind, types.Float):
            self._narrow(self._wide(number), kind)
        elif not number.is_real:
            wide, most = self._wide(number), WHOLE if kind == types.float64 else 2**24
            with cgutils.if_unlikely(builder, self._is_outside(wide, -most, most)):
                real = self._real(number) if kind == types.float64 else self._single(number)
                back = builder.fptoui(self._call("fabs", real), ir.IntType(64))
                size = builder.select(cgutils.is_neg_int(builder, wide), builder.neg(wide), wide)
                is_lost = builder.icmp_signed("!=", builder.zext(back, WIDE), size)
                is_top = builder.fcmp_ordered(">=", real, real.type(2.0**64))
                self._overflow_if(builder.select(is_top, cgutils.true_bit, is_lost), _ROUNDED)
        elif not isinstance(kind, types.Float):
            real = self._real(number)
            is_lost = builder.or_(
                builder.fcmp_unordered("!=", real, self._call("floor", real)),
                builder.fcmp_unordered(">", self._size(number), REAL(WHOLE)),
            )
            self._refuse_if(is_lost, "a real is put among integers; begin with 0.0, and not 0")
            self._narrow(builder.sext(builder.fptosi(real, ir.IntType(64)), WIDE), kind)
        elif kind.bitwidth < given.bitwidth:
            back = builder.fpext(self._single(number), REAL)
            self._refuse_if(builder.fcmp_ordered("!=", back, value), IN_SINGLES)

    def check_truncation(self, number: Number, kind: Any) -> None:
        """NumPy makes a real an integer, and raises an error if that does not fit."""
        whole = self._call("trunc", self._real(number))
        is_large = self.builder.fcmp_unordered(">=", self._size(number), REAL(2.0**63))
        self._overflow_if(is_large, TOO_LARGE)
        self._narrow(self.builder.sext(self.builder.fptosi(whole, ir.IntType(64)), WIDE), kind)

    def check_array(self, value: Any, kind: Any, classes: Classes) -> None:
        """Numba works in 64 bits on an array and a plain number, where NumPy keeps the array's."""
        if kind.dtype == types.float64 and np.float32 in classes:
            raise InexactError("NumPy would work in 32-bit reals here; use an array of float64")
        narrow = frozenset(cls for cls in classes if issubclass(cls, np.integer)) - {np.int64}
        if narrow and kind.dtype == types.int64:
            array = self.context.make_array(kind)(self.context, self.builder, value)
            with cgutils.for_range(self.builder, array.nitems) as loop:  # a new one has no gaps
                item = self.builder.load(self.builder.gep(array.data, [loop.index]))
                self._check_classes(self.builder.sext(item, WIDE), narrow)

    def check_whole(self, value: Any, kind: Any, classes: Classes) -> None:
        """A real result that may be an integer in Python has to be that integer."""
        if any(issubclass(cls, int | np.integer) for cls in classes):
            size = self._size(Number(kind, value, classes))
            is_large = self.builder.fcmp_ordered(">=", size, REAL(WHOLE))
            with cgutils.if_unlikely(self.builder, is_large):
                self._overflow_if(self.builder.fcmp_ordered("<", size, REAL(math.inf)), _ROUNDED)

    def _check_classes(self, wide: Any, classes: Classes) -> None:
        for cls in sorted(classes - {int, bool, np.int64}, key=str):
            info = None if cls is np.bool_ else np.iinfo(cls)
            is_outside = self._is_outside(wide, *((info.min, info.max) if info else (0, 1)))
            self._overflow_if(is_outside, f"a value does not fit NumPy's {cls.__name__}; use int()")

    def _narrow(self, wide: Any, kind: Any) -> Any:
        value = self.builder.trunc(wide, self.context.get_value_type(kind))
        is_lost = self.builder.icmp_signed("!=", self._wide(Number(kind, value)), wide)
        shown = "a 64-bit integer" if kind == types.int64 else f"the type {kind}"
        self._overflow_if(is_lost, f"the result does not fit {shown}")
        return value

    def _is_outside(self, wide: Any, least: int, most: int) -> Any:
        above_least = self.builder.sub(wide, WIDE(least))
        return self.builder.icmp_unsigned(">", above_least, WIDE(most - least))

    def _wide(self, number: Number) -> Any:
        is_signed = getattr(number.kind, "signed", False)
        return (self.builder.sext if is_signed else self.builder.zext)(number.value, WIDE)

    def _real(self, number: Number) -> Any:
        if number.is_real:
            return self.builder.fpext(number.value, REAL)
        is_signed = getattr(number.kind, "signed", False)
        return (self.builder.sitofp if is_signed else self.builder.uitofp)(number.value, REAL)

    def _single(self, number: Number) -> Any:
        return self.builder.fptrunc(self._real(number), _SINGLE)

    def _size(self, number: Number) -> Any:
        return self._call("fabs", self._real(number))

    def _call(self, name: str, *reals: Any) -> Any:
        kind = reals[0].type
        shape = ir.FunctionType(kind, [kind] * len(reals))
        function = self.builder.module.declare_intrinsic(f"llvm.{name}", [kind], shape)
        return self.builder.call(function, reals)

    def _overflow_if(self, condition: Any, message: str) -> None:
        raise_if(self.context, self.builder, condition, OverflowError, message)

    def _refuse_if(self, condition: Any, message: str) -> None:
        raise_if(self.context, self.builder, condition, CompileError, message)
