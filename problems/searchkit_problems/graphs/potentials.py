"""Distances whose differences are bounds: along no edge do they change by more than its cost.

A search's own distances will not do. Each is right to a share of itself, and so the difference of
two huge ones may be all error. Here comparisons are exact and every sum is rounded down.
"""

from typing import Any

import numpy as np

from searchkit import compilable
from searchkit.toolkit import Heap, native, prefetch
from searchkit_problems.graphs.rows import Rows

HIGHEST_INTEGER = 2**61
_HIGHEST_REAL = 2.0**1022  # two can be added
_JUST_BELOW = 1 - 2.0**-53  # a real times this is the next lower one
_PIECE = 1 << 17  # nodes between chances for Ctrl-C


class Potentials:
    """Of the type `kind`: integers if the costs need them, and otherwise reals."""

    def __init__(self, rows: Rows) -> None:
        self.kind = np.int64 if rows.needs_integers else np.float64
        costs = rows.costs.astype(self.kind, copy=False)
        tails, costs_in = (column.take(rows.edges_in) for column in (rows.tails, costs))
        self._inward = _Dijkstra(rows.first_in, tails, costs_in)
        self._outward = _Dijkstra(rows.first, rows.heads, costs)

    def around(self, node: int) -> Any:
        """Two rows: each node's distance to this one, and from it."""
        return np.stack([search.distances_from(node) for search in (self._inward, self._outward)])

    def as_reals(self, distances: Any) -> Any:
        """With infinity where there is no path."""
        return np.where(distances == self._outward.far, np.inf, distances)


@compilable(guard=False)
class _Dijkstra:
    """A distance stops growing at `highest`, and is `far` where there is no path."""

    def __init__(self, first: Any, heads: Any, costs: Any) -> None:
        is_whole = costs.dtype.kind == "i"
        self.highest = HIGHEST_INTEGER if is_whole else _HIGHEST_REAL
        self.far = 2 * HIGHEST_INTEGER if is_whole else np.inf
        self.just_below = 1 if is_whole else _JUST_BELOW
        self.first, self.heads, self.costs = first, heads, np.minimum(costs, self.highest)
        self.distances = np.empty(len(first) - 1, costs.dtype)
        self.frontier = Heap(self.highest, 0, False)
        self.frontier.reserve(len(heads) + 1)

    def distances_from(self, source: int) -> Any:
        self.distances[:], self.distances[source] = self.far, 0
        self.frontier.clear()
        _begin(self, source)
        while not self.frontier.is_empty():
            _settle(self)
        return self.distances

    def extended(self, distance: Any, cost: Any) -> Any:
        total = distance + cost
        is_rounded_up = total - max(distance, cost) > min(distance, cost)  # this is exact
        return min(total * self.just_below if is_rounded_up else total, self.highest)


@native
def _begin(search: _Dijkstra, source: int) -> None:
    search.frontier.push(search.distances[source], 0, source)


@native
def _settle(search: _Dijkstra) -> None:
    """Take some more nodes out of the frontier."""
    distances, frontier = search.distances, search.frontier
    for _ in range(_PIECE):
        if frontier.is_empty():
            return
        node, distance = frontier.first(), frontier.least()[0]
        frontier.drop_first()
        if distance > distances[node]:
            continue
        for edge in range(search.first[node], search.first[node + 1]):
            head, reached = search.heads[edge], search.extended(distance, search.costs[edge])
            if reached < distances[head]:
                distances[head] = reached
                frontier.push(reached, 0, head)
                prefetch(search.heads, search.first[head])  # its edges will be wanted soon
                prefetch(search.costs, search.first[head])
