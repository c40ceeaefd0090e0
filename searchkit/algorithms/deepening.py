"""IDA* and iterative-deepening depth-first search: one loop, with an explicit stack."""

import functools
from itertools import pairwise
from typing import Any, Unpack

import attrs

from searchkit.algorithms.cycles import AnyPath, SimplePath, checks_cycles
from searchkit.costs import INFINITY, checked, exceeds, extended, widened
from searchkit.engine.base import EXHAUSTED, FULL, NONE, PAUSED, SOLVED, Engine, Grower
from searchkit.engine.driver import Search, Task, Trail
from searchkit.engine.log import EXPANDED, OPENED, RESTARTED, SKIPPED, Log, NoLog
from searchkit.engine.options import SearchOptions
from searchkit.engine.run import Algorithm, blind, run
from searchkit.engine.words import choose
from searchkit.heuristic import HeuristicLike
from searchkit.marking import compilable
from searchkit.problem import Action, Cost, Problem, State, least_cost_of
from searchkit.result import Result, Status


def ida_star(
    problem: Problem, heuristic: HeuristicLike = None, **options: Unpack[SearchOptions]
) -> Result:
    """IDA* (Korf, 1985): depth-first searches with a rising bound on g + h.

    The path is optimal if h never overestimates. Memory grows only with depth, but a state is
    searched again for each path to it, and each distinct f takes an iteration.
    """
    return run(_IDA_STAR, problem, heuristic, options)


@blind
def iddfs(
    problem: Problem, heuristic: HeuristicLike = None, **options: Unpack[SearchOptions]
) -> Result:
    """Iterative deepening: the path of fewest steps, whatever they cost. It never evaluates h."""
    return run(_IDDFS, problem, heuristic, options)


@compilable(guard=False)
@attrs.define(kw_only=True)
class _Run:
    """Where the loop stands between two calls. Fields keep the types that they start with."""

    counts_steps = False

    log: NoLog
    no_action: Action
    zero: Cost  # the g of a start
    bound: Cost
    never: Cost  # above every f
    beyond: Cost  # the least f above the bound
    closest_h: Cost
    closest_length: int = 0
    slot: int = NONE  # the next node to expand, or NONE before an iteration
    depth: int = NONE  # of the node in hand
    expanded: int = 0
    generated: int = 0
    unevaluated: int = 0
    inconsistent: int = 0
    held: int = 0


@compilable(guard=False)
@attrs.define(kw_only=True)
class _StepRun(_Run):
    counts_steps = True


@compilable(guard=False)
@attrs.frozen
class _Stack:
    """The nodes on the current path, each with those of its siblings that are within the bound.

    Siblings are side by side, in their order. Linking them, and not reversing them, lets the
    loop find its next node with no branch for the processor to mispredict.
    """

    nodes: Any  # (state, g, h, memo, the action that led to it, depth)
    following: Any  # for each slot, the one to expand when its subtree is done
    ends: Any  # for each depth, the slot after the last sibling
    trail: Any  # for each depth, the slot on the current path
    closest: Any  # the states on the path to the lowest h so far


