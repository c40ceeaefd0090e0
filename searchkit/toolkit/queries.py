"""Many optimal costs on one map, with no paths, no replay and no new containers."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from searchkit.algorithms.best_first import ASTAR, BestFirst
from searchkit.engine.driver import finish
from searchkit.engine.run import run_and_keep
from searchkit.errors import InputError
from searchkit.heuristic import HeuristicLike
from searchkit.problem import Problem, State
from searchkit.progress import progress_bar, showing_progress


def optimal_costs(
    pairs: Sequence[tuple[State, State]],
    make: Callable[[State, State], tuple[Problem, HeuristicLike, Callable[[State], None]]],
) -> Any:
    """The cost that compiled A* finds for each (start, goal), as an array. Infinity is no path.

    `make(start, goal)` gives a problem, a heuristic, and a function that aims both at another
    goal. That function may change only the contents of arrays.
    """
    costs = np.full(len(pairs), np.inf)
    if not pairs:
        return costs
    problem, heuristic, aim = make(*pairs[0])
    options = {"engine": "compiled", "max_expanded": 0, "progress": showing_progress.get()}
    _, search = run_and_keep(ASTAR, problem, heuristic, options)
    assert isinstance(search, BestFirst)
    with progress_bar("distances", len(pairs), "pairs") as bar:
        for number, (start, goal) in enumerate(pairs):
            aim(goal)
            search.restart(start)
            try:
                if finish(search):
                    costs[number] = search.table.nodes[search.run.node][1]
            except OverflowError as error:
                raise InputError(f"pair {number}: {error}") from None
            bar.advance(number + 1)
    return costs
