"""Run one compiled search many times in the same parts, for its cost alone."""

import math
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Any, cast

from searchkit.compiler.program import are_alike, link
from searchkit.engines.alarm import ticking
from searchkit.errors import InputError
from searchkit.kit.defining import Search, definition_of
from searchkit.kit.launch import launch
from searchkit.model.binding import evaluator_of
from searchkit.model.heuristic import HeuristicLike
from searchkit.model.problem import Cost, Problem, State
from searchkit.support.marking import compilable


class Again:
    """For a search of one `Tree` and one `Frontier`. Nothing is replayed, and no limit applies."""

    def __init__(
        self, search: Search, problem: Problem, heuristic: HeuristicLike, options: Mapping[str, Any]
    ) -> None:
        options = {**options, "engine": "compiled", "max_expanded": 0}
        ((_, run),) = launch(definition_of(search), problem, heuristic, options)
        if run is None:
            raise InputError(
                "the first problem says that it cannot be solved; leave out is_solvable"
            )
        self._run = run
        self._tree, self._frontier = cast(list[Any], run.crews[0].passed)
        run.limits.lift()
        self._clear = link(_clear, self._tree.table, self._frontier.entries)

    @staticmethod
    def watching(searches: Sequence["Again"]) -> AbstractContextManager[None]:
        """Meanwhile, Ctrl-C is heard in the middle of a search."""
        return ticking(*(each._tree.meter.alarm for each in searches))

    def aim(self, problem: Problem, heuristic: HeuristicLike) -> None:
        """Take another problem and heuristic, which the compiled code must be able to take."""
        tree = self._tree
        if type(heuristic) is not type(tree.heuristic):
            heuristic = evaluator_of(heuristic, problem)
        for old, new in (tree.moves.problem, problem), (tree.heuristic, heuristic):
            if not are_alike(self._run.entry, old, new):
                raise InputError("a new goal's problem or heuristic has other types than the first")
        tree.moves, tree.heuristic = type(tree.moves)(problem), heuristic

    def cost_from(self, start: State) -> Cost:
        tree, frontier = self._tree, self._frontier
        self._clear(tree.table, frontier.entries)
        tree.starts[0], tree.rooted, frontier.size = start, 0, 0
        tree.meter.tally.clear()
        self._run.call()
        return tree.table.field(tree.goal, "g") if tree.has_arrived else math.inf


@compilable(guard=False)
def _clear(table: Any, entries: Any) -> None:
    table.clear()
    entries.clear()
