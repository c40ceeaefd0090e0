"""Depth-first branch and bound, alone and within IBEX's budgeted passes."""

import numbers
from collections.abc import Iterator
from typing import Any, Unpack

from searchkit.errors import InputError, brief
from searchkit.kit import Node, Path, SortedPath, exceeds, search, solutions
from searchkit.model.costs import INFINITY
from searchkit.model.heuristic import HeuristicLike
from searchkit.model.options import SearchOptions
from searchkit.model.problem import Problem
from searchkit.model.result import Result

# IBEX looks for a bound at which a pass takes between these multiples of the work of the last.
_LEAST_GROWTH, _MOST_GROWTH = 2, 8


@search(title="branch and bound", guard=False)
def _ever_cheaper(path: SortedPath, *, upper_bound: float) -> Iterator[Node]:
    best = INFINITY
    path.start(upper_bound)
    while path:
        node = path.pop()
        if not exceeds(best, node.g + node.h):
            continue
        if path.is_goal(node):
            best = node.g
            yield node
        else:
            path.expand(node, min(best, upper_bound))


def branch_and_bound(
    problem: Problem,
    heuristic: HeuristicLike = None,
    *,
    upper_bound: float = INFINITY,
    **options: Unpack[SearchOptions],
) -> Result:
    """Depth-first branch and bound: the child of least f first, and none that cannot beat the best.

    The last path is optimal if h never overestimates, and `solutions` gives each as it is found.
    It suits problems in which every branch soon ends, such as tours. Elsewhere its first dive can
    be endless, unless you give an `upper_bound`: no dearer path is looked at.
    """
    return _ever_cheaper(problem, heuristic, **_options(upper_bound, **options))


def _options(upper_bound: float = INFINITY, **options: Any) -> dict[str, Any]:
    if not isinstance(upper_bound, numbers.Real) or not float(upper_bound) >= 0:
        raise InputError(f"upper_bound must be a number from 0 up, not {brief(upper_bound)}")
    if upper_bound == INFINITY and options.get("check_cycles") is None:
        options["check_cycles"] = True  # no bound ends a circle
    return options | {"upper_bound": upper_bound}


def _branching_solutions(
    problem: Problem, heuristic: HeuristicLike = None, **options: Any
) -> Iterator[Result]:
    return solutions(_ever_cheaper, problem, heuristic, **_options(**options))


@search(title="IBEX", guard=False)
def _on_a_budget(path: Path) -> Iterator[Node]:
    """A round begins with a pass of IDA*. If that is too little work, it seeks a higher bound."""
    best = too_high = INFINITY
    work, stride, is_seeking = 0, 0.0, False
    for least in path.bounds():
        bound = float(least)
        if best < INFINITY and not exceeds(best, least):
            return
        if is_seeking:
            stride *= 2
            bound = bound + stride if too_high == INFINITY else bound + (too_high - bound) / 2
        count, highest = 0, float(least)
        path.start(bound)
        while path and not (is_seeking and count >= _MOST_GROWTH * work):
            node = path.pop()
            if not exceeds(best, node.g + node.h):
                continue
            if path.is_goal(node):
                best = node.g
                yield node
            else:
                count, highest = count + 1, max(highest, float(node.g + node.h))
                path.expand(node, bound)
        if path:  # the budget is spent
            too_high = min(highest, bound)
        elif count >= _LEAST_GROWTH * work:
            work, too_high, is_seeking = count, INFINITY, False
        elif not is_seeking:
            stride, is_seeking = float(path.bound - least), True
        if not exceeds(too_high, float(path.bound)):
            work, too_high, is_seeking = _LEAST_GROWTH * work, INFINITY, False


def ibex(
    problem: Problem, heuristic: HeuristicLike = None, **options: Unpack[SearchOptions]
) -> Result:
    """IBEX as budgeted tree search (Helmert, Lattimore, Lelis, Orseau and Sturtevant, 2019).

    It is IDA* while each iteration takes at least twice the work of the last. Otherwise it seeks
    a bound that does, so its work is nearly linear where that of IDA* is quadratic. The path is
    optimal if h never overestimates, and memory grows only with depth.
    """
    return _on_a_budget(problem, heuristic, **options)


vars(branch_and_bound)["solutions"] = _branching_solutions
vars(ibex)["solutions"] = vars(_on_a_budget)["solutions"]
