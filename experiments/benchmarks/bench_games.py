"""HPA*, Lazy Theta* and Polyanya, beside our own plainer searches. Whole calls are timed."""

import numpy as np

import searchkit as sk
from harness import Figure, benchmark, data, in_new_process, interleaved, seconds
from searchkit_problems import grids, mesh

GAME_MAPS = "AR0011SR", "Aftershock", "battleground", "brc202d", "den520d"
LARGE_MAPS = "Berlin_0_1024", "TheFrozenSea"
HUGE = """
import time
import searchkit as sk
from searchkit_problems import grids

def seconds(work, *arguments):
    began = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - began

small = grids.rooms((100, 100), moves=8).problem((0, 0), (99, 99), snap=True)
grids.hpa_star(small), sk.astar(small)
grid = grids.rooms((10_000, 10_000), moves=8)
print(seconds(grid.clusters), peak())
changes = []
for cell in (4095, 4096), (777, 8001), (9000, 123), (5555, 5555), (2048, 31):
    changes.append(seconds(grid.with_cells({cell: "#"}).clusters))
trips = ((90, 90), (9900, 9900)), ((9900, 90), (90, 9900)), ((5000, 90), (4000, 9900))
problems = [grid.problem(*trip, snap=True) for trip in trips]
assert all(grids.hpa_star(problem).cost for problem in problems)
print(max(changes), *(sum(seconds(s, p) for p in problems) / 3 for s in (grids.hpa_star, sk.astar)))
"""


def _all(search, problems):
    search(problems[0])
    return lambda: sum(seconds(search, problem) for problem in problems) / len(problems)


def _long_queries(name):
    grid = grids.read(data(f"grids/{name}.map"))
    trips = sorted(grids.read_scenarios(data(f"grids/{name}.map.scen")), key=lambda t: t.length)
    chosen = trips[len(trips) // 2 :: len(trips) // 100]
    return [grid.problem(trip.start, trip.goal, snap=True) for trip in chosen]


@benchmark
def hpa():
    excess = {}
    for name in GAME_MAPS + LARGE_MAPS:
        problems = _long_queries(name)
        costs = [(grids.hpa_star(each).cost, sk.astar(each).cost) for each in problems]
        excess[name] = 100 * np.mean([ours / best - 1 for ours, best in costs if best])
        if name in LARGE_MAPS:
            ratio, times = interleaved(_all(grids.hpa_star, problems), _all(sk.astar, problems), 3)
            yield Figure(f"HPA*, {name}", 1 / ratio, "× the speed of A*", times, least=10)
    worst = max(excess, key=excess.get)
    yield Figure(
        "HPA*'s mean excess, on the worst of seven maps", excess[worst], "%", worst, most=3
    )


@benchmark
def hpa_huge():
    build, peak, change, query, flat = in_new_process(HUGE)
    yield Figure("HPA*, 10,000²: the build", peak / 1e9, " GB", f"{build:.0f} s", most=4)
    times = f"{1000 * query:.0f} ms against {flat:.1f} s"
    yield Figure("HPA*, 10,000²: across", flat / query, "× the speed of A*", times, least=100)
    work, times = "HPA*, 10,000²: the dearest of five changed cells", f"{1000 * change:.1f} ms"
    yield Figure(work, 1000 * change / build, " thousandths of the build", times, most=1)


@benchmark
def any_angle():
    problems = _long_queries("brc202d")
    ratio, times = interleaved(_all(grids.lazy_theta_star, problems), _all(sk.astar, problems))
    yield Figure("Lazy Theta*, brc202d", ratio, "× the time of A*", times, most=5)
    surface = mesh.read(data("meshes/scene_mp_2p_01.mesh"))
    trips = mesh.read_scenarios(data("meshes/scene_mp_2p_01.mesh.scen"))[::4]
    problems = [surface.problem(trip.start, trip.goal) for trip in trips]
    ratio, times = interleaved(_all(mesh.polyanya, problems), _all(mesh.funnel, problems))
    yield Figure("Polyanya, scene_mp_2p_01", ratio, "× the time of the funnel", times, most=5)
