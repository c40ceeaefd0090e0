"""Russell and Norvig: the eight-puzzle tables of both editions, its census, and Romania."""

import searchkit as sk
from lab import Lab, within
from searchkit_problems import graphs, tiles

GOALS = {"corner": "012345678", "edge": "102345678", "centre": "123405678"}
ORDERS = {
    sk.greedy: "Arad, Sibiu, Fagaras, Bucharest",
    sk.astar: "Arad, Sibiu, Rimnicu Vilcea, Fagaras, Pitesti, Bucharest",
}


def edition(lab, name, blind):
    published = lab.reference(f"russell_norvig_{name}").set_index("depth")[: lab.size(None, 3)]

    def generated(study, searches, depths):
        boards = {
            f"{depth}/{number}": board
            for depth in depths
            for number, board in enumerate(
                tiles.random_boards(lab.size(100, 20), depth=depth, goal=range(9))
            )
        }
        # The book counts every successor, the move back too, and breaks ties first in, first out.
        report = lab.study(
            study, boards, searches, ["misplaced", "manhattan"], prune_undo=False, tie_break="fifo"
        )
        return report, report.runs.pivot_table("generated", "cost", "method")

    column = blind.__name__
    report, ours = generated(name, [sk.astar], published.index)
    ours = ours.join(generated(f"{name}-blind", [blind], published[column].dropna().index)[1])
    table = published[[]].copy()
    for title, theirs, method in (
        (column, column, column),
        ("misplaced", "astar_misplaced", "astar, misplaced"),
        ("Manhattan", "astar_manhattan", "astar, manhattan"),
    ):
        table[f"{title}: ours"], table[f"{title}: book"] = ours[method].round(), published[theirs]
    assert (table["Manhattan: ours"] <= table["misplaced: ours"]).all()
    if name == "4th":
        check_fourth(table, lab.size(1, 2))  # a fifth of the boards vary about twice as much
    lab.table(f"russell_norvig_{name}", table.reset_index())
    return report


def check_fourth(table, leeway=1):
    for title, percent in ("bfs", 4), ("misplaced", 9), ("Manhattan", 20):
        assert within(table[f"{title}: ours"], table[f"{title}: book"], leeway * percent), title


def census(lab):
    published, rows = lab.reference("eight_puzzle_depths"), []
    for place, goal in GOALS.items():
        counts = sk.explore(tiles.SlidingPuzzle.from_rows(goal, goal)).counts
        expected = {depth: n for depth, n in enumerate(published[f"goal_blank_{place}"]) if n > 0}
        assert counts == expected
        mean = sum(depth * count for depth, count in counts.items()) / sum(counts.values())
        rows.append(
            {
                "blank's home": place,
                "states": sum(counts.values()),
                "greatest depth": max(counts),
                "mean depth": mean,
            }
        )
    lab.table("eight_puzzle_census", rows)


def romania(lab):
    problem, rows = graphs.romania().problem("Arad", "Bucharest"), []
    roads = {tuple(road) for road in lab.reference("romania_roads").to_numpy()}
    assert set(problem.graph.edges()) == roads | {(b, a, cost) for a, b, cost in roads}
    lines = dict(lab.reference("romania_straight_line").to_numpy())
    assert problem.heuristics()["textbook"] == lines
    for search, book in (sk.ucs, 418), (sk.greedy, 450), (sk.astar, 418):
        trace = sk.trace(search, problem, engine="python")
        order = ", ".join(node.state for node in trace.expanded)
        rows.append(
            {
                "search": search.__name__,
                "cost": trace.result.cost,
                "book": book,
                "expanded, in order": order,
            }
        )
        assert trace.result.cost == book and order == ORDERS.get(search, order)
    lab.table("romania", rows)


def check(lab):
    """What the docs say of the full tables."""
    check_fourth(lab.result("russell_norvig_4th"))
    other_printing = 364_404
    assert within(lab.result("russell_norvig_3rd")["iddfs: ours"][12], other_printing, 5)


def main(lab):
    lab.picture("russell_norvig_4th", edition(lab, "4th", sk.bfs).plot("depth", "generated"))
    edition(lab, "3rd", sk.iddfs)
    census(lab)
    romania(lab)
    check(lab)


if __name__ == "__main__":
    main(Lab())
