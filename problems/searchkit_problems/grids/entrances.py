"""Make the blocks of clusters: see `overlay.py`."""

import math
from typing import Any

import numpy as np

from searchkit import compilable
from searchkit.toolkit import native
from searchkit_problems.grids.overlay import FACTOR, NOWHERE, Explorer, Overlay

_DETOUR = 1.02  # a way is left out if two shorter ones cost no more than this times as much
_WIDE = 6  # an opening of so many cells is crossed at both ends
_PIECE = 2_000_000  # steps of work between chances for Ctrl-C
Step = tuple[int, int, float]  # from, to, cost


@compilable(guard=False)
class Draft:
    """The ways between one cluster's entrances. A large cluster takes many calls to work out."""

    def __init__(self, overlay: Overlay, level: int) -> None:
        self.explorer, self.level = Explorer(overlay), level
        pairs = (4 * int(overlay.sides[level])) ** 2  # pages that are not written cost nothing
        self.costs, self.is_kept = np.empty(pairs), np.empty(pairs, bool)
        self.measured = self.pruned = 0  # entrances

    def advance(self, states: Any) -> bool:
        """Work for a while on the cluster that has these entrances. Say whether it is done."""
        explorer, count = self.explorer, len(states)
        while self.measured < count and explorer.work < _PIECE:
            explorer.settle(states[self.measured], NOWHERE)
            for other in range(count):
                self.costs[self.measured * count + other] = explorer.distance(states[other])
            self.measured += 1
        while self.pruned < count and explorer.work < _PIECE:
            one = self.pruned
            for other in range(count):
                self.is_kept[one * count + other] = other != one and self.is_needed(one, other)
            explorer.work += count * count // 8  # these steps are quicker
            self.pruned += 1
        return self.pruned == count

    def is_needed(self, one: int, other: int) -> bool:
        """Whether there is a way, and none about as cheap by way of a third entrance."""
        costs, count = self.costs, self.measured
        whole = costs[one * count + other]
        if whole == math.inf:
            return False
        for via in range(count):
            first, second = costs[one * count + via], costs[via * count + other]
            if first + second <= whole * _DETOUR and max(first, second) < whole * (1 - 1e-9):
                return False
        return True


@native
def blocks_of(draft: Draft, corners: Any) -> tuple[Any, Any]:
    """For the clusters with these top left states, the blocks end to end, and where each begins.

    It stops after a while. Call it again with the corners that are left.
    """
    numbers, begins = [0.0][:0], np.empty(len(corners), np.int64)
    explorer, done = draft.explorer, 0
    explorer.work = 0
    while done < len(corners):
        explorer.enter(draft.level, corners[done])
        steps = _crossings(explorer) if draft.level == 1 else _exits(explorer)
        states = _entrances(steps)
        if not draft.advance(states):
            break
        begins[done] = len(numbers)
        _write(draft, states, steps, numbers)
        draft.measured = draft.pruned = 0
        done += 1
    return np.array(numbers), begins[:done]


def _crossings(explorer: Explorer) -> list[Step]:
    """The steps that are kept across a cluster's border. Its neighbours choose the same ones."""
    terrain, steps = explorer.overlay.terrain, [(0, 0, 0.0)][:0]
    stride, corner = terrain.stride, explorer.top * terrain.stride + explorer.left
    height = min(explorer.side, len(terrain.costs) // stride - 1 - explorer.top)
    width = min(explorer.side, stride - 1 - explorer.left)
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
                _squeeze(explorer, steps, state)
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


def _squeeze(explorer: Explorer, steps: list[Step], state: int) -> None:
    """A diagonal between two walls is the one step that straight ones cannot replace."""
    terrain = explorer.overlay.terrain
    for move, child in terrain.neighbours(state, 0b11110000, 0):
        parts = 1 << ((move + 1) & 2) | 1 << ((move & 2) | 1)
        if not terrain.masks[state] & parts and explorer.place(child) == NOWHERE:
            steps.append((state, child, float(terrain.lengths[move] * terrain.costs[child])))


def _exits(explorer: Explorer) -> list[Step]:
    """The steps of the clusters one level down that leave this one."""
    overlay, level, steps = explorer.overlay, explorer.level - 1, [(0, 0, 0.0)][:0]
    stride, side = overlay.terrain.stride, explorer.side // FACTOR
    bottom = min(explorer.top + explorer.side, len(overlay.terrain.costs) // stride - 1)
    for row in range(explorer.top, bottom, side):
        for column in range(explorer.left, min(explorer.left + explorer.side, stride - 1), side):
            block = overlay.blocks[overlay.cluster(level, row * stride + column)]
            for place in range(int(overlay.numbers[block + 1])):
                state = int(overlay.numbers[block + 2 + place])
                for child, cost in overlay.edges(level, state):
                    if explorer.place(child) == NOWHERE:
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


def _write(draft: Draft, states: Any, steps: list[Step], numbers: list[float]) -> None:
    block, count = len(numbers), len(states)
    for _ in range(3 + 2 * count):
        numbers.append(0.0)
    for one in range(count):
        numbers[block + 2 + one], numbers[block + 2 + count + one] = (
            states[one],
            len(numbers) - block,
        )
        for state, child, cost in steps:
            if state == states[one]:
                numbers.append(child)
                numbers.append(cost)
        for other in range(count):
            if draft.is_kept[one * count + other]:
                numbers.append(states[other])
                numbers.append(draft.costs[one * count + other])
    numbers[block] = numbers[block + 2 + 2 * count] = len(numbers) - block
    numbers[block + 1] = count
