"""LPA* and D* Lite: objects that plan again after the world has changed, and reuse their work."""

import functools
from collections.abc import Iterable, Sequence
from typing import Any, Unpack

import attrs

from searchkit.algorithms.incremental import Knowledge, Repair, closest_settled, repair
from searchkit.algorithms.stored import StoringSearch
from searchkit.engines.base import GAVE_UP, NONE, Engine, Grower
from searchkit.engines.log import BACKWARD
from searchkit.errors import InputError, brief
from searchkit.kit.diagnosis import pairs_of
from searchkit.kit.driver import Task, Trail
from searchkit.kit.run import Algorithm, run_and_keep
from searchkit.model.abilities import doubt_about, held, offered
from searchkit.model.asking import (
    check_problem,
    doubt_about_goals,
    goal_member,
    goals_of,
    starts_of,
)
from searchkit.model.backward import Endless, Reverse, require_predecessors
from searchkit.model.costs import INFINITY
from searchkit.model.heuristic import HeuristicLike
from searchkit.model.options import Options, SearchOptions
from searchkit.model.problem import Cost, Problem, State
from searchkit.model.replay import show
from searchkit.model.result import Result, Status
from searchkit.support.marking import compilable

_DRIFT = 1 + 1e-9  # a change that is within the tolerance is not passed on, and they can add up


class _Planner:
    _name: str
    _goes_backward: bool

    def __init__(
        self, problem: Problem, heuristic: HeuristicLike = None, **options: Unpack[SearchOptions]
    ) -> None:
        Options.of(options)
        self._check(problem)
        self._problem, self._heuristic, self._options = problem, heuristic, options
        self._starts = starts_of(problem)
        self._given = list(map(problem.decode, self._starts))  # the problem's own, as it says them
        self._last: _Plan | None = None
        self._changed: dict[State, None] = {}
        self._doubt: str | None = None  # about an update, which all later plans rest on

    def plan(self, **options: Unpack[SearchOptions]) -> Result:
        """The cheapest path in the world as it is now. Counters and limits are for this call.

        Options are added to those that the planner was made with. After a limit of time or of
        expansions, the next call goes on from there.
        """
        last, self._last = self._last, None  # an error may leave it half repaired
        start = functools.partial(_Plan, last, list(self._changed))
        trial = functools.partial(_Plan, None, [])
        doubts = filter(None, [self._doubt, doubt_about(self._problem, "predecessors")])
        algorithm = Algorithm(
            self._name, start, goes_backward=self._goes_backward, trial=trial, doubts=tuple(doubts)
        )
        given = {**self._options, **options}
        result, plan = run_and_keep(algorithm, self._problem, self._heuristic, given, self._starts)
        if isinstance(plan, _Plan) and result.status != Status.MEMORY_LIMIT:
            self._last, self._changed = plan, dict.fromkeys(plan.changed[plan.run.revised :])
        return result

    def update(self, problem: Any, changed_states: Iterable[State] | None = None) -> None:
        """Take the changed world.

        Args:
            problem: The new problem, or for a grid or a graph, just its new snapshot.
            changed_states: At least one end of each edge that is new, is gone or has another
                cost. Grids and graphs find these themselves.

        D* Lite's agent stays where it is, unless the new problem has another start than the old.
        """
        old = self._problem
        if changed_states is not None:
            self._check(problem)
            changed = [problem.encode(state) for state in changed_states]
        elif isinstance(problem, Problem) and offered(old, "updated") and not _alike(old, problem):
            self._check(problem)
            changed = None
        elif offered(old, "updated"):
            self._doubt = self._doubt or doubt_about(old, "updated")
            problem, changed = offered(old, "updated")(problem)
        else:
            raise InputError(
                f"update needs changed_states, or a method {type(old).__name__}.updated(world)"
            )
        before, self._given = self._given, list(map(problem.decode, starts_of(problem)))
        wanted = map(old.decode, self._starts) if before == self._given else self._given
        starts = [problem.encode(state) for state in wanted]
        if changed is None:
            self._last, self._changed = None, {}
        elif self._last:
            self._last.is_updated = True
            # A problem that was changed in place no longer tells of the edges that are gone.
            gone = self._last.children_of(changed) if problem is old else _around(old, changed)
            self._changed |= dict.fromkeys([*gone, *_around(problem, changed)])
        self._problem, self._starts = problem, starts

    def _check(self, problem: Problem) -> None:
        check_problem(problem)
        require_predecessors(problem, self._name)
        if self._goes_backward:
            goals_of(problem, self._name)


