"""Optimal searches in less memory than A*, each beside the search that it improves on."""

from functools import partial

import attrs
import numpy as np

import searchkit as sk
from lab import Lab, within
from searchkit.toolkit import evaluator_of
from searchkit_problems import pancakes, tiles


@sk.compilable
@attrs.frozen
class Either(sk.Heuristic):
    """One of two heuristics, by a hash of the board: admissible, and far from consistent."""

    one: sk.Heuristic
    other: sk.Heuristic

    def estimate(self, state):
        return self.one.begin(state)[0] if state % 1009 % 2 else self.other.begin(state)[0]


@sk.compilable
class Uneven(tiles.HeavyPuzzle):
    """Tile t costs (t + 2) / (t + 1), so that nearly every path has an f of its own."""

    still_holds = "heuristics"  # but for the heavy one, which is not used

    tile = tiles.HeavyPuzzle.cost

    def cost(self, state, action, child):
        return 1 + 1 / (self.tile(state, action, child) + 1)


def compared(lab, title, problems, searches, heuristic=None):
    options = {"engine": lab.engine, "max_expanded": lab.size(None, 200)}
    found = {
        name: [search(problem, heuristic, **options) for problem in problems]
        for name, search in searches.items()
    }
    for same in zip(*found.values(), strict=True):
        assert lab.quick or all(
            result.optimal and np.isclose(result.cost, same[0].cost) for result in same
        )
    for name, results in found.items():
        counts = {
            count: round(np.mean([getattr(result.stats, count) for result in results]))
            for count in ("expanded", "generated", "stored")
        }
        yield {"problem": title, "search": name, **counts}


def main(lab):
    count = lab.size(20, 1)
    stacks = pancakes.random_stacks(count, 30)
    boards = tiles.random_boards(count, depth=26)
    heavy = list(map(tiles.HeavyPuzzle.like, boards))
    uneven = list(map(Uneven.like, boards))
    either = Either(*(evaluator_of(name, boards[0]) for name in ("misplaced", "linear-conflict")))
    deepening = {
        "IDA*": sk.ida_star,
        "IBEX": sk.ibex,
        "IDA*, a table of 10,000": partial(sk.ida_star, transpositions=10_000),
        "branch and bound from 200": partial(sk.branch_and_bound, upper_bound=200),
    }
    lifting = {"IDA*": sk.ida_star, "IDA*, BPMX": partial(sk.ida_star, bpmx=True)}
    rows = [
        *compared(lab, "30 pancakes", stacks, {"A*": sk.astar, "PEA*": sk.pea_star}),
        *compared(lab, "heavy eight-puzzle", heavy, deepening),
        *compared(
            lab,
            "eight-puzzle, real costs",
            uneven,
            {"IDA*": sk.ida_star, "IBEX": sk.ibex},
            "manhattan",
        ),
        *compared(lab, "eight-puzzle, inconsistent h", boards, lifting, either),
    ]
    lab.table("frugal", rows)
    check(lab.result("frugal").set_index("search", append=True))


def check(table):
    """What the docs say of the full table."""
    stored, expanded = table.stored["30 pancakes"], table.expanded["eight-puzzle, real costs"]
    assert within(stored["A*"] / stored["PEA*"], 28, 5)
    assert within(expanded["IDA*"] / expanded["IBEX"], 178, 5)


if __name__ == "__main__":
    main(Lab())
