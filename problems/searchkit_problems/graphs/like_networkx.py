"""`astar_path`, with networkx's arguments and habits."""

import functools
import math
from collections.abc import Callable, Iterator
from typing import Any

import searchkit as sk
from searchkit.toolkit import require
from searchkit_problems.graphs.edges import Name


def astar_path(
    G: Any,  # noqa: N803
    source: Name,
    target: Name,
    heuristic: Callable[[Name, Name], float] | None = None,
    weight: str | Callable[..., float | None] = "weight",
    *,
    cutoff: float | None = None,
) -> list[Name]:
    """`networkx.astar_path` on the Python engine, with its exceptions.

    A missing weight is 1, and a function that gives None hides its edge. For speed over many
    queries, convert once with `Graph.from_networkx`.
    """
    networkx = require("networkx", "astar_path")
    for role, node in ("Source", source), ("Target", target):
        if node not in G:
            raise networkx.NodeNotFound(f"{role} {node} is not in G")
    estimate = functools.cache(lambda node: heuristic(node, target) if heuristic else 0)
    is_multigraph, reached = G.is_multigraph(), {source: 0.0}

    def successors(node: Name) -> Iterator[tuple[float, Name]]:
        for other, data in G.adj[node].items():
            if callable(weight):
                cost = weight(node, other, data)
            else:
                cost = min(
                    each.get(weight, 1) for each in (data.values() if is_multigraph else [data])
                )
            if cost is None or (cutoff and reached[node] + cost + estimate(other) > cutoff):
                continue
            if cutoff:
                reached[other] = min(reached.get(other, math.inf), reached[node] + cost)
            yield cost, other

    problem = sk.problem(source, successors, goal=target, cost=lambda node, cost, other: cost)
    result = sk.astar(problem, estimate, tie_break="fifo")
    if result.status == sk.Status.MEMORY_LIMIT:
        raise MemoryError
    if result.path is None:
        raise networkx.NetworkXNoPath(f"Node {target} not reachable from {source}")
    return list(result.path)
