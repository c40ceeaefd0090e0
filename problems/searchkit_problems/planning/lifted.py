"""A task as PDDL states it, with variables, and the check of a plan against that."""

from collections.abc import Iterable, Mapping
from typing import TypeAlias

import attrs

from searchkit import InputError
from searchkit.toolkit import brief, located

Atom: TypeAlias = tuple[str, ...]  # a name and its arguments, of which variables begin with "?"
Binding: TypeAlias = Mapping[str, str]


def bound(atom: Atom, binding: Binding) -> Atom:
    return tuple([binding.get(term, term) for term in atom])


def written(atom: Atom) -> str:
    return f"({' '.join(atom)})"


def atom_in(text: str) -> Atom:
    return tuple(text.lower().strip().strip("()").split())


@attrs.frozen
class Condition:
    """Equality is the predicate "=", which holds of each object and itself."""

    true: tuple[Atom, ...]
    false: tuple[Atom, ...]

    def failure(self, facts: set[Atom], binding: Binding) -> str | None:
        for atoms, wanted in (self.true, True), (self.false, False):
            for atom in atoms:
                if (bound(atom, binding) in facts) != wanted:
                    return f"{written(bound(atom, binding))} is {str(not wanted).lower()}"
        return None


@attrs.frozen
class Schema:
    name: str
    parameters: Mapping[str, frozenset[str]]  # the objects that each may be
    precondition: Condition
    adds: tuple[Atom, ...]
    deletes: tuple[Atom, ...]
    costs: tuple[float | Atom, ...]


@attrs.frozen
class Lifted:
    schemas: Mapping[str, Schema]
    facts: frozenset[Atom]  # at the start
    values: Mapping[Atom, float]  # of the functions that give costs
    goal: Condition

    def cost(self, schema: Schema, binding: Binding) -> float:
        total: float = 0
        for term in schema.costs:
            if isinstance(term, tuple) and bound(term, binding) not in self.values:
                raise InputError(f"the cost {written(bound(term, binding))} is not set in :init")
            total += self.values[bound(term, binding)] if isinstance(term, tuple) else term
        return total

    def check(self, plan: Iterable[str]) -> float:
        facts, total = set(self.facts), 0.0
        for number, step in enumerate(plan, 1):
            name, *arguments = atom_in(step) or [""]
            with located(f"step {number}, {brief(step)}"):
                schema = self.schemas.get(name)
                if schema is None or len(arguments) != len(schema.parameters):
                    raise InputError("the domain has no such action")
                binding = dict(zip(schema.parameters, arguments, strict=True))
                for variable, allowed in schema.parameters.items():
                    if binding[variable] not in allowed:
                        raise InputError(f"{variable} cannot be {binding[variable]}")
                if reason := schema.precondition.failure(facts, binding):
                    raise InputError(reason)
                total += self.cost(schema, binding)
            facts -= {bound(atom, binding) for atom in schema.deletes}
            facts |= {bound(atom, binding) for atom in schema.adds}
        if reason := self.goal.failure(facts, {}):
            raise InputError(f"the plan does not reach the goal: {reason}")
        return total if total % 1 else int(total)
