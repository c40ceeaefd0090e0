"""IDA* and iterative-deepening depth-first search: the iterations, on one thread or several."""

import functools
from collections.abc import Callable
from itertools import pairwise
from time import perf_counter
from typing import Any, Unpack

import attrs

from searchkit.algorithms.cycles import AnyPath, SimplePath, checks_cycles
from searchkit.algorithms.depth_first import Run, Stack, StepRun, deepen, read_trail, share
from searchkit.engines.alarm import TICK_SECONDS, Alarm
from searchkit.engines.base import EXHAUSTED, FULL, NONE, PAUSED, SOLVED, Engine, Grower
from searchkit.engines.log import Log
from searchkit.kit.driver import Search, Task, Trail
from searchkit.kit.run import Algorithm, blind, run
from searchkit.model.asking import least_cost_of
from searchkit.model.costs import INFINITY, exceeds, extended
from searchkit.model.heuristic import HeuristicLike
from searchkit.model.options import SearchOptions
from searchkit.model.problem import Action, Cost, Problem, State
from searchkit.model.result import Result, Status

_SHARING_SLICE = 1 << 10


def ida_star(
    problem: Problem, heuristic: HeuristicLike = None, **options: Unpack[SearchOptions]
) -> Result:
    """IDA* (Korf, 1985): depth-first searches with a rising bound on g + h.

    The path is optimal if h never overestimates. Memory grows only with depth, but a state is
    searched again for each path to it, and each distinct f takes an iteration.

    With `threads`, a compiled search finds the same cost, and has the same counts in every
    iteration but the last. Which of the optimal paths it finds may vary.
    """
    return run(_IDA_STAR, problem, heuristic, options)


@blind
def iddfs(
    problem: Problem, heuristic: HeuristicLike = None, **options: Unpack[SearchOptions]
) -> Result:
    """Iterative deepening: the path of fewest steps, whatever they cost. It never evaluates h."""
    return run(_IDDFS, problem, heuristic, options)


class _Walker:
    """What one thread has. It is idle while it has no next slot."""

    def __init__(self, kind: type[Run], search: Search) -> None:
        engine, task, size = search.engine, search.task, 128
        f = engine.g + engine.h
        self.run = kind(
            log=search.log,
            no_action=engine.no_action,
            zero=engine.g,
            bound=f,
            never=engine.above_all(f),
            beyond=engine.above_all(f),
            closest_h=engine.above_all(engine.h),
        )
        node = engine.state, engine.g, engine.h, engine.memo, engine.no_action, 0
        self.stack = Stack(*(engine.slots(item, size) for item in (node, 0, 0, 0, engine.state)))
        self.path = SimplePath(engine, size) if checks_cycles(task) else AnyPath()
        starts = engine.filled(task.starts)
        self.alarm = Alarm(engine.slots(0, 1))
        containers = starts, self.stack, self.path, self.alarm
        self.arguments = self.run, task.moves, task.heuristic, *containers


