"""What the runtime cannot say for itself: the processor's instructions, and C's functions."""

import inspect
from collections.abc import Callable
from typing import Annotated, Any, TypeAlias, TypeVar

Word: TypeAlias = Any  # 64 bits: a count, an address, or whatever else
Value: TypeAlias = Any  # a word that stands for a Python value; see `values.py`
Items: TypeAlias = Any  # a value's `COUNT` and `ITEMS`: how a routine is given any iterable
Wide: TypeAlias = Any  # 128 bits
Status: TypeAlias = Annotated[Any, "C's int"]
Failure: Any = Exception  # `except Failure as error` gives the error's code
Function = TypeVar("Function", bound=Callable[..., Any])


class UnsureError(Exception):
    """Python has to make this call. No `except` of the user's catches it."""


class SharedError(Exception):
    """A field or a global would be changed, of which compiled code has only a copy."""


class PythonError(Exception):
    """Python was called, and has an exception waiting."""


class RefitError(Exception):
    """The search's states or costs need another layout."""


CATCHABLE = KeyError, IndexError, ValueError, ZeroDivisionError, StopIteration
ERRORS = [None, *CATCHABLE, UnsureError, SharedError, PythonError, RefitError, MemoryError]
UNSURE, SHARED, IN_PYTHON, REFIT, NO_ROOM = range(len(CATCHABLE) + 1, len(ERRORS))
ERROR_BITS = 8  # above them, an error's code has the number of the user's line
ERROR_MASK = (1 << ERROR_BITS) - 1


def is_catchable(error: int) -> bool:
    """The codes after those of `ERRORS` are for the classes that the user raises."""
    return 0 < error <= len(CATCHABLE) or error >= len(ERRORS)


def inline(function: Function) -> Function:
    vars(function)["is_inline"] = True
    return function


def written(instructions: str, *declarations: str, **marks: bool) -> Callable[[Function], Function]:
    """Give a function a body in LLVM's assembly. Its parameters are %a0, %a1 and so on."""

    def mark(function: Function) -> Function:
        body = instructions.replace("; ", "\n")
        vars(function).update(marks, instructions=body, declarations=declarations)
        return inline(function)

    return mark


def external(name: str) -> Callable[[Function], Function]:
    """Let a function stand for one of C's or Python's. Pointers and sizes are words."""

    def mark(function: Function) -> Function:
        notes = inspect.get_annotations(function)
        is_status = notes["return"] is Status
        *kinds, result = ["double" if note is float else "i64" for note in notes.values()]
        returned = "i32" if is_status else result
        given = ", ".join(f"{kind} %a{place}" for place, kind in enumerate(kinds))
        call = f"call {returned} @{name}({given}) nobuiltin"
        body = f"%s = {call}; %r = sext i32 %s to i64" if is_status else f"%r = {call}"
        declaration = f"declare {returned} @{name}({', '.join(kinds)}) nounwind"
        return written(f"{body}; ret {result} %r", declaration)(function)

    return mark


def _one(instruction: str, result: str = "i64") -> Callable[[Function], Function]:
    return written(f"%r = {instruction}; ret {result} %r")


def _overflows(operation: str) -> Callable[[Function], Function]:
    call = f"call {{i64, i1}} @llvm.s{operation}.with.overflow.i64(i64 %a0, i64 %a1)"
    flag = "%f = extractvalue {i64, i1} %p, 1; %r = zext i1 %f to i64"
    return written(f"%p = {call}; {flag}; ret i64 %r")


_REGISTER = "%p = getelementptr i64, ptr %context, i64 %a0"
_AT = "%b = inttoptr i64 %a0 to ptr; %p = getelementptr i8, ptr %b, i64 %a1"
_MOVE = "%t = inttoptr i64 %a0 to ptr; %s = inttoptr i64 %a1 to ptr"


