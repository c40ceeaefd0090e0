"""A*, weighted A*, greedy and uniform-cost search: four priorities over one loop."""

import functools
import numbers
from collections.abc import Callable
from typing import Any, Unpack

import attrs

from searchkit.algorithms.shortcuts import with_shortcuts
from searchkit.algorithms.stored import (
    CLOSED,
    DEAD_END,
    DEFERRED,
    OPEN,
    REOPENED,
    RESTING,
    Progress,
    StoringSearch,
)
from searchkit.engines.alarm import Alarm
from searchkit.engines.base import EXHAUSTED, FULL, NONE, PAUSED, SOLVED, Engine, Grower
from searchkit.engines.log import EXPANDED, OPENED, SKIPPED
from searchkit.errors import InputError, brief
from searchkit.kit.driver import Task
from searchkit.kit.run import Algorithm, blind, run
from searchkit.model.binding import evaluator_of
from searchkit.model.costs import INFINITY, checked, exceeds, extended, narrowed, priority, widened
from searchkit.model.heuristic import HeuristicLike
from searchkit.model.options import SearchOptions
from searchkit.model.problem import Cost, Problem, State, overrides
from searchkit.model.result import Result, Status
from searchkit.support.marking import compilable


def astar(
    problem: Problem, heuristic: HeuristicLike = None, **options: Unpack[SearchOptions]
) -> Result:
    """A*: expand the node of least g + h.

    The path is optimal if h never overestimates. With `reopen=False`, h must be consistent too.

    Examples:
        >>> import searchkit as sk
        >>> line = sk.problem(0, lambda n: [("left", n - 1), ("right", n + 1)], goal=3)
        >>> result = sk.astar(line, lambda n: abs(3 - n))
        >>> result.cost, result.optimal, result.stats.expanded
        (3, True, 4)
    """
    return run(ASTAR, problem, heuristic, options)


def weighted_astar(
    problem: Problem,
    heuristic: HeuristicLike = None,
    *,
    weight: float = 2,
    **options: Unpack[SearchOptions],
) -> Result:
    """Weighted A*: expand the node of least g + weight * h.

    If h never overestimates, the cost is at most `max(1, weight)` times the optimum. With
    `reopen=False` that needs a consistent h.
    """
    if not isinstance(weight, numbers.Real) or not 0 <= weight <= 1e9:
        raise InputError(f"weight must be a number from 0 to 1e9, not {brief(weight)}")
    plain = int(weight) if weight % 1 == 0 else float(weight)
    return run(_best_first("weighted A*", 1, plain), problem, heuristic, options)


def greedy(
    problem: Problem, heuristic: HeuristicLike = None, **options: Unpack[SearchOptions]
) -> Result:
    """Greedy best-first search: expand the node of least h. Its path has no bound on cost."""
    return run(_GREEDY, problem, heuristic, options)


@blind
def ucs(
    problem: Problem, heuristic: HeuristicLike = None, **options: Unpack[SearchOptions]
) -> Result:
    """Uniform-cost search (Dijkstra): expand the node of least g. Optimal; h is never evaluated."""
    return run(UCS, problem, heuristic, options)


@compilable(guard=False)
@attrs.define(kw_only=True)
class _Run(Progress):
    g_weight: int
    h_weight: Cost
    ties_by_h: bool
    has_unit_costs: bool
    reopens: bool
    defers: bool = False  # if it does not reopen
    closest_h: Cost
    closest: int = NONE
    waiting: int = 0
    reopened: int = 0
    stale: int = 0
    inconsistent: int = 0


