"""Many optimal costs on one map, with no paths, no replay and no new containers."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeAlias

import numpy as np

from searchkit.algorithms.best_first import BY_F, in_order
from searchkit.engines.alarm import ticking
from searchkit.errors import InputError
from searchkit.kit.again import KeptRun
from searchkit.model.heuristic import HeuristicLike
from searchkit.model.problem import Problem, State
from searchkit.support.progress import progress_bar, showing_progress
from searchkit.support.threads import side_by_side, thread_count

Aim: TypeAlias = Callable[[State], tuple[Problem, HeuristicLike] | None]


def optimal_costs(
    pairs: Sequence[tuple[State, State]],
    make: Callable[[State, State], tuple[Problem, HeuristicLike, Aim]],
) -> Any:
    """The cost that compiled A* finds for each (start, goal), as an array. Infinity is no path.

    `make(start, goal)` gives a problem, a heuristic and a function, once for each thread. For each
    goal, that function gives a new problem and heuristic, whose fields have the types of the first.
    (It may also give None, having changed the contents of their arrays.)
    """
    costs, waiting = np.full(len(pairs), np.inf), enumerate(pairs)
    options = {"order": BY_F, "progress": showing_progress.get(), "threads": thread_count()}

    def answers(search: KeptRun, aim: Aim) -> Iterator[None]:
        for number, (start, goal) in waiting:
            if (aimed := aim(goal)) and not search.aim(*aimed):
                raise InputError("a new goal's problem or heuristic has other types than the first")
            try:
                costs[number] = search.cost_from(start)
            except OverflowError as error:
                raise InputError(f"pair {number}: {error}") from None
            yield

    jobs, alarms = [], []
    for pair in pairs[: thread_count()]:
        problem, heuristic, aim = make(*pair)
        search = KeptRun(in_order, problem, heuristic, options)
        jobs.append(answers(search, aim))
        alarms.append(search.alarm)
    with progress_bar("distances", len(pairs), "pairs") as bar, ticking(*alarms):
        for done, _ in enumerate(side_by_side(jobs), 1):
            bar.advance(done)
    return costs
