"""Korf and Felner (2002): the four easiest of their 24-puzzles, with 6-6-6-6 and reflection."""

import pandas as pd

import searchkit as sk
from lab import Lab
from searchkit_problems import tiles


def check(lab):
    """What the docs say of the full tables."""
    table = lab.result("korf_felner_2002")
    assert len(table) == 4 and (table.ours == table.published + 1).all()  # we count the start


def main(lab):
    published = pd.read_csv(lab.data("puzzles/twenty_four_puzzle.csv"), index_col="id")
    published = published.loc[[38, 40, 25, 32]]
    boards = {
        str(number): tiles.SlidingPuzzle.from_rows(row.tiles, goal=range(25))
        for number, row in published.iterrows()
    }
    heuristic, limit = lab.size(("pdb-6-6-6-6", None), ("manhattan", 10_000))
    study = lab.study("twenty_four", boards, [sk.ida_star], [heuristic], max_expanded=limit)
    runs = study.runs.set_index("instance").loc[list(boards)]
    assert (runs.lower_bound <= published.length.to_numpy()).all()
    assert lab.quick or (runs.cost.tolist() == published.length.tolist() and runs.optimal.all())
    columns = {"instance": published.index, "length": published.length.to_numpy()}
    columns |= {"ours": runs.generated.to_numpy(), "published": published.nodes.to_numpy()}
    lab.table("korf_felner_2002", columns | {"seconds": runs.seconds.to_numpy()})
    check(lab)


if __name__ == "__main__":
    main(Lab())
