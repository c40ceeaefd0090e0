"""The pairwise heuristic."""

from itertools import combinations, pairwise
from typing import Any

import attrs
import numpy as np

import searchkit as sk


def _fill(table: Any, one: Any, other: Any, costs: Any) -> None:
    """[i, j]: the least cost of aligning `one[i:]` with `other[j:]`."""
    gap = costs[0, -1]
    ramp = gap * np.arange(len(other) + 1)
    table[-1] = ramp[::-1]
    for place in reversed(range(len(one))):
        row = table[place + 1] + gap
        row[:-1] = np.minimum(row[:-1], table[place + 1, 1:] + costs[one[place], other])
        table[place] = _with_gaps(row, ramp)


def _with_gaps(row: Any, ramp: Any) -> Any:
    """For each place, the least over those after it of their cost and the gaps that lead there."""
    if row.dtype.kind == "i":
        return np.minimum.accumulate((row + ramp)[::-1])[::-1] - ramp
    reach = 1  # a real would lose its last digits to the ramp, so runs of gaps are doubled
    while reach < len(row) and ((gapped := row[reach:] + ramp[reach]) < row[:-reach]).any():
        np.minimum(row[:-reach], gapped, out=row[:-reach])
        reach *= 2
    return row


@sk.derived_from("successors", "cost", "is_goal")
@attrs.frozen
class Pairwise(sk.Heuristic):
    """The sum of the best alignments of each pair on its own (Ikeda and Imai, 1994)."""

    admissible = consistent = True

    def bind(self, problem: Any) -> Any:
        rows = [row[:n] for row, n in zip(problem._codes, problem._lengths, strict=True)]
        pairs = list(combinations(range(len(rows)), 2))
        offsets = np.cumsum([0, *((len(rows[a]) + 1) * (len(rows[b]) + 1) for a, b in pairs)])
        tables, places = np.empty(offsets[-1], problem._costs.dtype), []
        for (a, b), (first, end) in zip(pairs, pairwise(offsets), strict=True):
            width = len(rows[b]) + 1
            _fill(tables[first:end].reshape(-1, width), rows[a], rows[b], problem._costs)
            places.append((a, b, first, width))
        return _Pairs(problem, tables, np.array(places))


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
