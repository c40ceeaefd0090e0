"""Lists of paths: the optimal ones of the hardest boards, and the Pareto front for two costs."""

import numpy as np

import searchkit as sk
from lab import Lab
from searchkit_problems import tiles


def optimal(lab):
    for board in lab.size(["867254301", "647850321"], ["123405786"]):
        found = sk.optimal_paths(tiles.SlidingPuzzle.from_rows(board), engine=lab.engine)
        row = {"moves": found.result.cost, "counted": found.count(), "listed": len(list(found))}
        yield {"board": f"`{board}`", **row, "states on them": len(found.states())}


def fronts(lab):
    """Heavy tiles by cost and by moves. Each end of a front is what A* finds for that cost."""
    boards = tiles.random_boards(lab.size(100, 1), walk=lab.size(200, 6))
    rows = []
    for board in boards:
        heavy, options = tiles.HeavyPuzzle.like(board), {"engine": lab.engine}
        front = list(sk.pareto_paths(heavy, second_heuristic="manhattan", **options))
        cheapest, shortest = sk.astar(heavy, **options), sk.astar(board, **options)
        assert front[0].cost == cheapest.cost
        assert front[-1].stats.extra["second_cost"] == shortest.cost
        both = cheapest.stats.expanded + shortest.stats.expanded
        rows.append((len(front), front[-1].stats.expanded, both))
    for size in sorted({row[0] for row in rows}):
        _, spent, both = np.mean(same := [row for row in rows if row[0] == size], axis=0)
        yield {"paths": size, "boards": len(same), "BOA*": round(spent), "A* twice": round(both)}


def main(lab):
    lab.table("optimal_paths", list(optimal(lab)))
    lab.table("pareto_fronts", list(fronts(lab)))
    table = lab.result("optimal_paths")
    assert table["counted"].tolist() == table["listed"].tolist() == [40, 40]


if __name__ == "__main__":
    main(Lab())
