"""Build a contraction hierarchy (Geisberger, Sanders, Schultes and Delling, 2008).

Nodes are taken out one by one, the least important first. Where the only cheapest way between two
neighbours led through that node, a shortcut takes its place.
"""

from itertools import pairwise
from typing import Any

import numpy as np

from searchkit import InputError, compilable
from searchkit.toolkit import Heap, native, progress_bar
from searchkit_problems.graphs.rows import Rows

NONE = -1
OUT, IN = 0, 1  # an edge's end on side OUT is its head, and it is listed at its tail
_WITNESS_STEPS = 15, 400  # the nodes that a search for another way settles: in a trial, and really
_TOO_MANY_PAIRS = 10_000  # of neighbours, for a trial
_PIECE = 2_000_000  # steps of work between chances for Ctrl-C
_SORTED_ROWS = 1 << 15  # likewise
_MOST_SHORTCUTS = 30  # for each edge; a road network needs about one


@compilable(guard=False)
class _Builder:
    """Each node has a linked list of its remaining edges on each side."""

    def __init__(self, rows: Rows) -> None:
        count, sample = rows.count, rows.costs.dtype.type(0).item()
        self.far = 2**62 if rows.is_whole else np.inf
        self.zero = sample
        self.lists = np.full((count, 2), NONE, np.int32)
        self.ends = np.empty((0, 2), np.int32)
        self.next = np.empty((0, 2), np.int32)
        self.halves = np.empty((0, 2), np.int32)  # a shortcut's two edges, or NONE
        self.hops = np.empty(0, np.int32)
        self.costs = np.empty(0, rows.costs.dtype)
        self.ranks = np.full(count, NONE, np.int32)
        self.levels = np.zeros(count, np.int32)
        self.priorities = np.zeros(count)
        self.is_due = np.zeros(count, bool)  # for a new priority
        self.queue = Heap(0.0, 0, False)
        self.distances = np.full(count, self.far, rows.costs.dtype)
        self.touched = np.empty(count + 1, np.int32)
        self.is_target = np.zeros(count, bool)
        self.frontier = Heap(sample, 0, False)
        self.frontier.reserve(1 << 16)
        self.edges = self.rated = self.contracted = self.touches = self.work = 0
        self.needed = len(rows.heads)

    def make_room(self) -> None:
        if self.edges + self.needed > len(self.costs):
            size = (self.edges + self.needed) * 3 // 2
            for name in ("ends", "next", "halves", "hops", "costs"):
                old = getattr(self, name)
                setattr(self, name, np.resize(old, (size, *old.shape[1:])))
        self.queue.reserve(len(self.ranks) + 2 * self.needed)

    def connect(self, tail: int, head: int, cost: Any, first: int, second: int) -> None:
        edge = self.edges
        self.edges += 1
        self.ends[edge, OUT], self.ends[edge, IN], self.costs[edge] = head, tail, cost
        self.halves[edge, 0], self.halves[edge, 1] = first, second
        self.hops[edge] = 1 if first == NONE else min(self.hops[first] + self.hops[second], 2**29)
        self.next[edge, OUT], self.lists[tail, OUT] = self.lists[tail, OUT], edge
        self.next[edge, IN], self.lists[head, IN] = self.lists[head, IN], edge

    def unlist(self, node: int, side: int, other: int) -> None:
        before, edge = NONE, self.lists[node, side]
        while edge != NONE and self.ends[edge, side] != other:
            before, edge = edge, self.next[edge, side]
            self.work += 1
        if edge != NONE and before == NONE:
            self.lists[node, side] = self.next[edge, side]
        elif edge != NONE:
            self.next[before, side] = self.next[edge, side]

    def listed(self, node: int, side: int) -> Any:
        edge = self.lists[node, side]
        while edge != NONE:
            yield edge, self.ends[edge, side]
            edge = self.next[edge, side]

    def degree(self, node: int, side: int) -> int:
        count = 0
        for _ in self.listed(node, side):
            count += 1
        return count

    def look_for_witnesses(
        self, source: int, avoided: int, limit: Any, targets: int, steps: int
    ) -> None:
        """Dijkstra's algorithm, cut short. A distance that is too high only costs a shortcut."""
        distances, frontier = self.distances, self.frontier
        for place in range(self.touches):
            distances[self.touched[place]] = self.far
        frontier.clear()
        distances[source], self.touched[0], self.touches = 0, source, 1
        frontier.push(distances[source], 0, source)
        while steps and targets and not frontier.is_empty():
            node, distance = frontier.first(), frontier.least()[0]
            frontier.drop_first()
            if distance > distances[node]:
                continue
            steps -= 1
            targets -= self.is_target[node]
            for edge, head in self.listed(node, OUT):
                self.work += 1
                reached = distance + self.costs[edge]
                if reached <= limit and reached < distances[head] and head != avoided:
                    self.touched[self.touches] = head
                    self.touches += distances[head] == self.far
                    distances[head] = reached
                    if frontier.spare() > 0:
                        frontier.push(reached, 0, head)

    def bypass(self, node: int, is_real: bool) -> float:
        """Find the shortcuts that taking a node out needs. Add them, or give its priority."""
        longest, targets, removed_hops = self.zero, 0, 0
        for edge, _ in self.listed(node, OUT):
            longest, targets = max(longest, self.costs[edge]), targets + 1
            removed_hops += self.hops[edge]
        sources = self.degree(node, IN)
        if sources * targets > _TOO_MANY_PAIRS and not is_real:
            return float(self.levels[node] + sources * targets)
        for _, head in self.listed(node, OUT):
            self.is_target[head] = True
        added = added_hops = 0
        for first, tail in self.listed(node, IN):
            removed_hops += self.hops[first]
            steps = _WITNESS_STEPS[int(is_real)]
            self.look_for_witnesses(tail, node, self.costs[first] + longest, targets, steps)
            for second, head in self.listed(node, OUT):
                cost = self.costs[first] + self.costs[second]
                if cost < self.distances[head]:
                    added, added_hops = added + 1, added_hops + self.hops[first] + self.hops[second]
                    if is_real:  # any edge between these two is dearer, or it were a witness
                        self.unlist(tail, OUT, head)
                        self.unlist(head, IN, tail)
                        self.connect(tail, head, cost, first, second)
        for _, head in self.listed(node, OUT):
            self.is_target[head] = False
        growth = added / max(sources + targets, 1) + added_hops / max(removed_hops, 1)
        return float(self.levels[node] + 4 * growth)


