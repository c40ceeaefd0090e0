"""Bellman and Ford's algorithm, for graphs with negative costs."""

import time
from collections.abc import Sequence
from typing import Any

import numpy as np

import searchkit as sk
from searchkit.toolkit import blind, brief, checked_result, native, progress_bar, settings
from searchkit_problems.graphs.edges import Name
from searchkit_problems.graphs.problem import graph_problem
from searchkit_problems.graphs.rows import Rows

_NONE = -1
_TOLERANCE = 2.0**-36  # so that rounding makes no cycle of cost 0 negative


class NegativeCycleError(sk.InputError):
    """A start leads to a cycle of negative cost. `nodes` lists it, and ends where it begins."""

    nodes: Sequence[Name] = ()


@native
def _round(
    rows: Rows, distances: Any, parents: Any, is_due: Any, tolerance: Any
) -> tuple[int, int]:
    """Expand each node whose distance has fallen. Count them and their edges."""
    expanded = generated = 0
    for node in range(rows.count):
        if is_due[node]:
            is_due[node] = False
            expanded += 1
            for edge in range(rows.first[node], rows.first[node + 1]):
                head, reached = rows.heads[edge], distances[node] + rows.costs[edge]
                generated += 1
                if reached + tolerance * (abs(reached) + abs(rows.costs[edge])) < distances[head]:
                    distances[head], parents[head], is_due[head] = reached, node, True
    return expanded, generated


@native
def _on_cycle(parents: Any, walks: Any) -> int:
    """A node on a cycle of parents. There is one, in time, just if some cycle is negative."""
    walks[:] = _NONE
    for first in range(len(parents)):
        node = first
        while node != _NONE and walks[node] == _NONE:
            walks[node], node = first, parents[node]
        if node != _NONE and walks[node] == first:
            return node
    return _NONE


@blind
def bellman_ford(problem: sk.Problem, heuristic: Any = None, **options: Any) -> sk.Result:
    """The optimal path on a graph that was made with `allow_negative=True`.

    It raises `NegativeCycleError` if a start leads to a negative cycle. No heuristic is evaluated,
    it is always compiled, and limits are checked between rounds.
    """
    route = graph_problem(problem, "bellman_ford")
    rows, sources = route._rows, list(route._sources)
    rows.require_room("bellman_ford")
    far, tolerance = (2**62, 0) if rows.is_whole else (np.inf, _TOLERANCE)
    distances, parents = np.full(rows.count, far), np.full(rows.count, _NONE)
    is_due, walks = np.zeros(rows.count, bool), np.empty(rows.count, int)
    _round(rows, distances, parents, is_due, tolerance)  # so that loading the code is not timed
    _on_cycle(parents, walks)
    distances[sources], is_due[sources] = 0, True
    began, expanded, generated, rounds, limit = time.perf_counter(), 0, len(set(sources)), 0, None
    with settings(options) as chosen, progress_bar("Bellman-Ford", None, "nodes") as bar:
        while is_due.any():
            if expanded >= chosen.max_expanded or time.perf_counter() - began >= chosen.max_seconds:
                limit = "node_limit" if expanded >= chosen.max_expanded else "time_limit"
                break
            nodes, edges = _round(rows, distances, parents, is_due, tolerance)
            expanded, generated, rounds = expanded + nodes, generated + edges, rounds + 1
            if (node := _on_cycle(parents, walks)) != _NONE:
                raise _cycle_error([route.decode(each) for each in _back_from(node, parents)])
            bar.advance(expanded)
    stats = sk.Stats(
        expanded=expanded,
        generated=generated,
        stored=int((distances < far).sum()),
        extra={"rounds": rounds},
        seconds=time.perf_counter() - began,
    )
    if limit:
        return sk.Result(
            status=limit, stopped_by=limit, lower_bound=-np.inf, engine="compiled", stats=stats
        )
    goal = int(route.goals[distances[route.goals].argmin()])
    states = _back_from(goal, parents) if distances[goal] < far else None
    return checked_result(problem, states, None, stats)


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
