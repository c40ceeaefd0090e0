"""The graph of HPA* (Botea, Müller and Schaeffer, 2004), and searching within one cluster.

Level 0 is the grid. A cluster of each higher level has a block of numbers in one array:

    its length, n, the states of its n entrances in order, n + 1 places, and pairs (state, cost)

Each place is where an entrance's pairs begin in the block. They are its steps out of the cluster,
and its cheapest ways through the cluster to other entrances.
"""

import math
from collections.abc import Iterator
from typing import Any

import attrs
import numpy as np

import searchkit as sk
from searchkit.toolkit import Heap
from searchkit_problems.grids.terrain import Terrain

FACTOR = 4  # clusters along the side of one of the next level
NOWHERE = -1


@sk.compilable(guard=False)
@attrs.frozen(eq=False)
class Overlay:
    terrain: Terrain
    sides: Any  # [level]: of a cluster, in cells
    across: Any  # [level]: clusters in a row
    firsts: Any  # [level]: the number of its first cluster
    blocks: Any  # [cluster]: where its block begins
    numbers: Any

    def cluster(self, level: int, state: int) -> int:
        row, column = divmod(state, self.terrain.stride)
        side = int(self.sides[level])
        return (
            int(self.firsts[level] + (row - 1) // side * self.across[level]) + (column - 1) // side
        )

    def pairs(self, level: int, state: int) -> tuple[int, int]:
        """Where the pairs of a state begin and end. It has none if it is no entrance."""
        block = int(self.blocks[self.cluster(level, state)])
        count = int(self.numbers[block + 1])
        place, left = block + 2, count
        while left > 1:
            half = left >> 1
            place += half * int(self.numbers[place + half - 1] < state)
            left -= half
        if count == 0 or self.numbers[place] != state:
            return 0, 0
        return block + int(self.numbers[place + count]), block + int(
            self.numbers[place + count + 1]
        )

    def edges(self, level: int, state: int) -> Iterator[tuple[int, float]]:
        terrain = self.terrain
        if level == 0:
            for move, child in terrain.neighbours(state, 255, 0):
                yield child, float(terrain.lengths[move] * terrain.costs[child])
        else:
            first, end = self.pairs(level, state)
            for place in range(first, end, 2):
                yield int(self.numbers[place]), float(self.numbers[place + 1])


@sk.compilable(guard=False)
class Explorer:
    """Searches one cluster at a time, on the edges of the level below. It is for one thread."""

    def __init__(self, overlay: Overlay) -> None:
        self.overlay, terrain = overlay, overlay.terrain
        cells = int(overlay.sides[-1]) ** 2
        self.distances, self.parents = np.empty(cells), np.empty(cells, np.int64)
        self.stamps = np.zeros(cells, np.int64)  # `stamp` if reached, and one more if settled
        self.queue = Heap(0.0, 0.0, newest_first=True)
        self.queue.reserve(16 * cells)  # more than a cluster has edges
        self.stamp = self.top = self.left = self.side = self.level = 0
        self.work = 0  # the edges that were looked at
        self.straight = float(terrain.cheapest)
        self.extra = min(terrain.rules.diagonal_cost - 1, 1) if terrain.rules.moves == 8 else 1.0
        self.extra *= self.straight

    def enter(self, level: int, state: int) -> None:
        """Turn to the cluster of this level that holds the state."""
        row, column = divmod(state, self.overlay.terrain.stride)
        self.level, self.side = level, self.overlay.sides[level]
        self.top, self.left = row - (row - 1) % self.side, column - (column - 1) % self.side

    def place(self, state: int) -> int:
        """The state's index within the cluster, or NOWHERE."""
        row, column = divmod(state, self.overlay.terrain.stride)
        row, column = row - self.top, column - self.left
        is_inside = (row | column | self.side - 1 - row | self.side - 1 - column) >= 0
        return row * self.side + column if is_inside else NOWHERE

    def distance(self, state: int) -> float:
        place = self.place(state)
        return float(self.distances[place]) if self.stamps[place] >= self.stamp else math.inf

    def estimate(self, state: int, target: int) -> float:
        if target == NOWHERE:
            return 0.0
        stride = self.overlay.terrain.stride
        rows, columns = (
            abs(state // stride - target // stride),
            abs(state % stride - target % stride),
        )
        return self.straight * max(rows, columns) + self.extra * min(rows, columns)

    def settle(self, source: int, target: int) -> None:
        """A* to the target, or Dijkstra's algorithm to everything if that is NOWHERE."""
        self.stamp += 2
        self.queue.clear()
        self.reach(source, self.place(source), 0.0, NOWHERE, target)
        while not self.queue.is_empty() and self.queue.first() != target:
            state = self.queue.first()
            self.queue.drop_first()
            here = self.place(state)
            if self.stamps[here] == self.stamp:
                self.stamps[here] += 1
                for child, cost in self.overlay.edges(self.level - 1, state):
                    self.work += 1
                    there, distance = self.place(child), self.distances[here] + cost
                    if there == NOWHERE or self.stamps[there] > self.stamp:
                        continue
                    if self.stamps[there] < self.stamp or distance < self.distances[there]:
                        self.reach(child, there, distance, state, target)

    def reach(self, state: int, place: int, distance: float, parent: int, target: int) -> None:
        self.stamps[place], self.distances[place], self.parents[place] = (
            self.stamp,
            distance,
            parent,
        )
        h = self.estimate(state, target)
        self.queue.push(distance + h * (1 + 1e-9), h, state)  # so rounding does not break ties
