"""Sets of small numbers as states, on both engines: a tuple of 64-bit words, of a fixed length.

Where a function takes another set, that may also be a row of a NumPy array of `int64`.

Examples:
    >>> lamps = make([3, 70], size=100)
    >>> has(lamps, 70), list(members(with_member(lamps, 5))), count(lamps)
    (True, [3, 5, 70], 2)
"""

from collections.abc import Iterable, Iterator
from typing import Any

from searchkit.errors import InputError
from searchkit.support.bits import count_bits, replaced, trailing_zeros, word
from searchkit.support.compilable import compilable

__all__ = [
    "MOST_MEMBERS",
    "count",
    "difference",
    "has",
    "includes",
    "make",
    "meets",
    "members",
    "union",
    "with_member",
    "without_member",
]

MOST_MEMBERS = 32_768


def make(numbers: Iterable[int], size: int) -> tuple[int, ...]:
    """A set that can hold `range(size)`. This one function is not for compiled code.

    The words are a power of two, so that sets of about one size share their compiled code.
    """
    if not 0 <= size <= MOST_MEMBERS:
        raise InputError(f"a bit set holds up to {MOST_MEMBERS:,} members, not {size:,}")
    words = [0] * (1 << (max(size - 1, 0) >> 6).bit_length())
    for number in map(int, numbers):
        if not 0 <= number < size:
            raise InputError(f"{number} is not in range({size})")
        words[number >> 6] |= word(1 << (number & 63))
    return tuple(words)


@compilable(guard=False)
def has(words: tuple[int, ...], number: int) -> bool:
    """Whether the number is a member."""
    return words[number >> 6] >> int(number & 63) & 1 == 1


@compilable(guard=False)
def with_member(words: tuple[int, ...], number: int) -> tuple[int, ...]:
    """The set and one more."""
    bit = word(1 << int(number & 63))
    return replaced(words, number >> 6, words[number >> 6] | bit)


@compilable(guard=False)
def without_member(words: tuple[int, ...], number: int) -> tuple[int, ...]:
    """The set less one."""
    bit = word(1 << int(number & 63))
    return replaced(words, number >> 6, words[number >> 6] & ~bit)


@compilable(guard=False)
def union(words: tuple[int, ...], other: Any) -> tuple[int, ...]:
    """The members of either."""
    for place in range(_length(words, other)):
        if other[place]:
            words = replaced(words, place, words[place] | int(other[place]))
    return words


@compilable(guard=False)
def difference(words: tuple[int, ...], other: Any) -> tuple[int, ...]:
    """The members that the other lacks."""
    for place in range(_length(words, other)):
        if other[place]:
            words = replaced(words, place, words[place] & ~int(other[place]))
    return words


@compilable(guard=False)
def includes(words: tuple[int, ...], other: Any) -> bool:
    """Whether every member of the other is one of this."""
    missing = 0
    for place in range(_length(words, other)):
        missing |= int(other[place]) & ~words[place]
    return missing == 0


@compilable(guard=False)
def meets(words: tuple[int, ...], other: Any) -> bool:
    """Whether they have a member in common."""
    common = 0
    for place in range(_length(words, other)):
        common |= int(other[place]) & words[place]
    return common != 0


@compilable(guard=False)
def members(words: tuple[int, ...]) -> Iterator[int]:
    """In rising order."""
    for place in range(len(words)):
        left = words[place]
        while left:
            yield 64 * place + trailing_zeros(left)
            left &= word(left - 1)


@compilable(guard=False)
def count(words: tuple[int, ...]) -> int:
    """The number of members."""
    total = 0
    for place in range(len(words)):
        total += count_bits(words[place])
    return total


def _length(words: tuple[int, ...], other: Any) -> int:
    if len(other) != len(words):
        raise IndexError("the bit sets were made for different sizes")
    return len(words)
