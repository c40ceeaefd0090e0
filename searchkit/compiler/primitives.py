"""What the containers need from the machine, as Python has it. The compiler has its own of each."""

import ctypes
import numbers
import operator
import struct
from typing import Any

from searchkit.errors import CompileError, InputError, brief
from searchkit.model.costs import rounded
from searchkit.model.problem import Cost, State
from searchkit.support.bits import word

LONGEST_KEY = 8
NAN_KEY = "a key or a tie that was pushed is NaN"
_SIGN = 1 << 63
_CALLED = ctypes.PYFUNCTYPE(*[ctypes.c_int64] * 3)


class OtherKeysError(CompileError):
    """A search pushes keys that its frontiers were not made for. The argument is like them."""


class Place:
    """In the sample of `Slots`, an item that is not stored: it is read as its slot's index."""


def scramble(state: State) -> int:
    """A hash below 2**32 whose high and low bits are both well mixed."""
    return hash(state) * 0x9E3779B97F4A7C15 >> 32 & 0xFFFFFFFF


def choose(condition: bool, then: Any, otherwise: Any) -> Any:
    """`then if condition else otherwise`, for a condition that the processor cannot predict."""
    return then if condition else otherwise


def reread(cell: Any) -> int:
    """The first word of a list that another thread may have written since it was last read."""
    return cell[0]  # type: ignore[no-any-return]


def invoke(address: int, context: int, argument: int) -> int:
    """Call machine code. A negative result means that it has left an exception waiting."""
    return _CALLED(address)(context, argument)  # type: ignore[no-any-return]


def lent(borrower: Any, name: str, lender: Any) -> Any:
    """The borrower, whose field of this name is the lender. Compiled code has to be told."""
    return borrower


def held_keys(key: Any, tie: Any, like: Any, uses_ties: bool) -> tuple[Any, Any]:
    """A key and a tie as a frontier holds them: checked, and with the key's reals rounded."""
    return _held(key, rounds=True), _held(tie, rounds=False) if uses_ties else 0


def _held(key: Any, rounds: bool) -> Any:
    if isinstance(key, tuple) and 0 < len(key) <= LONGEST_KEY:
        return tuple([_held_number(item, rounds) for item in key])
    return _held_number(key, rounds)


def _held_number(number: Any, rounds: bool) -> Any:
    if not isinstance(number, numbers.Number) and not hasattr(number, "dtype"):
        raise InputError(
            f"a key is a number or a tuple of up to {LONGEST_KEY} numbers, not {brief(number)}"
        )
    if number != number:
        raise InputError(NAN_KEY)
    return rounded(number) if rounds and isinstance(number, float) else number


def leading(key: Any) -> Cost:
    """A key's first number."""
    return key[0] if isinstance(key, tuple) else key


def entry_of(key: Any, tie: Any, age: int, like: tuple[Any, Any]) -> tuple[int, ...]:
    """A word for each number, and the age. Read without a sign, the words keep their order."""
    pairs = zip(_flat(key) + _flat(tie), _flat(like[0]) + _flat(like[1]), strict=True)
    return *(_ordinal(*pair) for pair in pairs), age


def _flat(key: Any) -> tuple[Any, ...]:
    return key if isinstance(key, tuple) else (key,)


def _ordinal(number: Cost, like: Cost) -> int:
    if isinstance(like, float):
        (bits,) = struct.unpack("q", struct.pack("d", number + 0.0))  # the sum has no -0.0
        return int(~bits if bits < 0 else word(bits ^ _SIGN))
    return word(operator.index(number) ^ _SIGN)


def from_ordinal(bits: int, like: Any) -> Cost:
    """The first number of a key like this, from its word in an entry."""
    if isinstance(_flat(like)[0], float):
        return struct.unpack("d", struct.pack("q", word(bits ^ _SIGN) if bits < 0 else ~bits))[0]
    return word(bits ^ _SIGN)


def precedes(entry: tuple[int, ...], other: tuple[int, ...]) -> bool:
    """`entry < other`, with each word read without a sign. It is compiled without a branch."""
    return [each % 2**64 for each in entry] < [each % 2**64 for each in other]
