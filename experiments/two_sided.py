"""Searches from both ends, beside the expansions that admissibility alone demands."""

import numpy as np

import searchkit as sk
from lab import Lab
from searchkit_problems import pancakes, tiles

SEARCHES = {"A*": sk.astar, "MM": sk.bidirectional_astar, "NBS": sk.nbs, "BAE*": sk.bae_star}


def row(lab, title, problems, heuristic):
    needed = [sk.must_expand(each, heuristic, engine=lab.engine) for each in problems]
    means = {"must expand": np.mean([each.least for each in needed])}
    for name, search in SEARCHES.items():
        found = [search(each, heuristic, engine=lab.engine) for each in problems]
        pairs = list(zip(found, needed, strict=True))
        assert all(result.optimal and result.cost == least.cost for result, least in pairs)
        means[name] = np.mean([result.stats.expanded for result in found])
        if search is sk.nbs:
            ratio = max(r.stats.expanded_below_cost / max(least.least, 1) for r, least in pairs)
    assert ratio <= 2
    counts = {name: round(mean) for name, mean in means.items()}
    return {"problem": title, "h": heuristic, **counts, "NBS's worst ratio": ratio}


def main(lab):
    count = lab.size(20, 1)
    boards = tiles.random_boards(count, (4, 4), walk=lab.size(60, 6))
    stacks = pancakes.random_stacks(count, lab.size(10, 4))
    rows = [
        row(lab, "fifteen-puzzle", boards, "manhattan"),
        row(lab, "eight-puzzle", tiles.random_boards(count, walk=lab.size(99, 6)), "misplaced"),
        row(lab, "heavy pancakes", list(map(pancakes.HeavyPancakes.like, stacks)), "heavy-gap"),
    ]
    lab.table("two_sided", rows)


if __name__ == "__main__":
    main(Lab())