@written(f"{_REGISTER}; %r = load i64, ptr %p; ret i64 %r")
def get(register: int) -> Word: ...
@written(f"{_REGISTER}; store i64 %a1, ptr %p; ret i64 0")
def put(register: int, word: Word) -> None: ...
@written(f"{_AT}; %v = load i8, ptr %p; %r = zext i8 %v to i64; ret i64 %r")
def byte_at(address: Word, place: int) -> int: ...
@written(f"{_AT}; %v = trunc i64 %a2 to i8; store i8 %v, ptr %p; ret i64 0")
def set_byte(address: Word, place: int, byte: int) -> None: ...
@written(f"{_AT}; call void @llvm.prefetch.p0(ptr %p, i32 0, i32 3, i32 1); ret i64 0")
def prefetch(address: Word, offset: int) -> None: ...
@written(f"{_MOVE}; call void @llvm.memmove.p0.p0.i64(ptr %t, ptr %s, i64 %a2, i1 0); ret i64 0")
def move_bytes(target: Word, source: Word, count: int) -> None: ...
@written(
    "%f = inttoptr i64 %a0 to ptr; %r = call {i64, i64} %f(ptr %context, i64 %a1, i64 %a2); "
    "ret {i64, i64} %r",
    can_fail=True,
)
def call_at(address: Word, first: Word, second: Word) -> Word: ...
@written("%r = insertvalue {i64, i64} poison, i64 %a0, 1; ret {i64, i64} %r", can_fail=True)
def raise_again(error: int) -> None: ...


@_overflows("add")
def sum_overflows(one: int, other: int) -> bool: ...
@_overflows("sub")
def difference_overflows(one: int, other: int) -> bool: ...
@_overflows("mul")
def product_overflows(one: int, other: int) -> bool: ...
@_one("call i64 @llvm.expect.i64(i64 %a0, i64 1)")
def likely(flag: Word) -> bool: ...
@_one("lshr i64 %a0, %a1")
def unsigned_shift(word: Word, count: int) -> Word: ...
@written("%f = icmp ult i64 %a0, %a1; %r = zext i1 %f to i64; ret i64 %r")
def is_below(place: int, count: int) -> bool:
    """`0 <= place < count`."""


@_one("call i64 @llvm.ctpop.i64(i64 %a0)")
def count_bits(word: Word) -> int: ...
@_one("call i64 @llvm.cttz.i64(i64 %a0, i1 0)")
def trailing_zeros(word: Word) -> int: ...
@_one("call i64 @llvm.ctlz.i64(i64 %a0, i1 0)")
def leading_zeros(word: Word) -> int: ...
@_one("call i64 @llvm.bswap.i64(i64 %a0)")
def bytes_reversed(word: Word) -> Word: ...
@_one("sext i64 %a0 to i128", "i128")
def widen(number: int) -> Wide: ...
@_one("trunc i128 %a0 to i64")
def low_word(number: Wide) -> Word: ...
@_one("sitofp i64 %a0 to double", "double")
def as_real(number: int) -> float: ...
@_one("fptosi double %a0 to i64")
def truncated(real: float) -> int: ...
@_one("bitcast double %a0 to i64")
def bits_of(real: float) -> Word: ...
@_one("bitcast i64 %a0 to double", "double")
def from_bits(word: Word) -> float: ...
@written(
    "%w = trunc i64 %a0 to i32; %f = bitcast i32 %w to float; %r = fpext float %f to double; "
    "ret double %r"
)
def from_single(word: Word) -> float: ...
@written("%f = fptrunc double %a0 to float; %r = fpext float %f to double; ret double %r")
def as_single(real: float) -> float: ...
@_one("call double @llvm.fabs.f64(double %a0)", "double")
def magnitude(real: float) -> float: ...
@_one("call double @llvm.copysign.f64(double %a0, double %a1)", "double")
def signed_like(real: float, sign: float) -> float: ...
@_one("call double @llvm.floor.f64(double %a0)", "double")
def floored(real: float) -> float: ...
@_one("call double @llvm.rint.f64(double %a0)", "double")
def nearest_even(real: float) -> float: ...
@_one("call double @llvm.sqrt.f64(double %a0)", "double")
def root(real: float) -> float: ...
@_one("call double @llvm.fma.f64(double %a0, double %a1, double %a2)", "double")
def multiply_add(one: float, other: float, addend: float) -> float: ...
@external("fmod")
def remainder(dividend: float, divisor: float) -> float: ...
@external("pow")
def raised(base: float, exponent: float) -> float: ...
