"""The many forms in which a search accepts a heuristic, and what each claims for a problem."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import attrs

from searchkit.errors import InputError, brief, unknown
from searchkit.model.abilities import (
    RULES,
    basis_of,
    doubt_about,
    doubt_since,
    held,
    method,
    offered,
    value,
)
from searchkit.model.heuristic import Heuristic, HeuristicLike, Memo
from searchkit.model.problem import Action, Cost, Problem, State, overrides
from searchkit.model.spelling import Speller
from searchkit.support.marking import compilable

_DEFAULT = "default_heuristic"
_MEMBERS = [
    *(value(claim, "True or False", bool) for claim in ("admissible", "consistent", "safe")),
    *map(method, (Heuristic.bind, Heuristic.estimate, Heuristic.begin, Heuristic.update)),
]
_speller = Speller({member.name: member for member in _MEMBERS}, Heuristic)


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
        count = held(problem, "state_count")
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


@compilable(guard=False)
@attrs.frozen(eq=False)
class _Afresh(Heuristic):
    """For a heuristic whose update by difference knows other moves than the problem's."""

    inner: Heuristic

    @property
    def _wrapped(self) -> tuple[Any, ...]:
        return (self.inner,)

    def estimate(self, state: State) -> Cost:
        return self.inner.begin(state)[0]


def updates_by_difference(evaluator: Heuristic) -> bool:
    parts = [part for part in getattr(evaluator, "_wrapped", ()) if isinstance(part, Heuristic)]
    if parts and not isinstance(evaluator, _Afresh):
        return any(map(updates_by_difference, parts))
    return type(evaluator).update not in (Heuristic.update, Own.update)


@attrs.frozen
class Bound(Heuristic):
    """An evaluator, with the claims made by it or by the heuristic that it came from."""

    evaluator: Heuristic
    admissible: bool | None = None
    consistent: bool | None = None
    safe: bool | None = None
    doubts: tuple[str, ...] = ()

    @property
    def is_safe(self) -> bool:
        """Whether an infinite estimate proves a dead end."""
        return self.admissible is not False if self.safe is None else self.safe


def resolve(heuristic: HeuristicLike, problem: Problem) -> Heuristic:
    """The object that a heuristic in any form stands for. This builds no tables."""
    if heuristic is None:
        heuristic = held(problem, "default_heuristic")
        if heuristic is None:
            return Own(problem) if overrides(problem, "heuristic") else Zero()
    if isinstance(heuristic, str):
        named = {**offered(problem, "heuristics")(), "zero": Zero()}
        name = heuristic if heuristic in named else heuristic.lower().replace("_", "-")
        if name not in named:
            raise unknown("heuristic", heuristic, named)
        heuristic = named[name]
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
    if isinstance(general, Bound):
        return general
    _speller.check(general)
    made = general.bind(problem)
    if made is None:
        raise InputError(f"{type(general).__name__}.bind returned nothing")
    kind = type(general)
    if made is general and kind.estimate is Heuristic.estimate and kind.begin is Heuristic.begin:
        raise InputError(f"{kind.__name__} needs a method estimate(state), or bind(problem)")
    particular = Bound(general) if made is general else bind(made, problem)
    doubt = _doubt_about(heuristic, general, problem)
    evaluator = particular.evaluator
    if doubt and updates_by_difference(evaluator) and _doubt_about_class(problem, ["successors"]):
        evaluator = _Afresh(evaluator)
    return Bound(
        evaluator,
        _claim(particular.admissible, general.admissible),
        _claim(particular.consistent, general.consistent),
        _claim(particular.safe, general.safe if isinstance(general.safe, bool) else None),
        particular.doubts + general._doubts + ((doubt,) if doubt else ()),
    )


def _claim(particular: Any, general: Any) -> bool | None:
    """The claim for one instance comes first. NumPy's booleans become Python's."""
    claim = general if particular is None else particular
    return None if claim is None else bool(claim)


def _doubt_about(given: HeuristicLike, general: Heuristic, problem: Problem) -> str | None:
    """Why a heuristic that came with the problem's class may not suit this problem."""
    if isinstance(general, Zero):
        return None
    if isinstance(general, Own):
        return doubt_about(general.problem, "heuristic")
    if basis := basis_of(general):
        return _doubt_about_class(problem, basis)
    if inspect.ismethod(given) and given.__self__ is problem:
        return doubt_about(problem, given.__name__, basis_of(given, RULES))
    if isinstance(given, str) or (given is None and isinstance(held(problem, _DEFAULT), str)):
        return doubt_about(problem, "heuristics")
    return doubt_about(problem, _DEFAULT, RULES) if given is None else None


def _doubt_about_class(problem: Problem, basis: Sequence[str]) -> str | None:
    """Whether any of these was rewritten since the first class that offered heuristics."""
    places = [n for n, cls in enumerate(type(problem).__mro__) if "heuristics" in vars(cls)]
    return doubt_since(problem, "heuristics", max(places[:-1], default=None), basis)


def evaluator_of(heuristic: HeuristicLike, problem: Problem) -> Heuristic:
    """For a heuristic that wraps another: the object that has `begin` and `update`."""
    return bind(heuristic, problem).evaluator
