"""A state has a bit for each floor cell that holds a box, then six for the player's cell."""

import numpy as np

import searchkit as sk
from searchkit.toolkit import trailing_zeros

STEPS = ((-1, 0), (1, 0), (0, -1), (0, 1))


@sk.compilable(guard=False)
class Sokoban(sk.Problem):
    def __init__(self, level):
        height, width = max(level.walls)
        floor = [cell for cell in np.ndindex(height, width) if cell not in level.walls]
        place = {cell: i for i, cell in enumerate(floor)}
        player, boxes = level.start
        self.start = sum(64 << place[box] for box in boxes) | place[player]
        self.targets = sum(1 << place[target] for target in level.targets)
        self.corners = sum(1 << place[cell] for cell in floor if level.cornered(cell))
        self.next = np.array([[place.get((r + y, c + x), -1) for y, x in STEPS] for r, c in floor])
        self.nearest = np.array([level.heuristic((player, [cell])) for cell in floor])

    def is_goal(self, state):
        return state >> 6 == self.targets

    def successors(self, state):
        for way in range(4):
            boxes, step = state >> 6, int(self.next[state & 63, way])
            if step < 0:
                continue
            if boxes >> step & 1:
                beyond = int(self.next[step, way])
                if beyond < 0 or (boxes | self.corners) >> beyond & 1:
                    continue
                boxes ^= 1 << step | 1 << beyond
            yield way, boxes << 6 | step

    def heuristic(self, state):
        boxes, total = state >> 6, 0
        while boxes:
            total += int(self.nearest[trailing_zeros(boxes)])
            boxes &= boxes - 1
        return total


def packed(problem):
    return Sokoban(problem)
