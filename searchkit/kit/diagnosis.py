"""After an error in a loop, look for the mistake in the user's code that caused it."""

from typing import Any

from searchkit.errors import InputError
from searchkit.kit.task import Task
from searchkit.model.costs import BadCostError, checked
from searchkit.model.problem import State
from searchkit.model.replay import describe_bad, edge_cost, pairs_of, show


def diagnose(task: Task, state: State | None) -> None:
    """Expand a state again in Python, and raise an `InputError` for the first mistake met."""
    if task.original:
        task, state = task.original, state and task.moves.problem.unpacked(state)
    if state is None:
        for start in task.starts:
            _evaluate(task, start, task.heuristic.begin, start)
        return
    problem = task.moves.problem
    h, memo = _evaluate(task, state, task.heuristic.begin, state)
    for action, child in pairs_of(problem, "successors", state):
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
