"""BOA* (Hernández, Yeoh, Baier, Zhang, Suazo and Koenig, 2020): the best paths for two costs.

Labels, which are paths to states, are taken in the order of (first f, second f). So a label is of
use only if its second cost is below that of the last one taken at its state, and at a goal.
"""

import contextlib
import itertools
from collections.abc import Callable, Iterator
from typing import Unpack

import attrs

from searchkit.algorithms.labels import Labels, SecondCost
from searchkit.algorithms.many_paths import UNPROVED, refuse_shortcuts
from searchkit.errors import InputError, brief
from searchkit.kit import (
    Estimate,
    Node,
    each_goal,
    exceeds,
    extended,
    search,
)
from searchkit.model.binding import resolve
from searchkit.model.heuristic import HeuristicLike
from searchkit.model.options import SearchOptions
from searchkit.model.packing import Packed
from searchkit.model.problem import Action, Cost, Problem, State
from searchkit.model.result import Result, Status


@search(title="BOA*", guard=False, lists=True)
def _undominated(
    second_cost: SecondCost, second_heuristic: Estimate, labels: Labels
) -> Iterator[Node]:
    labels.plant()
    while labels.take():
        node = labels.node(labels.taken)
        if labels.moves.problem.is_goal(node.state):
            yield node
        else:
            labels.expand(node)


def pareto_paths(
    problem: Problem,
    heuristic: HeuristicLike = None,
    *,
    second_cost: Callable[[State, Action, State], Cost] | None = None,
    second_heuristic: HeuristicLike = None,
    **options: Unpack[SearchOptions],
) -> Iterator[Result]:
    """BOA*: a path for each pair of costs that no other path betters, the least first cost first.

    A result's second cost is `stats.extra["second_cost"]`. If a limit ends the search, the last
    result is an unsolved one that says so. h must be consistent, and is refused if seen not to be.

    Args:
        second_cost: A function like `Problem.cost`. By default it counts the steps.
        second_heuristic: An admissible estimate of the second cost. By default it is 0.

    Examples:
        >>> import searchkit as sk
        >>> hops = lambda n: [(1, n + 1), (2, n + 2)] * (n < 4)
        >>> stairs = sk.problem(0, hops, goal=4, cost=lambda n, hop, _: hop * hop)
        >>> [(each.cost, each.stats.extra["second_cost"]) for each in sk.pareto_paths(stairs)]
        [(4, 4), (6, 3), (8, 2)]
    """
    refuse_shortcuts(problem)
    if second_heuristic is not None and resolve(second_heuristic, problem).admissible is False:
        raise InputError(UNPROVED)
    own = {"second_cost": second_cost, "second_heuristic": second_heuristic, "prune_undo": False}
    found = each_goal(_undominated, problem, heuristic, **{**options, **own})
    with contextlib.closing(found):
        for place, (result, labels) in enumerate(found):
            if result.status == Status.SOLVED:
                if place == 0 and not result.optimal:
                    raise InputError(UNPROVED)
                yield _along(result, labels)
            elif result.status != Status.NO_PATH:
                yield result


def _along(result: Result, labels: Labels) -> Result:
    """Of parallel edges, the replay takes the cheapest by the first cost, and a label may not."""
    problem, way = labels.moves.problem, labels.way()
    if isinstance(problem, Packed):
        way = [(problem.unpacked(key), g, second_g) for key, g, second_g in way]
        problem = problem.original
    cost, second, actions = 0, 0, []
    for (state, _, _), (target, g, second_g) in itertools.pairwise(way):
        for action, child in problem.successors(state):
            if child == target:
                one = extended(cost, problem.cost(state, action, child))
                other = extended(second, labels.second.measure.cost(state, action, child))
                if not exceeds(one, g) and not exceeds(other, second_g):
                    break
        else:
            raise InputError(f"the second cost differed when asked again, at {brief(state)}")
        cost, second = one, other
        actions.append(problem.decode_action(action))
    is_optimal = result.optimal and not exceeds(cost, result.cost)
    stats = attrs.evolve(result.stats, extra={"second_cost": second})
    return attrs.evolve(result, cost=cost, actions=actions, optimal=is_optimal, stats=stats)
