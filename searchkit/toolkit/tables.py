"""Tables that take long to build: made once, checked, and then mapped from the cache."""

from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from searchkit.errors import InputError, warn
from searchkit.support import cache, machine

Table: TypeAlias = NDArray[np.uint8]


def cached_table(name: str, key: str, build: Callable[[], Table], *, peak_bytes: int) -> Table:
    """The read-only bytes that `build` gives, from the cache if they are there.

    Args:
        name: Letters, digits and hyphens, for people to read in `searchkit cache list`.
        key: All that the table depends on, with a version for its layout.
        build: Makes the table. Of several processes, one calls it and the others wait.
        peak_bytes: The memory that building takes. If it is not there, nothing is begun.
    """
    path = cache.path_of("tables", name, key)
    with suppress(OSError, cache.DamagedFileError):
        return _mapped(path, key)
    with ExitStack() as held:
        with suppress(OSError):  # if there can be no lock, writing fails too, and says so
            held.enter_context(cache.lock(path))
        try:
            return _mapped(path, key)
        except cache.DamagedFileError:
            warn(f"{path} is damaged; building it again")
        except OSError:
            pass
        check_room(name, peak_bytes)
        table = build()
        try:
            cache.remove_drafts(path)
            cache.write(path, key, table.data)
        except OSError as error:
            warn(f"cannot keep {name} in {path.parent} ({error.strerror}); set SEARCHKIT_CACHE")
            table.flags.writeable = False
            return table
        return _mapped(path, key)


def _mapped(path: Path, key: str) -> Table:
    return np.frombuffer(cache.read(path, key), np.uint8)


def check_room(name: str, needed: int) -> None:
    usable = machine.usable_memory()
    if needed > usable:
        raise InputError(
            f"{name} is too large: building it takes {machine.show_bytes(needed)} of memory, "
            f"and {machine.show_bytes(usable)} can be used"
        )
