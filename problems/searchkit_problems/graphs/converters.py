"""Other libraries' graphs, as `Edges`."""

import contextlib
from typing import Any

import attrs

from searchkit import InputError
from searchkit.toolkit import brief
from searchkit_problems.graphs.edges import Edges
from searchkit_problems.graphs.geometry import points_of

_GEOGRAPHIC = (("lon", "lat"), ("longitude", "latitude"))


def from_networkx(graph: Any, weight: str | None) -> Edges:
    if not hasattr(graph, "is_multigraph"):
        raise InputError(f"{brief(graph)} is not a networkx graph")
    edges = list(graph.edges(data=True))
    defaults = graph.graph.get("edge_default", {})
    if weight is None:
        has_weight = "weight" in defaults or any("weight" in data for _, _, data in edges)
        weight = "weight" if has_weight else "length"
    triples = [(u, v, _parsed(data.get(weight, defaults.get(weight)))) for u, v, data in edges]
    if edges and all(cost is None for _, _, cost in triples):
        offered = ", ".join(sorted({str(key) for _, _, data in edges for key in data})) or "none"
        raise InputError(f"missing cost: no edge has {weight!r}; choose weight= from: {offered}")
    named = Edges.named(triples, graph.nodes, both_ways=not graph.is_directed())
    nodes = graph.nodes(data=True)
    for keys in (("x", "y"), *_GEOGRAPHIC, ("pos",)):
        if nodes and all(key in data for _, data in nodes for key in keys):
            places = {name: [data[key] for key in keys] for name, data in nodes}
            places = {name: pos[0] if len(pos) == 1 else pos for name, pos in places.items()}
            if any(isinstance(pos, str) or len(pos) != 2 for pos in places.values()):
                break
            crs = str(graph.graph.get("crs", "")).lower()
            geographic = keys in _GEOGRAPHIC or crs.endswith(":4326") or "longlat" in crs
            return attrs.evolve(named, points=points_of(named.names, places), geographic=geographic)
    return named


def _parsed(cost: Any) -> Any:
    """GraphML, as OSMnx writes it, has numbers as text."""
    for kind in (int, float) if isinstance(cost, str) else ():
        with contextlib.suppress(ValueError):
            return kind(cost)
    return cost


def from_scipy(matrix: Any, directed: bool) -> Edges:
    if not hasattr(matrix, "tocoo") or matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise InputError(f"a graph is a square sparse matrix, not {brief(matrix)}")
    entries = matrix.tocoo(copy=True)
    entries.sum_duplicates()
    return Edges(
        names=range(matrix.shape[0]),
        tails=entries.row,
        heads=entries.col,
        costs=entries.data,
        both_ways=not directed,
    )