class _Deepening(Search):
    """Between slices, when all threads stand still, idle walkers take work from busy ones."""

    def __init__(self, kind: type[Run], task: Task, engine: Engine) -> None:
        super().__init__(task, engine)
        count = task.options.threads if engine.name == "compiled" else 1
        if isinstance(self.log, Log):
            self.log.keeps_copies, count = True, 1
        self.walkers = [_Walker(kind, self) for _ in range(count)]
        self.in_hand = first = self.walkers[0]  # the one that has found the goal, or an error
        self.run = first.run
        self.loop = engine.link(deepen, *first.arguments)
        self.alarms = [walker.alarm for walker in self.walkers]
        if count > 1:
            from concurrent.futures import ThreadPoolExecutor

            self.pool = ThreadPoolExecutor(count - 1)  # its threads end when it is dropped
            self.share = engine.link(share, *(first.run, first.stack) * 2, first.path)
        self.least_cost = least_cost_of(task.moves.problem)
        self.layers: dict[Cost, int] = {}
        self.expanded_before = 0  # in the completed iterations
        self.unvisited = 0

    @property
    def expanded(self) -> int:
        return self._total("expanded")

    def _total(self, counter: str) -> int:
        return sum([getattr(walker.run, counter) for walker in self.walkers])

    def advance(self, until: float) -> int:
        run, step = self.run, self._alone if len(self.walkers) == 1 else self._together
        tick = perf_counter() + TICK_SECONDS
        while True:
            outcome = step(until)
            beyond = min([walker.run.beyond for walker in self.walkers])
            if outcome != EXHAUSTED or beyond == run.never:
                return outcome
            expanded = self.expanded
            self.layers[run.bound], self.expanded_before = expanded - self.expanded_before, expanded
            for walker in self.walkers:
                walker.run.bound, walker.run.beyond = beyond, run.never
            if perf_counter() > tick:
                return PAUSED

    def _alone(self, until: float) -> int:
        self.in_hand.alarm.set(until)
        return self.loop(*self.in_hand.arguments)  # type: ignore[no-any-return]

    def _together(self, until: float) -> int:
        busy = [walker for walker in self.walkers if walker.run.slot != NONE]
        idle = [walker for walker in self.walkers if walker.run.slot == NONE]
        for donor in busy:  # which grows meanwhile
            if idle:
                self.share(donor.run, donor.stack, idle[-1].run, idle[-1].stack, idle[-1].path)
                idle[-1].run.bound = self.run.bound
                busy += [idle.pop()] if idle[-1].run.slot != NONE else []
        left, busy = int(min(until, 2**62)) - self.expanded, busy or self.walkers[:1]
        if idle:  # come back soon, to share again
            left = min(left, _SHARING_SLICE)
        for number, each in enumerate(busy):
            each.alarm.set(each.run.expanded + (left + number) // len(busy))
        calls: list[Callable[[], int]] = [
            functools.partial(self.loop, *each.arguments) for each in busy
        ]
        calls[1:] = [self.pool.submit(call).result for call in calls[1:]]
        outcomes = []
        for self.in_hand, outcome in zip(busy, calls, strict=True):
            outcomes.append(outcome())
        ending = next(each for each in (SOLVED, FULL, PAUSED, EXHAUSTED) if each in outcomes)
        self.in_hand = busy[outcomes.index(ending)]
        return ending

    def grow(self, grower: Grower) -> None:
        for walker in self.walkers:
            size = 2 * len(walker.stack.nodes)
            for slots in attrs.astuple(walker.stack, recurse=False):
                slots.grow(size, grower)
            walker.path.grow(size, grower)

    def note(self) -> str:
        return f"bound = {round(self.run.bound, 3)}"

    def state_in_hand(self) -> State | None:
        return None if self.in_hand.run.depth == NONE else self._current_path()[0][-1]

    def trail(self, solved: bool) -> Trail:
        if not solved:
            best = min(self.walkers, key=lambda walker: walker.run.closest_h)
            return Trail(best.stack.closest.first(best.run.closest_length), None, 0)
        states, costs, highest_f = self._current_path()
        self.unvisited = self._younger_siblings(states, costs)
        return Trail(states, None if self.run.counts_steps else costs[-1], highest_f)

    def _current_path(self) -> tuple[list[State], list[Cost], Cost]:
        engine, length = self.engine, self.in_hand.run.depth + 1
        states, costs = engine.slots(engine.state, length), engine.slots(engine.g, length)
        arguments = self.in_hand.stack, length - 1, states, costs
        highest_f = engine.link(read_trail, *arguments)(*arguments)
        return states.first(length), costs.first(length), highest_f

    def _younger_siblings(self, states: list[State], costs: list[Cost]) -> int:
        """The loop makes a node's children together. Korf makes them one at a time, and so
        never makes those that come after the goal's branch. We count as he does."""
        moves, arrival, count = self.task.moves, self.engine.no_action, 0
        for depth, (state, target) in enumerate(pairwise(states)):
            taken: list[Action] = []
            for action, child in moves.after(state, arrival):
                if depth > 0 and moves.skips(action, arrival):
                    continue
                if taken:
                    count += 1
                elif child == target:
                    g = extended(costs[depth], moves.problem.cost(state, action, child))
                    if g != INFINITY and (
                        self.run.counts_steps or not exceeds(g, costs[depth + 1])
                    ):
                        taken.append(action)
            arrival = taken[0] if taken else arrival  # if none is, the replay will say so
        return count

    def lower_bound(self, status: Status) -> Cost:
        if status == Status.NO_PATH:
            return INFINITY
        return int(self.run.bound) * self.least_cost if self.run.counts_steps else self.run.bound

    def counters(self, cost: Cost | None) -> dict[str, Any]:
        run, starts, layers = self.run, len(self.task.starts), dict(self.layers)
        iterations, expanded, generated = len(layers) + 1, self.expanded, self._total("generated")
        if expanded > self.expanded_before:
            layers[run.bound] = expanded - self.expanded_before
        evaluated = generated - self._total("unevaluated") + iterations * starts
        return {
            "expanded": expanded,
            "generated": starts + generated - self.unvisited,
            "evaluated": 0 if run.counts_steps else evaluated,
            "peak_frontier": self._total("held"),
            "stored": self._total("held"),
            "inconsistent": self._total("inconsistent"),
            "layers": {int(f) if f % 1 == 0 else f: count for f, count in layers.items()},
            "expanded_below_cost": None if cost is None else self.expanded_before,
            "extra": {"iterations": iterations},
        }


_IDA_STAR = Algorithm("IDA*", functools.partial(_Deepening, Run))
_IDDFS = Algorithm("iterative deepening", functools.partial(_Deepening, StepRun), is_blind=True)