class LPAStar(_Planner):
    """Lifelong Planning A*: the cheapest path between the same ends, as edges change.

    The problem needs `predecessors`. The heuristic must be consistent, and one that is seen not
    to be is refused.
    """

    _name, _goes_backward = "LPA*", False


class DStarLite(_Planner):
    """D* Lite: the cheapest path from an agent that moves, as edges change.

    It searches from the goal, so the problem needs `predecessors` and its `goal` or `goals`, and
    the heuristic needs `between`. That must be consistent, and one that is seen not to be is
    refused. The agent begins at the problem's start.
    """

    _name, _goes_backward = "D* Lite", True

    def move_to(self, state: State) -> None:
        """Put the agent at any readable state."""
        try:
            self._starts = list({self._problem.encode(state)})
        except TypeError:
            raise InputError(f"{brief(state)} is not a state: it must be hashable") from None


def lpa_star(
    problem: Problem, heuristic: HeuristicLike = None, **options: Unpack[SearchOptions]
) -> Result:
    """The first plan of `LPAStar`, as a search for studies and traces."""
    return LPAStar(problem, heuristic, **options).plan()


def d_star_lite(
    problem: Problem, heuristic: HeuristicLike = None, **options: Unpack[SearchOptions]
) -> Result:
    """The first plan of `DStarLite`, as a search for studies and traces."""
    return DStarLite(problem, heuristic, **options).plan()


def _alike(old: Problem, new: Problem) -> bool:
    """Whether the old problem's `updated` can see all that differs in the new one."""
    are_related = isinstance(new, type(old)) or isinstance(old, type(new))
    return not are_related or all(held(problem, "updated") for problem in (old, new))


def _around(problem: Problem, states: Iterable[State]) -> Iterable[State]:
    for state in states:
        yield state
        for method in "successors", "predecessors":
            yield from (other for _, other in pairs_of(problem, method, state))


@compilable(guard=False)
@attrs.frozen
class _ToGoals:
    problem: Any
    reverse: Any

    def is_target(self, state: State) -> bool:
        return self.problem.is_goal(state)  # type: ignore[no-any-return]


@compilable(guard=False)
@attrs.frozen
class _ToAgent(_ToGoals):
    places: Any

    def is_target(self, state: State) -> bool:
        is_there = False
        for place in range(len(self.places)):
            is_there |= self.places[place] == state
        return is_there


