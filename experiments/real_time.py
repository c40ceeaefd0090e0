"""LSS-LRTA* at several lookaheads: its first walk, and its trials until it converges."""

import numpy as np

import searchkit as sk
from lab import Lab
from searchkit_problems import tiles


def row(lab, boards, lookahead):
    options = {"lookahead": lookahead, "engine": lab.engine}
    first = [sk.lss_lrta_star(board, trials=1, **options) for board in boards]
    last = [sk.lss_lrta_star(board, **options) for board in boards]
    for board, result in zip(boards, last, strict=True):
        assert result.optimal and result.cost == sk.astar(board, engine=lab.engine).cost
    return {
        "lookahead": lookahead,
        "first walk": np.mean([result.cost for result in first]),
        "its expansions": np.mean([result.stats.expanded for result in first]),
        "last walk": np.mean([result.cost for result in last]),
        "trials": np.mean([result.stats.extra["trials"] for result in last]),
    }


def main(lab):
    boards = tiles.random_boards(lab.size(50, 1), walk=lab.size(200, 8))
    lab.table("real_time", [row(lab, boards, lookahead) for lookahead in (1, 10, 100, 1000)])
    table = lab.result("real_time")
    assert table["first walk"].is_monotonic_decreasing and table["trials"].idxmax() == 10


if __name__ == "__main__":
    main(Lab())
