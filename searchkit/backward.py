"""A problem and its heuristic turned round, and a problem with its goals taken away."""

from collections.abc import Iterable, Sequence
from typing import Any

import attrs

from searchkit.combining import Combined, Larger
from searchkit.errors import InputError
from searchkit.heuristic import Heuristic, Own, Zero, evaluator_of, resolve
from searchkit.marking import compilable
from searchkit.problem import Action, Cost, Problem, State, ability, distinct, starts_of


def goals_of(problem: Problem, purpose: str) -> Sequence[State]:
    """The states where a path may end, each once."""
    goals = getattr(problem, "goals", None)
    if goals is None and hasattr(problem, "goal"):
        goals = (problem.goal,)
    if goals is None:
        raise InputError(
            f"{purpose} needs the goal states: give {type(problem).__name__} an attribute 'goal', "
            "or 'goals' for several"
        )
    return distinct(goals, "goal")


def require_predecessors(problem: Problem, purpose: str) -> None:
    if not ability(problem, "predecessors", "successors"):
        raise InputError(
            f"{purpose} needs a method {type(problem).__name__}.predecessors(state), which yields "
            "the pairs (action, previous state)"
        )


@compilable(guard=False)
class Endless(Problem):
    """The same edges and no goal, so that a search reaches all that it can."""

    def __init__(self, problem: Problem, starts: Sequence[State] | None = None) -> None:
        self.problem: Any = problem
        self.starts = starts_of(problem) if starts is None else starts
        for name in ("state_count", "compact"):
            if hasattr(problem, name):
                setattr(self, name, getattr(problem, name))

    @property
    def _wrapped(self) -> tuple[Any, ...]:
        return (self.problem,)

    def is_goal(self, state: State) -> bool:
        return False

    def successors(self, state: State) -> Iterable[tuple[Action, State]]:
        return self.problem.successors(state)  # type: ignore[no-any-return]

    def cost(self, state: State, action: Action, child: State) -> Cost:
        return self.problem.cost(state, action, child)

    def decode(self, state: State) -> State:
        return self.problem.decode(state)

    def encode(self, readable: State) -> State:
        return self.problem.encode(readable)

    def decode_action(self, action: Action) -> Action:
        return self.problem.decode_action(action)


@compilable(guard=False)
class Reverse(Endless):
    """Against the edges. An action is still that of the forward edge."""

    def successors(self, state: State) -> Iterable[tuple[Action, State]]:
        return self.problem.predecessors(state)  # type: ignore[no-any-return]

    def cost(self, state: State, action: Action, child: State) -> Cost:
        return self.problem.cost(child, action, state)


def from_goals(problem: Problem, purpose: str) -> Reverse:
    require_predecessors(problem, purpose)
    return Reverse(problem, goals_of(problem, purpose))


@compilable(guard=False)
@attrs.frozen(eq=False)
class _FromStarts(Heuristic):
    """The estimate from the nearest start, by an object that has `between`."""

    measure: Any
    starts: Any

    @property
    def _wrapped(self) -> tuple[Any, ...]:
        return (self.measure,)

    def start(self, place: int) -> State:
        return self.starts[place]

    def estimate(self, state: State) -> Cost:
        least = self.measure.between(self.start(0), state)
        for place in range(1, len(self.starts)):
            least = min(least, self.measure.between(self.start(place), state))
        return least


@compilable(guard=False)
@attrs.frozen(eq=False)
class _FromNumbers(_FromStarts):
    """The starts are an array, so one compiled program serves any number of them."""

    def start(self, place: int) -> State:
        return int(self.starts[place])


def bind_backward(
    general: Heuristic,
    evaluator: Heuristic,
    problem: Problem,
    starts: Sequence[State],
    purpose: str,
) -> Heuristic:
    """The evaluator of the cost from the starts, given the one of the cost to the goals."""
    if isinstance(general, Combined | Larger):
        given = general.parts if isinstance(general, Combined) else general._wrapped
        parts = [resolve(part, problem) for part in given]
        turned = [
            bind_backward(part, evaluator_of(part, problem), problem, starts, purpose)
            for part in parts
        ]
        return evaluator_of(Combined(tuple(turned), general.adds), problem)
    if hasattr(general, "bind_backward"):
        return evaluator_of(general.bind_backward(problem, starts), problem)
    if isinstance(evaluator, Zero):
        return evaluator
    for measure in (problem,) if isinstance(evaluator, Own) else (evaluator, general):
        if not hasattr(measure, "between"):
            continue
        if all(type(start) is int and abs(start) < 2**63 for start in starts):
            import numpy as np

            return _FromNumbers(measure, np.array(starts))
        return _FromStarts(measure, tuple(starts))
    if isinstance(evaluator, Larger):
        return bind_backward(evaluator, evaluator, problem, starts, purpose)
    owner = type(measure).__name__
    raise InputError(
        f"{purpose} needs estimates between any two states: give "
        f"{'an sk.Heuristic' if owner.startswith('_') else owner} a method between(state, other), "
        'or use the heuristic "zero"'
    )
