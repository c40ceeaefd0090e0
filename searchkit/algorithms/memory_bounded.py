"""SMA* (Russell, 1992): A* on a tree of a bounded size, which forgets its worst leaves.

A node's `bound` is a lower bound for all its successors that are not in memory. It makes them in
a pass, and a pass is interrupted for any child that is as good as the node itself. When the pass
ends, the bound becomes the least f that was forgotten meanwhile.

Among equal bounds the deepest node goes first, and then the newest. So a pass that has begun is
finished before any other node of its bound is touched, and leaves a higher bound behind. That is
why the search ends, however little memory it has.
"""

import functools
from typing import Any, Unpack

import attrs

from searchkit.algorithms.cycles import checks_cycles
from searchkit.algorithms.lineage import Lineage
from searchkit.algorithms.stored import Progress, StoringSearch
from searchkit.engines.alarm import Alarm
from searchkit.engines.base import EXHAUSTED, FULL, GAVE_UP, NONE, PAUSED, SOLVED, Engine, Grower
from searchkit.engines.log import EXPANDED, FORGOTTEN, OPENED, SKIPPED, Log
from searchkit.engines.queue import Queue
from searchkit.kit.driver import Task
from searchkit.kit.run import Algorithm, run
from searchkit.model.costs import INFINITY, checked, exceeds, extended, priority
from searchkit.model.heuristic import HeuristicLike
from searchkit.model.options import SearchOptions, checked_count
from searchkit.model.problem import Cost, Problem
from searchkit.model.result import Result, Status
from searchkit.support.marking import compilable

_ROOT = 0  # it has no state, and its successors are the starts


def sma_star(
    problem: Problem,
    heuristic: HeuristicLike = None,
    *,
    max_nodes: int = 1_000_000,
    **options: Unpack[SearchOptions],
) -> Result:
    """SMA*: A* that never holds more than `max_nodes` nodes.

    If h never overestimates, the path is the cheapest of those with at most `max_nodes` states.
    It is `optimal` if no longer one can be cheaper. If none fits, the status is `gave_up`.
    Like IDA*, it searches a state again for each path to it.
    """
    start = functools.partial(_Bounded, checked_count("max_nodes", max_nodes, 1))
    return run(Algorithm("SMA*", start), problem, heuristic, options)


@compilable(guard=False)
@attrs.define(kw_only=True)
class _Run(Progress):
    capacity: int
    never: Cost  # above every f
    avoids_cycles: bool
    made: int = 0
    forgotten: int = 0
    reopened: int = 0
    evaluated: int = 0
    inconsistent: int = 0


@compilable(guard=False)
class _Tree:
    """What a node has beside its record in the table. Of that, no index is used."""

    def __init__(self, engine: Engine, count: int) -> None:
        f = engine.g + engine.h
        self.births = engine.slots((0, 0, 0), count)  # depth, age, place among its siblings
        self.bounds = engine.slots(f, count)
        self.forgotten = engine.slots(f, count)  # the least f of a child, in this pass
        self.cursors = engine.slots(0, count)  # the next successor of this pass
        self.eldest = engine.slots(0, count)  # a child in memory, or NONE
        self.younger = engine.slots(0, count)  # the next sibling in memory, or NONE
        self.open = Queue(engine, (f, 0, 0), count)  # the best first
        self.leaves = Queue(engine, (f, 0, 0), count)  # the worst first
        self.lineage = Lineage(engine, count)

    def plant(self, run: _Run, node: int, bound: Cost, depth: int, place: int) -> None:
        self.births[node] = depth, run.made, place
        self.bounds[node], self.forgotten[node] = bound, run.never
        self.cursors[node], self.eldest[node] = 0, NONE
        run.made += 1

    def file(self, run: _Run, node: int) -> None:
        """Put a node into the queues where it now belongs."""
        depth, age, _ = self.births[node]
        if self.bounds[node] == run.never:
            self.open.remove(node)
        else:
            self.open.put(node, (self.bounds[node], -depth, -age))
        if self.eldest[node] == NONE and node != _ROOT:
            self.leaves.put(node, (-self.bounds[node], depth, age))

    def holds_child(self, node: int, place: int) -> bool:
        child = self.eldest[node]
        while child != NONE and self.births[child][2] != place:
            child = self.younger[child]
        return bool(child != NONE)

    def cut(self, leaf: int, parent: int) -> None:
        self.open.remove(leaf)
        self.leaves.remove(leaf)
        self.bounds[parent] = min(self.bounds[parent], self.bounds[leaf])
        self.forgotten[parent] = min(self.forgotten[parent], self.bounds[leaf])
        elder = self.eldest[parent]
        if elder == leaf:
            self.eldest[parent] = self.younger[leaf]
            return
        while self.younger[elder] != leaf:
            elder = self.younger[elder]
        self.younger[elder] = self.younger[leaf]

    def grow(self, count: int, stored: int, grower: Grower) -> None:
        for part in vars(self).values():
            if part is not self.lineage:
                part.grow(count, grower)
        self.lineage.grow(count, range(1, stored + 1), grower)


