"""The machine's memory: how much there is to use, and in what pages."""

import gc
import mmap
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Protocol

USABLE_SHARE = 0.8
_WORTH_HUGE_PAGES = 1 << 22
_SELDOM = 100_000  # new objects between two collections
_CGROUP = Path("/sys/fs/cgroup")


class Grower(Protocol):
    """What a container asks before it grows, so that the limit of memory holds."""

    def claim(self, size: int) -> None:
        """Count bytes that a container is about to take, or raise `MemoryError`."""


def usable_memory() -> int:
    """Most of the bytes that this process could still take."""
    import psutil

    free: int = psutil.virtual_memory().available
    limit = _CGROUP / "memory.max"  # a container's limit, which psutil does not see
    if limit.exists() and (text := limit.read_text().strip()).isdigit():
        free = min(free, int(text) - resident_memory())
    if hasattr(psutil, "RLIMIT_AS"):  # `ulimit -v`, as clusters set it
        process = psutil.Process()
        if (most := process.rlimit(psutil.RLIMIT_AS)[0]) != psutil.RLIM_INFINITY:
            free = min(free, most - process.memory_info().vms)
    return int(USABLE_SHARE * free)


def resident_memory() -> int:
    """The bytes that this process holds now."""
    import psutil

    return int(psutil.Process().memory_info().rss)


def ask_for_huge_pages(address: int, size: int) -> None:
    """A hint, where the system takes one: it saves page faults, and misses of the TLB."""
    if size >= _WORTH_HUGE_PAGES and hasattr(mmap, "MADV_HUGEPAGE"):
        import ctypes

        before = address % mmap.PAGESIZE
        span = ctypes.c_void_p(address - before), ctypes.c_size_t(size + before)
        ctypes.CDLL(None).madvise(*span, mmap.MADV_HUGEPAGE)


@contextmanager
def collecting_seldom() -> Iterator[None]:
    """For work that makes many objects which stay: the garbage collector would find nothing."""
    usual, *older = gc.get_threshold()
    is_raised = 0 < usual < _SELDOM
    try:
        if is_raised:
            gc.set_threshold(_SELDOM, *older)
        yield
    finally:
        if is_raised:
            gc.set_threshold(usual, *older)


def show_bytes(count: float) -> str:
    """
    >>> show_bytes(11_534_880)
    '11.5 MB'
    """
    for unit in ("B", "kB", "MB", "GB", "TB"):
        if count < 999.5 or unit == "TB":
            break
        count /= 1000
    return f"{count:.3g} {unit}"