@compilable(guard=False)
def best_first(
    run: _Run,
    moves: Any,
    heuristic: Any,
    starts: Any,
    table: Any,
    frontier: Any,
    tally: Any,
    alarm: Alarm,
) -> int:
    """Expand nodes in the order of their priority, until the alarm rings."""
    problem, nodes, marks = moves.problem, table.nodes, table.marks
    g_weight, h_weight, ties_by_h = run.g_weight, run.h_weight, run.ties_by_h
    log, is_watched, shortens = run.log, run.log.is_on, moves.shortens
    has_unit_costs, may_skip = run.has_unit_costs, moves.filters
    # Looked up once, for the Python engine's sake.
    number, gathered, drop_first = table.number, table.gathered, frontier.drop_first
    if run.stored == 0 and not _seed(run, heuristic, starts, table, frontier):
        return FULL
    spare = 0  # at least so many more nodes fit into each container
    least_f, most_f = narrowed(run.layer_f), widened(run.layer_f)  # what counts as that f
    while True:
        node = frontier.first()
        if node == NONE:
            return EXHAUSTED
        mark = marks[node]
        if mark >= CLOSED:  # a better entry for this node has been taken already
            drop_first()
            run.waiting -= 1
            run.stale += 1
            continue
        if alarm.rings_at(run.expanded):
            return PAUSED
        run.node = node
        if shortens:
            moves.confirm(table, node)
        state, g, h, memo, arrival, parent = nodes[node]
        is_goal = problem.is_goal(state)
        run.children = count = 0 if is_goal else table.gather(moves.after(state, arrival))
        spare -= count + 1
        if spare < 0:
            spare = min(
                table.spare(run.stored) - count, frontier.spare() - count, tally.spare() - 1
            )
        if spare < 0 or count > table.width:
            return FULL  # nothing has changed yet, so the next call starts this node afresh

        if not least_f <= g + h <= most_f:
            run.begin_layer(extended(g, h), tally)
            least_f, most_f = narrowed(run.layer_f), widened(run.layer_f)
        run.expanded += 1
        if mark == REOPENED:
            run.reopened += 1
        if is_watched:
            before = state if parent == NONE else nodes[parent][0]
            log.note(EXPANDED, state, before, g, h, priority(g, h, g_weight, h_weight))
        if is_goal:
            return SOLVED
        drop_first()
        marks[node] = CLOSED
        stored, waiting, generated = run.stored, run.waiting - 1, count
        filters = may_skip and parent != NONE

        for action, child in gathered(count):
            if filters and moves.skips(action, arrival):
                generated -= 1
                continue
            if has_unit_costs:
                child_g = g + 1
            else:
                child_g = extended(g, problem.cost(state, action, child))
                if child_g == INFINITY:
                    continue
            known, via = number(child, stored), node
            if shortens:
                child_g, via = moves.shortened(table, node, child, known, known < stored, child_g)
            if known == stored:
                stored += 1
                child_h, child_memo = heuristic.update(h, memo, state, action, child)
                child_h = checked(child_h)
                nodes[known] = child, child_g, child_h, child_memo, action, via
                is_open = child_h != INFINITY
                marks[known] = OPEN if is_open else DEAD_END
                if child_h < run.closest_h:
                    run.closest, run.closest_h = known, child_h
            else:
                _, old_g, child_h, child_memo, _, _ = nodes[known]
                is_open = False
                if exceeds(old_g, child_g) and _follows(run, marks, known, child_g + child_h):
                    nodes[known] = child, child_g, child_h, child_memo, action, via
                    is_open = marks[known] < CLOSED
            if child_g + child_h < least_f:
                run.inconsistent += 1
            if is_open:
                key = priority(child_g, child_h, g_weight, h_weight)
                frontier.push(key, child_h if ties_by_h else 0, known)
                waiting += 1
                if is_watched:
                    log.note(OPENED, child, nodes[via][0], child_g, child_h, key)
            elif is_watched:
                log.note(SKIPPED, child, state, child_g, child_h, 0)

        run.stored, run.waiting = stored, waiting
        run.generated += generated
        if waiting > run.peak_frontier:
            run.peak_frontier = waiting


def _seed(run: _Run, heuristic: Any, starts: Any, table: Any, frontier: Any) -> bool:
    """Put the starts into the frontier, if there is room."""
    if min(table.spare(0), frontier.spare()) < len(starts):
        return False
    for node in range(len(starts)):
        h, memo = heuristic.begin(starts[node])
        h = checked(h)
        table.number(starts[node], node)
        table.nodes[node] = starts[node], run.zero, h, memo, run.no_action, NONE
        table.marks[node] = DEAD_END if h == INFINITY else OPEN
        if node == 0 or h < run.closest_h:
            run.closest, run.closest_h = node, h
        if h != INFINITY:
            key = priority(run.zero, h, run.g_weight, run.h_weight)
            frontier.push(key, h if run.ties_by_h else 0, node)
            run.waiting += 1
            run.log.note(OPENED, starts[node], starts[node], run.zero, h, key)
    run.stored = run.generated = len(starts)
    run.peak_frontier = run.waiting
    return True