@compilable(guard=False)
def deepen(
    run: _Run, moves: Any, heuristic: Any, starts: Any, stack: _Stack, path: Any, until: int
) -> int:
    """Search depth-first within the bound, until `until` nodes have been expanded."""
    problem, nodes, following = moves.problem, stack.nodes, stack.following
    room, log, is_watched = len(nodes) - 2, run.log, run.log.is_on
    if run.slot == NONE:
        if len(starts) > room:
            return FULL
        _seed(run, heuristic, starts, stack)
    slot, bound, beyond = run.slot, widened(run.bound), run.beyond
    expanded, generated = run.expanded, run.generated
    outcome = EXHAUSTED
    while slot != NONE:
        if expanded >= until:
            outcome = PAUSED
            break
        state, g, h, memo, arrival, depth = nodes[slot]
        run.depth = depth
        stack.trail[depth] = slot
        if is_watched:
            log.note(EXPANDED, state, nodes[stack.trail[max(depth - 1, 0)]][0], g, h, -depth)
        if h < run.closest_h:
            _note_closest(run, stack, depth, state, h)
        if problem.is_goal(state):
            expanded += 1
            outcome = SOLVED
            break
        if run.counts_steps and g == run.bound:
            expanded += 1
            slot, beyond = following[slot], g + 1
            continue
        path.enter(depth, state)
        first = top = stack.ends[depth]
        made = unevaluated = inconsistent = 0

        for action, child in moves.after(state, arrival):
            if moves.filters and depth > 0 and moves.skips(action, arrival):
                continue
            made += 1
            child_g = extended(g, problem.cost(state, action, child))
            if child_g == INFINITY or path.holds(child):
                unevaluated += 1
                continue
            if run.counts_steps:
                child_g = g + 1
            child_h, child_memo = heuristic.update(h, memo, state, action, child)
            child_h = checked(child_h)
            f = extended(child_g, child_h)
            inconsistent += exceeds(g + h, f)
            # Every child is written down. It stays only if `top` moves on.
            nodes[top] = child, child_g, child_h, child_memo, action, depth + 1
            following[top] = top + 1
            beyond = min(beyond, choose(f > bound, f, beyond))
            top += f <= bound
            if is_watched:
                log.note(OPENED if f <= bound else SKIPPED, child, state, child_g, child_h, ~depth)
            if top > room:
                break

        if top > run.held:
            if top > room:
                outcome = FULL  # nothing is counted yet, so the next call starts this node afresh
                log.retract()
                break
            run.held = top
        expanded += 1
        generated += made
        run.unevaluated += unevaluated
        run.inconsistent += inconsistent
        stack.ends[depth + 1] = top
        after = following[slot]
        following[top - (top > first)] = after  # with no child, this slot is unused
        slot = choose(top > first, first, after)
    run.slot, run.beyond, run.expanded, run.generated = slot, beyond, expanded, generated
    return outcome


def _seed(run: _Run, heuristic: Any, starts: Any, stack: _Stack) -> None:
    """Begin an iteration. The first one's bound is the least estimate of a start."""
    is_first = run.closest_length == 0
    top, run.depth, run.beyond = 0, NONE, run.never
    for place in range(len(starts)):
        h, memo = heuristic.begin(starts[place])
        h = checked(h)
        stack.nodes[place] = starts[place], run.zero, h, memo, run.no_action, 0
        if is_first and (place == 0 or h < run.closest_h):
            _note_closest(run, stack, 0, starts[place], h)
            run.bound = h
    run.log.note(RESTARTED, starts[0], starts[0], run.zero, run.closest_h, run.bound)
    for place in range(len(starts)):
        h = stack.nodes[place][2]
        if h > widened(run.bound):
            run.beyond = min(run.beyond, h)
        elif h != INFINITY:
            stack.nodes[top], stack.following[top] = stack.nodes[place], top + 1
            top += 1
            run.log.note(OPENED, starts[place], starts[place], run.zero, h, 0)
    if top:
        stack.following[top - 1] = NONE
        run.slot, stack.ends[0], run.held = 0, top, max(run.held, top)


def _note_closest(run: _Run, stack: _Stack, depth: int, state: State, h: Cost) -> None:
    """Copy the path to a state, back to where it meets the path that was copied before."""
    stack.closest[depth] = state
    for above in range(depth - 1, -1, -1):
        ancestor = stack.nodes[stack.trail[above]][0]
        if above < run.closest_length and stack.closest[above] == ancestor:
            break
        stack.closest[above] = ancestor
    run.closest_h, run.closest_length = h, depth + 1


