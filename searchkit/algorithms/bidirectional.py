"""MM (Holte, Felner, Sharon and Sturtevant, 2016): two searches that meet in the middle."""

from typing import Unpack

from searchkit.kit import BackwardTree, Counter, Frontier, Meeting, Node, Tree, exceeds, search
from searchkit.model.heuristic import HeuristicLike
from searchkit.model.options import SearchOptions
from searchkit.model.problem import Problem
from searchkit.model.result import Result

# Priorities are compared at every step. The other bounds take a look at every node, so they are
# worked out again after as many expansions as this share of the nodes.
_SHARE = 32


@search(title="bidirectional A*", guard=False)
def _meet_in_the_middle(
    start_tree: Tree,
    ahead: Frontier,
    goal_tree: BackwardTree,
    behind: Frontier,
    meeting: Meeting,
    forward: Counter,
    backward: Counter,
) -> Node | None:
    for root in start_tree.roots():
        ahead.push(root, meeting.priority(root))
    for goal in goal_tree.roots():
        behind.push(goal, meeting.priority(goal))
    goes_backward, next_look = False, 0
    while bool(ahead) & bool(behind):
        ahead_key, behind_key = meeting.priority(ahead.first()), meeting.priority(behind.first())
        if meeting.is_met and not exceeds(meeting.cost, min(ahead_key, behind_key)):
            break
        expanded = forward.value + backward.value
        if meeting.is_met and expanded >= next_look:
            if not exceeds(meeting.cost, meeting.bound()):
                break
            next_look = expanded + 1 + (len(start_tree) + len(goal_tree)) // _SHARE
        if behind_key != ahead_key:  # in a tie, the same side goes on
            goes_backward = behind_key < ahead_key
        if goes_backward:
            _expand(goal_tree, behind, meeting, backward)
        else:
            _expand(start_tree, ahead, meeting, forward)
    return meeting.node()


def _expand(tree: Tree, frontier: Frontier, meeting: Meeting, count: Counter) -> None:
    for child in tree.expand(frontier.pop()):
        frontier.push(child, meeting.priority(child))
    count.add()


def bidirectional_astar(
    problem: Problem, heuristic: HeuristicLike = None, **options: Unpack[SearchOptions]
) -> Result:
    """MM: search from both ends, and expand no node beyond half the optimal cost from its end.

    The problem needs `predecessors` and its `goal` or `goals`, and the heuristic needs `between`.
    The path is optimal if no estimate is too high. With "zero" this is bidirectional Dijkstra.
    """
    return _meet_in_the_middle(problem, heuristic, **options)
