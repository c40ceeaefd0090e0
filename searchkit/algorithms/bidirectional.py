"""MM (Holte, Felner, Sharon and Sturtevant, 2016): two searches that meet in the middle.

A node's priority is max(g + h, 2g + e), where no step costs less than e. Until the cheapest path
is found, each side has an open node on it, with its true g, and the forward one comes first. So
that path costs at least the lesser of the two least priorities, at least either side's least
g + h, and at least the sum of the two least g, plus e.
"""

from typing import Any, Unpack

import attrs

from searchkit.algorithms.stored import (
    CLOSED,
    DEAD_END,
    OPEN,
    REOPENED,
    Progress,
    StoringSearch,
    Trails,
    node_sample,
)
from searchkit.engines.alarm import Alarm
from searchkit.engines.base import EXHAUSTED, FULL, NONE, PAUSED, SOLVED, Engine, Grower
from searchkit.engines.log import BACKWARD, EXPANDED, OPENED, SKIPPED
from searchkit.kit.driver import Task, Trail
from searchkit.kit.run import Algorithm, run
from searchkit.model.asking import least_cost_of
from searchkit.model.costs import INFINITY, checked, exceeds, extended, narrowed, priority
from searchkit.model.heuristic import HeuristicLike
from searchkit.model.moves import Moves
from searchkit.model.options import SearchOptions
from searchkit.model.problem import Action, Cost, Problem, State
from searchkit.model.result import Result, Status
from searchkit.support.marking import compilable

# Priorities are compared at every step. The other bounds take a look at every node, so they are
# worked out again after as many expansions as this share of the nodes.
_SHARE = 32


def bidirectional_astar(
    problem: Problem, heuristic: HeuristicLike = None, **options: Unpack[SearchOptions]
) -> Result:
    """MM: search from both ends, and expand no node beyond half the optimal cost from its end.

    The problem needs `predecessors` and its `goal` or `goals`, and the heuristic needs `between`.
    The path is optimal if no estimate is too high. With "zero" this is bidirectional Dijkstra.
    """
    return run(_MM, problem, heuristic, options)


@compilable(guard=False)
@attrs.define(kw_only=True)
class _Run(Progress):
    least_cost: Cost
    best: Cost  # the cost of the cheapest path so far
    never: Cost  # above every cost
    ties_by_h: bool
    reopens: bool
    skips_parent: bool
    is_backward: bool = False  # the node in hand
    next_look: int = 0
    waiting: int = 0
    reopened: int = 0
    stale: int = 0
    inconsistent: int = 0


@compilable(guard=False)
@attrs.define(kw_only=True)
class _Side:
    problem: Any
    heuristic: Any
    starts: Any
    table: Any
    frontier: Any
    no_action: Action
    direction: int  # what is added to the kind of an event
    closest_h: Cost
    closest: int = NONE
    meeting: int = NONE  # its node on the cheapest path so far
    stored: int = 0
    expanded: int = 0

    def spare(self) -> int:
        return min(self.table.spare(self.stored), self.frontier.spare())  # type: ignore[no-any-return]

    def first(self, run: _Run) -> int:
        node: int = self.frontier.first()
        while node != NONE and self.table.marks[node] == CLOSED:
            self.frontier.drop_first()
            run.waiting -= 1
            run.stale += 1
            node = self.frontier.first()
        return node

    def key(self, run: _Run, node: int) -> Cost:
        _, g, h, _, _, _ = self.table.nodes[node]
        return priority(g, max(h, g + run.least_cost), 1, 1)

    def least(self, run: _Run) -> tuple[Cost, Cost]:
        """The least g and the least g + h of the open nodes."""
        least_g = least_f = run.never
        for node in range(self.stored):
            if self.table.marks[node] < CLOSED:
                _, g, h, _, _, _ = self.table.nodes[node]
                least_g, least_f = min(least_g, g), min(least_f, g + h)
        return least_g, least_f


