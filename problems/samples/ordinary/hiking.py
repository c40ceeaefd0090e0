# search: sk.astar(instance()); optimal cost: 4770.822770649911
"""The quickest walk over hills, at the speed given by Tobler's hiking function."""
import itertools
import math
import numpy as np
import searchkit as sk


class Field(sk.Problem):
    """Flat ground, where a step costs its length in metres."""

    def __init__(self, blocked, start, goal, spacing):
        self.blocked, self.start, self.goal, self.spacing = blocked, start, goal, spacing

    def is_goal(self, cell):
        return cell == self.goal

    def successors(self, cell):
        rows, cols = self.blocked.shape
        for dy, dx in itertools.product((-1, 0, 1), repeat=2):
            y, x = cell[0] + dy, cell[1] + dx
            if (dy or dx) and 0 <= y < rows and 0 <= x < cols and not self.blocked[y, x]:
                yield (dy, dx), (y, x)

    def cost(self, cell, step, child):
        return self.spacing * math.hypot(*step)

    def heuristic(self, cell):
        return self.spacing * math.dist(cell, self.goal)


class Hills(Field):
    """A step costs its time in seconds."""

    TOP_SPEED = 6 / 3.6
    STEEPEST = math.radians(30)

    def __init__(self, heights, start, goal, spacing=10.0, water_level=-45.0):
        super().__init__(heights < water_level, start, goal, spacing)
        self.heights = heights

    def slope(self, cell, child):
        return (self.heights[child] - self.heights[cell]) / (self.spacing * math.dist(cell, child))

    def successors(self, cell):
        for step, child in super().successors(cell):
            if abs(math.atan(self.slope(cell, child))) <= self.STEEPEST:
                yield step, child

    def cost(self, cell, step, child):
        speed = self.TOP_SPEED * math.exp(-3.5 * abs(self.slope(cell, child) + 0.05))
        return super().cost(cell, step, child) / speed

    def heuristic(self, cell):
        return super().heuristic(cell) / self.TOP_SPEED


def instance(n=300):
    y, x = np.mgrid[:n, :n]
    heights = 40 * np.sin(x / 23) * np.cos(y / 31) + 15 * np.sin((x + 2 * y) / 11) + 4 * np.cos(x * y / 900)
    return Hills(heights, (0, 0), (n - 1, n - 1))
