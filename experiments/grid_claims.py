"""What textbooks and tutorials say about searching grids, on seeded maps."""

from functools import partial

import attrs
import numpy as np
from scipy import ndimage

import searchkit as sk
from lab import Lab, chart, within
from searchkit_problems import grids


def query(grid, seed):
    """Two cells of the largest component, and the share of all pairs that are connected."""
    labels, _ = ndimage.label(~grid.walls)  # avoiding corners, eight moves join no more than four
    sizes = np.bincount(labels.ravel())[1:]
    cells = np.argwhere(labels == sizes.argmax() + 1)
    start, goal = np.random.default_rng(seed).choice(cells, 2, replace=False)
    return grid.problem(start, goal), (sizes**2).sum() / sizes.sum() ** 2


def queries(count, side, density, moves):
    maps = (
        grids.random_walls((side, side), density, seed=seed, moves=moves) for seed in range(count)
    )
    return [query(grid, seed)[0] for seed, grid in enumerate(maps)]


def effort(report, label):
    summary = report.summary().reset_index()
    summary["method"] = summary["method"].str.removeprefix("astar, ")
    names = {"method": label, "suboptimality": "cost over the best", "expanded": "mean expanded"}
    return summary[list(names)].rename(columns=names)


def walls(lab):
    side, problems, connected = lab.size(200, 30), {}, {}
    for percent in lab.size(range(0, 51, 5), [0, 50]):
        for seed in range(lab.size(100, 5)):
            grid = grids.random_walls((side, side), percent / 100, seed=seed)
            problems[f"{percent}/{seed}"], share = query(grid, seed)
            connected.setdefault(percent, []).append(share)
    searches = {"ucs": sk.ucs, "h-lifo": sk.astar, "fifo": partial(sk.astar, tie_break="fifo")}
    runs = lab.study("walls", problems, searches).runs
    means = runs.pivot_table("expanded", runs.instance.str.split("/").str[0].astype(int), "search")
    shares = {
        f"A*, ties by {ties}": 100 * means[ties] / means["ucs"] for ties in ("h-lifo", "fifo")
    }
    rows = {
        "walls, %": means.index,
        "connected pairs, %": [100 * np.mean(each) for each in connected.values()],
    }
    lab.table(
        "walls",
        rows
        | {"Dijkstra's cells": means["ucs"]}
        | {f"{k}, % of them": v for k, v in shares.items()},
    )
    curves = {name: (means.index, share) for name, share in shares.items()}
    lab.picture("walls", chart("walls, % of the cells", "expanded, % of Dijkstra's", curves))
    assert all(share.iloc[0] < share.iloc[-1] <= 100 for share in shares.values())


def mazes(lab):
    side = lab.size(201, 21)
    problems = [
        query(grids.maze((side, side), seed=seed), seed)[0] for seed in range(lab.size(100, 5))
    ]
    report = lab.study("mazes", problems, [sk.ucs, sk.greedy, sk.astar])
    assert (lab.table("mazes", effort(report, "search"))["cost over the best"] == 1).all()


def greedy_paths(lab):
    kinds = lab.size([(10, 20), (10, 30), (20, 20), (20, 30), (40, 30)], [(20, 30)])
    problems = {
        f"{side} × {side}, {percent}% walls/{number}": problem
        for side, percent in kinds
        for number, problem in enumerate(queries(lab.size(1000, 20), side, percent / 100, 4))
    }
    runs = lab.study("greedy", problems, [sk.astar, sk.greedy]).runs.query("search == 'greedy'")
    longer = (runs.cost > runs.best_cost).groupby(runs.instance.str.split("/").str[0]).mean()
    lab.table("greedy_paths", {"maps": longer.index, "greedy's path is longer, %": 100 * longer})


@attrs.frozen
class Scaled(sk.Heuristic):
    """The problem's heuristic times a factor."""

    factor: float

    def bind(self, problem):
        return Times(problem.heuristics()[problem.default_heuristic].bind(problem), self.factor)


