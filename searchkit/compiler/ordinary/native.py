"""How Python reaches the runtime's machine code, and its memory."""

import ctypes
import functools
import mmap
import weakref
from collections.abc import Callable
from typing import Any

import numpy as np

from searchkit.compiler.ordinary import linking
from searchkit.compiler.ordinary.runtime import python, searching
from searchkit.errors import CompileError

_CALLED = (
    python.frozen, searching.expand, searching.test, searching.estimate, searching.encode,
    searching.decode, searching.reindex,
)  # fmt: skip


@functools.cache
def addresses() -> dict[Any, int]:
    """Of the functions of the runtime that are called from outside."""
    return dict(zip(_CALLED, linking.share(_CALLED), strict=True))


@functools.cache
def callable_at(address: int, count: int = 1) -> Callable[..., int]:
    """It takes the registers and some words, and raises an exception that is left waiting."""
    return ctypes.PYFUNCTYPE(*[ctypes.c_int64] * (count + 2))(address)


def reserved(size: int) -> Any:
    """Words that are zero. NumPy would ask for huge pages, which a small search pays to clear."""
    private = {"flags": mmap.MAP_PRIVATE} if hasattr(mmap, "MAP_PRIVATE") else {}
    try:
        return np.frombuffer(mmap.mmap(-1, size, **private), np.int64)
    except OSError:
        raise CompileError(
            f"cannot compile: there is no room for {size >> 20} MB of addresses"
        ) from None


def words_at(address: int, count: int) -> Any:
    return (ctypes.c_int64 * count).from_address(address)


def weakly(*methods: Any) -> list[Any]:
    """A circle of references would keep all this memory until Python collects garbage."""
    return [functools.partial(each.__func__, weakref.proxy(each.__self__)) for each in methods]