@native
def _load(builder: _Builder, tails: Any, heads: Any, costs: Any) -> None:
    for edge in range(len(tails)):
        builder.connect(tails[edge], heads[edge], costs[edge], NONE, NONE)


def _rate(builder: _Builder, node: int) -> None:
    priority = builder.bypass(node, False)
    if priority != builder.priorities[node] or node >= builder.rated:
        builder.priorities[node] = priority
        builder.queue.push(priority, 0, node)


@native
def _advance(builder: _Builder) -> None:
    """Work for a while, or until there is too little room for the next node."""
    queue, builder.work = builder.queue, 0
    while builder.rated < len(builder.ranks) and builder.work < _PIECE:
        _rate(builder, builder.rated)
        builder.rated += 1
    while builder.work < _PIECE and not queue.is_empty():
        node = queue.first()
        if builder.ranks[node] != NONE or queue.least()[0] != builder.priorities[node]:
            queue.drop_first()
            continue
        builder.needed = (builder.degree(node, OUT) + 1) * (builder.degree(node, IN) + 1)
        if builder.needed > min(len(builder.costs) - builder.edges, queue.spare()):
            return
        builder.bypass(node, True)
        builder.ranks[node] = builder.contracted
        builder.contracted += 1
        for side in range(2):
            for _, other in builder.listed(node, side):
                builder.unlist(other, 1 - side, node)
                builder.levels[other] = max(builder.levels[other], builder.levels[node] + 1)
                builder.is_due[other] = True
        for side in range(2):
            for _, other in builder.listed(node, side):
                if builder.is_due[other]:
                    builder.is_due[other] = False
                    _rate(builder, other)


@native
def _kept(builder: _Builder, is_kept: Any) -> None:
    """A node's lists are as they were when it was taken out: they hold its edges upward."""
    for node in range(len(builder.ranks)):
        for side in range(2):
            for edge, _ in builder.listed(node, side):
                is_kept[edge] = True


def _simple_edges(rows: Rows) -> Any:
    """No loops, and the cheapest of parallel edges. The rows are sorted some at a time."""
    chosen = []
    for first, end in pairwise([*rows.first[:-1:_SORTED_ROWS], len(rows.heads)]):
        keys = (column[first:end] for column in (rows.costs, rows.heads, rows.tails))
        order = first + np.lexsort(tuple(keys))
        tails, heads = rows.tails[order], rows.heads[order]
        is_first = np.diff(tails, prepend=NONE) | np.diff(heads, prepend=NONE) != 0
        chosen.append(order[is_first & (tails != heads)])
    return np.concatenate(chosen)


def contract(rows: Rows) -> dict[str, Any]:
    """Each node's rank; and each edge's tail, head, cost, and halves if it is a shortcut."""
    rows.require_room("a contraction hierarchy")
    chosen = _simple_edges(rows)
    builder = _Builder(rows)
    builder.make_room()
    _load(builder, rows.tails[chosen], rows.heads[chosen], rows.costs[chosen])
    with progress_bar("contracting", rows.count, "nodes") as bar:
        while builder.contracted < rows.count:
            if builder.edges + builder.needed > min(_MOST_SHORTCUTS * len(chosen) + 10**7, 2**30):
                raise InputError(
                    "this graph needs too many shortcuts to be contracted; use landmarks"
                )
            builder.make_room()
            _advance(builder)
            bar.advance(builder.contracted)
    is_kept = np.zeros(builder.edges, bool)
    _kept(builder, is_kept)
    renumbered = np.append(np.cumsum(is_kept) - 1, NONE).astype(np.int32)
    kept = np.flatnonzero(is_kept)
    return {
        "ranks": builder.ranks,
        "tails": builder.ends[kept, IN],
        "heads": builder.ends[kept, OUT],
        "costs": builder.costs[kept],
        "halves": renumbered[builder.halves[kept]],
    }
