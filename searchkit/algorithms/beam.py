"""Beam search: breadth-first, with only the most promising nodes of each depth."""

import functools
from typing import Any, Unpack

import attrs

from searchkit.algorithms.stored import Progress, StoringSearch, node_sample
from searchkit.engines.alarm import Alarm
from searchkit.engines.base import EXHAUSTED, FULL, GAVE_UP, NONE, PAUSED, SOLVED, Engine, Grower
from searchkit.engines.log import EXPANDED, FORGOTTEN, OPENED, SKIPPED, Log
from searchkit.kit.driver import Task
from searchkit.kit.run import Algorithm, run
from searchkit.model.costs import INFINITY, checked, exceeds, extended, narrowed, priority
from searchkit.model.heuristic import HeuristicLike
from searchkit.model.options import SearchOptions, checked_count
from searchkit.model.problem import Cost, Problem
from searchkit.model.result import Result, Status
from searchkit.support.marking import compilable


def beam(
    problem: Problem,
    heuristic: HeuristicLike = None,
    *,
    width: int = 100,
    **options: Unpack[SearchOptions],
) -> Result:
    """Beam search: at each depth, expand only the `width` nodes of least g + h.

    It ends at the first depth that has a goal. Its path has no bound on cost, and if the beam
    dies out after a node was left out, the status is `gave_up`.
    """
    start = functools.partial(_Beam, checked_count("width", width, 1))
    return run(Algorithm("beam", start), problem, heuristic, options)


@compilable(guard=False)
@attrs.define(kw_only=True)
class _Run(Progress):
    width: int
    ties_by_h: bool
    closest_h: Cost
    closest: int = NONE
    depth: int = 0
    taken: int = 0  # at this depth
    goal: int = NONE  # the cheapest among the next depth's candidates
    reopened: int = 0
    stale: int = 0
    evaluated: int = 0
    inconsistent: int = 0


@compilable(guard=False)
@attrs.define
class _Level:
    """The candidates at one depth. A candidate enters the table only if it is expanded."""

    candidates: Any
    frontier: Any
    size: int = 0

    def spare(self) -> int:
        return min(len(self.candidates) - self.size, self.frontier.spare())

    def offer(self, run: _Run, problem: Any, candidate: tuple[Any, ...]) -> None:
        state, g, h, _, _, _ = candidate
        self.candidates[self.size] = candidate
        self.frontier.push(priority(g, h, 1, 1), h if run.ties_by_h else 0, self.size)
        if problem.is_goal(state) and (run.goal == NONE or g < self.candidates[run.goal][1]):
            run.goal = self.size
        self.size += 1

    def drop_least(self, run: _Run) -> None:
        if self.frontier.first() != NONE:
            _, g, h, _, _, _ = self.candidates[self.frontier.first()]
            run.drop(g + h)


@compilable(guard=False)
def sweep(
    run: _Run,
    moves: Any,
    heuristic: Any,
    starts: Any,
    table: Any,
    even: _Level,
    odd: _Level,
    tally: Any,
    alarm: Alarm,
) -> int:
    """Expand the best of one depth into the candidates of the next, depth after depth."""
    problem, nodes = moves.problem, table.nodes
    log, is_watched = run.log, run.log.is_on
    if run.generated == 0 and not _seed(run, problem, heuristic, starts, odd):
        return FULL
    while True:
        level, below = odd if run.depth & 1 else even, even if run.depth & 1 else odd
        place = level.frontier.first()
        if place == NONE:
            if below.size == 0:
                return GAVE_UP if run.has_dropped else EXHAUSTED
            _descend(run, nodes, level, below)
            continue
        candidate = level.candidates[place]
        state, g, h, memo, arrival, parent = candidate
        known = table.peek(state)
        if known != NONE and not exceeds(nodes[known][1], g):
            _forget_first(run, nodes, level)
            run.stale += 1
            continue
        if run.taken == run.width:
            _cut(run, nodes, level)
            continue
        if alarm.rings_at(run.expanded):
            return PAUSED
        if min(table.spare(run.stored), tally.spare()) < 1:
            return FULL
        is_goal = problem.is_goal(state)
        run.children = count = 0 if is_goal else table.gather(moves.after(state, arrival))
        if count > min(table.width, below.spare()):
            return FULL

        level.frontier.drop_first()
        run.node = node = table.number(state, run.stored)
        nodes[node] = candidate
        run.stored += known == NONE
        run.reopened += known != NONE
        f = extended(g, h)
        if exceeds(f, run.layer_f) or exceeds(run.layer_f, f):
            run.begin_layer(f, tally)
        run.expanded += 1
        run.taken += 1
        if run.closest == NONE or h < run.closest_h:
            run.closest, run.closest_h = node, h
        if is_watched:
            log.note(
                EXPANDED, state, state if parent == NONE else nodes[parent][0], g, h, run.depth
            )
        if is_goal:
            return SOLVED

        for action, child in table.gathered(count):
            if moves.filters and parent != NONE and moves.skips(action, arrival):
                continue
            run.generated += 1
            child_g = extended(g, problem.cost(state, action, child))
            if child_g == INFINITY:
                continue
            known = table.peek(child)
            if known != NONE and not exceeds(nodes[known][1], child_g):
                log.note(SKIPPED, child, state, child_g, nodes[known][2], 0)
                continue
            child_h, child_memo = heuristic.update(h, memo, state, action, child)
            child_h = checked(child_h)
            run.evaluated += 1
            run.inconsistent += child_g + child_h < narrowed(f)
            if child_h != INFINITY:
                below.offer(run, problem, (child, child_g, child_h, child_memo, action, node))
            if is_watched:
                kind = SKIPPED if child_h == INFINITY else OPENED
                log.note(kind, child, state, child_g, child_h, run.depth + 1)
        run.peak_frontier = max(run.peak_frontier, below.size)


