"""A search that a user writes on the kit, beside the built-in one."""

import os
import tempfile

import searchkit as sk
from bench_grids import queries
from harness import Figure, benchmark, in_new_process, interleaved, seconds
from searchkit.kit import Frontier, Tree, search
from searchkit_problems import tiles

FIRST_CALL = """
import time
import searchkit as sk
from searchkit_problems import tiles

began = time.perf_counter()
sk.astar(tiles.korf(12), "manhattan", engine="compiled", max_expanded=1)
print(time.perf_counter() - began)
"""


@search
def own_astar(tree: Tree, frontier: Frontier):
    for root in tree.roots():
        frontier.push(root, root.h, root.h)
    while frontier:
        node = frontier.pop()
        if tree.is_goal(node):
            return node
        for child in tree.expand(node):
            frontier.push(child, child.g + child.h, child.h)
    return None


def _all(method, problems, heuristic):
    return lambda: sum(seconds(method, each, heuristic, engine="compiled") for each in problems)


@benchmark
def own_search():
    grid, pairs = queries("brc202d")
    for name, problems, heuristic in (
        ("Korf 2, 5 and 6", [tiles.korf(number) for number in (2, 5, 6)], "manhattan"),
        ("brc202d", [grid.problem(*pair) for pair in pairs], None),
    ):
        own, ours = (method(problems[-1], heuristic).stats for method in (own_astar, sk.astar))
        assert (own.expanded, own.generated) == (ours.expanded, ours.generated)
        ratio, times = interleaved(*(_all(m, problems, heuristic) for m in (own_astar, sk.astar)))
        work = f"A user's guarded A*, {name}"
        yield Figure(work, 1 / ratio, "× the speed of `sk.astar`", times, least=0.9)


@benchmark
def cold_compile():
    def cold():
        with tempfile.TemporaryDirectory() as cache:
            return in_new_process(FIRST_CALL, env=os.environ | {"SEARCHKIT_CACHE": cache})[0]

    yield Figure("The first A* on tiles, from an empty cache", min(cold(), cold()), " s", most=8)
