"""The loop of LPA* and D* Lite (Koenig and Likhachev, 2002), which repairs an earlier search.

A distance is a pair (cost, steps), so every edge lengthens a path, as the papers assume. Each
node has the distance that it has `settled` on, and in its record the best that a neighbour offers
(their g and rhs). The nodes where the two differ are queued.

A record is (state, the offered cost, h, the plan in which h was evaluated, the offered steps,
the number of the neighbour that offers them).
"""

from typing import Any

import attrs

from searchkit.algorithms.stored import Progress
from searchkit.engines.alarm import Alarm
from searchkit.engines.base import EXHAUSTED, FULL, GAVE_UP, NONE, PAUSED, SOLVED, Engine, Grower
from searchkit.engines.log import EXPANDED, FORGOTTEN, OPENED
from searchkit.engines.queue import Queue
from searchkit.model.costs import INFINITY, checked, exceeds, extended, priority
from searchkit.model.problem import Cost, State
from searchkit.support.marking import compilable

IS_ROOT, IS_TARGET = 1, 2  # bits of a node's mark


@compilable(guard=False)
@attrs.define(kw_only=True)
class Repair(Progress):
    """The state of one plan."""

    direction: int  # what is added to the kind of an event
    no_h: Cost
    never: Cost  # above every g
    best: Cost  # the least settled cost of a target
    target: int = NONE  # the one that has it
    is_sorted: bool = False
    misled: int = NONE  # a node at which the heuristic is not consistent
    unchecked: int = 0  # the nodes below this may have become goals, or ceased to be
    revised: int = 0
    reopened: int = 0
    evaluated: int = 0


