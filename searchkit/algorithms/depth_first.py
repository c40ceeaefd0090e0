"""The loop of IDA* and iterative deepening: one iteration, with an explicit stack."""

from typing import Any

import attrs

from searchkit.compiler.words import choose
from searchkit.engines.alarm import Alarm
from searchkit.engines.base import EXHAUSTED, FULL, NONE, PAUSED, SOLVED
from searchkit.engines.log import EXPANDED, OPENED, RESTARTED, SKIPPED, NoLog
from searchkit.model.costs import INFINITY, checked, exceeds, extended, widened
from searchkit.model.problem import Action, Cost, State
from searchkit.support.marking import compilable


@compilable(guard=False)
@attrs.define(kw_only=True)
class Run:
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
class StepRun(Run):
    counts_steps = True


@compilable(guard=False)
@attrs.frozen
class Stack:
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
    run: Run, moves: Any, heuristic: Any, starts: Any, stack: Stack, path: Any, alarm: Alarm
) -> int:
    """Search depth-first within the bound, until the alarm rings."""
    problem, nodes, following = moves.problem, stack.nodes, stack.following
    room, log, is_watched = len(nodes) - 2, run.log, run.log.is_on
    stops_short = heuristic._stops_short and not is_watched
    if run.slot == NONE:
        if len(starts) > room:
            return FULL
        _seed(run, heuristic, starts, stack)
    slot, bound, beyond = run.slot, widened(run.bound), run.beyond
    expanded, generated = run.expanded, run.generated
    outcome = EXHAUSTED
    while slot != NONE:
        if alarm.rings_at(expanded):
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
            if stops_short:  # an f of `beyond` or more changes nothing, however much more
                child_h, child_memo = heuristic._update_to(
                    beyond - child_g, h, memo, state, action, child
                )
            else:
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


def _seed(run: Run, heuristic: Any, starts: Any, stack: Stack) -> None:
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


def _note_closest(run: Run, stack: Stack, depth: int, state: State, h: Cost) -> None:
    """Copy the path to a state, back to where it meets the path that was copied before."""
    stack.closest[depth] = state
    for above in range(depth - 1, -1, -1):
        ancestor = stack.nodes[stack.trail[above]][0]
        if above < run.closest_length and stack.closest[above] == ancestor:
            break
        stack.closest[above] = ancestor
    run.closest_h, run.closest_length = h, depth + 1


@compilable(guard=False)
def read_trail(stack: Stack, depth: int, states: Any, costs: Any) -> Cost:
    highest_f = stack.nodes[stack.trail[0]][1] + stack.nodes[stack.trail[0]][2]
    for above in range(depth + 1):
        states[above], costs[above], h, _, _, _ = stack.nodes[stack.trail[above]]
        highest_f = max(highest_f, costs[above] + h)
    return highest_f


@compilable(guard=False)
def share(run: Run, stack: Stack, other: Run, copy: Stack, path: Any) -> None:
    """Give every second node that is waiting to another walker, with the path above them."""
    first, second = run.slot, stack.following[run.slot]
    if second == NONE:
        return
    depth = stack.nodes[first][5]
    for slot in range(stack.ends[depth]):
        copy.nodes[slot] = stack.nodes[slot]
    for above in range(depth + 1):
        copy.ends[above], copy.trail[above] = stack.ends[above], stack.trail[above]
        if above < depth:
            path.enter(above, stack.nodes[stack.trail[above]][0])
    other.slot, slot, is_given = second, first, False
    while slot != NONE:
        following = stack.following[slot]
        after_that = NONE if following == NONE else stack.following[following]
        if is_given:
            copy.following[slot] = after_that
        else:
            stack.following[slot] = after_that
        slot, is_given = following, not is_given
