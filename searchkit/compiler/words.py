"""What the containers need from the machine. Each has a compiled version in `intrinsics.py`."""

import operator
import struct
from typing import Any

from searchkit.model.problem import Cost, State
from searchkit.support.bits import word

_SIGN = 1 << 63


def scramble(state: State) -> int:
    """A hash below 2**32 whose high and low bits are both well mixed."""
    return hash(state) * 0x9E3779B97F4A7C15 >> 32 & 0xFFFFFFFF


def ordinal(number: Cost, like: Cost) -> int:
    """A word for a number of the type of `like`. Read without a sign, words are in its order."""
    if isinstance(like, float):
        (bits,) = struct.unpack("q", struct.pack("d", number + 0.0))  # the sum has no -0.0
        return ~bits if bits < 0 else word(bits ^ _SIGN)
    return word(operator.index(number) ^ _SIGN)


def from_ordinal(bits: int, like: Cost) -> Cost:
    if isinstance(like, float):
        return struct.unpack("d", struct.pack("q", word(bits ^ _SIGN) if bits < 0 else ~bits))[0]
    return word(bits ^ _SIGN)


def precedes(words: tuple[int, ...], others: tuple[int, ...]) -> bool:
    """`words < others`, each read without a sign. It is compiled without a branch."""
    return [each % 2**64 for each in words] < [each % 2**64 for each in others]


def reread(cell: Any) -> int:
    """The first word of a list that another thread may have written since it was last read."""
    return cell[0]  # type: ignore[no-any-return]


def choose(condition: bool, then: Any, otherwise: Any) -> Any:
    """`then if condition else otherwise`, for a condition that the processor cannot predict."""
    return then if condition else otherwise
