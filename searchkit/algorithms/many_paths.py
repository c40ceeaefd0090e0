"""Every optimal path, and every path in the order of cost.

A* goes on beyond the first goal and keeps its edges. Every path below its least open f then lies
among the expanded nodes, and is read from there with no further search.
"""

import contextlib
import functools
import graphlib
from collections.abc import Iterator, Sequence
from typing import Any, Unpack

import attrs

from searchkit.algorithms.region import SINK, SOURCE, Region, Route
from searchkit.errors import InputError
from searchkit.kit import NONE, Frontier, GraphTree, Node, each_goal, exceeds, search
from searchkit.model.costs import INFINITY
from searchkit.model.heuristic import HeuristicLike
from searchkit.model.options import SearchOptions
from searchkit.model.problem import Cost, Problem, State
from searchkit.model.replay import replay_steps
from searchkit.model.result import Result, Status

UNPROVED = (
    "the list of paths cannot be proved here: it needs an admissible heuristic, and a problem with "
    "no shortcuts and no lost abilities"
)


@search(title="A*", guard=False, lists=True)
def _widening(tree: GraphTree, frontier: Frontier) -> Iterator[Node]:
    """Yield the best goal when no f is left at its cost, and then as the tree grows by a half."""
    for root in tree.roots():
        frontier.push(root, root.h)
    best, level, due = NONE, -INFINITY, 0
    while frontier:
        node = frontier.first()
        if best != NONE and len(tree) >= due and exceeds(node.g + node.h, level):
            due = len(tree) * 3 // 2
            yield tree.node(best)
        level = max(level, node.g + node.h)
        if tree.is_goal(frontier.pop()) and best == NONE:
            best = node.number
        for child in tree.expand(node):
            frontier.push(child, child.g + child.h)
    if best != NONE:
        yield tree.node(best)


def refuse_shortcuts(problem: Problem) -> None:
    if getattr(problem, "has_shortcut", None):
        raise InputError(UNPROVED)


def _stages(
    problem: Problem, heuristic: HeuristicLike, options: Any
) -> Iterator[tuple[Result, GraphTree]]:
    """The solved results are proved. An unsolved one is the last."""
    refuse_shortcuts(problem)
    whole = {"reopen": True, "prune_undo": False}  # a problem's pruning keeps only one best path
    with contextlib.closing(each_goal(_widening, problem, heuristic, **options | whole)) as stages:
        for result, tree in stages:
            if result.status == Status.SOLVED and not result.optimal:
                raise InputError(UNPROVED)
            yield result, tree


def _held_states(tree: GraphTree, numbers: Sequence[int]) -> list[State]:
    return [tree.table.field(number, "state") for number in numbers]


def _result(stage: Result, tree: GraphTree, route: Route) -> Result:
    cost, path, actions = replay_steps(tree.moves.problem, _held_states(tree, route), in_bulk=True)
    is_optimal = not exceeds(cost, stage.cost)
    bound = cost if is_optimal else stage.cost
    return attrs.evolve(
        stage, cost=cost, path=path, actions=actions, optimal=is_optimal, lower_bound=bound
    )


class OptimalPaths:
    """What `optimal_paths` gives: an iterator over the paths, which also knows them as a whole.

    Attributes:
        result: That of the search: one optimal path, or the reason why there is none.
    """

    def __init__(self, result: Result, tree: GraphTree) -> None:
        self.result, self._tree = result, tree
        self._paths = self._each()

    def __iter__(self) -> Iterator[Result]:
        return self

    def __next__(self) -> Result:
        return next(self._paths)

    def states(self) -> set[State]:
        """The readable states on any optimal path, or on a detour from one that costs nothing."""
        if self.result.status == Status.NO_PATH:
            return set()
        numbers = [number for number in self._region.rest if number >= 0]
        return set(map(self._tree.moves.problem.decode, _held_states(self._tree, numbers)))

    def count(self) -> int:
        """How many there are, without listing them. A cycle of zero cost on one is refused."""
        if self.result.status == Status.NO_PATH:
            return 0
        onward, counts = self._region.onward, {SINK: 1}
        try:
            for node in graphlib.TopologicalSorter(onward).static_order():
                counts[node] = 1 if node == SINK else sum(counts[head] for head in onward[node])
        except graphlib.CycleError:
            raise InputError(
                "the optimal paths meet a cycle of zero cost, so they can be counted only by "
                "listing them"
            ) from None
        return counts[SOURCE]

    @functools.cached_property
    def _region(self) -> Region:
        if (cost := self.result.cost) is None:
            raise InputError(f"the optimal paths are not known: the status is {self.result.status}")
        return Region(self._tree, lambda total: not exceeds(total, cost))

    def _each(self) -> Iterator[Result]:
        if self.result.status == Status.SOLVED:
            for route in self._region.routes():
                yield _result(self.result, self._tree, route)
        elif self.result.status != Status.NO_PATH:
            yield self.result


def optimal_paths(
    problem: Problem, heuristic: HeuristicLike = None, **options: Unpack[SearchOptions]
) -> OptimalPaths:
    """Every loopless optimal path, each as a `Result` when it is asked for. h must be admissible.

    The call expands every node whose f is within the optimal cost. If a limit ends that, the only
    result is the unsolved one that says so. Paths differ in their states: of parallel edges, the
    cheapest counts.

    Examples:
        >>> import searchkit as sk
        >>> stairs = sk.problem(0, lambda n: [(1, n + 1), (2, n + 2)], goal=3)
        >>> sorted(result.path for result in sk.optimal_paths(stairs))
        [(0, 1, 3), (0, 2, 3)]
        >>> sk.optimal_paths(stairs).count()
        2
    """
    return OptimalPaths(*next(_stages(problem, heuristic, options)))


def best_paths(
    problem: Problem, heuristic: HeuristicLike = None, **options: Unpack[SearchOptions]
) -> Iterator[Result]:
    """Every loopless path, the cheapest first. h must be admissible.

    The search goes only as far as the paths that are asked for. Its limits are for all of them
    together, and if one ends it, the last result is an unsolved one that says so.

    Examples:
        >>> import searchkit as sk
        >>> stairs = sk.problem(0, lambda n: [(1, n + 1), (2, n + 2)] * (n < 3), goal=3)
        >>> [result.cost for result in sk.best_paths(stairs)]
        [2, 2, 3]
    """
    told: set[Route] = set()
    for stage, tree in _stages(problem, heuristic, options):
        if stage.status == Status.SOLVED:
            for route in Region(tree, functools.partial(_is_below, tree.horizon())).routes():
                if route not in told:
                    told.add(route)
                    yield _result(stage, tree, route)
        elif stage.status != Status.NO_PATH:
            yield stage


def _is_below(horizon: Cost, cost: Cost) -> bool:
    return exceeds(horizon, cost)
