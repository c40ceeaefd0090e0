"""The expansions that no search from both ends can do without (Eckerle et al., 2017).

Take a state from each side. If both have an f below the optimal cost, and their g and the least
step are below it together, then a cheaper path may lead through the two, for all that an admissible
heuristic tells. So one of them must be expanded: a search expands a vertex cover of these pairs.
The least cover has all states below some g on one side, and their partners' on the other
(Shaham et al., 2017).
"""

from typing import Any, Unpack

import attrs

from searchkit.algorithms.two_sided import INCONSISTENT
from searchkit.errors import InputError
from searchkit.kit import BackwardTree, Frontier, Meeting, Node, Tree, exceeds, run_and_keep, search
from searchkit.model.costs import narrowed
from searchkit.model.heuristic import HeuristicLike
from searchkit.model.options import SearchOptions
from searchkit.model.problem import Cost, Problem


@attrs.frozen(kw_only=True)
class MustExpand:
    """What `must_expand` gives.

    Attributes:
        cost: The optimal cost.
        least: The fewest expansions that prove it: `forward` and `backward` together.
        forward_only: Those that A* makes below that cost.
        backward_only: Those that A* from the goals makes.
    """

    cost: Cost
    least: int
    forward: int
    backward: int
    forward_only: int
    backward_only: int


@search(title="A* from each end", guard=False)
def _from_each_end(
    start_tree: Tree, ahead: Frontier, goal_tree: BackwardTree, behind: Frontier, meeting: Meeting
) -> Node | None:
    for root in start_tree.roots():
        ahead.push(root, root.h)
    for goal in goal_tree.roots():
        behind.push(goal, goal.h)
    _exhaust(start_tree, ahead, meeting)
    if meeting.is_met:
        _exhaust(goal_tree, behind, meeting)
    return meeting.node()


def _exhaust(tree: Tree, frontier: Frontier, meeting: Meeting) -> None:
    while frontier:
        node = frontier.pop()
        if meeting.is_met and not exceeds(meeting.cost, node.g + node.h):
            break
        for child in tree.expand(node):
            frontier.push(child, child.g + child.h)


def must_expand(
    problem: Problem, heuristic: HeuristicLike = None, **options: Unpack[SearchOptions]
) -> MustExpand:
    """The fewest expansions with which a search from either or both ends can prove the optimum.

    This is for a search that knows of the heuristic only that it is admissible, and knows the
    problem's least cost. Compare it with `stats.expanded_below_cost`. It takes A* from each end,
    and needs what `bidirectional_astar` needs, a consistent heuristic and a path.

    Examples:
        >>> import searchkit as sk
        >>> steps = lambda n: [("left", n - 1), ("right", n + 1)]
        >>> needed = sk.must_expand(sk.problem(0, steps, goal=5, predecessors=steps))
        >>> needed.least, needed.forward_only
        (6, 9)
    """
    import numpy as np

    result, meeting = run_and_keep(_from_each_end, problem, heuristic, **options)
    if result.stats.inconsistent:
        raise InputError(INCONSISTENT)
    if not result.optimal:
        raise InputError(f"must_expand needs a proved optimum, and has none: {result.status}")
    ahead, behind = (_needed(table, result.cost) for table in (meeting.ahead, meeting.behind))
    # With the first so many on one side, the next one's partners are needed on the other.
    partners = np.searchsorted(behind, narrowed(result.cost) - meeting.least_cost - ahead)
    sizes = np.arange(len(ahead) + 1) + np.append(partners, 0)
    forward = int(sizes.argmin())
    return MustExpand(
        cost=result.cost,
        least=int(sizes[forward]),
        forward=forward,
        backward=int(sizes[forward]) - forward,
        forward_only=len(ahead),
        backward_only=len(behind),
    )


def _needed(table: Any, cost: Cost) -> Any:
    """The g of the nodes whose f is below the cost, in rising order."""
    import numpy as np

    g = table.column("g") + np.int64(0)
    return np.sort(g[g + table.column("h") < narrowed(cost)])