class _Plan(StoringSearch):
    """One call of `plan`. It takes over the last one's knowledge, if that is of the same form."""

    run: Repair
    form: tuple[Any, ...]
    known: Knowledge
    knows_goals: bool
    is_updated: bool
    ends: tuple[Sequence[State], Sequence[State]]

    def __init__(
        self, last: "_Plan | None", changed: list[State], task: Task, engine: Engine
    ) -> None:
        problem = task.moves.problem
        self.own, turned = (task.backward, engine.backward) if task.backward else (task, engine)
        samples = turned.state, turned.no_action, turned.g, turned.h
        self.form = engine.name, held(problem, "state_count"), *map(_kinds, samples)
        last = last if last and last.form == self.form else None
        self.known = last.known if last else Knowledge(turned)
        self.known.plan += 1
        super().__init__(task, turned, self.known.table)

        goals = goals_of(problem, "a planner") if goal_member(problem) else []
        self.knows_goals = bool(task.backward or (goals and not doubt_about_goals(problem, goals)))
        self.ends = task.starts, goals if self.knows_goals else []
        may_aim_elsewhere = last and last.is_updated and not (self.knows_goals and last.knows_goals)
        self.changed = list(self.own.starts)
        if last:
            moved = [
                [*old, *new] for old, new in zip(last.ends, self.ends, strict=True) if old != new
            ]
            self.changed = [*changed, *(state for states in moved for state in states)]
        changes, roots = engine.slots((engine.state, False), len(self.changed)), {*self.own.starts}
        for place, state in enumerate(self.changed):
            changes[place] = state, state in roots

        never = engine.above_all(turned.g)
        self.run = Repair(
            **self.progress(),
            direction=BACKWARD if task.backward else 0,
            no_h=turned.h,
            never=never,
            best=never,
            generated=0 if last else len(roots),
            unchecked=self.known.stored if may_aim_elsewhere else 0,
        )
        course = (
            _ToAgent(self.own.moves.problem, Endless(problem), self.starts)
            if task.backward
            else _ToGoals(problem, Reverse(problem))
        )
        self.arguments = self.run, course, self.own.heuristic, self.known, changes, self.tally
        self.loop = engine.link(repair, *self.arguments, *self.alarms)
        self.is_afresh, self.is_updated = last is None, False

    def advance(self, until: float) -> int:
        outcome = super().advance(until)
        self.run.stored = self.known.stored
        if outcome == GAVE_UP:
            where = show(self.task.moves.problem, self.trail_to(self.run.misled).states[-1])
            raise InputError(f"a planner needs a consistent heuristic; this one is not, at {where}")
        return outcome

    def grow(self, grower: Grower) -> None:
        if self.run.children > self.table.width:
            self.table.widen(grower)
        self.known.grow(2 * self.table.width, grower)
        self.tally.grow(grower)

    @property
    def closest(self) -> int:
        arguments = self.run, self.own.heuristic, self.known
        return self.engine.link(closest_settled, *arguments)(*arguments)  # type: ignore[no-any-return]

    def trail(self, solved: bool) -> Trail:
        if solved:
            states, best = self.trail_to(self.run.target).states, self.run.best
            cost = best * _DRIFT if isinstance(best, float) else best
            return Trail(states[::-1] if self.task.backward else states, cost, 0)
        # While nodes are queued after a change, a path among the others may be out of date.
        is_true = self.is_afresh or self.lower_bound(Status.GAVE_UP) == INFINITY
        node = self.closest if is_true and not self.task.backward else NONE
        return Trail((), None, 0) if node == NONE else self.trail_to(node)

    def lower_bound(self, status: Status) -> Cost:
        run, queue = self.run, self.known.queue
        if status in (Status.SOLVED, Status.NO_PATH):
            return INFINITY  # the path's own cost, if there is one
        if run.revised < len(self.changed):
            return 0
        least = queue.entries[0][0][0] if queue.size else INFINITY
        return least if run.target == NONE else min(least, run.best)

    def counters(self, cost: Cost | None) -> dict[str, Any]:
        run = self.run
        return super().counters(cost) | {
            "reopened": run.reopened,
            "evaluated": run.evaluated,
            "extra": {"revised": run.revised},
        }

    def children_of(self, states: Iterable[State]) -> list[State]:
        """The states whose best paths come straight from these."""
        parents = set(map(self.table.find, states)) - {NONE}
        column = self.table.column(5, self.known.stored).tolist()
        children = [node for node, parent in enumerate(column) if parent in parents]
        return [self.trail_to(node).states[-1] for node in children]

    def irreproducible(self, how: str) -> InputError:
        if self.is_afresh:
            return super().irreproducible(how)
        return InputError(f"the plan does not hold ({how}); was a change missing from an update?")


def _kinds(sample: Any) -> Any:
    return tuple(map(_kinds, sample)) if isinstance(sample, tuple) else type(sample)
