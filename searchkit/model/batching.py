"""Heuristics that estimate many states in one call, as a learned model does."""

from collections.abc import Callable
from typing import Any

import attrs

from searchkit.errors import InputError, brief
from searchkit.model.abilities import held
from searchkit.model.binding import Zero
from searchkit.model.heuristic import Heuristic
from searchkit.model.problem import Cost, Problem, State
from searchkit.model.replay import describe_bad, show
from searchkit.support.compilable import compilable


@attrs.frozen
class Batched(Heuristic):
    function: Callable[[Any], Any]
    admissible: bool | None
    consistent: bool | None
    arrays: bool

    def bind(self, problem: Problem) -> Heuristic:
        if self.arrays and not held(problem, "as_array"):
            raise InputError(
                f"arrays=True needs a method {type(problem).__name__}.as_array(states), which "
                "gives a row for each state"
            )
        return Together(problem, self.function, self.arrays)


@attrs.frozen(eq=False)
class Together(Heuristic):
    """The evaluator of a batched function."""

    problem: Any
    function: Callable[[Any], Any]
    arrays: bool

    def estimate(self, state: State) -> Cost:
        return self.estimates([state]).item()

    def estimates(self, states: Any) -> Any:
        """An array of reals, for a list of held states. With `arrays`, they may be an array."""
        import numpy as np

        if self.arrays:
            given = self.function(self.problem.as_array(np.asarray(states)))
        else:
            given = self.function([*map(self.problem.decode, states)])
        try:
            plain = given.detach().cpu().double() if hasattr(given, "detach") else given
            values = np.asarray(plain.numpy() if plain is not given else plain, float)
        except (TypeError, ValueError):
            raise InputError(f"a batched heuristic gave {brief(given)}, not numbers") from None
        if values.size != len(states) or (values.size > 1 and len(values) != len(states)):
            raise InputError(
                f"a batched heuristic was given {len(states)} states, and gave estimates of the "
                f"shape {values.shape}"
            )
        values = values.reshape(-1)
        if not values.min() >= 0:
            place = int(np.argmin(values >= 0))
            state = np.asarray(states)[place].tolist() if self.arrays else states[place]
            where = show(self.problem, tuple(state) if isinstance(state, list) else state)
            raise InputError(f"{describe_bad(values[place].item(), 'heuristic value')} at {where}")
        return values


@compilable(guard=False)
@attrs.frozen
class Pending(Zero):
    """What a node's h is until its batch is evaluated."""

    def estimate(self, state: State) -> Cost:
        return 0.0


def batched(
    function: Callable[[Any], Any],
    *,
    admissible: bool | None = False,
    consistent: bool | None = None,
    arrays: bool = False,
) -> Heuristic:
    """A heuristic from a function that takes a list of readable states and gives as many estimates.

    `astar`, `weighted_astar` and `greedy` call it once for each `batch` of expansions, and `beam`
    once for each depth. They stay compiled meanwhile. The other searches call it for each state.
    It may return a list, a NumPy array or a PyTorch tensor.

    Args:
        admissible: Unless you say that it is, no result is called optimal.
        arrays: It takes one NumPy array with a row for each state, from the problem's `as_array`.

    Examples:
        >>> import searchkit as sk
        >>> line = sk.problem(0, lambda n: [("left", n - 1), ("right", n + 1)], goal=3)
        >>> far = sk.batched(lambda states: [abs(3 - n) for n in states], admissible=True)
        >>> result = sk.astar(line, far, batch=10)
        >>> result.cost, result.optimal
        (3, True)
    """
    if not callable(function):
        raise InputError(f"batched takes a function of many states, not {brief(function)}")
    return Batched(function, admissible, consistent, bool(arrays))