@compilable(guard=False)
def meet(run: _Run, forward: _Side, backward: _Side, tally: Any, alarm: Alarm) -> int:
    """Expand the node of least priority on either side, until no path can beat the best."""
    if run.stored == 0:
        if forward.spare() < len(forward.starts) or backward.spare() < len(backward.starts):
            return FULL
        _seed(run, forward, backward)
        _seed(run, backward, forward)
    while True:
        ahead, behind = forward.first(run), backward.first(run)
        is_met = forward.meeting != NONE
        if ahead == NONE or behind == NONE:
            return SOLVED if is_met else EXHAUSTED
        ahead_key, behind_key = forward.key(run, ahead), backward.key(run, behind)
        if is_met and not exceeds(run.best, min(ahead_key, behind_key)):
            return SOLVED
        if is_met and run.expanded >= run.next_look:
            if not exceeds(run.best, _bound(run, forward, backward)):
                return SOLVED
            run.next_look = run.expanded + 1 + run.stored // _SHARE
        if alarm.rings_at(run.expanded):
            return PAUSED
        if behind_key != ahead_key:  # in a tie, the same side goes on
            run.is_backward = behind_key < ahead_key
        if run.is_backward:
            has_room = _expand(run, backward, forward, behind, tally)
        else:
            has_room = _expand(run, forward, backward, ahead, tally)
        if not has_room:
            return FULL


def _seed(run: _Run, side: _Side, other: _Side) -> None:
    for node in range(len(side.starts)):
        state = side.starts[node]
        h, memo = side.heuristic.begin(state)
        side.table.number(state, node)
        side.table.nodes[node] = state, run.zero, checked(h), memo, side.no_action, NONE
        _admit(run, side, node)
        _open(run, side, other, node, state)
    run.generated += len(side.starts)


def _expand(run: _Run, side: _Side, other: _Side, node: int, tally: Any) -> bool:
    """Say whether there was room. If not, nothing has changed."""
    problem, table, log = side.problem, side.table, run.log
    nodes, marks = table.nodes, table.marks
    run.node = node
    state, g, h, memo, _, parent = nodes[node]
    run.children = count = table.gather(problem.successors(state))
    if count > min(table.width, side.spare()) or tally.spare() < 1:
        return False
    for _, child in table.gathered(count):
        other.table.prefetch(child)
    key = side.key(run, node)
    if key != run.layer_f:
        run.begin_layer(key, tally)
    run.expanded += 1
    side.expanded += 1
    run.reopened += marks[node] == REOPENED
    before = state if parent == NONE else nodes[parent][0]
    log.note(EXPANDED + side.direction, state, before, g, h, key)
    side.frontier.drop_first()
    run.waiting -= 1
    marks[node] = CLOSED
    for action, child in table.gathered(count):
        if run.skips_parent and parent != NONE and child == before:
            continue
        run.generated += 1
        child_g = extended(g, problem.cost(state, action, child))
        if child_g == INFINITY:
            continue
        known = table.number(child, side.stored)
        if known == side.stored:
            child_h, child_memo = side.heuristic.update(h, memo, state, action, child)
            child_h, is_better = checked(child_h), True
        else:
            _, old_g, child_h, child_memo, _, _ = nodes[known]
            is_better = exceeds(old_g, child_g)
            if is_better and marks[known] == CLOSED:
                is_better = run.reopens
                if run.reopens:
                    marks[known] = REOPENED
                else:
                    run.drop(child_g + child_h)
        run.inconsistent += child_g + child_h < narrowed(g + h)
        if is_better:
            nodes[known] = child, child_g, child_h, child_memo, action, node
            if known == side.stored:
                _admit(run, side, known)
            _open(run, side, other, known, state)
        else:
            log.note(SKIPPED + side.direction, child, state, child_g, child_h, 0)
    return True


def _admit(run: _Run, side: _Side, node: int) -> None:
    h = side.table.nodes[node][2]
    side.table.marks[node] = DEAD_END if h == INFINITY else OPEN
    side.stored += 1
    run.stored += 1
    if node == 0 or h < side.closest_h:
        side.closest, side.closest_h = node, h


