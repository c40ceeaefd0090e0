"""NBS and BAE*: from both ends, by bounds on pairs of nodes."""

from typing import Unpack

from searchkit.errors import InputError
from searchkit.kit import (
    BackwardTree,
    Counter,
    ErrorMeeting,
    Frontier,
    Meter,
    Node,
    PairMeeting,
    Tree,
    exceeds,
    search,
)
from searchkit.model.heuristic import HeuristicLike
from searchkit.model.options import SearchOptions
from searchkit.model.problem import Cost, Problem
from searchkit.model.result import Result

INCONSISTENT = "this needs a consistent heuristic, and on some edge h drops by more than the cost"


@search(title="NBS", guard=False)
def _in_pairs(
    start_tree: Tree,
    ahead: Frontier,
    ready_ahead: Frontier,
    goal_tree: BackwardTree,
    behind: Frontier,
    ready_behind: Frontier,
    meeting: PairMeeting,
    meter: Meter,
    forward: Counter,
    backward: Counter,
) -> Node | None:
    """Nodes wait in the order of f. Those within the level are ready, in the order of g."""
    for root in start_tree.roots():
        ahead.push(root, root.h)
    for goal in goal_tree.roots():
        behind.push(goal, goal.h)
    drops = 0  # of h along an edge. After one, a pair may lie below the level
    while (bool(ahead) | bool(ready_ahead)) & (bool(behind) | bool(ready_behind)):
        if meeting.is_met and not exceeds(meeting.cost, meeting.level):
            if drops == meter.inconsistent:
                break
            drops, meeting.level = meter.inconsistent, 0
            _put_back(ready_ahead, ahead)
            _put_back(ready_behind, behind)
        span = meeting.never
        if bool(ready_ahead) & bool(ready_behind):
            span = ready_ahead.first().g + ready_behind.first().g + meeting.least_cost
        ahead_f, behind_f = _least_f(ahead, meeting), _least_f(behind, meeting)
        is_due = exceeds(meeting.level, min(ahead_f, behind_f))
        if not is_due and not exceeds(span, meeting.level):
            _expand(start_tree, ready_ahead, ahead, forward)
            _expand(goal_tree, ready_behind, behind, backward)
        elif exceeds(min(ahead_f, behind_f), meeting.level):
            meeting.level = min(ahead_f, behind_f, span)
        else:
            _make_ready(ahead, ready_ahead, ahead_f, meeting.level)
            _make_ready(behind, ready_behind, behind_f, meeting.level)
    return meeting.node()


def _least_f(waiting: Frontier, meeting: PairMeeting) -> Cost:
    if not waiting:
        return meeting.never
    node = waiting.first()
    return node.g + node.h


def _make_ready(waiting: Frontier, ready: Frontier, least_f: Cost, level: Cost) -> None:
    """One at a time: of the nodes whose f is just the level, few may be needed."""
    if not exceeds(least_f, level):
        node = waiting.pop()
        ready.push_quietly(node, node.g, node.h)


def _put_back(ready: Frontier, waiting: Frontier) -> None:
    while ready:
        node = ready.pop()
        waiting.push_quietly(node, node.g + node.h, node.h)


def _expand(tree: Tree, ready: Frontier, waiting: Frontier, count: Counter) -> None:
    for child in tree.expand(ready.pop()):
        waiting.push(child, child.g + child.h)
    count.add()


def nbs(
    problem: Problem, heuristic: HeuristicLike = None, **options: Unpack[SearchOptions]
) -> Result:
    """Near-optimal bidirectional search (Chen, Holte, Zilles and Sturtevant, 2017).

    It expands both nodes of the pair that could lie on the cheapest path. With a consistent h, its
    `expanded_below_cost` is at most twice `must_expand`. It needs what `bidirectional_astar` needs,
    and the path is optimal if no estimate is too high.
    """
    return _in_pairs(problem, heuristic, **options)


@search(title="BAE*", guard=False)
def _by_errors(
    start_tree: Tree,
    ahead: Frontier,
    goal_tree: BackwardTree,
    behind: Frontier,
    meeting: ErrorMeeting,
    meter: Meter,
    forward: Counter,
    backward: Counter,
) -> Node | None:
    for root in start_tree.roots():
        _push(ahead, root, False, meeting, meter)
    for goal in goal_tree.roots():
        _push(behind, goal, True, meeting, meter)
    while bool(ahead) & bool(behind):
        if meeting.is_met:
            twice = meeting.corrected(ahead.first(), False) + meeting.corrected(
                behind.first(), True
            )
            if not exceeds(2 * meeting.cost, twice):
                break
        if forward.value == backward.value:
            for child in start_tree.expand(ahead.pop()):
                _push(ahead, child, False, meeting, meter)
            forward.add()
        else:
            for parent in goal_tree.expand(behind.pop()):
                _push(behind, parent, True, meeting, meter)
            backward.add()
        if meter.inconsistent:
            raise InputError(INCONSISTENT)
    return meeting.node()


def _push(
    frontier: Frontier, node: Node, is_backward: bool, meeting: ErrorMeeting, meter: Meter
) -> None:
    frontier.push(node, meeting.corrected(node, is_backward), node.h)
    meter.evaluated += 1


def bae_star(
    problem: Problem, heuristic: HeuristicLike = None, **options: Unpack[SearchOptions]
) -> Result:
    """BAE* (Sadhukhan, 2013): the sides take turns, and each adds to f the other's error so far.

    It needs what `bidirectional_astar` needs, and a consistent heuristic: one that is seen not to
    be is refused. The path is then optimal, but unless the heuristic says that it is `consistent`,
    the result claims only what an admissible one proves.
    """
    return _by_errors(problem, heuristic, **options)
