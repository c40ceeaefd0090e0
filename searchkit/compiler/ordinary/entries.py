"""What a search asks of a problem and its heuristic. Each function is both compiled and run."""

from collections.abc import Callable
from typing import Any

import attrs

from searchkit.model.problem import NO_ACTION, Action, Cost, State


@attrs.frozen(eq=False)
class Side:
    """The methods for one direction. Those that cannot be compiled are wrapped in `InPython`."""

    moves: Any
    cost: Callable[[State, Action, State], Cost]
    is_goal: Callable[[State], bool]
    estimate: Callable[[State], Cost]


@attrs.frozen(eq=False)
class Sides:
    forward: Side
    backward: Side | None


@attrs.frozen(eq=False)
class Estimator:
    heuristic: Any

    def __call__(self, state: State) -> Cost:
        return self.heuristic.begin(state)[0]


def _steps(side: Any, state: State) -> list[Any]:
    """For each child: its cost, its state, and its action if the search keeps those."""
    found = []
    for action, child in side.moves.problem.successors(state):
        found.append(side.cost(state, action, child))
        found.append(child)
        found.append(None)
    return found


def successors(sides: Sides, state: State, _: None) -> list[Any]:
    return _steps(sides.forward, state)


def successors_after(sides: Sides, state: State, arrival: tuple[Action, ...]) -> list[Any]:
    """The arrival is empty at a start."""
    side, found = sides.forward, []
    for action, child in side.moves.after(state, arrival[0] if arrival else NO_ACTION):
        if not (arrival and side.moves.skips(action, arrival[0])):
            found.append(side.cost(state, action, child))
            found.append(child)
            found.append(action)
    return found


def goal_tests(sides: Sides, state: State, _: None) -> bool:
    return bool(sides.forward.is_goal(state))


def estimates(sides: Sides, state: State, _: None) -> Cost:
    return sides.forward.estimate(state)


def predecessors(sides: Sides, state: State, _: None) -> list[Any]:
    return _steps(sides.backward, state)


def backward_estimates(sides: Any, state: State, _: None) -> Cost:
    return sides.backward.estimate(state)


STEPS, GOAL_TEST, ESTIMATE, BACKWARD_STEPS, BACKWARD_ESTIMATE = range(5)
