"""One call of a planner's `plan`: what it takes over from the last, and what it proves."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import attrs

from searchkit.algorithms.incremental import Knowledge, Offer, Repair, renew_estimate, repair
from searchkit.errors import InputError
from searchkit.kit import BACKWARD, NONE, Setting, Trail, compilable, in_python, search
from searchkit.model.abilities import held
from searchkit.model.asking import doubt_about_goals, goal_member, goals_of
from searchkit.model.backward import Endless, Reverse
from searchkit.model.costs import INFINITY
from searchkit.model.problem import Cost, State
from searchkit.model.replay import show

_DRIFT = 1 + 1e-9  # a change that is within the tolerance is not passed on, and they can add up


class Handover(NamedTuple):
    last: "Plan | None" = None
    changed: Sequence[State] = ()


@compilable(guard=False)
@attrs.frozen
class _ToGoals:
    problem: Any
    reverse: Any

    def is_target(self, state: State) -> bool:
        return self.problem.is_goal(state)  # type: ignore[no-any-return]


@compilable(guard=False)
@attrs.frozen
class _ToAgent:
    places: Any
    reverse: Any

    def is_target(self, state: State) -> bool:
        is_there = False
        for place in range(len(self.places)):
            is_there |= self.places[place] == state
        return is_there


@compilable(guard=False)
class Plan(Repair):
    """It takes over the last plan's knowledge, if that is of the same form."""

    form: tuple[Any, ...]
    ends: tuple[Sequence[State], Sequence[State]]
    knows_goals: bool
    is_updated: bool

    def __init__(self, setting: Setting) -> None:
        task, problem = setting.task, setting.task.moves.problem
        own = setting.turned() if self.goes_backward else setting
        engine, (last, changed) = own.engine, task.given or Handover()
        samples = engine.state, engine.no_action, engine.g, engine.h
        self.form = engine.name, held(problem, "state_count"), *map(_kinds, samples)
        last = last if last and last.form == self.form else None
        sample = Offer(engine.state, engine.g, 0, engine.number, engine.h, 0)
        super().__init__(own, last.table if last else engine.table(sample, own.memory))
        self.known = last.known if last else Knowledge(own)
        self.known.plan += 1
        self.known.grower = self.table.grower = own.memory
        self.direction = BACKWARD if self.goes_backward else 0
        # A packed problem has one plan, in which nothing is settled when the neighbours are asked.
        self.course = _ToGoals(
            problem, Endless(problem, task.starts) if task.original else Reverse(problem)
        )
        if self.goes_backward:
            self.course = _ToAgent(engine.filled(task.starts), Endless(problem, task.starts))

        goals = goals_of(problem, "a planner") if goal_member(problem) else []
        self.knows_goals = self.goes_backward or bool(
            goals and not doubt_about_goals(problem, goals)
        )
        self.ends = task.starts, goals if self.knows_goals else []
        self.is_afresh, self.is_updated, self.unchecked = last is None, False, 0
        roots = set(own.task.starts)
        if last:
            moved = [[*a, *b] for a, b in zip(last.ends, self.ends, strict=True) if a != b]
            self.changed = [*changed, *(state for states in moved for state in states)]
            if last.is_updated and not (self.knows_goals and last.knows_goals):
                self.unchecked = self.table.stored
        else:
            self.changed, self.meter.generated = list(own.task.starts), len(roots)
        self.changes = engine.slots((engine.state, False), len(self.changed))
        for place, state in enumerate(self.changed):
            self.changes[place] = state, state in roots

    def best_target(self) -> Offer | None:
        return None if self.target == NONE else self.table.nodes[self.target]

    def arrive(self, goal: Any) -> None:
        pass

    @in_python
    def refuse_heuristic(self) -> None:
        where = show(self.moves.problem, self.path_to(self.misled).states[-1])
        raise InputError(f"a planner needs a consistent heuristic; this one is not, at {where}")

    def trail(self) -> Trail:
        states, g = self.path_to(self.target).states, self.target_g
        return Trail(
            states[::-1] if self.goes_backward else states,
            g * _DRIFT if isinstance(g, float) else g,
        )

    def closest(self) -> Sequence[State]:
        # While nodes are queued after a change, a path among the others may be out of date.
        if self.goes_backward or not (self.is_afresh or self.lower_bound() == INFINITY):
            return ()
        arguments = self.table, self.known, self.heuristic, self.never, self.no_h
        number, evaluated = self.engine.link(_closest, *arguments)(*arguments)
        self.meter.evaluated += evaluated
        return () if number == NONE else self.path_to(number).states

    def lower_bound(self) -> Cost:
        if self.has_arrived:
            return INFINITY  # it comes down to the path's own cost
        if self.revised < len(self.changed):
            return 0
        least = self._least_key() if self.known.queue.size else INFINITY
        return least if self.target == NONE else min(least, self.target_g)

    def is_exhausted(self) -> bool:
        return self.target == NONE

    def report(self, counts: dict[str, Any], cost: Cost | None) -> None:
        super().report(counts, cost)
        counts["extra"]["revised"] = self.revised

    def children_of(self, states: Iterable[State]) -> list[State]:
        """The states whose best paths come straight from these."""
        parents = set(map(self.table.find, states)) - {NONE}
        column = self.table.column("parent").tolist()
        children = [number for number, parent in enumerate(column) if parent in parents]
        return [self.path_to(number).states[-1] for number in children]

    def excuse(self, how: str) -> InputError | None:
        if self.is_afresh:
            return None
        return InputError(f"the plan does not hold ({how}); was a change missing from an update?")


@compilable(guard=False)
class _BackwardPlan(Plan):
    goes_backward = True


@compilable(guard=False)
def _closest(
    table: Any, known: Knowledge, heuristic: Any, never: Cost, least: Cost
) -> tuple[int, int]:
    """The settled node of the lowest estimate, or NONE; and how many had to be evaluated."""
    best, evaluated = NONE, 0
    for number in range(table.stored):
        if known.settled[number].g != never and not known.queue.holds(number):
            evaluated += renew_estimate(table, number, heuristic, known.plan)
            h = table.nodes[number].h
            if h != INFINITY and (best == NONE or h < least):
                best, least = number, h
    return best, evaluated


def _kinds(sample: Any) -> Any:
    return tuple(map(_kinds, sample)) if isinstance(sample, tuple) else type(sample)


@search(title="LPA*", guard=False)
def from_start(plan: Plan) -> Offer | None:
    repair(plan)
    return plan.best_target()


@search(title="D* Lite", guard=False)
def from_goal(plan: _BackwardPlan) -> Offer | None:
    repair(plan)
    return plan.best_target()
