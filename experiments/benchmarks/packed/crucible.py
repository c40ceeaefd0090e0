"""A state is a cell of a bordered grid, then two bits each for the heading and the run."""

import numpy as np

import searchkit as sk

TURNS = (0, 3, 1)  # straight, left, right


@sk.compilable(guard=False)
class Crucible(sk.Problem):
    def __init__(self, grid, end):
        loss = np.zeros((end[0] + 3, end[1] + 3), np.uint8)
        for (row, column), value in grid.items():
            loss[row + 1, column + 1] = value
        rows, columns = np.indices(loss.shape) - 1
        self.distance = (abs(rows - end[0]) + abs(columns - end[1])).astype(np.int32).ravel()
        self.loss, width = loss.ravel(), loss.shape[1]
        self.steps, self.start = (1, width, -1, -width), (width + 1) << 4

    def is_goal(self, state):
        return self.distance[state >> 4] == 0

    def successors(self, state):
        for turn in TURNS:
            heading, run = ((state >> 2) + turn) & 3, 1 if turn else (state & 3) + 1
            cell = (state >> 4) + self.steps[heading]
            if run <= 3 and self.loss[cell]:
                yield turn, cell << 4 | heading << 2 | run

    def cost(self, state, turn, child):
        return int(self.loss[child >> 4])

    def heuristic(self, state):
        return int(self.distance[state >> 4])


def packed(problem):
    return Crucible(problem.grid, problem.end)
