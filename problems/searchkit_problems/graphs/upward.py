"""Queries on a contraction hierarchy: two searches, which only go to nodes of higher rank."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from searchkit import compilable
from searchkit.toolkit import POSITIVE, Heap, native
from searchkit_problems.graphs.contraction import NONE
from searchkit_problems.graphs.rows import first_of, order_of

FORWARD, BACKWARD = 0, 1


@compilable(guard=False)
class Upward:
    """Edges in rows. Row `2 * rank + side` has those that lead up from that node on that side.

    A node's two rows, and its two labels in a query, are neighbours in memory, and the few nodes
    of high rank that every query meets are together at the end.
    """

    def __init__(self, arrays: Mapping[str, Any]) -> None:
        tails, heads = (arrays["ranks"][arrays[end]].astype(np.int64) for end in ("tails", "heads"))
        sides = (tails > heads).astype(int)
        rows = 2 * np.minimum(tails, heads) + sides
        self.edges = order_of(rows)
        self.first = first_of(rows, 2 * len(arrays["ranks"]))
        self.labels = (2 * np.maximum(tails, heads) + sides)[self.edges].astype(np.int32)
        self.costs = arrays["costs"][self.edges]


@compilable(guard=False)
class Query:
    """The memory of one query at a time. A label is `2 * rank + side`."""

    def __init__(self, upward: Upward) -> None:
        count, kind = len(upward.first) - 1, upward.costs.dtype
        self.upward, self.zero = upward, kind.type(0).item()
        self.best = self.far = 2**61 if kind.kind == "i" else np.inf
        self.distances = np.full(count, self.far, kind)
        self.arrivals = np.empty(count, np.int32)  # places in the rows
        self.touched = np.empty(count + 1, np.int32)
        self.frontier = Heap(self.zero, 0, False)
        self.frontier.reserve(count + len(upward.costs))
        self.touches = self.meeting = self.expanded = self.generated = 0

    def reach(self, label: int, distance: Any, arrival: int) -> None:
        self.touched[self.touches] = label
        self.touches += self.distances[label] == self.far
        self.distances[label], self.arrivals[label] = distance, arrival
        self.frontier.push(distance, 0, label)

    def is_stalled(self, label: int, distance: Any) -> bool:
        """Whether a higher node shows that no cheapest path goes up through this one."""
        upward, least = self.upward, distance
        for edge in range(upward.first[label ^ 1], upward.first[(label ^ 1) + 1]):
            above = (upward.labels[edge & POSITIVE] ^ 1) & POSITIVE
            least = min(least, self.distances[above] + upward.costs[edge & POSITIVE])
        return bool(least < distance)

    def search(self, sources: Any, targets: Any) -> None:
        """Both searches share one queue, and end when it holds nothing below the best meeting."""
        upward, frontier, distances = self.upward, self.frontier, self.distances
        for place in range(self.touches):
            distances[self.touched[place]] = self.far
        frontier.clear()
        self.best, self.touches, self.expanded = self.far, 0, 0
        self.generated = len(sources) + len(targets)
        for rank in sources:
            self.reach(2 * rank + FORWARD, self.zero, NONE)
        for rank in targets:
            self.reach(2 * rank + BACKWARD, self.zero, NONE)
        while not frontier.is_empty() and frontier.least()[0] < self.best:
            label, distance = frontier.first(), frontier.least()[0]
            frontier.drop_first()
            if distance > distances[label]:
                continue
            self.expanded += 1
            if distance + distances[label ^ 1] < self.best:
                self.best, self.meeting = distance + distances[label ^ 1], label
            if self.is_stalled(label, distance):
                continue
            self.generated += upward.first[label + 1] - upward.first[label]
            for edge in range(upward.first[label], upward.first[label + 1]):
                above = upward.labels[edge & POSITIVE] & POSITIVE
                reached = distance + upward.costs[edge & POSITIVE]
                if reached < distances[above]:
                    self.reach(above, reached, edge)

    def climb(self, side: int) -> tuple[int, list[int]]:
        """The rank where one search began, and the edges from the meeting down to it."""
        label, edges = self.meeting & ~1 | side, []
        while (place := self.arrivals[label]) != NONE:
            edges.append(int(self.upward.edges[place]))
            label = int(self.upward.first.searchsorted(place, "right")) - 1
        return label >> 1, edges


@native
def search(query: Query, sources: Any, targets: Any) -> None:
    query.search(sources, targets)


@native
def search_each(query: Query, pairs: Any, costs: Any) -> None:
    for place in range(len(pairs)):
        query.search(pairs[place, :1], pairs[place, 1:])
        costs[place] = query.best if query.best < query.far else np.inf
