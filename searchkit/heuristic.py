"""Heuristics as objects, and the many forms in which a search accepts one."""

from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

import attrs

from searchkit.errors import InputError, brief, unknown
from searchkit.marking import compilable
from searchkit.problem import Action, Cost, Problem, State, ability, overrides

Memo: TypeAlias = Any


@compilable(guard=False)
class Heuristic:
    """An estimate of the cost to a goal, which can serve many instances.

    Write `estimate`, or write `bind` to return another `Heuristic` (or a function) that is made
    for one instance. To update the estimate by difference, write `begin` and `update` as well.
    For a search that goes backward, write `between(state, other)`, or else
    `bind_backward(problem, starts)`, which returns an estimate of the cost from the nearest start.
    These methods see states as the problem holds them, which may be packed.

    `admissible` and `consistent` are what the author claims: True, False, or None for no claim.
    """

    __slots__ = ()

    admissible: bool | None = None
    consistent: bool | None = None
    _stops_short = False

    def bind(self, problem: Problem) -> "HeuristicLike":
        """The evaluator for one instance. Tables are built here, and not timed as search."""
        return self

    def estimate(self, state: State) -> Cost:
        """The estimate for a state: zero or more, and infinity for a dead end."""
        raise NotImplementedError

    def begin(self, state: State) -> tuple[Cost, Memo]:
        """The estimate for a start, and a memo to hand down to its children."""
        return self.estimate(state), None

    def update(
        self, h: Cost, memo: Memo, state: State, action: Action, child: State
    ) -> tuple[Cost, Memo]:
        """The estimate and the memo of a child, given those of its parent."""
        return self.estimate(child), None

    def _update_to(
        self, enough: Cost, h: Cost, memo: Memo, state: State, action: Action, child: State
    ) -> tuple[Cost, Memo]:
        """`update`, which may stop at an estimate that is enough. The memo is then useless."""
        return self.update(h, memo, state, action, child)


HeuristicLike: TypeAlias = Heuristic | Callable[[State], Cost] | Mapping[State, Cost] | str | None


@compilable(guard=False)
@attrs.frozen
class Zero(Heuristic):
    admissible = consistent = True

    def estimate(self, state: State) -> Cost:
        return 0


@compilable(guard=False)
@attrs.frozen
class Own(Heuristic):
    """The problem's `heuristic` method."""

    problem: Problem

    def estimate(self, state: State) -> Cost:
        return self.problem.heuristic(state)

    def update(
        self, h: Cost, memo: Memo, state: State, action: Action, child: State
    ) -> tuple[Cost, Memo]:
        return self.problem.heuristic(child), None  # one call fewer than the default


@compilable(guard=False)
@attrs.frozen
class _Function(Heuristic):
    """A plain function, which sees readable states."""

    problem: Problem
    function: Callable[[State], Cost]

    @property
    def _wrapped(self) -> tuple[Any, ...]:
        return (self.function,)

    def estimate(self, state: State) -> Cost:
        return self.function(self.problem.decode(state))


@attrs.frozen(eq=False)
class _Mapped(Heuristic):
    """A mapping from readable states. It is compiled if it covers all of a `state_count`."""

    values: Mapping[State, Cost]

    def bind(self, problem: Problem) -> "HeuristicLike":
        count = getattr(problem, "state_count", None)
        if count is not None and len(self.values) >= count:
            import numpy as np

            table = np.array([self.values.get(problem.decode(state)) for state in range(count)])
            if table.dtype.kind in "if":
                return _Listed(table)
        return self._look_up

    def _look_up(self, readable: State) -> Cost:
        try:
            return self.values[readable]
        except KeyError:
            raise InputError(f"the heuristic has no value for {brief(readable)}") from None


@compilable(guard=False)
@attrs.frozen(eq=False)
class _Listed(Heuristic):
    table: Any

    def estimate(self, state: State) -> Cost:
        return self.table[state]


@attrs.frozen
class Bound:
    """An evaluator, with the claims made by it or by the heuristic that it came from."""

    evaluator: Heuristic
    admissible: bool | None
    consistent: bool | None


def resolve(heuristic: HeuristicLike, problem: Problem) -> Heuristic:
    """The object that a heuristic in any form stands for. This builds no tables."""
    if heuristic is None:
        if ability(problem, "default_heuristic", "heuristic"):
            heuristic = problem.default_heuristic  # type: ignore[attr-defined]
        if heuristic is None:
            return Own(problem) if overrides(problem, "heuristic") else Zero()
    if isinstance(heuristic, str):
        offered = {**problem.heuristics(), "zero": Zero()}
        name = heuristic if heuristic in offered else heuristic.lower().replace("_", "-")
        if name not in offered:
            raise unknown("heuristic", heuristic, offered)
        heuristic = offered[name]
    if isinstance(heuristic, Heuristic):
        return heuristic
    if isinstance(heuristic, Mapping):
        return _Mapped(heuristic)
    if isinstance(heuristic, type):
        name = heuristic.__name__
        raise InputError(f"the heuristic is the class {name}; pass an instance, {name}(...)")
    if callable(heuristic):
        return _Function(problem, heuristic)
    raise InputError(
        f"a heuristic is a name, a function, a mapping or an sk.Heuristic, not {brief(heuristic)}"
    )


def bind(heuristic: HeuristicLike, problem: Problem) -> Bound:
    """Make the evaluator for one instance."""
    general = resolve(heuristic, problem)
    made = general.bind(problem)
    if made is None:
        raise InputError(f"{type(general).__name__}.bind returned nothing")
    if made is not general:
        particular = bind(made, problem)
        return Bound(
            particular.evaluator,
            general.admissible if particular.admissible is None else particular.admissible,
            general.consistent if particular.consistent is None else particular.consistent,
        )
    kind = type(general)
    if kind.estimate is Heuristic.estimate and kind.begin is Heuristic.begin:
        raise InputError(f"{kind.__name__} needs a method estimate(state), or bind(problem)")
    return Bound(general, general.admissible, general.consistent)


def evaluator_of(heuristic: HeuristicLike, problem: Problem) -> Heuristic:
    """For a heuristic that wraps another: the object that has `begin` and `update`."""
    return bind(heuristic, problem).evaluator
