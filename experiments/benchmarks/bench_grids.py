"""Moving AI maps, beside `baselines/grid.c` and the libraries that install with pip."""

import math

import numpy as np

import searchkit as sk
from harness import Figure, baseline, benchmark, data, interleaved, peer, seconds
from searchkit_problems import grids


def queries(name, count=200):
    """The map, and evenly spread scenarios."""
    scenarios = grids.read_scenarios(data(f"grids/{name}.map.scen"))
    chosen = [scenarios[n] for n in np.linspace(0, len(scenarios) - 1, count).astype(int)]
    return grids.read(data(f"grids/{name}.map")), [(each.start, each.goal) for each in chosen]


def _calls(grid, pairs):
    return lambda: sum(seconds(lambda pair=pair: sk.astar(grid.problem(*pair))) for pair in pairs)


@benchmark
def grid_c():
    for name, jps_target in ("brc202d", 20), ("Berlin_0_1024", 100):
        grid, pairs = queries(name)
        lines = [(*start[::-1], *goal[::-1]) for start, goal in pairs]
        costs = grid.distances(pairs)
        assert np.allclose(costs, grid.distances(pairs, "jps"))
        sk.astar(grid.problem(*pairs[0]))

        def theirs(name=name, lines=lines, costs=costs):
            answers, _ = baseline("grid", data(f"grids/{name}.map"), lines)
            assert np.allclose([answer[0] for answer in answers], costs)
            return sum(answer[2] for answer in answers)

        for work, ours, least in (
            ("A* through `distances`", lambda g=grid, p=pairs: seconds(g.distances, p), 1),
            ("`sk.astar`, with paths", _calls(grid, pairs), 0.8),
            (
                "JPS through `distances`",
                lambda g=grid, p=pairs: seconds(g.distances, p, "jps"),
                jps_target,
            ),
        ):
            ratio, times = interleaved(ours, theirs)
            yield Figure(f"{work}, {name}", 1 / ratio, "× the speed of C", times, least=least)


def _w9(grid):
    environments, finders = peer("w9_pathfinding.envs"), peer("w9_pathfinding.pf")
    world = environments.Grid(np.where(grid.walls, -1, 1).tolist())
    world.diagonal_movement = environments.DiagonalMovement.only_when_no_obstacle
    world.diagonal_movement_cost_multiplier = math.sqrt(2)
    finder = finders.AStar(world)
    return lambda start, goal: [cell[::-1] for cell in finder.find_path(start[::-1], goal[::-1])]


def _tcod(grid):
    paths = peer("tcod.path")
    graph, free = paths.CustomGraph(grid.shape), np.pad(~grid.walls, 1)
    for down, right in (d for d in np.ndindex(3, 3) if d != (1, 1)):
        rows, columns = slice(down, down + grid.shape[0]), slice(right, right + grid.shape[1])
        passes = (free[rows, 1:-1] & free[1:-1, columns]).astype(np.int8)
        length = 100_000 if 1 in (down, right) else 141_421
        entry = (~grid.walls).astype(np.int8)
        graph.add_edge((down - 1, right - 1), length, cost=entry, condition=passes)
    graph.set_heuristic(cardinal=100_000, diagonal=141_421)

    def find(start, goal):
        finder = paths.Pathfinder(graph)
        finder.add_root(start)
        return finder.path_to(goal)

    return find


def _networkx(grid):
    networkx, problem = peer("networkx"), grid.problem(*np.argwhere(~grid.walls)[:2])
    graph = networkx.Graph()
    for cell in map(tuple, np.argwhere(~grid.walls).tolist()):
        for _, child in problem.successors(problem.encode(cell)):
            other = problem.decode(child)
            graph.add_edge(cell, other, weight=math.dist(cell, other))

    def octile(cell, goal):
        rows, columns = abs(cell[0] - goal[0]), abs(cell[1] - goal[1])
        return max(rows, columns) + (math.sqrt(2) - 1) * min(rows, columns)

    return lambda start, goal: networkx.astar_path(graph, start, goal, octile)


@benchmark
def grid_peers():
    grid, pairs = queries("brc202d")
    for name, make in ("w9-pathfinding", _w9), ("tcod", _tcod), ("networkx", _networkx):
        find = make(grid)
        for pair in pairs[::40]:
            problem = grid.problem(*pair)
            assert math.isclose(sk.validate(problem, find(*pair)), sk.astar(problem).cost)
        ratio, times = interleaved(
            _calls(grid, pairs), lambda f=find: sum(seconds(f, *pair) for pair in pairs), rounds=3
        )
        yield Figure("`sk.astar`, brc202d", 1 / ratio, f"× the speed of {name}", times, least=1)


@benchmark
def grid_size():
    def query(side):
        grid, middle = grids.Grid.from_rows(np.ones((side, side), bool), 8), side // 2
        sk.astar(grid.problem((0, 0), (1, 1)))
        return _calls(grid, [((middle, middle), (middle + 4, middle + 10))])

    ratio, times = interleaved(query(4096), query(64), rounds=501)
    yield Figure("A ten-step query on 4096²", ratio, "× the time on 64²", times, most=2)
