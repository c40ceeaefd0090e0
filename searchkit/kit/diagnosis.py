"""After an error in a loop, look for the mistake in the user's code that caused it."""

from collections.abc import Iterable
from itertools import islice
from typing import Any

from searchkit.errors import InputError, brief
from searchkit.kit.driver import Task
from searchkit.model.costs import BadCostError, checked
from searchkit.model.problem import Action, Problem, State
from searchkit.model.replay import describe_bad, edge_cost, show

_MOST_CHILDREN = 1_000_000


def diagnose(task: Task, state: State | None) -> None:
    """Expand a state again in Python, and raise an `InputError` for the first mistake met."""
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


def pairs_of(problem: Problem, method: str, state: State) -> list[tuple[Action, State]]:
    """What `successors` or `predecessors` gives, or an error that says what is wrong with it."""
    given = getattr(problem, method)(state)
    if not isinstance(given, Iterable):
        where = f"{method}({show(problem, state)})"
        raise InputError(f"{where} returned {brief(given)}; yield pairs (action, state)")
    pairs = list(islice(given, _MOST_CHILDREN))
    for pair in pairs:
        fault = ""
        if not isinstance(pair, tuple | list) or len(pair) != 2:
            fault = f"{brief(pair)}, not a pair (action, next state)"
        elif not _is_hashable(pair[1]):
            fault = f"{brief(pair[1])}, which is not hashable"
        if fault:
            raise InputError(f"{method}({show(problem, state)}) gave {fault}")
    return [(action, other) for action, other in pairs]


def _is_hashable(state: State) -> bool:
    try:
        hash(state)
    except TypeError:
        return False
    return True
