"""Compile as much of a problem and its heuristic as can be, and leave the rest to Python."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import attrs

from searchkit.compiler.ordinary import entries
from searchkit.compiler.ordinary.entries import Estimator, Side, Sides
from searchkit.compiler.ordinary.heap import Heap
from searchkit.compiler.ordinary.program import (
    NeedsFixedTypesError,
    ObstaclesError,
    Program,
    prepare,
)
from searchkit.compiler.ordinary.source import NO_SOURCE
from searchkit.compiler.ordinary.world import InPython
from searchkit.model.heuristic import Heuristic
from searchkit.model.moves import Moves
from searchkit.model.problem import State

Direction = tuple[Moves, Heuristic]
_METHODS = (  # for each entry, what Python may do in its place
    ("forward", "cost"),
    ("forward", "is_goal"),
    ("forward", "estimate"),
    ("backward", "cost"),
    ("backward", "estimate"),
)


class Prepared(NamedTuple):
    """`left` tells why some methods are left to Python, if any are."""

    program: Program
    heap: Heap
    sides: Sides
    left: ObstaclesError | None = None


def prepared(forward: Direction, backward: Direction | None, starts: Sequence[State]) -> Prepared:
    """This takes no long wait. It raises `ObstaclesError` if the successors cannot be compiled."""
    sides = Sides(_side(*forward), backward and _side(*backward))
    steps = entries.successors if type(forward[0]) is Moves else entries.successors_after
    wanted: tuple[Any, ...] = steps, entries.goal_tests, entries.estimates
    wanted += (entries.predecessors, entries.backward_estimates) * bool(backward)
    homes = frozenset(["searchkit_problems", *_packages_of(forward[0].problem, forward[1])])
    try:
        return Prepared(*prepare(wanted, sides, [*starts], homes), sides)
    except ObstaclesError as error:
        for entry in error.entries:
            name, method = _METHODS[entry]
            side = getattr(sides, name)
            side = attrs.evolve(side, **{method: InPython(getattr(side, method))})
            sides = attrs.evolve(sides, **{name: side})
        try:
            program, heap = prepare(wanted, sides, [*starts], homes)
        except ObstaclesError:
            if any(NO_SOURCE in each.reason for each in error.obstacles):
                raise NeedsFixedTypesError(str(error)) from None
            raise error from None
        changed = [each.changed for each in error.obstacles if each.changed is not None]
        if any(program.world.reads(each, sides) for each in changed):
            raise
        return Prepared(program, heap, sides, error)


def _side(moves: Moves, heuristic: Heuristic) -> Side:
    return Side(moves, moves.problem.cost, moves.problem.is_goal, Estimator(heuristic))


def _packages_of(*parts: Any) -> list[str]:
    found = []
    for part in parts:
        owners = [part, getattr(part, "successors", part), *type(part).__mro__]
        found += [str(getattr(each, "__module__", "")).partition(".")[0] for each in owners]
        found += _packages_of(*getattr(part, "_wrapped", ()))
    return found
