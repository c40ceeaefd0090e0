"""Within a factor of the optimum: the priorities XDP and XUP, focal search, and DPS."""

import math
import numbers
from typing import Any, Unpack

import attrs

from searchkit.algorithms.best_first import in_order
from searchkit.errors import InputError, brief
from searchkit.kit import Estimate, Frontier, Node, Tree, compilable, exceeds, search
from searchkit.model.heuristic import HeuristicLike
from searchkit.model.options import SearchOptions
from searchkit.model.problem import Cost, Problem
from searchkit.model.result import Result


def checked_weight(weight: Any) -> float:
    if not isinstance(weight, numbers.Real) or not 1 <= float(weight) <= 1e9:
        raise InputError(f"weight must be a number from 1 to 1e9, not {brief(weight)}")
    return float(weight)


@compilable(guard=False)
@attrs.frozen
class _Parabola:
    """The key is h at a start, g / weight at a goal, and never above g + h."""

    weight: float
    is_downward: bool

    def key(self, g: Cost, h: Cost) -> float:
        w, f = self.weight, float(g + h)
        if f == 0:
            return 0.0
        x = float(h) / f  # as shares of f, so that no square overflows
        y = 1 - x
        if self.is_downward:
            return f * (y + (2 * w - 1) * x + math.sqrt((y - x) ** 2 + 4 * w * x * y)) / (2 * w)
        return f * (1 + math.sqrt(1 + 4 * w * (w - 1) * x * x)) / (2 * w)


def xdp(
    problem: Problem,
    heuristic: HeuristicLike = None,
    *,
    weight: float = 2,
    **options: Unpack[SearchOptions],
) -> Result:
    """XDP (Chen and Sturtevant, 2019): nearly A* close to the start, and greedier near the goal.

    If h never overestimates, the cost is at most `weight` times the optimum. With `reopen=False`
    that needs a consistent h.
    """
    return in_order(problem, heuristic, order=_Parabola(checked_weight(weight), True), **options)


def xup(
    problem: Problem,
    heuristic: HeuristicLike = None,
    *,
    weight: float = 2,
    **options: Unpack[SearchOptions],
) -> Result:
    """XUP (Chen and Sturtevant, 2019): greedy close to the start, and nearly A* near the goal.

    It has the guarantee of `xdp`.
    """
    return in_order(problem, heuristic, order=_Parabola(checked_weight(weight), False), **options)


@search(title="focal search", guard=False)
def _from_focus(
    tree: Tree,
    by_f: Frontier,
    outside: Frontier,
    focus: Frontier,
    cost_to_go: Estimate,
    steps_to_go: Estimate,
    *,
    weight: float,
    by_potential: bool,
) -> Node | None:
    """The focus has the open nodes whose f is within `weight` times the least f so far."""
    for root in tree.roots():
        by_f.push(root, root.h)
        outside.push_quietly(root, root.h, root.h)
    limit = 0.0
    while by_f:
        least = by_f.first()
        if exceeds(weight * float(least.g + least.h), limit):
            limit = weight * float(least.g + least.h)
            while by_potential and focus:  # every potential has changed
                node = focus.pop()
                outside.push_quietly(node, node.g + node.h, node.h)
            while outside and _is_within(outside.first(), limit):
                _admit(outside.pop(), focus, cost_to_go, steps_to_go, limit, by_potential)
        node = focus.pop() if focus else by_f.pop()
        if tree.is_goal(node):
            return node
        for child in tree.expand(node):
            by_f.push(child, child.g + child.h)
            if _is_within(child, limit):
                _admit(child, focus, cost_to_go, steps_to_go, limit, by_potential)
            else:
                outside.push_quietly(child, child.g + child.h, child.h)
    return None


def _is_within(node: Node, limit: float) -> bool:
    return float(node.g + node.h) <= limit


def _admit(
    node: Node, focus: Frontier, costs: Estimate, steps: Estimate, limit: float, by_potential: bool
) -> None:
    key = rest = costs.of(node)
    if by_potential:  # its inverse, since the least key goes first
        key = rest / max(limit - float(node.g), rest) if rest else 0.0
    elif steps.is_given:
        key = steps.of(node)
    focus.push_quietly(node, key, float(node.g) + rest)


def focal_search(
    problem: Problem,
    heuristic: HeuristicLike = None,
    *,
    weight: float = 2,
    cost_to_go: HeuristicLike = None,
    steps_to_go: HeuristicLike = None,
    **options: Unpack[SearchOptions],
) -> Result:
    """A*ε (Pearl and Kim, 1982): of the nodes within `weight` × the least f, the nearest to a goal.

    If h never overestimates and `reopen` is on, the cost is at most `weight` times the optimum.

    Args:
        cost_to_go: An estimate of the cost, which may be too high. By default it is h.
        steps_to_go: An estimate of the steps, which tells what is nearest. By default that is told
            by `cost_to_go`, which otherwise only breaks ties.
    """
    own = {"weight": checked_weight(weight), "cost_to_go": cost_to_go, "steps_to_go": steps_to_go}
    return _from_focus(problem, heuristic, by_potential=False, **own, **options)


def dps(
    problem: Problem,
    heuristic: HeuristicLike = None,
    *,
    weight: float = 2,
    **options: Unpack[SearchOptions],
) -> Result:
    """Dynamic potential search (Gilon, Felner and Stern, 2016).

    It expands the node of the highest (weight × the least f - g) / h, and so sorts its candidates
    anew whenever the least f rises. It has the guarantee of `focal_search`.
    """
    weight = checked_weight(weight)
    return _from_focus(problem, heuristic, weight=weight, by_potential=True, **options)
