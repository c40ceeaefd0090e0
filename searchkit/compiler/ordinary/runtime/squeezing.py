"""Half a byte for each byte, where a long container has only a few different ones.

A search has one alphabet of 16 bytes, which it fills as it goes. Bytes that could once be squeezed
always can, and those that could not never can. So equal values still have equal bytes.
"""

from searchkit.compiler.ordinary.runtime.machine import *
from searchkit.compiler.ordinary.runtime.values import *

# The ALPHABET has each byte's code plus 16, or zero; then each code's byte; then their count.
_BYTES, _SIZE, ALPHABET_BYTES = 256, 272, 280
LEAST_SQUEEZED = 12


def can_be_squeezed(first: Word, count: int) -> bool:
    """If so, the alphabet now has all these bytes."""
    alphabet = get(ALPHABET)
    size = before = byte_at(alphabet, _SIZE)
    for place in range(count):
        byte = byte_at(first, place)
        if not likely(byte_at(alphabet, byte)):
            if size == 16:
                for code in range(before, size):
                    set_byte(alphabet, byte_at(alphabet, _BYTES + code), 0)
                return False
            set_byte(alphabet, byte, 16 + size)
            set_byte(alphabet, _BYTES + size, byte)
            size += 1
    set_byte(alphabet, _SIZE, size)
    return True


def squeeze(first: Word, count: int) -> Word:
    """Give the address of the new bytes."""
    alphabet, made = get(ALPHABET), allocate(count // 16 + 1)
    set_byte(first, count, byte_at(alphabet, _BYTES))
    for place in range(count + 1 >> 1):
        low, high = byte_at(first, 2 * place), byte_at(first, 2 * place + 1)
        set_byte(made, place, byte_at(alphabet, low) & 15 | byte_at(alphabet, high) << 4)
    return made


def stretch(first: Word, count: int) -> Word:
    bytes_by_code, made = get(ALPHABET) + _BYTES, allocate(count // 8 + 1)
    for place in range(count + 1 >> 1):
        set_byte(made, 2 * place, byte_at(bytes_by_code, byte_at(first, place) & 15))
        set_byte(made, 2 * place + 1, byte_at(bytes_by_code, byte_at(first, place) >> 4))
    return made
