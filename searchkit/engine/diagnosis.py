"""After an error in a loop, look for the mistake in the user's code that caused it."""

from itertools import islice
from typing import Any

from searchkit.costs import BadCostError, checked
from searchkit.engine.driver import Task
from searchkit.errors import InputError, brief
from searchkit.problem import State
from searchkit.replay import describe_bad, edge_cost, show

_MOST_CHILDREN = 1_000_000


def diagnose(task: Task, state: State | None) -> None:
    """Expand a state again in Python, and raise an `InputError` for the first mistake met."""
    if state is None:
        for start in task.starts:
            _evaluate(task, start, task.heuristic.begin, start)
        return
    problem = task.moves.problem
    h, memo = _evaluate(task, state, task.heuristic.begin, state)
    successors = problem.successors(state)
    where = f"successors({show(problem, state)})"
    if not hasattr(successors, "__iter__"):
        raise InputError(f"{where} returned {brief(successors)}; yield pairs (action, next state)")
    for pair in islice(successors, _MOST_CHILDREN):
        if not isinstance(pair, tuple | list) or len(pair) != 2:
            raise InputError(f"{where} gave {brief(pair)}, not a pair (action, next state)")
        action, child = pair
        try:
            hash(child)
        except TypeError:
            raise InputError(f"{where} gave {brief(child)}, which is not hashable") from None
        edge_cost(problem, state, action, child)
        _evaluate(task, child, task.heuristic.update, h, memo, state, action, child)


def _evaluate(task: Task, state: State, method: Any, *arguments: Any) -> tuple[Any, Any]:
    where = show(task.moves.problem, state)
    try:
        h, memo = method(*arguments)
    except BadCostError:
        raise InputError(f"a part of the maximum is negative, NaN or missing at {where}") from None
    try:
        return checked(h), memo
    except BadCostError:
        raise InputError(f"{describe_bad(h, 'heuristic value')} at {where}") from None