def _open(run: _Run, side: _Side, other: _Side, node: int, before: State) -> None:
    """Queue a node that has a new g, and see whether the other side has been there."""
    state, g, h, _, _, _ = side.table.nodes[node]
    twin = other.table.peek(state)
    if twin != NONE and extended(g, other.table.nodes[twin][1]) < run.best:
        run.best = g + other.table.nodes[twin][1]
        side.meeting, other.meeting = node, twin
    if h != INFINITY:
        key = side.key(run, node)
        side.frontier.push(key, h if run.ties_by_h else 0, node)
        run.waiting += 1
        run.peak_frontier = max(run.peak_frontier, run.waiting)
        run.log.note(OPENED + side.direction, state, before, g, h, key)


@compilable(guard=False)
def _bound(run: _Run, forward: _Side, backward: _Side) -> Cost:
    """No path that is still to be found costs less."""
    ahead_g, ahead_f = forward.least(run)
    behind_g, behind_f = backward.least(run)
    if max(ahead_g, behind_g) == run.never:
        return run.never
    return max(ahead_f, behind_f, ahead_g + behind_g + run.least_cost, run.layer_f)


class _Meeting(StoringSearch):
    run: _Run

    def __init__(self, task: Task, engine: Engine) -> None:
        super().__init__(task, engine)
        assert task.backward
        options, turned = task.options, engine.backward
        f = engine.g + engine.h + turned.h
        least_cost = least_cost_of(task.moves.problem)
        self.run = _Run(
            **self.progress() | {"layer_f": f, "dropped_f": f},
            least_cost=least_cost if engine.name == "python" else type(engine.g)(least_cost),
            best=engine.above_all(engine.g),
            never=engine.above_all(f),
            ties_by_h=options.tie_break.startswith("h-"),
            reopens=options.reopen is not False,
            skips_parent=type(task.moves) is not Moves,
        )
        self.tally = engine.tally(f)
        self.sides = (
            _side(task, engine, self.table, 0),
            _side(task.backward, turned, turned.table(node_sample(turned)), BACKWARD),
        )
        self.trail_from = Trails(turned, self.sides[1].table)
        self.arguments = self.run, *self.sides, self.tally
        self.loop = engine.link(meet, *self.arguments, *self.alarms)

    def grow(self, grower: Grower) -> None:
        for side in self.sides:
            if self.run.children > side.table.width:
                side.table.widen(grower)
            needed = 2 * side.table.width + (0 if self.run.stored else len(side.starts))
            side.table.grow(side.stored, needed, grower)
            side.frontier.grow(needed, grower)
        self.tally.grow(grower)

    @property
    def closest(self) -> int:
        return self.sides[0].closest

    def state_in_hand(self) -> State | None:
        if self.run.node != NONE and self.run.is_backward:
            return self.trail_from(self.run.node).states[-1]
        return super().state_in_hand()

    def trail(self, solved: bool) -> Trail:
        if not solved:
            return super().trail(solved)
        first, second = self.trail_to(self.sides[0].meeting), self.trail_from(self.sides[1].meeting)
        states = [*first.states, *second.states[-2::-1]]
        return Trail(states, self.run.best, max(first.highest_f, second.highest_f))

    def lower_bound(self, status: Status) -> Cost:
        run = self.run
        if status == Status.NO_PATH or not run.stored:
            return INFINITY if run.stored else 0
        bound = run.best
        if status != Status.SOLVED:
            bound = min(bound, self.engine.link(_bound, run, *self.sides)(run, *self.sides))
        return min(bound, run.dropped_f) if run.has_dropped else bound

    def counters(self, cost: Cost | None) -> dict[str, Any]:
        run, (forward, backward) = self.run, self.sides
        return super().counters(cost) | {
            "reopened": run.reopened,
            "stale": run.stale,
            "evaluated": run.stored,
            "inconsistent": run.inconsistent,
            "extra": {"forward": forward.expanded, "backward": backward.expanded},
        }


def _side(task: Task, engine: Engine, table: Any, direction: int) -> _Side:
    return _Side(
        problem=task.moves.problem,
        heuristic=task.heuristic,
        starts=engine.filled(task.starts),
        table=table,
        frontier=engine.frontier(engine.g + engine.h, task.options.tie_break.endswith("lifo")),
        no_action=engine.no_action,
        direction=direction,
        closest_h=engine.h,
    )


_MM = Algorithm("bidirectional A*", _Meeting, goes_backward=True)
