"""A state is a cell of a bordered grid. Water and the border are infinitely high."""

import itertools
import math

import numpy as np

import searchkit as sk

STEPS = [step for step in itertools.product((-1, 0, 1), repeat=2) if any(step)]


@sk.compilable(guard=False)
class Hills(sk.Problem):
    def __init__(self, hills):
        heights = np.pad(np.where(hills.blocked, np.inf, hills.heights), 1, constant_values=np.inf)
        self.heights, width = heights.ravel(), heights.shape[1]
        self.start, self.goal = ((y + 1) * width + x + 1 for y, x in (hills.start, hills.goal))
        self.width, self.spacing = width, hills.spacing
        self.offsets = np.array([dy * width + dx for dy, dx in STEPS])
        self.lengths = np.array([hills.spacing * math.hypot(*step) for step in STEPS])
        self.steepest, self.top_speed = math.tan(hills.STEEPEST), hills.TOP_SPEED

    def is_goal(self, cell):
        return cell == self.goal

    def slope(self, cell, step, child):
        return (self.heights[child] - self.heights[cell]) / self.lengths[step]

    def successors(self, cell):
        for step in range(8):
            child = cell + int(self.offsets[step])
            if abs(self.slope(cell, step, child)) <= self.steepest:
                yield step, child

    def cost(self, cell, step, child):
        speed = self.top_speed * math.exp(-3.5 * abs(self.slope(cell, step, child) + 0.05))
        return float(self.lengths[step] / speed)

    def heuristic(self, cell):
        dy = cell // self.width - self.goal // self.width
        dx = cell % self.width - self.goal % self.width
        return self.spacing * math.sqrt(dy * dy + dx * dx) / self.top_speed


def packed(problem):
    return Hills(problem)
