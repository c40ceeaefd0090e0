"""Russell and Norvig: the eight-puzzle tables of both editions, its census, and Romania."""

import searchkit as sk
from lab import Lab
from searchkit_problems import graphs, tiles

GOALS = {"corner": "012345678", "edge": "102345678", "centre": "123405678"}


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
    lab.table(f"russell_norvig_{name}", table.reset_index())
    return report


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
        assert trace.result.cost == book
    lab.table("romania", rows)


def main(lab):
    lab.picture("russell_norvig_4th", edition(lab, "4th", sk.bfs).plot("depth", "generated"))
    edition(lab, "3rd", sk.iddfs)
    census(lab)
    romania(lab)


if __name__ == "__main__":
    main(Lab())
