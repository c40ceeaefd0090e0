"""The straight line on small random graphs, and four methods on New York by Dijkstra rank."""

import numpy as np

import searchkit as sk
from lab import Lab, chart
from searchkit_problems import graphs


def random_graph(seed, count=20):
    """Points in a square, each joined to its three nearest, at 1 to 2 times the distance."""
    chance = np.random.default_rng(seed)
    points = chance.random((count, 2))
    spans = np.linalg.norm(points[:, np.newaxis] - points, axis=2)
    edges = [
        (a, int(b), spans[a, b] * chance.uniform(1, 2))
        for a in range(count)
        for b in spans[a].argsort()[1:4]
    ]
    return graphs.Graph.from_edges(edges, False, dict(enumerate(points)))


def small_graphs(lab):
    problems = [random_graph(seed).problem(0, 1) for seed in range(lab.size(4000, 30))]
    runs = lab.study("graphs", problems, [sk.ucs, sk.astar], ["straight-line"]).runs
    cost, expanded = (
        runs.pivot(index="instance", columns="search", values=v) for v in ("cost", "expanded")
    )
    has_path = cost.ucs.notna()
    assert (
        np.allclose(cost.ucs, cost.astar, equal_nan=True) and (expanded.astar <= expanded.ucs).all()
    )
    row = {
        "graphs": len(cost),
        "with a path": has_path.sum(),
        "A* optimal": np.isclose(cost.ucs, cost.astar).sum(),
        "A* expands fewer": (expanded.astar < expanded.ucs).sum(),
        "A* expands more": (expanded.astar > expanded.ucs).sum(),
        "mean share, %": 100 * (expanded.astar / expanded.ucs)[has_path].mean(),
    }
    lab.table("small_graphs", [row])


def new_york(lab):
    graph = graphs.read(
        lab.data("roads/USA-road-d.NY.gr.gz"), lab.data("roads/USA-road-d.NY.co.gz")
    )
    problems = {}
    for start in (
        np.random.default_rng(0).choice(graph.nodes, lab.size(100, 2), replace=False).tolist()
    ):
        nodes, distances, _ = sk.explore(graph.problem(start, start)).arrays()
        ranked = nodes[distances.argsort(kind="stable")]
        for power in lab.size(range(6, 19), [12]):
            problems[f"{2**power}/{start}"] = graph.problem(start, graph.nodes[ranked[2**power]])
    report = lab.study(
        "new-york", problems, [sk.ucs, sk.astar, graphs.ch], ["straight-line", "landmarks"]
    )
    runs = report.runs.assign(rank=report.runs.instance.str.split("/").str[0].astype(int))
    medians = runs.pivot_table("expanded", "rank", "method", "median")[runs.method.unique()]
    lab.table("new_york", medians[::2].reset_index())
    curves = {method: (medians.index, medians[method]) for method in medians}
    lab.picture(
        "new_york_ranks",
        chart("Dijkstra rank of the goal", "median expanded", curves, xscale="log", yscale="log"),
    )
    assert (medians.idxmax(axis=1) == "ucs")[medians.index >= 1024].all()


def check(lab):
    """What the docs say of the full tables."""
    small = lab.result("small_graphs").loc[4000]
    assert small["A* optimal"] == small["with a path"] and not small["A* expands more"]
    assert 4000 - small["A* expands fewer"] == 630
    medians = lab.result("new_york")
    assert (medians["ucs"] == medians.index + 1).all()
    assert (medians.loc[1024:].diff(axis=1).iloc[:, 1:] < 0).all(axis=None)  # each beats the last


def main(lab):
    small_graphs(lab)
    new_york(lab)
    check(lab)


if __name__ == "__main__":
    main(Lab())
