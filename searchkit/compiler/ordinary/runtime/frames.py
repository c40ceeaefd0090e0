"""Where a function that calls itself saves its variables. The next call uses the frame again."""

from searchkit.compiler.ordinary.runtime.machine import *
from searchkit.compiler.ordinary.runtime.values import *

BELOW, ABOVE, HEIGHT, HEAD = range(4)
HIGHEST = 900  # about where Python gives up


@inline
def _frame(below: Word, height: int, size: int) -> Word:
    made = allocate(HEAD + size)
    made[BELOW], made[ABOVE], made[HEIGHT] = below, 0, height
    return made


@inline
def first_frame() -> Word:
    return _frame(0, 0, 0)


@inline
def deeper(frame: Word, size: int) -> Word:
    if not frame[ABOVE]:
        require(frame[HEIGHT] < HIGHEST)
        frame[ABOVE] = _frame(frame, frame[HEIGHT] + 1, size)
    return frame[ABOVE]