@compilable(guard=False)
def prune_and_grow(
    run: _Run,
    moves: Any,
    heuristic: Any,
    starts: Any,
    table: Any,
    tree: _Tree,
    tally: Any,
    alarm: Alarm,
) -> int:
    """Go on with the pass of the best node, until the alarm rings."""
    problem, nodes = moves.problem, table.nodes
    if run.made == 0:
        tree.plant(run, _ROOT, run.layer_f, NONE, 0)
        tree.file(run, _ROOT)
    while True:
        node = tree.open.first()
        if node == NONE:
            return GAVE_UP if run.has_dropped else EXHAUSTED
        begins, bound = tree.cursors[node] == 0, tree.bounds[node]
        count, is_goal = len(starts), False
        if node != _ROOT:
            if begins and alarm.rings_at(run.expanded):
                return PAUSED
            run.node = node
            state, _, _, _, arrival, _ = nodes[node]
            is_goal = problem.is_goal(state)
            run.children = count = 0 if is_goal else table.gather(moves.after(state, arrival))
            if count > table.width:
                return FULL
        if min(run.stored + count, run.capacity) >= len(tree.bounds) or tally.spare() < 1:
            return FULL
        if begins and node != _ROOT:
            if bound != run.layer_f:
                run.begin_layer(bound, tally)
            run.expanded += 1
            run.reopened += table.marks[node]
            table.marks[node] = 1
            _note(run, nodes, EXPANDED, node, bound)
        if is_goal:
            return SOLVED
        if begins:
            tree.forgotten[node] = run.never
        tree.leaves.remove(node)

        place, is_interrupted = tree.cursors[node], False
        while place < count and not is_interrupted:
            if not tree.holds_child(node, place):
                is_interrupted = _make(run, moves, heuristic, starts, table, tree, node, place)
            place += 1
        tree.cursors[node] = place if is_interrupted else 0
        if not is_interrupted:
            tree.bounds[node] = tree.forgotten[node]
            if tree.bounds[node] != run.never and node != _ROOT:
                _note(run, nodes, OPENED, node, tree.bounds[node])
        tree.file(run, node)
        run.peak_frontier = max(run.peak_frontier, tree.open.size - tree.open.holds(_ROOT))


def _make(
    run: _Run,
    moves: Any,
    heuristic: Any,
    starts: Any,
    table: Any,
    tree: _Tree,
    node: int,
    place: int,
) -> bool:
    """Generate one successor. Say whether it is to be expanded before the next one."""
    problem, nodes = moves.problem, table.nodes
    if node == _ROOT:
        action, child, child_g, parent = run.no_action, starts[place], run.zero, NONE
        state = child
        run.generated += 1
        child_h, child_memo = heuristic.begin(child)
        child_h = checked(child_h)
    else:
        state, g, h, memo, arrival, parent = nodes[node]
        action, child = table.children[place]
        if moves.filters and parent != NONE and moves.skips(action, arrival):
            return False
        run.generated += 1
        child_g, parent = extended(g, problem.cost(state, action, child)), node
        if child_g == INFINITY or (run.avoids_cycles and tree.lineage.passes(node, child)):
            return False
        child_h, child_memo = heuristic.update(h, memo, state, action, child)
        child_h = checked(child_h)
        run.inconsistent += exceeds(g + h, child_g + child_h)
    run.evaluated += 1
    f, depth = max(tree.bounds[node], priority(child_g, child_h, 1, 1)), tree.births[node][0] + 1
    is_kept, is_urgent = child_h != INFINITY, f == tree.bounds[node]
    if is_kept and depth + 1 == run.capacity and not problem.is_goal(child):
        run.drop(f)  # no path through it fits
        is_kept = False
    is_full = run.stored == run.capacity
    if is_kept and is_full and not is_urgent and f >= tree.bounds[tree.leaves.first()]:
        tree.forgotten[node] = min(tree.forgotten[node], f)
        is_kept = False
    if not is_kept:
        run.log.note(SKIPPED, child, state, child_g, child_h, 0)
        return False
    slot = _forget_worst(run, nodes, tree, node) if is_full else run.stored + 1
    run.stored += not is_full
    nodes[slot] = child, child_g, child_h, child_memo, action, parent
    table.marks[slot] = 0
    tree.plant(run, slot, f, depth, place)
    tree.lineage.add(slot, child, parent)
    tree.younger[slot], tree.eldest[node] = tree.eldest[node], slot
    tree.file(run, slot)
    _note(run, nodes, OPENED, slot, f)
    return bool(is_urgent)


