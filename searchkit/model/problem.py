"""What a search needs to know about a state space."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeAlias

from searchkit.errors import InputError
from searchkit.support.compilable import compilable

State: TypeAlias = Any
Action: TypeAlias = Any
Cost: TypeAlias = Any  # an int or a float; on the Python engine, a Fraction too

NO_ACTION = -1
"""The action by which a start was reached, as `successors_after` is told."""


@compilable(guard=False)
class Problem(ABC):
    """A state space. Give it a `start`, and write `is_goal` and `successors`.

    States are hashable and immutable, and are never ordered. Further abilities are optional,
    and a subclass that rewrites a method loses those that rested on it: see `docs/problems.md`.

    Examples:
        >>> import searchkit as sk
        >>> class Doubling(sk.Problem):
        ...     start = 1
        ...     def is_goal(self, state):
        ...         return state == 10
        ...     def successors(self, state):
        ...         yield "add", state + 1
        ...         yield "double", state * 2
        >>> sk.bfs(Doubling()).path
        (1, 2, 4, 5, 10)
    """

    __slots__ = ()

    start: State

    @abstractmethod
    def is_goal(self, state: State) -> bool:
        """Whether a path may end here."""

    @abstractmethod
    def successors(self, state: State) -> Iterable[tuple[Action, State]]:
        """The pairs (action, next state), in the same order on every call."""

    def cost(self, state: State, action: Action, child: State) -> Cost:
        """The cost of one step: zero or more, and infinity for a closed edge."""
        return 1

    def heuristic(self, state: State) -> Cost:
        """An estimate of the cost from here to a goal: zero or more, infinity for a dead end."""
        return 0

    def heuristics(self) -> Mapping[str, Any]:
        """The heuristics that a search can ask for by name."""
        return {}

    def decode(self, state: State) -> State:
        """The readable form of a state, for a problem that packs its states."""
        return state

    def encode(self, readable: State) -> State:
        """The inverse of `decode`."""
        return readable

    def decode_action(self, action: Action) -> Action:
        """The readable form of an action."""
        return action


def overrides(problem: Problem, method: str) -> bool:
    """Whether the problem has replaced one of `Problem`'s default methods."""
    return getattr(getattr(problem, method), "__func__", None) is not getattr(Problem, method)


class _FromFunctions(Problem):
    """Holds the functions as attributes, so that calling one costs no extra frame."""

    _keeps_order = True  # see `__setattr__`

    def __init__(self, start: State, **functions: Callable[..., Any] | None) -> None:
        self.start = start
        for name, function in functions.items():
            if function is not None:
                if not callable(function):
                    raise InputError(f"{name} must be a function, not a {type(function).__name__}")
                setattr(self, name, function)

    def __setattr__(self, name: str, value: Any) -> None:
        """Keep the members in the order of their writing, which tells what is out of date."""
        vars(self).pop(name, None)
        super().__setattr__(name, value)


_FromFunctions.__abstractmethods__ = frozenset()
_FromFunctions.__name__ = "problem"
_NO_GOAL: Any = object()


def problem(
    start: State,
    successors: Callable[[State], Iterable[tuple[Action, State]]],
    *,
    is_goal: Callable[[State], bool] | None = None,
    goal: State = _NO_GOAL,
    cost: Callable[[State, Action, State], Cost] | None = None,
    heuristic: Callable[[State], Cost] | None = None,
    predecessors: Callable[[State], Iterable[tuple[Action, State]]] | None = None,
) -> Problem:
    """Make a problem from functions shaped like `Problem`'s methods.

    Mark `successors` with `sk.compilable`, or pass `engine="compiled"`, to have it compiled.

    Examples:
        >>> import searchkit as sk
        >>> steps = lambda n: [("add", n + 1), ("double", 2 * n)]
        >>> sk.astar(sk.problem(1, steps, goal=10)).cost
        4
    """
    if (is_goal is None) == (goal is _NO_GOAL):
        raise InputError("give either is_goal= (a function) or goal= (a state)")
    made: Any = _FromFunctions(  # type: ignore[abstract]
        start,
        successors=successors,
        is_goal=is_goal or (lambda state: state == goal),
        cost=cost,
        heuristic=heuristic,
        predecessors=predecessors,
    )
    if is_goal is None:
        made.goal = goal
    return made  # type: ignore[no-any-return]