@sk.compilable
@attrs.frozen
class Times(sk.Heuristic):
    inner: sk.Heuristic
    factor: float

    def estimate(self, state):
        return self.factor * self.inner.estimate(state)


def open_maps(lab):
    count, side = lab.size(100, 5), lab.size(200, 30)
    eight = queries(count, side, 0.2, 8)
    names = ["zero", "chebyshev", "euclidean", "octile", "manhattan"]
    lab.table(
        "grid_heuristics", effort(lab.study("heuristics", eight, [sk.astar], names), "heuristic")
    )

    weights = lab.size([1, 1.05, 1.1, 1.25, 1.5, 2, 3, 5, 10], [1, 2])
    searches = {str(weight): partial(sk.weighted_astar, weight=weight) for weight in weights}
    table = lab.table("weights", effort(lab.study("weights", eight, searches), "weight"))
    assert (table["cost over the best"] <= weights).all()
    curve = table["mean expanded"], 100 * (table["cost over the best"] - 1)
    figure = chart("mean expanded", "mean excess cost, %", {"weighted A*": curve}, xscale="log")
    for weight, *point in zip(weights, *curve, strict=True):
        figure.axes[0].annotate(f"{weight:g}", point, (5, 4), textcoords="offset points")
    lab.picture("weights", figure)

    searches = {
        ties: partial(sk.astar, tie_break=ties) for ties in ("h-lifo", "h-fifo", "lifo", "fifo")
    }
    report = lab.study(
        "ties", queries(count, side, 0.1, 4), searches, {"h": None, "1.001 h": Scaled(1.001)}
    )
    lab.table("ties", effort(report, "ties, heuristic"))


def jumps(lab):
    problems = {
        f"200 × 200, 20% walls/{n}": p for n, p in enumerate(queries(lab.size(100, 5), 200, 0.2, 8))
    }
    for name in lab.size(["random512-10-0", "maze512-32-0", "brc202d", "Berlin_0_1024"], []):
        grid = grids.read(lab.data(f"grids/{name}.map"))
        scenarios = grids.read_scenarios(lab.data(f"grids/{name}.map.scen"))
        for number, each in enumerate(scenarios[:: len(scenarios) // 100]):
            problems[f"{name}/{number}"] = grid.problem(each.start, each.goal)
    runs = lab.study("jumps", problems, [sk.astar, grids.jps]).runs
    runs["map"] = runs.instance.str.split("/").str[0]
    sums = runs.pivot_table(["expanded", "seconds"], "map", "search", "sum", sort=False)
    ratios = {
        f"A* over JPS: {name}": sums[name, "astar"] / sums[name, "jps"]
        for name in ("expanded", "seconds")
    }
    lab.table("jumps", {"map": sums.index, **ratios})


def check(lab):
    """What the docs say of the full tables."""
    shares = lab.result("walls")["A*, ties by fifo, % of them"]
    assert shares.loc[:30].round().between(13, 23).all() and within(shares.loc[40:], 50, 15)
    expanded = lab.result("mazes")["mean expanded"]
    assert within(expanded["astar"], expanded["ucs"], 5)
    assert within(expanded["greedy"], expanded["ucs"] * 2 / 3, 5)
    longer = lab.result("greedy_paths")["greedy's path is longer, %"]
    assert longer.between(7, 13).tolist() == longer.index.str.startswith("10 × 10").tolist()
    heuristics = lab.result("grid_heuristics")
    assert heuristics.index[heuristics["cost over the best"] > 1].tolist() == ["manhattan"]
    ties = lab.result("ties")["mean expanded"]
    assert ties["fifo, 1.001 h"] == ties["h-fifo, h"] == ties["h-fifo, 1.001 h"]
    assert ties["lifo, 1.001 h"] == ties["h-lifo, h"] == ties["h-lifo, 1.001 h"]
    gains = lab.result("jumps")["A* over JPS: expanded"]
    assert gains["random512-10-0"] < 3 and gains["maze512-32-0"] > 100


def main(lab):
    for part in walls, mazes, greedy_paths, open_maps, jumps:
        part(lab)
    check(lab)


if __name__ == "__main__":
    main(Lab())
