"""A problem turned round, or with its goals taken away."""

from collections.abc import Iterable, Sequence
from typing import Any

from searchkit.errors import InputError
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
class Backward(Endless):
    """From the goals, against the edges. An action is still that of the forward edge."""

    def __init__(self, problem: Problem, purpose: str) -> None:
        require_predecessors(problem, purpose)
        super().__init__(problem, goals_of(problem, purpose))

    def successors(self, state: State) -> Iterable[tuple[Action, State]]:
        return self.problem.predecessors(state)  # type: ignore[no-any-return]

    def cost(self, state: State, action: Action, child: State) -> Cost:
        return self.problem.cost(child, action, state)
