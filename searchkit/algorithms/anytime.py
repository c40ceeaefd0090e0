"""ARA*: weighted A* in rounds with a falling weight, each on the nodes of the last."""

import math
import numbers
from collections.abc import Iterator
from fractions import Fraction
from typing import Any, Unpack

from searchkit.errors import InputError, brief
from searchkit.kit import NONE, Counter, Frontier, Gauge, Node, Tree, priority, search, solutions
from searchkit.model.heuristic import HeuristicLike
from searchkit.model.options import SearchOptions
from searchkit.model.problem import Problem
from searchkit.model.result import Result

_MOST_ROUNDS = 10_000


@search(title="ARA*", guard=False)
def _in_rounds(
    tree: Tree,
    frontier: Frontier,
    rounds: Counter,
    weight: Gauge,
    *,
    first: int,
    fall: int,
    unit: int,
    reopens: bool,
) -> Iterator[Node]:
    """Weights are counted in units, so that integer costs have integer priorities."""
    for _ in tree.roots():
        pass
    goal = NONE
    for units in range(first, unit - fall, -fall):
        divisor = math.gcd(max(units, unit), unit)
        g_weight, h_weight = unit // divisor, max(units, unit) // divisor
        rounds.add()
        weight.set(h_weight / g_weight)
        frontier.clear()
        # An inconsistent h needs reopening for the last round to be optimal.
        for node in tree.new_round(weight.value, reopens or units <= unit):
            if goal == NONE or _may_precede(node, tree.node(goal)):
                frontier.push(node, priority(node.g, node.h, g_weight, h_weight))
        while True:
            if not frontier:
                return
            node = frontier.pop()
            if tree.is_goal(node):
                break
            for child in tree.expand(node):
                frontier.push(child, priority(child.g, child.h, g_weight, h_weight))
        goal = node.number
        yield node


def _may_precede(node: Node, goal: Node) -> bool:
    return node.number == goal.number or node.g + node.h < goal.g + goal.h


def ara_star(
    problem: Problem,
    heuristic: HeuristicLike = None,
    *,
    weight: float = 3,
    step: float = 0.5,
    **options: Unpack[SearchOptions],
) -> Result:
    """ARA* (Likhachev, Gordon and Thrun, 2003): a quick path, and then better ones.

    The weight of h falls by `step` in each round, and the last round is optimal if h never
    overestimates. At a limit the result holds the best path so far, which costs at most
    `cost / lower_bound` times the optimum. `solutions` gives each path as it is found.
    """
    return _in_rounds(problem, heuristic, **_options(weight=weight, step=step, **options))


def _solutions(
    problem: Problem, heuristic: HeuristicLike = None, **options: Any
) -> Iterator[Result]:
    options = (ara_star.__kwdefaults__ or {}) | options
    return solutions(_in_rounds, problem, heuristic, **_options(**options))


vars(ara_star)["solutions"] = _solutions


def _options(weight: float, step: float, **options: Any) -> dict[str, Any]:
    for name, value, least in ("weight", weight, 1), ("step", step, 0.001):
        if not isinstance(value, numbers.Real) or not least <= value <= 1e6:
            raise InputError(f"{name} must be a number from {least} to 1e6, not {brief(value)}")
    first, fall = (Fraction(float(value)).limit_denominator(1000) for value in (weight, step))
    if (first - 1) / fall > _MOST_ROUNDS:
        raise InputError(f"that is over {_MOST_ROUNDS:,} rounds; take a larger step")
    unit = math.lcm(first.denominator, fall.denominator)
    units = {"first": int(first * unit), "fall": int(fall * unit), "unit": unit}
    return options | units | {"reopens": bool(options.get("reopen"))}
