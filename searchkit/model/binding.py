"""The many forms in which a search accepts a heuristic, and what each claims for a problem."""

from collections.abc import Callable, Mapping, Sequence
from contextvars import ContextVar
from typing import Any

import attrs

from searchkit.errors import InputError, brief, unknown
from searchkit.model.abilities import held, method, offered, value
from searchkit.model.heuristic import Heuristic, HeuristicLike, Memo
from searchkit.model.origins import Origin
from searchkit.model.problem import Action, Cost, Problem, State, overrides
from searchkit.model.spelling import Speller
from searchkit.support.compilable import compilable

_MEMBERS = [
    *(value(claim, "True or False", bool) for claim in ("admissible", "consistent", "safe")),
    *map(method, (Heuristic.bind, Heuristic.estimate, Heuristic.begin, Heuristic.update)),
]
_speller = Speller({member.name: member for member in _MEMBERS}, Heuristic)
_asked_for: ContextVar["list[Bound] | None"] = ContextVar("asked_for", default=None)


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
class Function(Heuristic):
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
class Afresh(Heuristic):
    """For a heuristic whose update by difference knows other moves than the problem's."""

    inner: Heuristic

    @property
    def _wrapped(self) -> tuple[Any, ...]:
        return (self.inner,)

    def estimate(self, state: State) -> Cost:
        return self.inner.begin(state)[0]


def updates_by_difference(evaluator: Heuristic) -> bool:
    parts = [part for part in getattr(evaluator, "_wrapped", ()) if isinstance(part, Heuristic)]
    if parts and not isinstance(evaluator, Afresh):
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

    def around(self, wrapped: Sequence["Bound"]) -> "Bound":
        """With the doubts of the heuristics that it wraps, and their denials where it is silent."""
        if not wrapped:
            return self
        admissible, safe = self.admissible, self.safe
        if admissible is None:
            if any(inner.admissible is False for inner in wrapped):
                admissible = False
            if safe is None:
                safe = all(inner.is_safe for inner in wrapped)
        doubts = self.doubts + tuple(doubt for inner in wrapped for doubt in inner.doubts)
        return Bound(self.evaluator, admissible, self.consistent, safe, doubts)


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
        return Function(problem, heuristic)
    raise InputError(
        f"a heuristic is a name, a function, a mapping or an sk.Heuristic, not {brief(heuristic)}"
    )


def bind(heuristic: HeuristicLike, problem: Problem) -> Bound:
    """Make the evaluator for one instance."""
    general = resolve(heuristic, problem)
    if isinstance(general, Bound):
        return general
    _speller.check(general)
    made, wrapped = made_by(general.bind, problem)
    if made is None:
        raise InputError(f"{type(general).__name__}.bind returned nothing")
    kind = type(general)
    if made is general and kind.estimate is Heuristic.estimate and kind.begin is Heuristic.begin:
        raise InputError(f"{kind.__name__} needs a method estimate(state), or bind(problem)")
    particular = Bound(general) if made is general else bind(made, problem)
    origin = origin_of(heuristic, general, problem, made is general)
    doubt = origin and origin.doubt()
    bound = Bound(
        suited(particular.evaluator, origin),
        _claim(particular.admissible, general.admissible),
        _claim(particular.consistent, general.consistent),
        _claim(particular.safe, general.safe if isinstance(general.safe, bool) else None),
        particular.doubts + general._doubts + ((doubt,) if doubt else ()),
    )
    return bound.around(wrapped)


def _claim(particular: Any, general: Any) -> bool | None:
    """The claim for one instance comes first. NumPy's booleans become Python's."""
    claim = general if particular is None else particular
    return None if claim is None else bool(claim)


def origin_of(
    given: HeuristicLike, general: Heuristic, problem: Problem, is_evaluator: bool = False
) -> Origin | None:
    if isinstance(general, Zero):
        return None
    if isinstance(general, Own):
        return Origin.of_member(general.problem, "heuristic")
    return Origin.of(given, general, problem, is_evaluator)


def suited(evaluator: Heuristic, origin: Origin | None) -> Heuristic:
    """An estimate may still hold for other moves, but its update by difference reads actions."""
    if origin and updates_by_difference(evaluator) and origin.has_other_moves():
        return Afresh(evaluator)
    return evaluator


def made_by(make: Callable[..., HeuristicLike], *arguments: Any) -> tuple[Any, list[Bound]]:
    """What a heuristic's `bind` gives, and what it has asked `evaluator_of` for."""
    wrapped: list[Bound] = []
    token = _asked_for.set(wrapped)
    try:
        return make(*arguments), wrapped
    finally:
        _asked_for.reset(token)


def evaluator_of(heuristic: HeuristicLike, problem: Problem) -> Heuristic:
    """For a heuristic that wraps another: the object that has `begin` and `update`.

    Call it in `bind`. Then a wrapper proves nothing where the other does not, and unless it makes
    a claim of its own, it is not admissible if the other says so.
    """
    bound, wrapped = bind(heuristic, problem), _asked_for.get()
    if wrapped is not None:
        wrapped.append(bound)
    return bound.evaluator
