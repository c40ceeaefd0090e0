"""Breadth-first search."""

from typing import Unpack

from searchkit.kit import Node, Queue, Tree, blind, search
from searchkit.model.heuristic import HeuristicLike
from searchkit.model.options import SearchOptions
from searchkit.model.problem import Problem
from searchkit.model.result import Result


@search(title="breadth-first search", blind=True, guard=False)
def breadth_first(tree: Tree, queue: Queue) -> Node | None:
    for root in tree.roots():
        queue.push(root)
        if tree.is_goal(root):
            return root
    while queue:
        for child in tree.discover(queue.pop()):
            queue.push(child)
            if tree.is_goal(child):
                return child
    return None


@blind
def bfs(
    problem: Problem, heuristic: HeuristicLike = None, **options: Unpack[SearchOptions]
) -> Result:
    """Breadth-first search: the path of fewest steps, whatever they cost.

    The goal is tested when a state is generated, and h is never evaluated.
    """
    return breadth_first(problem, heuristic, **options)
