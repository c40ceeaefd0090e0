"""A stack as a tuple of words: a signed byte for each pancake from the top, and then the plate.

The plate counts as the largest pancake. A negative one has its burnt side up.
"""

from collections.abc import Sequence

from searchkit.toolkit import word

Packed = tuple[int, ...]


def packed(sizes: Sequence[int]) -> Packed:
    count = max(2, 1 << (len(sizes) >> 3).bit_length())  # few lengths, so few programs to compile
    whole = sum((size & 255) << 8 * place for place, size in enumerate([*sizes, len(sizes) + 1]))
    return tuple(word(whole >> 64 * place) for place in range(count))


def size_at(state: Packed, place: int) -> int:
    return (state[place >> 3] >> 8 * (place & 7) & 255 ^ 128) - 128
