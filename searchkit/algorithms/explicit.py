"""Explicit estimation search (Thayer and Ruml, 2011).

It orders the open nodes in three ways: by f; by their expected cost, which may be too high; and,
of those within the weight of the least expected cost, by their expected steps to a goal.
"""

from typing import Unpack

from searchkit.algorithms.bounded import checked_weight
from searchkit.kit import (
    Estimate,
    Frontier,
    Node,
    Part,
    Setting,
    Tree,
    Values,
    compilable,
    search,
)
from searchkit.model.costs import INFINITY
from searchkit.model.heuristic import HeuristicLike
from searchkit.model.options import SearchOptions
from searchkit.model.problem import Problem
from searchkit.model.result import Result

_LEAST_HEADWAY = 0.01  # of each step, that is taken to bring a goal nearer


@compilable(guard=False)
class _Errors(Part):
    """The mean errors of the estimates over one step, from each node to its best child."""

    def __init__(self, setting: Setting) -> None:
        self.length = self.in_steps = self.in_cost = 0.0

    def add(self, length: float, in_steps: float, in_cost: float) -> None:
        if length + abs(in_steps) < INFINITY:
            self.length += length
            self.in_steps += in_steps
            self.in_cost += in_cost

    def corrected_steps(self, steps: float) -> float:
        error = max(self.in_steps, 0.0) / self.length if self.length else 0.0
        return steps / max(1 - error, _LEAST_HEADWAY)

    def excess(self, steps: float) -> float:
        """By which h is expected to fall short, over so many steps."""
        return steps * self.in_cost / self.length if self.in_cost > 0 and self.length else 0.0


@search(title="EES", guard=False)
def _explicitly(
    tree: Tree,
    by_f: Frontier,
    by_cost: Frontier,
    outside: Frontier,
    focus: Frontier,
    cost_to_go: Estimate,
    steps_to_go: Estimate,
    costs: Values[float],
    steps: Values[float],
    errors: _Errors,
    *,
    weight: float,
) -> Node | None:
    for root in tree.roots():
        _appraise(root, steps_to_go.of(root), cost_to_go, costs, steps, errors)
        by_f.push(root, root.h)
        by_cost.push_quietly(root, costs[root], root.h)
        outside.push_quietly(root, costs[root], root.h)
        errors.add(steps[root], 0.0, 0.0)  # as if one path had been seen with no error
    while by_f:
        least, cheapest = by_f.first(), by_cost.first()
        limit, reach = weight * float(least.g + least.h), weight * _expected(cheapest, costs)
        _refocus(outside, focus, costs, steps, reach)
        if focus and _expected(focus.first(), costs) <= limit:
            node = focus.pop()
        else:
            node = by_cost.pop() if _expected(cheapest, costs) <= limit else by_f.pop()
        if tree.is_goal(node):
            return node
        known, best, best_steps = len(tree), node, 0.0
        for child in tree.expand(node):
            child_steps = steps_to_go.of(child)
            if child.number >= known:
                _appraise(child, child_steps, cost_to_go, costs, steps, errors)
            expected = _expected(child, costs)
            by_f.push(child, child.g + child.h)
            by_cost.push_quietly(child, expected, child.h)
            if expected <= reach:
                focus.push_quietly(child, steps[child], expected)
            else:
                outside.push_quietly(child, expected, child.h)
            if best.number == node.number or child.g + child.h < best.g + best.h:
                best, best_steps = child, child_steps
        if best.number != node.number:
            length = 1.0 if steps_to_go.is_given else float(best.g - node.g)  # h counts in costs
            rise = float(best.g + best.h - node.g - node.h)
            errors.add(length, length + best_steps - steps_to_go.of(node), rise)
    return None


def _appraise(
    node: Node,
    steps_left: float,
    cost_to_go: Estimate,
    costs: Values[float],
    steps: Values[float],
    errors: _Errors,
) -> None:
    """Once for each state, so that a cheaper path to it has a lower key."""
    steps[node] = errors.corrected_steps(steps_left)
    if cost_to_go.is_given:
        costs[node] = max(cost_to_go.of(node), float(node.h))
    else:
        costs[node] = float(node.h) + errors.excess(steps[node])


def _expected(node: Node, costs: Values[float]) -> float:
    return float(node.g) + costs[node]


def _refocus(
    outside: Frontier, focus: Frontier, costs: Values[float], steps: Values[float], reach: float
) -> None:
    """The reach can fall too. A node that is then beyond it leaves the focus when it is first."""
    while outside and _expected(outside.first(), costs) <= reach:
        node = outside.pop()
        focus.push_quietly(node, steps[node], _expected(node, costs))
    while focus and _expected(focus.first(), costs) > reach:
        node = focus.pop()
        outside.push_quietly(node, _expected(node, costs), node.h)


def ees(
    problem: Problem,
    heuristic: HeuristicLike = None,
    *,
    weight: float = 2,
    cost_to_go: HeuristicLike = None,
    steps_to_go: HeuristicLike = None,
    **options: Unpack[SearchOptions],
) -> Result:
    """EES (Thayer and Ruml, 2011): head for the nearest goal that is expected within the bound.

    If h never overestimates and `reopen` is on, the cost is at most `weight` times the optimum.

    Args:
        cost_to_go: An estimate of the cost, which may be too high. By default it is h, corrected
            by its mean error over the steps so far.
        steps_to_go: An estimate of the steps, which is corrected likewise. By default it is h.
    """
    own = {"weight": checked_weight(weight), "cost_to_go": cost_to_go, "steps_to_go": steps_to_go}
    return _explicitly(problem, heuristic, **own, **options)
