"""Run a function that is not a search, such as a table's builder, as machine code."""

import functools
from collections.abc import Callable
from typing import Any, TypeVar, TypeVarTuple, cast

from searchkit.support.compilable import compilable
from searchkit.support.progress import setting_up

Arguments = TypeVarTuple("Arguments")
Returned = TypeVar("Returned")


def native(function: Callable[[*Arguments], Returned]) -> Callable[[*Arguments], Returned]:
    """Compile a function on its first call, without the guard, and cache the code on disk.

    Its arguments are positional: numbers, arrays and `@compilable` objects. Other threads run
    during a call, but Ctrl-C waits for its end, so do long work in pieces.
    """
    compilable(guard=False)(function)

    @functools.wraps(function)
    def call(*arguments: Any) -> Any:
        with setting_up:
            from searchkit.compiler.program import link

            linked = link(function, *arguments)
        try:
            return linked(*arguments)
        except SystemError as error:
            raise _interruption(error) from None

    return cast(Callable[[*Arguments], Returned], call)


def _interruption(error: BaseException) -> BaseException:
    """What a signal's handler raised, while the returned value was made into Python's objects.

    Numba calls Python for each array in a tuple, and goes on after a call that failed. Python
    wraps the exception in a `SystemError` each time.
    """
    while isinstance(error, SystemError) and error.__cause__ is not None:
        error = error.__cause__
    return error
