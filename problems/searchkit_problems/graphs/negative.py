"""Bellman and Ford's algorithm, for graphs with negative costs."""

import math
import time
from collections.abc import Generator, Iterator, Sequence
from itertools import pairwise
from typing import Any

import attrs
import numpy as np

import searchkit as sk
from searchkit.toolkit import blind, brief, checked_result, native, progress_bar, settings
from searchkit_problems.graphs.edges import Name
from searchkit_problems.graphs.problem import GraphProblem, graph_problem
from searchkit_problems.graphs.rows import Rows

_NONE = -1
_PIECE = 1 << 19  # nodes and edges between looks at the limits, and chances for Ctrl-C
_TOLERANCE = 2.0**-36  # a cycle whose costs cancel but for this share of them is not negative
_EASINGS = 0.0, 2.0**-48, 4 * _TOLERANCE  # shares taken off negative costs, to mend such cycles
_NOISE = 2.0**-40  # of the errors that are kept: above what rounding does to those in turn
_SUM, _ERROR = 0, 1


class NegativeCycleError(sk.InputError):
    """A start leads to a cycle of negative cost. `nodes` lists it, and ends where it begins."""

    nodes: Sequence[Name] = ()


@sk.compilable(guard=False)
class _Labels:
    """The best way that is known to each node.

    A distance is a sum and the error of its rounding, so that a small cost is not lost between
    two huge ones that cancel. Integers have no error.
    """

    def __init__(self, rows: Rows) -> None:
        self.rows = rows
        self.far = 2**62 if rows.is_whole else math.inf
        self.noise = 0 if rows.is_whole else _NOISE
        self.distances = np.empty((rows.count, 2), rows.costs.dtype)
        self.parents, self.walks = np.empty((2, rows.count), np.int32)
        self.is_due = np.zeros(rows.count, bool)
        self.expanded = self.generated = self.rounds = 0

    def cheapest(self, nodes: Any) -> tuple[int, Any]:
        """One of these nodes with the least distance, and that. Infinity if none was reached."""
        distances = self.distances[nodes].sum(axis=1)
        least = distances.min().item()
        return int(nodes[distances.argmin()]), least if least < self.far else math.inf


@native
def _expand(labels: _Labels, costs: Any, first: int, end: int) -> None:
    """Expand each node of a range whose distance has fallen."""
    rows, distances, is_due = labels.rows, labels.distances, labels.is_due
    expanded = generated = 0
    for node in range(first, end):
        if is_due[node]:
            is_due[node] = False
            expanded += 1
            generated += rows.first[node + 1] - rows.first[node]
            distance, old_error = distances[node, _SUM], distances[node, _ERROR]
            for edge in range(rows.first[node], rows.first[node + 1]):
                head, reached = rows.heads[edge], distance + costs[edge]
                added = reached - distance  # Knuth's two-sum
                error = old_error + ((distance - (reached - added)) + (costs[edge] - added))
                gain = (distances[head, _SUM] - reached) + (distances[head, _ERROR] - error)
                if gain > labels.noise * (abs(error) + abs(old_error)):
                    distances[head, _SUM], distances[head, _ERROR] = reached, error
                    labels.parents[head], is_due[head] = node, True
    labels.expanded += expanded
    labels.generated += generated


@native
def _on_cycle(parents: Any, walks: Any, first: int, end: int) -> int:
    """A node on a cycle of parents. There is one, in time, just if some cycle is negative."""
    for walk in range(first, end):
        node = walk
        while node != _NONE and walks[node] == _NONE:
            walks[node], node = walk, parents[node]
        if node != _NONE and walks[node] == walk:
            return node
    return _NONE


def _search(labels: _Labels, route: GraphProblem) -> Iterator[None]:
    """Settle all distances, and yield before each piece of work that is left."""
    rows = labels.rows
    for easing in _EASINGS:
        costs = np.maximum(rows.costs, rows.costs * (1 - easing)) if easing else rows.costs
        cycle = yield from _rounds(labels, costs, list(route._sources))
        if not cycle:
            return
        steps = _costs_along(rows, cycle)
        if rows.is_whole or math.fsum(steps) < -_TOLERANCE * sum(map(abs, steps)):
            break
    raise _cycle_error(list(map(route.decode, cycle)))