def _forget_worst(run: _Run, nodes: Any, tree: _Tree, in_hand: int) -> int:
    """Give the slot that has become free."""
    leaf = tree.leaves.first()
    parent = max(nodes[leaf][5], _ROOT)
    _note(run, nodes, FORGOTTEN, leaf, tree.bounds[leaf])
    was_closed = tree.bounds[parent] == run.never
    tree.cut(leaf, parent)
    tree.lineage.remove(leaf)
    if parent != in_hand:
        tree.file(run, parent)
        if was_closed and tree.bounds[parent] != run.never and parent != _ROOT:
            _note(run, nodes, OPENED, parent, tree.bounds[parent])
    run.forgotten += 1
    return leaf


def _note(run: _Run, nodes: Any, kind: int, node: int, f: Cost) -> None:
    if run.log.is_on:
        state, g, h, _, _, parent = nodes[node]
        run.log.note(kind, state, state if parent == NONE else nodes[parent][0], g, h, f)


@compilable(guard=False)
def _closest(nodes: Any, stored: int) -> int:
    best = 1
    for node in range(2, stored + 1):
        if nodes[node][2] < nodes[best][2]:
            best = node
    return best


class _Bounded(StoringSearch):
    run: _Run

    def __init__(self, capacity: int, task: Task, engine: Engine) -> None:
        super().__init__(task, engine)
        if isinstance(self.log, Log):
            self.log.keeps_copies = True
        self.run = _Run(
            **self.progress(),
            capacity=capacity,
            never=engine.above_all(engine.g + engine.h),
            avoids_cycles=checks_cycles(task),
        )
        self.tree = _Tree(engine, min(capacity + 1, len(self.table.nodes)))
        containers = self.starts, self.table, self.tree, self.tally
        self.arguments = self.run, task.moves, task.heuristic, *containers
        self.loop = engine.link(prune_and_grow, *self.arguments, *self.alarms)

    def grow(self, grower: Grower) -> None:
        run, size = self.run, len(self.tree.bounds)
        if run.children > self.table.width:
            self.table.widen(grower)
        wanted = run.stored + max(self.table.width, len(self.starts))
        if min(wanted, run.capacity) >= size:
            size = min(2 * wanted, run.capacity) + 1
            self.table.grow_nodes(size, grower)
            self.tree.grow(size, run.stored, grower)
        self.tally.grow(grower)

    @property
    def closest(self) -> int:
        arguments = self.table.nodes, self.run.stored
        return self.engine.link(_closest, *arguments)(*arguments)  # type: ignore[no-any-return]

    def lower_bound(self, status: Status) -> Cost:
        run, best = self.run, self.tree.open.first()
        bound = INFINITY if best == NONE else self.tree.bounds[best]
        return min(bound, run.dropped_f) if run.has_dropped else bound

    def counters(self, cost: Cost | None) -> dict[str, Any]:
        run = self.run
        return super().counters(cost) | {
            "reopened": run.reopened,
            "evaluated": run.evaluated,
            "inconsistent": run.inconsistent,
            "extra": {"forgotten": run.forgotten},
        }