@compilable(guard=False)
class Knowledge:
    """What passes from one plan to the next."""

    def __init__(self, engine: Engine) -> None:
        self.table = engine.table((engine.state, engine.g, engine.h, 0, 0, engine.number))
        self.settled = engine.slots((engine.g, 0, 0), 256)  # cost, steps, plan of last expansion
        self.targets = engine.slots(0, 256)
        self.queue = Queue(engine, (engine.g + engine.h, engine.g, 0), 256)
        self.stored = self.target_count = self.plan = 0

    def spare(self) -> int:
        return min(self.table.spare(self.stored), len(self.settled) - self.stored)

    def grow(self, needed: int, grower: Grower) -> None:
        self.table.grow(self.stored, needed, grower)
        if self.spare() < needed:
            for part in self.settled, self.targets, self.queue:
                part.grow((self.stored + needed) * 3 // 2, grower)


@compilable(guard=False)
def repair(
    run: Repair,
    course: Any,
    heuristic: Any,
    known: Knowledge,
    changes: Any,
    tally: Any,
    alarm: Alarm,
) -> int:
    """Take in the changes, and settle nodes until none in the queue can bear on the best target.

    `course` has the `problem` in the direction of the search, the `reverse` one and `is_target`.
    A change is (state, whether it is a root).
    """
    table, queue, problem = known.table, known.queue, course.problem
    for node in range(run.unchecked):
        _mark(course, known, node, table.marks[node] & IS_ROOT != 0)
    run.unchecked = 0
    if not run.is_sorted:
        _sort(run, heuristic, known)
    while run.revised < len(changes):
        if known.spare() < 1:
            return FULL
        state, is_root = changes[run.revised]
        run.node = node = _number(run, course, known, state)
        _mark(course, known, node, is_root)
        _revise(run, course, heuristic, known, node)
        run.revised += 1
    _choose_target(run, known)
    while run.misled == NONE:
        node = queue.first()
        # Rounding can put a node that ties with the target behind it, so all ties are settled.
        f = queue.entries[0][0][0]
        if node == NONE or f == INFINITY or exceeds(f, run.best):
            return EXHAUSTED if run.target == NONE else SOLVED
        if alarm.rings_at(run.expanded):
            return PAUSED
        run.node = node
        state, g, _, _, steps, _ = table.nodes[node]
        run.children = count = table.gather(problem.successors(state))
        if count > min(table.width, known.spare()) or tally.spare() < 1:
            return FULL
        if f != run.layer_f:
            run.begin_layer(f, tally)
        run.expanded += 1
        run.generated += count
        _note(run, known, EXPANDED, node, f)
        old_g, old_steps, plan = known.settled[node]
        run.reopened += plan == known.plan
        falls = _is_shorter(g, steps, old_g, old_steps)
        known.settled[node] = (g, steps, known.plan) if falls else (run.never, 0, known.plan)
        queue.remove(node)
        for action, child in table.gathered(count):
            if falls:
                child_g = extended(g, problem.cost(state, action, child))
                if child_g != INFINITY:
                    other = _number(run, course, known, child)
                    if _offer(known, other, child_g, steps + 1, node):
                        _file(run, heuristic, known, other)
            else:
                other = table.peek(child)
                if other != NONE and table.nodes[other][5] == node:
                    _revise(run, course, heuristic, known, other)
        if not falls:
            _file(run, heuristic, known, node)
        if table.marks[node] & IS_TARGET:
            _choose_target(run, known)
    return GAVE_UP


def _is_shorter(g: Cost, steps: int, other_g: Cost, other_steps: int) -> bool:
    return exceeds(other_g, g) or (steps < other_steps and not exceeds(g, other_g))


def _number(run: Repair, course: Any, known: Knowledge, state: State) -> int:
    node: int = known.table.number(state, known.stored)
    if node == known.stored:
        known.stored += 1
        known.table.nodes[node] = state, run.never, run.no_h, NONE, 0, NONE
        known.settled[node] = run.never, 0, NONE
        known.table.marks[node] = 0
        _mark(course, known, node, False)
    return node


def _mark(course: Any, known: Knowledge, node: int, is_root: bool) -> None:
    """Note what the node now is, and keep the list of targets true."""
    is_target = bool(course.is_target(known.table.nodes[node][0]))
    was_target = known.table.marks[node] & IS_TARGET != 0
    known.table.marks[node] = IS_ROOT * is_root | IS_TARGET * is_target
    if is_target and not was_target:
        known.targets[known.target_count] = node
        known.target_count += 1
    elif was_target and not is_target:
        known.target_count -= 1
        for place in range(known.target_count):
            if known.targets[place] == node:
                known.targets[place] = known.targets[known.target_count]


def _choose_target(run: Repair, known: Knowledge) -> None:
    run.target, run.best = NONE, run.never
    for place in range(known.target_count):
        node = known.targets[place]
        if known.settled[node][0] < run.best:
            run.target, run.best = node, known.settled[node][0]


def _offer(known: Knowledge, node: int, g: Cost, steps: int, parent: int) -> bool:
    state, old_g, h, plan, old_steps, _ = known.table.nodes[node]
    is_better = _is_shorter(g, steps, old_g, old_steps)
    if is_better:
        known.table.nodes[node] = state, g, h, plan, steps, parent
    return is_better


def _revise(run: Repair, course: Any, heuristic: Any, known: Knowledge, node: int) -> None:
    """Ask all of a node's neighbours for their offers."""
    table = known.table
    state, _, h, plan, _, _ = table.nodes[node]
    is_root = table.marks[node] & IS_ROOT != 0
    table.nodes[node] = state, run.zero if is_root else run.never, h, plan, 0, NONE
    for action, before in course.reverse.successors(state):
        parent = table.peek(before)
        if parent != NONE and known.settled[parent][0] != run.never:
            g, steps, _ = known.settled[parent]
            g = extended(g, course.problem.cost(before, action, state))
            if g != INFINITY:
                _offer(known, node, g, steps + 1, parent)
    _file(run, heuristic, known, node)


def _file(run: Repair, heuristic: Any, known: Knowledge, node: int) -> None:
    """Queue a node if its two distances differ, and take it out if not."""
    _, g, _, _, steps, parent = known.table.nodes[node]
    old_g, old_steps, _ = known.settled[node]
    if not (_is_shorter(g, steps, old_g, old_steps) or _is_shorter(old_g, old_steps, g, steps)):
        if run.log.is_on and known.queue.holds(node):
            _note(run, known, FORGOTTEN, node, 0)
        known.queue.remove(node)
        return
    _queue(run, heuristic, known, node)
    h = known.table.nodes[node][2]
    is_wrong = known.table.marks[node] & IS_TARGET != 0 and h > 0
    if parent != NONE and not is_wrong:
        above = known.settled[parent][0] + _estimate(run, heuristic, known, parent)
        is_wrong = exceeds(above, g + h)
    if is_wrong and run.misled == NONE:
        run.misled = node


def _queue(run: Repair, heuristic: Any, known: Knowledge, node: int) -> None:
    _, g, _, _, steps, _ = known.table.nodes[node]
    old_g, old_steps, _ = known.settled[node]
    if _is_shorter(old_g, old_steps, g, steps):
        g, steps = old_g, old_steps
    f = priority(g, _estimate(run, heuristic, known, node), 1, 1)
    known.queue.put(node, (f, g, steps))
    run.peak_frontier = max(run.peak_frontier, known.queue.size)
    _note(run, known, OPENED, node, f)


def _estimate(run: Repair, heuristic: Any, known: Knowledge, node: int) -> Cost:
    state, g, h, plan, steps, parent = known.table.nodes[node]
    if plan != known.plan:
        h = checked(heuristic.begin(state)[0])
        known.table.nodes[node] = state, g, h, known.plan, steps, parent
        run.evaluated += 1
    return h


def _sort(run: Repair, heuristic: Any, known: Knowledge) -> None:
    """Give every queued node a new key: the agent may have moved, or the estimates changed."""
    queue = known.queue
    count, queue.size = queue.size, 0
    for place in range(count):
        _queue(run, heuristic, known, queue.entries[place][1])
    run.is_sorted = True


def _note(run: Repair, known: Knowledge, kind: int, node: int, f: Cost) -> None:
    if run.log.is_on:
        state, g, h, _, _, parent = known.table.nodes[node]
        before = state if parent == NONE else known.table.nodes[parent][0]
        run.log.note(kind + run.direction, state, before, min(g, known.settled[node][0]), h, f)


@compilable(guard=False)
def closest_settled(run: Repair, heuristic: Any, known: Knowledge) -> int:
    """The settled node of the lowest estimate, or NONE."""
    best, least = NONE, run.no_h
    for node in range(known.stored):
        if known.settled[node][0] != run.never and not known.queue.holds(node):
            h = _estimate(run, heuristic, known, node)
            if h != INFINITY and (best == NONE or h < least):
                best, least = node, h
    return best
