"""Where a heuristic that came with a problem's class was written, and so what it rests on."""

import functools
import inspect
from collections.abc import Sequence
from typing import Any, NamedTuple

from searchkit.model.abilities import ABILITIES, RULES, basis_of, doubt_since, held
from searchkit.model.assignments import attributes_read_by, fields_of
from searchkit.model.heuristic import Heuristic, HeuristicLike
from searchkit.model.inheritance import place_of, rewritten_after
from searchkit.model.problem import Problem

_DEFAULT = "default_heuristic"


class Origin(NamedTuple):
    """The member that offers a heuristic, its place, and the methods that it rests on."""

    problem: Problem
    name: str
    place: int | None
    basis: Sequence[str]

    @staticmethod
    def of(
        given: HeuristicLike, general: Heuristic, problem: Problem, is_evaluator: bool
    ) -> "Origin | None":
        """None for one that the caller has brought. `general` is what `given` stands for."""
        kind: Any = type(general)
        if (basis := basis_of(general)) and (is_evaluator or not _is_written_anew(kind)):
            return Origin(problem, "heuristics", _first_to_offer(type(problem).__mro__), basis)
        if inspect.ismethod(given) and given.__self__ is problem:
            name = given.__name__
            return Origin(problem, name, place_of(problem, name), basis_of(given, RULES))
        if given is None and not isinstance(held(problem, _DEFAULT), str):
            return Origin(problem, _DEFAULT, place_of(problem, _DEFAULT), RULES)
        if given is None or isinstance(given, str):
            return Origin.of_member(problem, "heuristics")
        return None

    @staticmethod
    def of_member(problem: Problem, name: str) -> "Origin":
        basis = basis_of(getattr(problem, name), ABILITIES[name].derived_from)
        return Origin(problem, name, place_of(problem, name), basis)

    def doubt(self) -> str | None:
        """Why the heuristic may not suit this problem."""
        return doubt_since(*self)

    def has_other_moves(self) -> bool:
        """Whether `successors` was rewritten since, whatever `still_holds` says."""
        problem, name, place, _ = self
        return place is None or bool(rewritten_after(problem, name, place, ["successors"]))


@functools.lru_cache(maxsize=1024)
def _first_to_offer(classes: tuple[type, ...]) -> int | None:
    """The place of the first class below `Problem` that had `heuristics`."""
    places = [place for place, cls in enumerate(classes) if "heuristics" in vars(cls)]
    return max(places[:-1], default=None)


@functools.lru_cache(maxsize=1024)
def _is_written_anew(kind: type[Heuristic]) -> bool:
    """Whether another package's subclass of a marked class binds with none of its methods."""
    marked = [cls for cls in kind.__mro__ if basis_of(cls)][-1]
    if basis_of(kind) is not basis_of(marked):
        return False  # it has a mark of its own
    package = marked.__module__.partition(".")[0]
    theirs = [cls for cls in kind.__mro__ if cls.__module__.partition(".")[0] == package]
    own = [cls for cls in kind.__mro__ if cls not in theirs and cls not in Heuristic.__mro__]
    writer = next(cls for cls in kind.__mro__ if "bind" in vars(cls))
    methods = {name for cls in theirs for name in vars(cls) if name not in fields_of(cls)}
    used = {name for cls in own for name in attributes_read_by(cls) if not name.startswith("__")}
    return writer in own and methods.isdisjoint(used)
