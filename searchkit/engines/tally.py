"""The compiled engine's count of expansions at each f."""

import numpy as np

from searchkit.compiler.slots import Slots
from searchkit.model.problem import Cost
from searchkit.support.compilable import compilable, in_python
from searchkit.support.machine import Grower

_SHORT = 32  # fewer runs are summed sooner by Python than by NumPy
_LONG = 1 << 18  # more runs are worth merging


@compilable(guard=False)
class Tally:
    """A log of (f, expansions), one for each run of equal f. Where f only rises it stays short."""

    __slots__ = ("grower", "runs", "size")

    def __init__(self, f: Cost, grower: Grower) -> None:
        self.runs = Slots((f, 0), 1 << 10 if type(f) is int else 1 << 16)
        self.size, self.grower = 0, grower

    def add(self, f: Cost, count: int) -> None:
        self.runs[self.size] = f, count
        self.size += 1
        if self.size + 2 > len(self.runs):
            self._grow()

    def clear(self) -> None:
        self.size = 0

    @in_python
    def _grow(self) -> None:
        if self.size > _LONG and self._is_whole():
            self._merge()
        if self.size > len(self.runs) // 2:
            self.runs.grow((4 if self.size < _LONG else 2) * len(self.runs), self.grower)

    def below(self, bound: Cost) -> int:
        """The expansions whose f is below the bound."""
        if self.size < _SHORT:
            return sum(count for f, count in self.runs.first(self.size) if f < bound)
        runs = self.runs.memory[: self.size]
        return int(runs["f1"].sum(where=runs["f0"] < bound))

    def layers(self, most: int) -> dict[int, int]:
        """The expansions at each f, if all f are whole and there are at most so many."""
        if self.size < _SHORT:
            counts: dict[int, int] = {}
            for f, count in sorted(self.runs.first(self.size)):
                if f % 1:
                    return {}
                counts[int(f)] = counts.get(int(f), 0) + count
            return counts
        if not self._is_whole() or self._merge() > most:
            return {}
        runs = self.runs.memory[: self.size]
        return dict(zip(map(int, runs["f0"].tolist()), runs["f1"].tolist(), strict=True))

    def _is_whole(self) -> bool:
        values = self.runs.memory["f0"][: self.size]
        return values.dtype.kind == "i" or not ((values[:_SHORT] % 1).any() or (values % 1).any())

    def _merge(self) -> int:
        """Leave one run for each f, in rising order."""
        runs = self.runs.memory[: self.size]
        if not (runs["f0"][1:] > runs["f0"][:-1]).all():
            values, places = np.unique(runs["f0"], return_inverse=True)
            counts = np.bincount(places, runs["f1"])
            self.size = len(values)
            runs["f0"][: self.size], runs["f1"][: self.size] = values, counts
        return self.size
