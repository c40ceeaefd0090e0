"""Count the layers of whole spaces, with only three of them in memory."""

import searchkit as sk
from lab import Lab
from searchkit_problems import hanoi, pancakes, tiles


def row(lab, title, problem):
    layers = sk.explore(problem, counts_only=True, engine=lab.engine)
    assert layers.counts == sk.explore(problem, engine=lab.engine).counts
    states = sum(layers.counts.values())
    share = 100 * layers.stats.stored / states
    return {"space": title, "states": states, "depth": max(layers.counts), "most held, %": share}


def main(lab):
    spaces = {
        "2×5 tiles": tiles.SlidingPuzzle.from_rows(lab.size("1 2 3 4 5/6 7 8 9 0", "1 2/3 0")),
        "9 pancakes": pancakes.Pancakes.from_stack(range(lab.size(9, 4))),
        "Hanoi, 12 discs": hanoi.Hanoi.tower(lab.size(12, 3)),
    }
    lab.table("layers", [row(lab, title, problem) for title, problem in spaces.items()])


if __name__ == "__main__":
    main(Lab())
