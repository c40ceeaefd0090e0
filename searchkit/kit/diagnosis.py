"""After an error in a loop, look for the mistake in the user's code that caused it."""

import traceback
from typing import Any

from searchkit.errors import InputError, brief
from searchkit.kit.task import Task
from searchkit.model.costs import BadCostError, checked
from searchkit.model.node import Record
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


def check_node_given(error: AttributeError) -> None:
    """Raise an `InputError` if the error is that of a part which was given no node."""
    frames = list(traceback.walk_tb(error.__traceback__))
    outside = [
        (frame, line) for frame, line in frames if frame.f_globals.get("__package__") != __package__
    ]
    if error.name in Record._fields and outside and outside[-1] != frames[-1]:
        frame, line = outside[-1]
        raise InputError(
            f"{frame.f_code.co_filename}, line {line}: a Node is needed, not {brief(error.obj)}; "
            "it comes first in `push(node, key)`, and `tree.node(number)` gives a number's node"
        ) from None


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
