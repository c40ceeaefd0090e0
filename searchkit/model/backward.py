"""A problem and its heuristic turned round, and a problem with its goals taken away."""

from collections.abc import Iterable, Sequence
from typing import Any

import attrs

from searchkit.errors import InputError
from searchkit.model.abilities import doubt_about, held, offered
from searchkit.model.asking import (
    goal_member,
    goals_of,
    starts_of,
)
from searchkit.model.binding import (
    Afresh,
    Bound,
    Own,
    Zero,
    bind,
    made_by,
    origin_of,
    resolve,
    suited,
)
from searchkit.model.combining import Combined, Larger
from searchkit.model.heuristic import Heuristic
from searchkit.model.problem import Action, Cost, Problem, State
from searchkit.support.compilable import compilable


def require_predecessors(problem: Problem, purpose: str) -> None:
    if offered(problem, "predecessors") is None:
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
            setattr(self, name, held(problem, name))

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


def doubts_about_table(abstract: Problem) -> tuple[str, ...]:
    """Why the distances that `from_goals` leads to may not be the problem's."""
    names = "predecessors", goal_member(abstract) or "goal"
    return tuple(filter(None, [doubt_about(abstract, name) for name in names]))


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
) -> Bound:
    """The evaluator of the cost from the starts, given the one of the cost to the goals."""
    if isinstance(evaluator, Afresh):
        bound = bind_backward(general, evaluator.inner, problem, starts, purpose)
        return attrs.evolve(bound, evaluator=Afresh(bound.evaluator))
    if isinstance(general, Combined | Larger):
        given = general.parts if isinstance(general, Combined) else general._wrapped
        parts = [(resolve(part, problem), bind(part, problem).evaluator) for part in given]
        turned = [bind_backward(*part, problem, starts, purpose) for part in parts]
        return bind(Combined(tuple(turned), general.adds), problem)
    if hasattr(general, "bind_backward"):
        made, wrapped = made_by(general.bind_backward, problem, starts)
        bound, origin = bind(made, problem), origin_of(general, general, problem)
        return attrs.evolve(bound, evaluator=suited(bound.evaluator, origin)).around(wrapped)
    if isinstance(evaluator, Zero):
        return bind(evaluator, problem)
    if isinstance(evaluator, Own) and offered(problem, "between"):
        doubts = filter(None, [doubt_about(problem, "between")])
        return Bound(_from_starts(problem, starts), doubts=tuple(doubts))
    for measure in () if isinstance(evaluator, Own) else (evaluator, general):
        if hasattr(measure, "between"):
            return Bound(_from_starts(measure, starts))
    if isinstance(evaluator, Larger):
        return bind_backward(evaluator, evaluator, problem, starts, purpose)
    owner = type(problem if isinstance(evaluator, Own) else general).__name__
    raise InputError(
        f"{purpose} needs estimates between any two states: give "
        f"{'an sk.Heuristic' if owner.startswith('_') else owner} a method between(state, other), "
        'or use the heuristic "zero"'
    )


def _from_starts(measure: Any, starts: Sequence[State]) -> Heuristic:
    if all(type(start) is int and abs(start) < 2**63 for start in starts):
        import numpy as np

        return _FromNumbers(measure, np.array(starts))
    return _FromStarts(measure, tuple(starts))