def _rounds(labels: _Labels, costs: Any, sources: list[int]) -> Generator[None, None, list[int]]:
    """Search from scratch with these costs. Return the nodes of a negative cycle, if any."""
    rows = labels.rows
    work = rows.first + np.arange(rows.count + 1)
    firsts = np.unique(work.searchsorted(range(0, work[-1], _PIECE), "right") - 1)
    pieces = list(pairwise([*firsts.tolist(), rows.count]))
    labels.distances[:], labels.parents[:], labels.is_due[:] = (labels.far, 0), _NONE, False
    labels.distances[sources], labels.is_due[sources] = 0, True
    labels.generated += len(set(sources))
    while labels.is_due.any():
        for piece in pieces:
            yield
            _expand(labels, costs, *piece)
        labels.rounds += 1
        labels.walks[:] = _NONE
        for number, piece in enumerate(pieces):
            if number:
                yield
            if (node := _on_cycle(labels.parents, labels.walks, *piece)) != _NONE:
                return _back_from(node, labels.parents)
    return []


@attrs.frozen(eq=False, repr=False)
class _Signed(GraphProblem):
    """The same query, for the replay of a path whose costs may be negative and may cancel."""

    @property
    def starts(self) -> tuple[int, ...]:
        return self._sources

    def replay(self, states: Sequence[int]) -> tuple[float, Sequence[Name], Sequence[int]]:
        cost, path, actions = GraphProblem.replay(self, states)
        if not self._rows.is_whole:
            cost = math.fsum(_costs_along(self._rows, states))
        return cost, path, actions


@blind
def bellman_ford(problem: sk.Problem, heuristic: Any = None, **options: Any) -> sk.Result:
    """The optimal path on a graph that was made with `allow_negative=True`.

    It raises `NegativeCycleError` if a start leads to a negative cycle. No heuristic is evaluated,
    it is always compiled, and limits are checked after every half million nodes and edges.
    """
    route = graph_problem(problem, "bellman_ford")
    rows = route._rows
    rows.require_room("bellman_ford")
    labels = _Labels(rows)
    _expand(labels, rows.costs, 0, 0)  # so that loading the code is not timed
    _on_cycle(labels.parents, labels.walks, 0, 0)
    began, limit = time.perf_counter(), None
    with settings(options) as chosen, progress_bar("Bellman-Ford", None, "nodes") as bar:
        for _ in _search(labels, route):
            is_spent = labels.expanded >= chosen.max_expanded and labels.is_due.any()
            if is_spent or time.perf_counter() - began >= chosen.max_seconds:
                limit = "node_limit" if is_spent else "time_limit"
                break
            bar.advance(labels.expanded)
    stats = sk.Stats(
        expanded=labels.expanded,
        generated=labels.generated,
        stored=int((labels.distances[:, _SUM] < labels.far).sum()),
        extra={"rounds": labels.rounds},
        seconds=time.perf_counter() - began,
    )
    if limit:
        return sk.Result(
            status=limit, stopped_by=limit, lower_bound=-np.inf, engine="compiled", stats=stats
        )
    goal, least = labels.cheapest(route.goals)
    states = _back_from(goal, labels.parents) if least < math.inf else None
    if rows.least < 0:
        route = _Signed(*attrs.astuple(route, recurse=False))
    return checked_result(route, states, None, stats, least, engine="compiled")


def _costs_along(rows: Rows, nodes: Sequence[int]) -> list[float]:
    costs: list[float] = rows.costs[rows.cheapest_along(np.array(nodes))].tolist()
    return costs


def _back_from(last: int, parents: Any) -> list[int]:
    """The nodes that lead to this one: from a start, or round its cycle."""
    nodes = [last]
    while parents[nodes[-1]] != _NONE and (len(nodes) == 1 or nodes[-1] != last):
        nodes.append(int(parents[nodes[-1]]))
    return nodes[::-1]


def _cycle_error(names: Sequence[Name]) -> NegativeCycleError:
    shown = " -> ".join(name if isinstance(name, str) else brief(name) for name in names[:30])
    error = NegativeCycleError(f"negative cycle: {shown}{' -> ...' * (len(names) > 30)}")
    error.nodes = tuple(names)
    return error
