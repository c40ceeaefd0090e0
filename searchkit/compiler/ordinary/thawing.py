"""What the runtime asks Python to do: make its less usual objects, and call its functions."""

from typing import Any

import numpy as np

from searchkit.compiler.ordinary.classes import made_of
from searchkit.compiler.ordinary.native import words_at
from searchkit.compiler.ordinary.runtime import python, values
from searchkit.compiler.ordinary.world import InPython, World

_TYPES = {
    values.TUPLE: tuple, values.LIST: list, values.TEXT: str, values.BYTES: bytes,
    values.BYTEARRAY: bytearray, values.SET: set, values.FROZENSET: frozenset, values.DICT: dict,
    values.REAL: float, values.INT: int,
}  # fmt: skip
ADDRESSES = np.array(
    [*map(id, python.SINGLETONS), *(id(_TYPES.get(kind, ...)) for kind in range(1, values.OPAQUE))]
)


def call(function: InPython, names: tuple[str, ...], *given: Any) -> Any:
    """An error is left for when Python makes the whole call, where an `except` may be waiting."""
    try:
        return function(*given[len(names) :], **dict(zip(names, given, strict=False)))
    except Exception:
        return NotImplemented


def revive(world: World, header: int, *items: Any) -> Any:
    """A number that is an object is given by its address, and any other value by its items."""
    if header == values.LONG:
        _, low, upper = words_at(items[0], 3)
        return upper << 64 | low % 2**64
    if header == values.COMPLEX:
        return np.array(words_at(items[0], 3)[1:]).view(complex).item()
    if header == values.SINGLE:
        return np.float32(np.array(words_at(items[0], 2)[1]).view(float))
    if header == values.NARROW:
        _, least, most, number = words_at(items[0], 4)
        size = (most.bit_length() + 7) // 8
        return np.dtype("?" if most == 1 else f"{'i' if least else 'u'}{size}").type(number >> 1)
    if header in _TYPES:
        return _TYPES[header](items)
    return made_of(world.classes[(header >> values.VARIANT_SHIFT) - 1], items)
