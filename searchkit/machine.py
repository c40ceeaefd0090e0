"""How much memory there is to use."""

from pathlib import Path

USABLE_SHARE = 0.8
_CGROUP = Path("/sys/fs/cgroup")


def usable_memory() -> int:
    """Most of the bytes that this process could still take."""
    import psutil

    free: int = psutil.virtual_memory().available
    limit = _CGROUP / "memory.max"  # a container's limit, which psutil does not see
    if limit.exists() and (text := limit.read_text().strip()).isdigit():
        free = min(free, int(text) - resident_memory())
    return int(USABLE_SHARE * free)


def resident_memory() -> int:
    """The bytes that this process holds now."""
    import psutil

    return int(psutil.Process().memory_info().rss)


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
