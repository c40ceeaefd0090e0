"""A*, weighted A*, greedy and uniform-cost search, and any other priority: one loop."""

import numbers
from collections.abc import Callable
from typing import Any, Unpack

import attrs

from searchkit.errors import InputError, brief
from searchkit.kit import BatchTree, Frontier, Node, Tree, blind, compilable, marked, search
from searchkit.model.batching import Batched
from searchkit.model.heuristic import HeuristicLike
from searchkit.model.options import SearchOptions, checked_count
from searchkit.model.problem import Cost, Problem
from searchkit.model.result import Result


@search(title="best-first search", guard=False)
def in_order(tree: Tree, frontier: Frontier, *, order: Any) -> Node | None:
    for root in tree.roots():
        frontier.push(root, order.key(root.g, root.h))
    while frontier:
        node = frontier.pop()
        if tree.is_goal(node):
            return node
        for child in tree.expand(node):
            frontier.push(child, order.key(child.g, child.h))
    return None


@search(title="best-first search", guard=False)
def _in_batches(tree: BatchTree, frontier: Frontier, *, order: Any, batch: int) -> Node | None:
    """A goal ends a batch. It ends the search only if it is still first when that is evaluated."""
    tree.plant_later()
    while True:
        for child in tree.evaluated():
            frontier.push(child, order.key(child.g, child.h))
        if not frontier:
            return None
        if tree.is_goal(frontier.first()):
            return frontier.pop()
        for _ in range(batch):
            if not frontier or tree.is_goal(frontier.first()):
                break
            tree.expand_later(frontier.pop())


def _by(
    order: Any, problem: Problem, heuristic: HeuristicLike, batch: int | None, **options: Any
) -> Result:
    if batch is None and not isinstance(heuristic, Batched):
        return in_order(problem, heuristic, order=order, **options)
    batch = 1 if batch is None else checked_count("batch", batch, 1)
    return _in_batches(problem, heuristic, order=order, batch=batch, **options)


@compilable
@attrs.frozen
class Weights:
    g_weight: int
    h_weight: Cost

    def key(self, g: Cost, h: Cost) -> Cost:
        return self.g_weight * g + self.h_weight * h


BY_F = Weights(1, 1)


@compilable(guard=False)
@attrs.frozen
class _Given:
    key: Callable[[Cost, Cost], Any]


def astar(
    problem: Problem,
    heuristic: HeuristicLike = None,
    *,
    batch: int | None = None,
    **options: Unpack[SearchOptions],
) -> Result:
    """A*: expand the node of least g + h.

    The path is optimal if h never overestimates. With `reopen=False`, h must be consistent too.
    With `batch`, so many nodes are expanded for each call of a heuristic from `sk.batched`.

    Examples:
        >>> import searchkit as sk
        >>> line = sk.problem(0, lambda n: [("left", n - 1), ("right", n + 1)], goal=3)
        >>> result = sk.astar(line, lambda n: abs(3 - n))
        >>> result.cost, result.optimal, result.stats.expanded
        (3, True, 4)
    """
    return _by(BY_F, problem, heuristic, batch, **options)


def weighted_astar(
    problem: Problem,
    heuristic: HeuristicLike = None,
    *,
    weight: float = 2,
    batch: int | None = None,
    **options: Unpack[SearchOptions],
) -> Result:
    """Weighted A*: expand the node of least g + weight * h.

    If h never overestimates, the cost is at most `max(1, weight)` times the optimum. With
    `reopen=False` that needs a consistent h. `batch` is as in `astar`.
    """
    if not isinstance(weight, numbers.Real) or not 0 <= weight <= 1e9:
        raise InputError(f"weight must be a number from 0 to 1e9, not {brief(weight)}")
    plain = int(weight) if weight % 1 == 0 else float(weight)
    return _by(Weights(1, plain), problem, heuristic, batch, **options)


def greedy(
    problem: Problem,
    heuristic: HeuristicLike = None,
    *,
    batch: int | None = None,
    **options: Unpack[SearchOptions],
) -> Result:
    """Greedy best-first search: expand the node of least h. Its path has no bound on cost.

    `batch` is as in `astar`.
    """
    if options.get("reopen") is None:
        options["reopen"] = False
    return _by(Weights(0, 1), problem, heuristic, batch, **options)


@blind
def ucs(
    problem: Problem, heuristic: HeuristicLike = None, **options: Unpack[SearchOptions]
) -> Result:
    """Uniform-cost search (Dijkstra): expand the node of least g. Optimal; h is never evaluated."""
    return in_order_of_g(problem, heuristic, order=BY_F, **options)


in_order_of_g = search(title="uniform cost", blind=True, guard=False)(in_order.__wrapped__)  # type: ignore[attr-defined]


def best_first(
    problem: Problem,
    heuristic: HeuristicLike = None,
    *,
    priority: Callable[[Cost, Cost], Any],
    **options: Unpack[SearchOptions],
) -> Result:
    """Expand the node of least `priority(g, h)`, which is a number or a short tuple.

    The function is compiled with the search if the problem is. Whatever it does, the result is
    called optimal only where that is proved.

    Examples:
        >>> import searchkit as sk
        >>> line = sk.problem(0, lambda n: [("left", n - 1), ("right", n + 1)], goal=3)
        >>> sk.best_first(line, lambda n: abs(3 - n), priority=lambda g, h: g + 1.5 * h).cost
        3
    """
    if not callable(priority):
        raise InputError(f"priority is a function of g and h, not {brief(priority)}")
    return in_order(problem, heuristic, order=_Given(marked(priority)), **options)
