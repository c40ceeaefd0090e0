"""A* with partial expansion (Yoshizumi, Miura and Ishida, 2000)."""

import math
import numbers
from typing import Unpack

from searchkit.errors import InputError, brief
from searchkit.kit import Frontier, Node, PartialTree, search
from searchkit.model.heuristic import HeuristicLike
from searchkit.model.options import SearchOptions
from searchkit.model.problem import Cost, Problem
from searchkit.model.result import Result


@search(title="PEA*", guard=False)
def _partially(tree: PartialTree, frontier: Frontier, *, slack: Cost) -> Node | None:
    for root in tree.roots():
        frontier.push(root, root.h)
    while frontier:
        node = frontier.pop()
        if tree.is_goal(node):
            return node
        for child in tree.expand_within(node, tree.floor(node) + slack):
            frontier.push(child, child.g + child.h)
        if tree.is_open(node):
            frontier.push(node, tree.floor(node), tree.floor(node) - node.g)
    return None


def pea_star(
    problem: Problem,
    heuristic: HeuristicLike = None,
    *,
    slack: float = 0,
    **options: Unpack[SearchOptions],
) -> Result:
    """PEA*: A* that stores a child only when its f is within `slack` of the least.

    The path is optimal if h never overestimates. A node is expanded again for its other children,
    so it trades time for memory, and gains most where a state has many successors.
    """
    if not isinstance(slack, numbers.Real) or not 0 <= float(slack) <= 1e15:
        raise InputError(f"slack must be a number from 0 to 1e15, not {brief(slack)}")
    plain = int(math.floor(slack)) if slack % 1 == 0 else float(slack)  # noqa: RUF046
    return _partially(problem, heuristic, slack=plain, **options)
