"""SMA* (Russell, 1992): A* on a tree of a bounded size, which forgets its worst leaves.

A node's `bound` is a lower bound for all its successors that are not in memory. It makes them in
a pass, and a pass is interrupted for any child that is as good as the node itself. When the pass
ends, the bound becomes the least f that was forgotten meanwhile.

Among equal bounds the deepest node goes first, and then the newest. So a pass that has begun is
finished before any other node of its bound is touched, and leaves a higher bound behind. That is
why the search ends, however little memory it has.
"""

from typing import Unpack

from searchkit.algorithms.bounded_tree import BoundedTree
from searchkit.kit import Node, search
from searchkit.model.heuristic import HeuristicLike
from searchkit.model.options import SearchOptions, checked_count
from searchkit.model.problem import Problem
from searchkit.model.result import Result


@search(title="SMA*", guard=False)
def _prune_and_grow(tree: BoundedTree, *, max_nodes: int) -> Node | None:
    tree.plant(max_nodes)
    while tree:
        best = tree.take_best()
        if tree.is_goal(best):
            return tree.node(best)
        for place in tree.missing_successors(best):
            if tree.generate(best, place):  # the child is as good, so it goes first
                tree.interrupt(best, place)
                break
        else:
            tree.back_up(best)
    return None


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
    max_nodes = checked_count("max_nodes", max_nodes, 1)
    return _prune_and_grow(problem, heuristic, max_nodes=max_nodes, **options)
