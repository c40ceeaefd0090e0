"""A grounded task as a `Problem`."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np

import searchkit as sk
from searchkit import bitsets
from searchkit.toolkit import brief, located, read_text
from searchkit_problems.planning import parsing
from searchkit_problems.planning.grounding import ground
from searchkit_problems.planning.heuristics import HEURISTICS
from searchkit_problems.planning.lifted import Lifted, atom_in, written
from searchkit_problems.planning.lists import Lists

MOST_BYTES = 20_000_000
Facts = tuple[int, ...]


@sk.compilable(guard=False)
class Task(sk.Problem):
    """Made by `read` or `from_text`. A readable state is the true facts, of those that can change,
    and an action is a step such as "(pick-up a)".
    """

    default_heuristic = "lmcut"

    def __init__(self, lifted: Lifted) -> None:
        self._lifted, self._ground = lifted, ground(lifted)
        facts, operators, *ends = self._ground
        self._size = max(len(facts), 128)  # so that all small tasks share their compiled code
        self.start, self._wanted, self._avoided = (bitsets.make(end, self._size) for end in ends)
        self._true, self._false, self._adds, self._deletes = (
            Lists([getattr(operator, field) for operator in operators])
            for field in ("true", "false", "adds", "deletes")
        )
        costs = [operator.cost for operator in operators]
        self._costs = np.array(costs, float if any(cost % 1 for cost in costs) else np.int64)
        self.least_cost = self._costs.min().item() if costs else 0
        # An operator is tried only if its least used precondition holds.
        uses = np.bincount(self._true.items, minlength=len(facts))
        keys = [[min(each.true, key=uses.__getitem__)] if each.true else [] for each in operators]
        self._triggered = Lists.holding(keys, len(facts))
        self._unconditional = np.flatnonzero([not key for key in keys])

    @classmethod
    def from_text(cls, domain: str, problem: str) -> Self:
        """From the contents of the two files."""
        return cls(parsing.lifted(domain, problem, ("the domain", "the problem")))

    def check(self, plan: str | Iterable[str]) -> float:
        """The cost of a plan, by replay on the ungrounded task, or an error at its first fault."""
        if isinstance(plan, str):
            plan = [step for line in plan.splitlines() if (step := line.split(";")[0].strip())]
        return self._lifted.check(plan)

    def is_goal(self, state: Facts) -> bool:
        return bitsets.includes(state, self._wanted) and not bitsets.meets(state, self._avoided)

    def successors(self, state: Facts) -> Iterator[tuple[int, Facts]]:
        for fact in bitsets.members(state):
            for operator in self._triggered.of(fact):
                if self._applies(operator, state):
                    yield int(operator), self._applied(operator, state)
        for place in range(len(self._unconditional)):
            other = int(self._unconditional[place])
            if self._applies(other, state):
                yield other, self._applied(other, state)

    def _applies(self, operator: int, state: Facts) -> bool:
        for fact in self._true.of(operator):
            if not bitsets.has(state, fact):
                return False
        for fact in self._false.of(operator):  # noqa: SIM110
            if bitsets.has(state, fact):
                return False
        return True

    def _applied(self, operator: int, state: Facts) -> Facts:
        for fact in self._deletes.of(operator):
            state = bitsets.without_member(state, fact)
        for fact in self._adds.of(operator):
            state = bitsets.with_member(state, fact)
        return state

    def cost(self, state: Facts, action: int, child: Facts) -> Any:
        return self._costs[action]

    def heuristics(self) -> Mapping[str, sk.Heuristic]:
        return HEURISTICS

    def decode(self, state: Facts) -> tuple[str, ...]:
        return tuple([written(self._ground.facts[fact]) for fact in bitsets.members(state)])

    def encode(self, readable: Iterable[str]) -> Facts:
        atoms, facts = set(map(atom_in, readable)), self._ground.facts
        if strangers := atoms.difference(facts):
            raise sk.InputError(f"{brief(written(min(strangers)))} is no fact that can change")
        return bitsets.make((n for n, fact in enumerate(facts) if fact in atoms), self._size)

    def decode_action(self, action: int) -> str:
        return written(self._ground.operators[action].name)

    def replay(self, states: Sequence[Facts]) -> tuple[float, Sequence[Any], Sequence[str]]:
        plan: list[str] = []
        for state, target in pairwise(states):
            operators = [action for action, child in self.successors(state) if child == target]
            if not operators:
                raise sk.InputError(f"step {len(plan) + 1} is illegal")
            plan.append(self.decode_action(min(operators, key=self._costs.__getitem__)))
        return self.check(plan), list(map(self.decode, states)), plan

    def __repr__(self) -> str:
        return f"<Task of {len(self._ground.facts):,} facts and {len(self._costs):,} actions>"


def read(path: str | PathLike[str], domain: str | PathLike[str] | None = None) -> Task:
    """Read a problem file. Its domain is by default the `domain.pddl` beside it."""
    problem_text = read_text(path, MOST_BYTES)
    if domain is None:
        domain = Path(path).with_name("domain.pddl")
        if not domain.exists():
            raise sk.InputError(f"{path}: there is no domain.pddl beside it; name the domain")
    lifted = parsing.lifted(read_text(domain, MOST_BYTES), problem_text, (str(domain), str(path)))
    with located(str(path)):
        return Task(lifted)
