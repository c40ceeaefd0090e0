"""Replace variables by objects, in only those actions that can be reached if nothing is deleted."""

import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from searchkit import InputError, bitsets
from searchkit_problems.planning.lifted import Atom, Binding, Lifted, Schema, bound

MOST_OPERATORS = 500_000
_MOST_TRIED = 50 * MOST_OPERATORS  # partial bindings


class Operator(NamedTuple):
    """Its facts are numbers. One that it both adds and deletes is added."""

    name: Atom
    cost: float
    true: list[int]
    false: list[int]
    adds: list[int]
    deletes: list[int]


class Ground(NamedTuple):
    """`facts` are those that can change, and those that the goal names."""

    facts: list[Atom]
    operators: list[Operator]
    start: list[int]
    goal: list[int]
    avoided: list[int]


def ground(task: Lifted) -> Ground:
    effects = (atom for each in task.schemas.values() for atom in each.adds + each.deletes)
    changing = {atom[0] for atom in effects}
    reach = _Reach(task, changing)
    facts = {fact for fact in reach.known if fact[0] in changing}
    numbers = {
        fact: n for n, fact in enumerate(sorted({*facts, *task.goal.true, *task.goal.false}))
    }

    def numbered(atoms: Sequence[Atom], binding: Binding) -> list[int]:
        return sorted({numbers.get(bound(atom, binding), -1) for atom in atoms} - {-1})

    operators = []
    for name in sorted(reach.actions):
        schema = task.schemas[name[0]]
        binding = dict(zip(schema.parameters, name[1:], strict=True))
        parts = schema.precondition.true, schema.precondition.false, schema.adds, schema.deletes
        cost = task.cost(schema, binding)
        operators.append(Operator(name, cost, *(numbered(atoms, binding) for atoms in parts)))
    ends = list(task.facts), task.goal.true, task.goal.false
    return Ground(list(numbers), operators, *(numbered(atoms, {}) for atoms in ends))


class _Reach:
    """Takes up facts one at a time, and joins each with the earlier ones."""

    def __init__(self, task: Lifted, changing: set[str]) -> None:
        self.task, self.changing = task, changing
        self.known, self.queue = set(task.facts), list(task.facts)
        self.actions: set[Atom] = set()
        self.index: dict[object, list[Atom]] = defaultdict(list)  # by name, and by each argument
        self.tried = 0
        uses = defaultdict(list)
        for schema in task.schemas.values():
            atoms = schema.precondition.true
            for place, atom in enumerate(atoms):
                uses[atom[0]].append((schema, atom, atoms[:place] + atoms[place + 1 :]))
            if not atoms:
                self.complete(schema, {})
        for fact in self.queue:
            for key in fact[0], *((fact[0], *pair) for pair in enumerate(fact[1:])):
                self.index[key].append(fact)
            for schema, atom, others in uses[fact[0]]:
                if (first := _matched(schema, atom, fact, {})) is not None:
                    for binding in self.joined(schema, others, first):
                        self.complete(schema, binding)

    def candidates(self, atom: Atom, binding: Binding) -> list[Atom]:
        terms = enumerate(bound(atom[1:], binding))
        keys = [atom[0], *((atom[0], n, term) for n, term in terms if term[0] != "?")]
        return min((self.index.get(key, []) for key in keys), key=len)

    def joined(self, schema: Schema, atoms: Sequence[Atom], first: Binding) -> Iterator[Binding]:
        stack = [(list(atoms), first)]
        while stack:
            left, binding = stack.pop()
            self.count_one(schema)
            if not left:
                yield binding
                continue
            atom, *others = sorted(left, key=lambda atom: len(self.candidates(atom, binding)))
            matches = (_matched(schema, atom, f, binding) for f in self.candidates(atom, binding))
            stack += [(others, longer) for longer in matches if longer is not None]

    def complete(self, schema: Schema, partial: Binding) -> None:
        choices = [[partial[v]] if v in partial else all_ for v, all_ in schema.parameters.items()]
        fixed = [atom for atom in schema.precondition.false if atom[0] not in self.changing]
        for arguments in itertools.product(*choices):
            self.count_one(schema)
            binding = dict(zip(schema.parameters, arguments, strict=True))
            if not any(bound(atom, binding) in self.task.facts for atom in fixed):
                self.actions.add((schema.name, *arguments))
                new = {bound(atom, binding) for atom in schema.adds} - self.known
                self.known |= new
                self.queue += new

    def count_one(self, schema: Schema) -> None:
        self.tried += 1
        is_wide = len(self.known) - len(self.task.facts) > bitsets.MOST_MEMBERS
        if is_wide or len(self.actions) > MOST_OPERATORS or self.tried > _MOST_TRIED:
            raise InputError(
                f"grounding {schema.name} goes over the limit of {bitsets.MOST_MEMBERS:,} facts "
                f"or {MOST_OPERATORS:,} actions"
            )


def _matched(schema: Schema, atom: Atom, fact: Atom, binding: Binding) -> Binding | None:
    longer = dict(binding)
    for term, value in zip(atom[1:], fact[1:], strict=True):
        if term in schema.parameters:
            if longer.setdefault(term, value) != value or value not in schema.parameters[term]:
                return None
        elif term != value:
            return None
    return longer
