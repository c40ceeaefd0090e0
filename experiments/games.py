"""Any-angle paths on the same maps, and HPA* against the size of its clusters."""

import time

import numpy as np

import searchkit as sk
from lab import Lab, chart
from searchkit_problems import grids, mesh


def long_trips(lab, name):
    """The map, and evenly spread scenarios from its longer half."""
    trips = sorted(grids.read_scenarios(lab.data(f"grids/{name}.map.scen")), key=lambda t: t.length)
    places = np.linspace(len(trips) // 2, len(trips) - 1, lab.size(50, 2)).astype(int)
    return grids.read(lab.data(f"grids/{name}.map")), [trips[place] for place in places]


def timed(search, problems, **options):
    """The costs, and the mean milliseconds of a whole call."""
    search(problems[0], **options)
    began = time.perf_counter()
    costs = np.array([search(problem, **options).cost for problem in problems])
    return costs, 1000 * (time.perf_counter() - began) / len(problems)


def any_angle(lab):
    rows = []
    for name in lab.size(["den520d", "brc202d", "Berlin_0_1024", "random512-10-0"], ["arena"]):
        grid, trips = long_trips(lab, name)
        surface = mesh.Mesh.from_grid(grid)
        on_mesh = [surface.problem(trip.start[::-1], trip.goal[::-1]) for trip in trips]
        on_grid = [grid.problem(trip.start, trip.goal) for trip in trips]
        searches = sk.astar, grids.smoothed_astar, grids.theta_star, grids.lazy_theta_star
        found = {search.__name__: timed(search, on_grid) for search in searches}
        found["polyanya"] = shortest, _ = timed(mesh.polyanya, on_mesh)
        for search, (costs, ms) in found.items():
            assert (costs >= shortest * (1 - 1e-9)).all()
            excess = 100 * np.mean(costs / shortest - 1)
            rows.append({"map": name, "search": search, "excess length, %": excess, "ms": ms})
    lab.table("any_angle", rows)


def clusters(lab):
    rows, curves = [], {}
    for name in lab.size(["brc202d", "Berlin_0_1024", "TheFrozenSea"], ["arena"]):
        grid, trips = long_trips(lab, name)
        problems = [grid.problem(trip.start, trip.goal) for trip in trips]
        best, flat_ms = timed(sk.astar, problems)
        grid.clusters(2, 1)  # compiles
        for size in (sizes := lab.size([4, 8, 16, 32, 64], [8])):
            began = time.perf_counter()
            grid.clusters(size)
            row = {"map": name, "cluster": size, "build, s": time.perf_counter() - began}
            costs, ms = timed(grids.hpa_star, problems, cluster=size)
            excess = 100 * np.mean(costs / best - 1)
            rows.append(row | {"excess length, %": excess, "times A*'s speed": flat_ms / ms})
        curves[name] = sizes, [row["times A*'s speed"] for row in rows[-len(sizes) :]]
    assert lab.table("clusters", rows)["excess length, %"].between(-1e-9, 3).all()
    figure = chart("side of a cluster", "times A*'s speed", curves, xscale="log")
    figure.axes[0].set_xticks(sizes, sizes)
    figure.axes[0].minorticks_off()
    lab.picture("clusters", figure)


def main(lab):
    any_angle(lab)
    clusters(lab)


if __name__ == "__main__":
    main(Lab())
