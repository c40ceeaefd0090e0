"""The pairwise heuristic."""

from itertools import combinations
from typing import Any

import attrs
import numpy as np

import searchkit as sk


def _remaining(one: Any, other: Any, costs: Any) -> Any:
    """[i, j]: the least cost of aligning `one[i:]` with `other[j:]`."""
    gap = costs[0, -1]
    ramp = gap * np.arange(len(other) + 1)
    table = np.empty((len(one) + 1, len(other) + 1), costs.dtype)
    table[-1] = ramp[::-1]
    for place in reversed(range(len(one))):
        row = table[place + 1] + gap
        row[:-1] = np.minimum(row[:-1], table[place + 1, 1:] + costs[one[place], other])
        table[place] = np.minimum.accumulate((row + ramp)[::-1])[::-1] - ramp  # gaps in `one`
    return table.clip(0)


@sk.derived_from("successors", "cost", "is_goal")
@attrs.frozen
class Pairwise(sk.Heuristic):
    """The sum of the best alignments of each pair on its own (Ikeda and Imai, 1994)."""

    admissible = consistent = True

    def bind(self, problem: Any) -> Any:
        rows = [row[:n] for row, n in zip(problem._codes, problem._lengths, strict=True)]
        pairs = list(combinations(range(len(rows)), 2))
        tables = [_remaining(rows[a], rows[b], problem._costs) for a, b in pairs]
        offsets = np.cumsum([0, *(table.size for table in tables)])
        places = [(a, b, at, len(rows[b]) + 1) for (a, b), at in zip(pairs, offsets, strict=False)]
        return _Pairs(problem, np.concatenate([each.ravel() for each in tables]), np.array(places))


@sk.compilable(guard=False)
@attrs.frozen(eq=False)
class _Pairs(sk.Heuristic):
    problem: Any
    tables: Any
    places: Any  # [pair]: its two rows, where its table begins, and the table's width

    def estimate(self, state: int) -> Any:
        total = 0 * self.tables[0]
        for pair in range(len(self.places)):
            one = self.problem._done(state, self.places[pair, 0])
            other = self.problem._done(state, self.places[pair, 1])
            total += self.tables[self.places[pair, 2] + one * self.places[pair, 3] + other]
        return total
