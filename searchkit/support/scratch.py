"""Working memory for a heuristic or a problem, on both engines."""

import copy
import functools
import threading
from typing import Any

from searchkit.support.compilable import compilable


@compilable(guard=False)
class Scratch(threading.local):
    """Arrays that methods may write to, so that they need not make new ones for each state.

    Each thread has copies of its own, which begin as they are given here. What is written is no
    part of the object: a study neither sends it to its workers nor takes it for a change.

    Examples:
        >>> import numpy as np
        >>> work = Scratch(seen=np.zeros(3, bool))
        >>> work.seen[1] = True
    """

    __slots__ = ("_given",)  # a slot is shared among the threads

    def __init__(self, **arrays: Any) -> None:
        self._given = arrays
        vars(self).update(copy.deepcopy(arrays))

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(f"this Scratch has no array {name!r}")

    def __reduce__(self) -> tuple[Any, ...]:
        return functools.partial(Scratch, **self._given), ()
