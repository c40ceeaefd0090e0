"""`Slots`: what the compiled engine has in place of a list."""

from typing import Any

import numpy as np

from searchkit.compiler.primitives import Place
from searchkit.support import machine
from searchkit.support.machine import Grower

_DTYPES: dict[type, Any] = {
    int: np.int64,
    float: np.float64,
    bool: np.bool_,
    type(None): [],
    Place: [],
}
_known: dict[object, np.dtype[Any]] = {}


class Slots:
    """A fixed number of values shaped like `sample`, packed in one array.

    A sample is a number, None, or a tuple of samples. A narrow NumPy integer in it is stored
    narrow and loaded as a plain one; storing a value that does not fit raises `OverflowError`.
    A `Place` in it is not stored, and is loaded as the slot's index. Indexes are not checked
    and may not be negative.
    """

    __slots__ = ("form", "memory", "sample")

    def __init__(self, sample: Any, count: int, zeroed: bool = False) -> None:
        self.sample = sample
        self.form = Slots, form_of(sample)
        if self.form not in _known:
            _known[self.form] = np.dtype(_dtype_of(sample))
        self.memory = (np.zeros if zeroed else np.empty)(count, _known[self.form])

    def __len__(self) -> int:
        return len(self.memory)

    def __getitem__(self, index: int) -> Any:
        return self.memory[index].item()

    def __setitem__(self, index: int | slice, value: Any) -> None:
        self.memory[index] = value

    def prefetch(self, index: int) -> None:
        """In compiled code, start to bring a slot into the processor's cache."""

    def first(self, count: int) -> list[Any]:
        """The values in the first slots."""
        return self.plain(self.memory[:count])

    def plain(self, records: Any) -> list[Any]:
        """A part of `memory` as Python's own values."""
        values: list[Any] = records.tolist()
        if _has_names(self.sample):
            return [_named(self.sample, value) for value in values]
        return values

    def grow(self, count: int, grower: Grower) -> None:
        """Keep the contents. Large arrays are remapped, so there are never two copies."""
        grower.claim((count - len(self)) * self.memory.itemsize)
        self.memory.resize(count, refcheck=False)
        machine.ask_for_huge_pages(self.memory.ctypes.data, self.nbytes)

    @property
    def nbytes(self) -> int:
        return self.memory.nbytes


def form_of(sample: Any) -> object:
    """The types that a sample is made of."""
    if isinstance(sample, tuple):
        return type(sample), *[form_of(x) if isinstance(x, tuple) else type(x) for x in sample]
    return type(sample)


def _has_names(sample: Any) -> bool:
    return isinstance(sample, tuple) and (type(sample) is not tuple or any(map(_has_names, sample)))


def _named(sample: Any, value: Any) -> Any:
    if not isinstance(sample, tuple):
        return value
    return getattr(sample, "_make", tuple)(map(_named, sample, value))


def _dtype_of(sample: Any) -> Any:
    if isinstance(sample, tuple):
        return [(f"f{place}", _dtype_of(item)) for place, item in enumerate(sample)]
    return _DTYPES.get(type(sample), type(sample))
