"""A heuristic from an abstract problem and a mapping of states onto it."""

import re
from collections.abc import Callable
from typing import Any

import attrs

from searchkit.errors import InputError, brief
from searchkit.model.asking import check_problem, starts_of
from searchkit.model.backward import doubts_about_table, from_goals
from searchkit.model.heuristic import Heuristic
from searchkit.model.problem import Cost, Problem, State
from searchkit.support.compilable import compilable


class PatternDatabase(Heuristic):
    """The exact cost to the goal in an abstract problem, from a table that is cached.

    It is consistent if the mapping takes goals to goals, and each edge to an edge that costs no
    more, or to a single state. `sk.audit` checks that.

    Args:
        abstract: A problem with `predecessors`, and a `goal` or `goals`. It needs no start. The
            table is cached if its states are integers, or flat tuples of them. With a `state_count`
            an entry is a byte.
        mapping: A function from a readable state to the readable abstract one. Or an object whose
            method `project(state)` maps states as the two problems hold them.
        name: For progress bars and `searchkit cache list`.
    """

    admissible = consistent = True
    _built: Any = None

    def __init__(self, abstract: Problem, mapping: Any, *, name: str | None = None) -> None:
        check_problem(abstract)
        from_goals(abstract, "a pattern database")
        if not (callable(mapping) or hasattr(mapping, "project")):
            raise InputError(f"the mapping is a function of a state, not {brief(mapping)}")
        self._abstract, self._mapping = abstract, mapping
        self.__name__ = name or f"{type(abstract).__name__}-pdb".lower()

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_built"}

    def bind(self, problem: Problem) -> Heuristic:
        mapping = self._mapping
        if not hasattr(mapping, "project"):
            mapping = _Readable(problem, mapping, self._abstract)
        table = self._table
        table.check(mapping.project(starts_of(problem)[0]))
        return _Lookup(table, mapping, doubts_about_table(self._abstract))

    @property
    def _table(self) -> Any:
        """Of the abstract problem as it is now."""
        if self._built is None or not self._built.is_current():
            from searchkit.patterns.keeping import Built

            name = re.sub(r"[^\w-]+", "-", self.__name__, flags=re.A)[:60]
            self._built = Built(self._abstract, name)
        return self._built.table


@compilable(guard=False)
@attrs.frozen
class _Readable:
    problem: Problem
    function: Callable[[State], State]
    abstract: Problem

    @property
    def _wrapped(self) -> tuple[Any, ...]:
        return self.function, self.abstract

    def project(self, state: State) -> State:
        return self.abstract.encode(self.function(self.problem.decode(state)))


@compilable(guard=False)
@attrs.frozen(eq=False)
class _Lookup(Heuristic):
    table: Any
    mapping: Any
    _doubts: tuple[str, ...]

    @property
    def _wrapped(self) -> tuple[Any, ...]:
        return (self.mapping,)

    def estimate(self, state: State) -> Cost:
        return self.table.cost(self.mapping.project(state))
