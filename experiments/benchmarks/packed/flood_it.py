"""A state is the set of the first board's patches that are flooded, and their colour."""

import numpy as np

import searchkit as sk
from searchkit import bitsets


def patches_of(problem):
    """The number of each cell's patch of one colour."""
    patches, count = {}, 0
    for seed, colour in enumerate(problem.start):
        waiting = [] if seed in patches else [seed]
        count += len(waiting)
        while waiting:
            cell = waiting.pop()
            if cell not in patches and problem.start[cell] == colour:
                patches[cell] = count - 1
                waiting += problem.neighbours(cell)
    return patches


@sk.compilable(guard=False)
class FloodIt(sk.Problem):
    def __init__(self, problem):
        patches, colours = patches_of(problem), sorted(set(problem.start))
        self.size = max(patches.values()) + 1
        touching, coloured = [set() for _ in range(self.size)], [set() for _ in colours]
        for cell, patch in patches.items():
            touching[patch].update(patches[other] for other in problem.neighbours(cell))
            coloured[colours.index(problem.start[cell])].add(patch)
        self.touching = np.array([bitsets.make(each, self.size) for each in touching])
        self.coloured = np.array([bitsets.make(each, self.size) for each in coloured])
        self.start = bitsets.make([0], self.size), colours.index(problem.start[0])

    def is_goal(self, state):
        return bitsets.count(state[0]) == self.size

    def successors(self, state):
        region = reach = state[0]
        for patch in bitsets.members(region):
            for k in range(len(region)):
                reach = sk.replaced(reach, k, reach[k] | int(self.touching[patch, k]))
        for colour in range(len(self.coloured)):
            child = region
            for k in range(len(region)):
                child = sk.replaced(child, k, region[k] | reach[k] & int(self.coloured[colour, k]))
            if child != region:
                yield colour, (child, colour)

    def heuristic(self, state):
        region, present = state
        left = 0
        for colour in range(len(self.coloured)):
            left += colour != present and not bitsets.includes(region, self.coloured[colour])
        return left


def packed(problem):
    return FloodIt(problem)