def _seed(run: _Run, problem: Any, heuristic: Any, starts: Any, level: _Level) -> bool:
    if level.spare() < len(starts):
        return False
    for place in range(len(starts)):
        h, memo = heuristic.begin(starts[place])
        h = checked(h)
        if h != INFINITY:
            level.offer(run, problem, (starts[place], run.zero, h, memo, run.no_action, NONE))
            run.log.note(OPENED, starts[place], starts[place], run.zero, h, 1)
    run.generated = run.evaluated = len(starts)
    run.peak_frontier = level.size
    return True


def _descend(run: _Run, nodes: Any, level: _Level, below: _Level) -> None:
    """Go on to the next depth. If that has a goal, nothing else of it is wanted."""
    run.depth += 1
    run.taken = level.size = 0
    if run.goal != NONE:
        _cut(run, nodes, below)
        _, g, h, _, _, _ = below.candidates[run.goal]
        below.frontier.push(priority(g, h, 1, 1), h, run.goal)


def _cut(run: _Run, nodes: Any, level: _Level) -> None:
    level.drop_least(run)
    while run.log.is_on and level.frontier.first() != NONE:
        _forget_first(run, nodes, level)
    level.frontier.clear()


def _forget_first(run: _Run, nodes: Any, level: _Level) -> None:
    if run.log.is_on:
        state, g, h, _, _, parent = level.candidates[level.frontier.first()]
        run.log.note(FORGOTTEN, state, state if parent == NONE else nodes[parent][0], g, h, 0)
    level.frontier.drop_first()


@compilable(guard=False)
def _drop_waiting(run: _Run, even: _Level, odd: _Level) -> None:
    even.drop_least(run)
    odd.drop_least(run)


class _Beam(StoringSearch):
    run: _Run

    def __init__(self, width: int, task: Task, engine: Engine) -> None:
        super().__init__(task, engine)
        ties = task.options.tie_break
        if isinstance(self.log, Log):
            self.log.keeps_copies = True
        self.run = _Run(
            **self.progress(), width=width, ties_by_h=ties.startswith("h-"), closest_h=engine.h
        )
        self.levels = [
            _Level(
                engine.slots(node_sample(engine), 256),
                engine.frontier(engine.g + engine.h, ties.endswith("lifo")),
            )
            for _ in range(2)
        ]
        containers = self.starts, self.table, *self.levels, self.tally
        self.arguments = self.run, task.moves, task.heuristic, *containers
        self.loop = engine.link(sweep, *self.arguments, *self.alarms)

    def grow(self, grower: Grower) -> None:
        super().grow(grower)
        for level in self.levels:
            level.frontier.grow(self.needed, grower)
            if len(level.candidates) - level.size < self.needed:
                level.candidates.grow((level.size + self.needed) * 3 // 2, grower)

    def note(self) -> str:
        return f"depth = {self.run.depth - 1}"

    @property
    def closest(self) -> int:
        return self.run.closest

    def lower_bound(self, status: Status) -> Cost:
        self.engine.link(_drop_waiting, self.run, *self.levels)(self.run, *self.levels)
        if self.run.has_dropped:
            return self.run.dropped_f
        return INFINITY if status == Status.NO_PATH else 0

    def counters(self, cost: Cost | None) -> dict[str, Any]:
        names = "reopened", "stale", "evaluated", "inconsistent"
        return super().counters(cost) | {name: getattr(self.run, name) for name in names}
