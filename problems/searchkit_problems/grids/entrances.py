"""Make the blocks of clusters: see `overlay.py`."""

import math
from typing import Any

import numpy as np

from searchkit.kit import NONE, Frontier, Tree, compilable, search
from searchkit_problems.grids.overlay import FACTOR, NOWHERE, Cluster, explore

_DETOUR = 1.02  # a way is left out if two shorter ones cost no more than this times as much
_WIDE = 6  # an opening of so many cells is crossed at both ends
Step = tuple[int, int, float]  # from, to, cost


@compilable(guard=False)
class Draft:
    """For the clusters with these top left states, the blocks end to end.

    Attributes:
        begins: Where each block begins in `numbers`, and then where the last one ends.
    """

    def __init__(self, level: int, side: int, corners: Any) -> None:
        self.level, self.corners = level, corners
        longest = 2 * (4 * side + 3) ** 2  # if every cell of the border leads to every other
        self.numbers = np.empty(len(corners) * longest)  # pages that are not written cost nothing
        self.begins = np.zeros(len(corners) + 1, np.int64)


@search(title="building clusters", guard=False)
def fill(tree: Tree, frontier: Frontier, *, draft: Draft) -> None:
    """Write the blocks of a draft. The problem is a `Cluster`."""
    cluster = tree.moves.problem
    for number, corner in enumerate(draft.corners):
        cluster.enter(draft.level, corner)
        steps = _crossings(cluster) if draft.level == 1 else _exits(cluster)
        states = _entrances(steps)
        costs = np.empty((len(states), len(states)))
        for one, source in enumerate(states):
            explore(tree, frontier, source, NOWHERE)
            for other, state in enumerate(states):
                found = tree.table.peek(state)
                costs[one, other] = math.inf if found == NONE else tree.node(found).g
        begin = draft.begins[number]
        draft.begins[number + 1] = begin + _write(tree, states, steps, costs, draft.numbers[begin:])


def _crossings(cluster: Cluster) -> list[Step]:
    """The steps that are kept across a cluster's border. Its neighbours choose the same ones."""
    terrain, steps = cluster.overlay.terrain, [(0, 0, 0.0)][:0]
    stride, corner = terrain.stride, cluster.top * terrain.stride + cluster.left
    height = min(cluster.side, len(terrain.costs) // stride - 1 - cluster.top)
    width = min(cluster.side, stride - 1 - cluster.left)
    for move in range(4):
        first = corner + (width - 1) * (move == 1) + (height - 1) * stride * (move == 2)
        along, count = (stride, height) if move & 1 else (1, width)
        run = 0
        for place in range(count + 1):
            state = first + place * along
            if place < count and terrain.masks[state] >> move & 1:
                run += 1
            elif run:
                _cross(terrain, steps, move, state - run * along, along, run)
                run = 0
            if place < count:
                _squeeze(cluster, steps, state)
    return steps


def _cross(terrain: Any, steps: list[Step], move: int, first: int, along: int, run: int) -> None:
    """Cross an opening where that is cheapest and most central, or at its ends if it is wide."""
    offset, best, least = int(terrain.offsets[move]), 0, (math.inf, 0)
    for place in range(run):
        state = first + place * along
        aside = min(place, run - 1 - place) if run >= _WIDE else abs(2 * place + 1 - run)
        key = float(terrain.costs[state]) + float(terrain.costs[state + offset]), aside
        if key < least:
            best, least = place, key
    for place in range(run):
        if place == best or (run >= _WIDE and (place == 0 or place == run - 1)):
            state = first + place * along
            steps.append((state, state + offset, float(terrain.costs[state + offset])))


def _squeeze(cluster: Cluster, steps: list[Step], state: int) -> None:
    """A diagonal between two walls is the one step that straight ones cannot replace."""
    terrain = cluster.overlay.terrain
    for move, child in terrain.neighbours(state, 0b11110000, 0):
        parts = 1 << ((move + 1) & 2) | 1 << ((move & 2) | 1)
        if not terrain.masks[state] & parts and not cluster.holds(child):
            steps.append((state, child, float(terrain.lengths[move] * terrain.costs[child])))


def _exits(cluster: Cluster) -> list[Step]:
    """The steps of the clusters one level down that leave this one."""
    overlay, level, steps = cluster.overlay, cluster.level - 1, [(0, 0, 0.0)][:0]
    stride, side = overlay.terrain.stride, cluster.side // FACTOR
    bottom = min(cluster.top + cluster.side, len(overlay.terrain.costs) // stride - 1)
    for row in range(cluster.top, bottom, side):
        for column in range(cluster.left, min(cluster.left + cluster.side, stride - 1), side):
            block = overlay.blocks[overlay.cluster(level, row * stride + column)]
            for place in range(int(overlay.numbers[block + 1])):
                state = int(overlay.numbers[block + 2 + place])
                for child, cost in overlay.edges(level, state):
                    if not cluster.holds(child):
                        steps.append((state, child, cost))
    return steps


def _entrances(steps: list[Step]) -> Any:
    states = np.empty(len(steps), np.int64)
    count = 0
    for state, _, _ in steps:  # sorted by insertion, each once
        place = count
        while place and states[place - 1] > state:
            place -= 1
        if not place or states[place - 1] != state:
            for later in range(count, place, -1):
                states[later] = states[later - 1]
            states[place], count = state, count + 1
    return states[:count]


def _write(tree: Tree, states: Any, steps: list[Step], costs: Any, block: Any) -> int:
    """Give the block's length."""
    count = len(states)
    end = 3 + 2 * count
    for one, source in enumerate(states):
        tree.meter.breathe()
        block[2 + one], block[2 + count + one] = source, end
        for state, child, cost in steps:
            if state == source:
                block[end], block[end + 1] = child, cost
                end += 2
        for other, state in enumerate(states):
            if other != one and _is_needed(costs, one, other):
                block[end], block[end + 1] = state, costs[one, other]
                end += 2
    block[0], block[1], block[2 + 2 * count] = end, count, end
    return end


def _is_needed(costs: Any, one: int, other: int) -> bool:
    """Whether there is a way, and none about as cheap by way of a third entrance."""
    whole = costs[one, other]
    if whole == math.inf:
        return False
    for via in range(len(costs)):
        first, second = costs[one, via], costs[via, other]
        if first + second <= whole * _DETOUR and max(first, second) < whole * (1 - 1e-9):
            return False
    return True
