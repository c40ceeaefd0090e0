"""Searches within a bound, beside weighted A*, on plain and heavy tiles and on heavy pancakes."""

import pandas as pd

import searchkit as sk
from lab import Lab
from searchkit_problems import pancakes, tiles

MOST = 200_000  # expansions. A search that reaches this counts as if it had ended there


def runs(lab, problems, weight, steps):
    guess = {"steps_to_go": steps}
    searches = {
        "weighted A*": (sk.weighted_astar, {"reopen": False}),
        "XDP": (sk.xdp, {"reopen": False}),
        "XUP": (sk.xup, {"reopen": False}),
        "focal": (sk.focal_search, guess),
        "EES": (sk.ees, guess),
        "DPS": (sk.dps, {}),
    }
    common = {"weight": weight, "max_expanded": lab.size(MOST, 50), "engine": lab.engine}
    for name, (search, options) in searches.items():
        found = [search(problem, **common, **options) for problem in problems]
        yield name, round(pd.Series([result.stats.expanded for result in found]).median())


def main(lab):
    count = lab.size(15, 1)
    boards = [tiles.korf(number) for number in range(1, count + 1)]
    stacks = pancakes.random_stacks(count, 11)
    kinds = {
        "tiles": (boards, "manhattan", (1.5, 2, 3)),
        "heavy tiles": (list(map(tiles.HeavyPuzzle.like, boards)), "manhattan", (1.5, 2, 3)),
        "heavy pancakes": (list(map(pancakes.HeavyPancakes.like, stacks)), "gap", (1.5, 2)),
    }
    rows = [
        {"problem": kind, "weight": weight, **dict(runs(lab, problems, weight, steps))}
        for kind, (problems, steps, weights) in kinds.items()
        for weight in weights
    ]
    lab.table("bounded", rows)
    check(lab.result("bounded"))


def check(table):
    """What the docs say of the full table."""
    assert (table["XDP"] < table["weighted A*"]).sum() == 7
    assert (table["DPS"] < table["EES"])["tiles"].all()
    gain = table["weighted A*"] / table["EES"]
    assert gain["heavy pancakes"].min() >= 25 and gain["heavy tiles"].max() < 1


if __name__ == "__main__":
    main(Lab())
