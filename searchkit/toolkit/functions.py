"""Run a function that is not a search, such as a table's builder, as machine code."""

import functools
from collections.abc import Callable
from typing import Any, TypeVar, TypeVarTuple, cast

from searchkit.support.marking import compilable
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
        return linked(*arguments)

    return cast(Callable[[*Arguments], Returned], call)
