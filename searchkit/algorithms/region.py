"""The part of a graph that the paths below some cost run through, and those paths in order."""

import heapq
import itertools
from collections import defaultdict
from collections.abc import Callable, Container, Iterator

from searchkit.kit import GraphTree
from searchkit.model.costs import INFINITY
from searchkit.model.problem import Cost

SOURCE, SINK = -1, -2  # before every start, and after every goal
Route = tuple[int, ...]


class Region:
    """The nodes and edges of a tree that lie on a way to a goal whose cost is wanted.

    Attributes:
        rest: For each node, the cost of its cheapest way to a goal.
        onward: For each node, the cost of the edge to each of its successors.
    """

    def __init__(self, tree: GraphTree, is_wanted: Callable[[Cost], bool]) -> None:
        self.is_wanted = is_wanted
        self.rest: dict[int, Cost] = {}
        self.onward: dict[int, dict[int, Cost]] = defaultdict(dict)
        waiting: list[tuple[Cost, int]] = [(0, SINK)]
        while waiting:
            rest, head = heapq.heappop(waiting)
            if head in self.rest:
                continue
            self.rest[head] = rest
            for tail, cost in _edges_into(tree, head):
                if is_wanted((0 if tail == SOURCE else tree.table.field(tail, "g")) + cost + rest):
                    self.onward[tail][head] = min(cost, self.onward[tail].get(head, INFINITY))
                    heapq.heappush(waiting, (cost + rest, tail))

    def routes(self) -> Iterator[Route]:
        """The loopless ways from a start to a goal, the cheapest first (Yen, 1971; Lawler, 1972).

        An entry stands for all the routes that follow a known one up to a fork, and there take
        none of some edges. It waits at a lower bound, and its best route is sought in its turn.
        """
        age = itertools.count(0, -1)
        waiting: list[tuple[Cost, int, Route, int, Cost, Route, bool]]
        waiting = [(0, next(age), (SOURCE,), 0, 0, (), False)]
        while waiting:
            _, _, route, fork, g, barred, is_whole = heapq.heappop(waiting)
            if not is_whole:
                cost, tail = self._cheapest(route[fork], g, set(route[:fork]), barred)
                if tail:
                    entry = cost, next(age), route[:fork] + tail, fork, g, barred, True
                    heapq.heappush(waiting, entry)
                continue
            yield route[1:-1]
            for place in range(fork, len(route) - 1):
                edges, barred = self.onward[route[place]], (*barred, route[place + 1])
                others = (g + c + self.rest[n] for n, c in edges.items() if n not in barred)
                if (least := min(others, default=INFINITY)) < INFINITY and self.is_wanted(least):
                    heapq.heappush(waiting, (least, next(age), route, place, g, barred, False))
                g, barred = g + edges[route[place + 1]], ()

    def _cheapest(
        self, fork: int, g: Cost, passed: Container[int], barred: Container[int]
    ) -> tuple[Cost, Route]:
        """A* from a fork, by the costs that would hold if no node were passed already."""
        parents: dict[int, int] = {}
        waiting: list[tuple[Cost, Cost, Cost, int, int]] = [(g, 0, g, fork, fork)]
        while waiting and SINK not in parents:
            _, _, g, node, parent = heapq.heappop(waiting)
            if node in parents:
                continue
            parents[node] = parent
            for head, cost in self.onward[node].items():
                is_barred = head in passed or (node == fork and head in barred)
                if not is_barred and self.is_wanted(f := g + cost + self.rest[head]):
                    heapq.heappush(waiting, (f, self.rest[head], g + cost, head, node))
        if SINK not in parents:
            return INFINITY, ()
        backward = [SINK]
        while backward[-1] != fork:
            backward.append(parents[backward[-1]])
        return g, tuple(reversed(backward))


def _edges_into(tree: GraphTree, head: int) -> list[tuple[int, Cost]]:
    if head in (SOURCE, SINK):
        return [(goal, 0) for goal in tree.goal_numbers()] if head == SINK else []
    return [*tree.edges_into(head), *[(SOURCE, 0)] * (head < tree.rooted)]
