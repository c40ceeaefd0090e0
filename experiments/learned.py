"""Train a small network on the fifteen-puzzle, audit it, and search with it in batches.

The network learns by how much Manhattan distance falls short of the rest of a path that beam search
has found. It needs only NumPy.
"""

from functools import partial

import numpy as np

import searchkit as sk
from lab import Lab
from searchkit_problems import tiles

GOAL = list(range(16))  # Korf's
CELLS = np.arange(16)
DISTANCES = abs(CELLS[:, None] // 4 - CELLS // 4) + abs(CELLS[:, None] % 4 - CELLS % 4)
DISTANCES[0] = 0


def manhattan(boards):
    return DISTANCES[boards, CELLS].sum(axis=1)


def one_hot(boards):
    inputs = np.zeros((len(boards), 256), np.float32)
    np.put_along_axis(inputs, 16 * CELLS + boards, 1, axis=1)
    return inputs


class Network:
    """One hidden layer, trained by Adam on the squared error."""

    def __init__(self, width, chance):
        shapes = (256, width), (width,)
        self.weights = [np.float32(0.1 * chance.standard_normal(shape)) for shape in shapes]

    def __call__(self, boards):
        inner, outer = self.weights
        known = manhattan(boards)
        return known + np.maximum(np.maximum(one_hot(boards) @ inner, 0) @ outer, 0) * (known > 0)

    def train(self, boards, costs, steps, chance):
        targets = np.float32(costs - manhattan(boards))
        moments = [(np.zeros_like(each), np.zeros_like(each)) for each in self.weights]
        for step in range(steps):
            some = chance.integers(len(boards), size=256)
            inputs, (inner, outer) = one_hot(boards[some]), self.weights
            hidden = np.maximum(inputs @ inner, 0)
            errors = hidden @ outer - targets[some]
            slopes = inputs.T @ (errors[:, None] * outer * (hidden > 0)), errors @ hidden
            for weights, slope, (mean, square) in zip(self.weights, slopes, moments, strict=True):
                mean += 0.1 * (slope - mean)
                square += 0.001 * (slope * slope - square)
                weights -= 0.003 * (1 - step / steps) * mean / (np.sqrt(square) + 1e-6)


def examples(lab):
    """The boards on good paths, and the moves that were left."""
    shuffled = tiles.random_boards(lab.size(4000, 2), (4, 4), goal=GOAL, walk=lab.size(None, 9))
    options = {"width": lab.size(500, 10), "max_expanded": 10**5, "engine": lab.engine}
    paths = [sk.beam(board, "linear-conflict", **options).path or () for board in shuffled]
    boards = np.array([board for path in paths for board in path])
    return boards, np.array([left for path in paths for left in reversed(range(len(path)))])


def main(lab):
    chance = np.random.default_rng(0)
    network = Network(128, chance)
    network.train(*examples(lab), lab.size(15_000, 5), chance)
    learned = sk.batched(network, arrays=True)

    near = tiles.random_boards(1, (4, 4), goal=GOAL, walk=8)[0]
    print(sk.audit(near, learned, max_states=lab.size(20_000, 20), engine=lab.engine))

    lengths = lab.reference("korf_1985").set_index("id").length[: lab.size(20, 1)]
    boards = {number: tiles.korf(number) for number in lengths.index}
    searches = {
        str(size): partial(sk.astar, batch=size) for size in lab.size([1, 10, 100, 1000], [9])
    }
    options = {"engine": lab.engine, "max_expanded": lab.size(10**6, 20)}
    runs = lab.study("learned", boards, searches, {"learned": learned}, **options).runs
    runs["excess"] = 100 * (runs.cost / runs.instance.astype(int).map(lengths) - 1)
    sums = runs.groupby(runs.search.astype(int).rename("batch"))
    table = sums.agg(solved=("cost", "count"), expanded=("expanded", "mean"))
    table["excess cost, %"] = sums.excess.mean()
    table["µs for each state"] = 1e6 * sums.seconds.sum() / sums.evaluated.sum()
    lab.table("learned", table.reset_index())
    assert lab.result("learned")["excess cost, %"].is_monotonic_decreasing


if __name__ == "__main__":
    main(Lab())
