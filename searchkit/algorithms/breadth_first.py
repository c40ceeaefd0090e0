"""Breadth-first search. Nodes are numbered in the order of their making, so it needs no queue."""

from typing import Any, Unpack

from searchkit.algorithms.stored import Progress, StoringSearch
from searchkit.engines.alarm import Alarm
from searchkit.engines.base import EXHAUSTED, FULL, NONE, PAUSED, SOLVED, Engine
from searchkit.engines.log import EXPANDED, OPENED, SKIPPED
from searchkit.kit.driver import Task
from searchkit.kit.run import Algorithm, blind, run
from searchkit.model.asking import least_cost_of
from searchkit.model.costs import INFINITY, exceeds, extended
from searchkit.model.heuristic import HeuristicLike
from searchkit.model.options import SearchOptions
from searchkit.model.problem import Cost, Problem
from searchkit.model.result import Result, Status
from searchkit.support.marking import compilable


@blind
def bfs(
    problem: Problem, heuristic: HeuristicLike = None, **options: Unpack[SearchOptions]
) -> Result:
    """Breadth-first search: the path of fewest steps, whatever they cost.

    The goal is tested when a state is generated, and h is never evaluated.
    """
    return run(BFS, problem, heuristic, options)


@compilable(guard=False)
def breadth_first(
    run: Progress, moves: Any, starts: Any, table: Any, tally: Any, alarm: Alarm
) -> int:
    """Expand the nodes in the order of their numbers: the next is number `run.expanded`."""
    problem, nodes = moves.problem, table.nodes
    log, is_watched = run.log, run.log.is_on
    if run.stored == 0:
        if table.spare(0) < len(starts):
            return FULL
        for node in range(len(starts)):
            table.number(starts[node], node)
            nodes[node] = starts[node], run.zero, 0, None, run.no_action, NONE
            run.stored = run.generated = run.peak_frontier = node + 1
            log.note(OPENED, starts[node], starts[node], run.zero, 0, node)
            if problem.is_goal(starts[node]):
                run.node = node
                return SOLVED
    while run.expanded < run.stored:
        node = run.expanded
        if alarm.rings_at(node):
            return PAUSED
        run.node = node
        state, g, _, _, arrival, parent = nodes[node]
        run.children = count = table.gather(moves.after(state, arrival))
        if count > min(table.width, table.spare(run.stored)) or tally.spare() < 1:
            return FULL
        if g != run.layer_f:
            run.begin_layer(g, tally)
        run.expanded += 1
        if is_watched:
            log.note(EXPANDED, state, state if parent == NONE else nodes[parent][0], g, 0, node)
        for action, child in table.gathered(count):
            if moves.filters and parent != NONE and moves.skips(action, arrival):
                continue
            run.generated += 1
            child_g = extended(g, problem.cost(state, action, child))
            if child_g == INFINITY:
                continue
            known = table.number(child, run.stored)
            if is_watched:
                log.note(SKIPPED if known < run.stored else OPENED, child, state, child_g, 0, known)
            if known < run.stored:
                if exceeds(nodes[known][1], child_g):
                    run.drop(child_g)
                continue
            nodes[known] = child, child_g, 0, None, action, node
            run.stored += 1
            run.peak_frontier = max(run.peak_frontier, run.stored - run.expanded)
            if problem.is_goal(child):
                run.node = known
                return SOLVED
    return EXHAUSTED


@compilable(guard=False)
def _least_g(nodes: Any, first: int, end: int) -> Cost:
    least = nodes[first][1]
    for node in range(first, end):
        least = min(least, nodes[node][1])
    return least


class _BreadthFirst(StoringSearch):
    closest = 0

    def __init__(self, task: Task, engine: Engine) -> None:
        super().__init__(task, engine)
        self.run = Progress(**self.progress())
        self.arguments = self.run, task.moves, self.starts, self.table, self.tally
        self.loop = engine.link(breadth_first, *self.arguments, *self.alarms)

    def lower_bound(self, status: Status) -> Cost:
        run, nodes = self.run, self.table.nodes
        if status == Status.NO_PATH or not run.expanded:
            return INFINITY if status == Status.NO_PATH else 0
        # No open node is a goal, so a path through one has a further step. The goal's parent
        # counts as open: its later children were not made.
        first = run.expanded - (status == Status.SOLVED)
        least = self.engine.link(_least_g, nodes, 0, 0)(nodes, first, run.stored)
        bound = least + least_cost_of(self.task.moves.problem)
        return min(bound, run.dropped_f) if run.has_dropped else bound


BFS = Algorithm("breadth-first", _BreadthFirst, is_blind=True)