@compilable(guard=False)
def _read_trail(stack: _Stack, depth: int, states: Any, costs: Any) -> Cost:
    highest_f = stack.nodes[stack.trail[0]][1] + stack.nodes[stack.trail[0]][2]
    for above in range(depth + 1):
        states[above], costs[above], h, _, _, _ = stack.nodes[stack.trail[above]]
        highest_f = max(highest_f, costs[above] + h)
    return highest_f


class _Deepening(Search):
    def __init__(self, kind: type[_Run], task: Task, engine: Engine) -> None:
        super().__init__(task, engine)
        f, size = engine.g + engine.h, 128
        never = engine.above_all(f)
        if isinstance(self.log, Log):
            self.log.keeps_copies = True
        self.run = kind(
            log=self.log,
            no_action=engine.no_action,
            zero=engine.g,
            bound=f,
            never=never,
            beyond=never,
            closest_h=engine.h,
        )
        node = engine.state, engine.g, engine.h, engine.memo, engine.no_action, 0
        self.stack = _Stack(*(engine.slots(item, size) for item in (node, 0, 0, 0, engine.state)))
        self.least_cost = least_cost_of(task.moves.problem)
        self.path = SimplePath(engine, size) if checks_cycles(task) else AnyPath()
        starts = engine.filled(task.starts)
        self.arguments = self.run, task.moves, task.heuristic, starts, self.stack, self.path
        self.loop = engine.link(deepen, *self.arguments, 0)
        self.layers: dict[Cost, int] = {}
        self.expanded_before = 0  # in the completed iterations
        self.unvisited = 0

    @property
    def expanded(self) -> int:
        return self.run.expanded

    def advance(self, until: int) -> int:
        run = self.run
        while (
            outcome := self.loop(*self.arguments, until)
        ) == EXHAUSTED and run.beyond != run.never:
            self.layers[run.bound] = run.expanded - self.expanded_before
            run.bound, self.expanded_before = run.beyond, run.expanded
        return outcome  # type: ignore[no-any-return]

    def grow(self, grower: Grower) -> None:
        size = 2 * len(self.stack.nodes)
        for slots in attrs.astuple(self.stack, recurse=False):
            slots.grow(size, grower)
        self.path.grow(size, grower)

    def note(self) -> str:
        return f"bound = {round(self.run.bound, 3)}"

    def state_in_hand(self) -> State | None:
        return None if self.run.depth == NONE else self._current_path()[0][-1]

    def trail(self, solved: bool) -> Trail:
        if not solved:
            return Trail(self.stack.closest.first(self.run.closest_length), None, 0)
        states, costs, highest_f = self._current_path()
        self.unvisited = self._younger_siblings(states, costs)
        return Trail(states, None if self.run.counts_steps else costs[-1], highest_f)

    def _current_path(self) -> tuple[list[State], list[Cost], Cost]:
        engine, length = self.engine, self.run.depth + 1
        states, costs = engine.slots(engine.state, length), engine.slots(engine.g, length)
        arguments = self.stack, self.run.depth, states, costs
        highest_f = engine.link(_read_trail, *arguments)(*arguments)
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
        run, starts = self.run, len(self.task.starts)
        iterations = len(self.layers) + 1
        layers = dict(self.layers)
        if run.expanded > self.expanded_before:
            layers[run.bound] = run.expanded - self.expanded_before
        evaluated = run.generated - run.unevaluated + iterations * starts
        return {
            "expanded": run.expanded,
            "generated": starts + run.generated - self.unvisited,
            "evaluated": 0 if run.counts_steps else evaluated,
            "peak_frontier": run.held,
            "stored": run.held,
            "inconsistent": run.inconsistent,
            "layers": {int(f) if f % 1 == 0 else f: count for f, count in layers.items()},
            "expanded_below_cost": None if cost is None else self.expanded_before,
            "extra": {"iterations": iterations},
        }


_IDA_STAR = Algorithm("IDA*", functools.partial(_Deepening, _Run))
_IDDFS = Algorithm("iterative deepening", functools.partial(_Deepening, _StepRun), is_blind=True)