def _follows(run: _Run, marks: Any, node: int, f: Cost) -> bool:
    """Decide whether to follow a better path to a known node, and mark it accordingly."""
    mark = marks[node]
    if mark != CLOSED and mark != RESTING:
        return bool(mark != DEAD_END)
    if run.reopens or mark == RESTING:
        marks[node] = REOPENED
    elif run.defers:
        marks[node] = DEFERRED
    else:
        run.drop(f)
    return bool(marks[node] != CLOSED)


@compilable(guard=False)
def _drop_open(run: _Run, nodes: Any, marks: Any) -> None:
    for node in range(run.stored):
        if marks[node] < CLOSED or marks[node] == DEFERRED:
            run.drop(nodes[node][1] + nodes[node][2])


@compilable(guard=False)
def _clear(frontier: Any) -> None:
    frontier.clear()


class BestFirst(StoringSearch):
    run: _Run

    def __init__(self, g_weight: int, h_weight: Cost, task: Task, engine: Engine) -> None:
        super().__init__(task, engine)
        options, f = task.options, engine.g + engine.h
        self.run = _Run(
            **self.progress(),
            closest_h=engine.h,
            g_weight=g_weight,
            h_weight=h_weight or 0,
            ties_by_h=options.tie_break.startswith("h-"),
            has_unit_costs=not overrides(task.moves.problem, "cost"),
            reopens=g_weight > 0 if options.reopen is None else options.reopen,
        )
        moves = with_shortcuts(task.moves)
        self.run.reopens &= not moves.shortens
        self.is_blind, self.shortens = h_weight is None, moves.shortens
        self.orders_by_f = g_weight == 1 and h_weight in (1, None)
        self.frontier = engine.frontier(f * self.run.h_weight, options.tie_break.endswith("lifo"))
        containers = self.starts, self.table, self.frontier, self.tally
        self.arguments = self.run, moves, task.heuristic, *containers
        self.loop = engine.link(best_first, *self.arguments, *self.alarms)

    def aim(self, problem: Problem, heuristic: HeuristicLike) -> None:
        """Take another problem and heuristic, for the next `restart`."""
        run, moves, _, *containers = self.arguments
        self.arguments = run, type(moves)(problem), evaluator_of(heuristic, problem), *containers
        self.loop = self.engine.link(best_first, *self.arguments, *self.alarms)

    def restart(self, start: State) -> None:
        """Begin again, in the same compiled containers. Only the path's cost will be right."""
        self.starts[0] = start
        self.table.clear()
        self._clear(self.frontier)
        self.run.stored = self.tally.size = 0

    @functools.cached_property
    def _clear(self) -> Callable[[Any], None]:
        return self.engine.link(_clear, self.frontier)

    def grow(self, grower: Grower) -> None:
        super().grow(grower)
        self.frontier.grow(self.needed, grower)

    @property
    def closest(self) -> int:
        return self.run.closest

    def lower_bound(self, status: Status) -> Cost:
        run, table = self.run, self.table
        if status == Status.NO_PATH or not run.stored:
            return INFINITY if run.stored else 0
        if self.shortens:  # only some of the shortcuts were tried
            return min(table.nodes[node][2] for node in range(len(self.starts)))
        if status == Status.SOLVED and self.orders_by_f:
            run.drop(run.layer_f)  # the goal was the least of the open nodes
        else:
            self.engine.link(_drop_open, run, table.nodes, table.marks)(
                run, table.nodes, table.marks
            )
        return run.dropped_f

    def counters(self, cost: Cost | None) -> dict[str, Any]:
        run = self.run
        return super().counters(cost) | {
            "reopened": run.reopened,
            "stale": run.stale,
            "evaluated": 0 if self.is_blind else run.stored,
            "inconsistent": run.inconsistent,
        }


def _best_first(name: str, g_weight: int, h_weight: Cost | None) -> Algorithm:
    """With no weight for h, it is never evaluated."""
    return Algorithm(name, functools.partial(BestFirst, g_weight, h_weight), h_weight is None)


ASTAR = _best_first("A*", 1, 1)
_GREEDY = _best_first("greedy", 0, 1)
UCS = _best_first("uniform cost", 1, None)
