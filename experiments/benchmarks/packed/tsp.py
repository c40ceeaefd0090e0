"""A state has a bit for each city that is left, then five for the present one."""

import numpy as np

import searchkit as sk
from searchkit.toolkit import trailing_zeros

FAR = 1 << 40
SLOTS = 262_139  # a prime; each holds the latest set of cities that fell there, and its tree


@sk.compilable(guard=False)
class Tour(sk.Problem):
    def __init__(self, distances):
        self.distances = np.array(distances)
        self.start = ((1 << len(distances)) - 1) << 5
        self.work = sk.Scratch(near=np.zeros(32, np.int64), trees=np.zeros((SLOTS, 2), np.int64))

    def is_goal(self, state):
        return state >> 5 == 0

    def successors(self, state):
        left = state >> 5
        choices = left if left == 1 else left & ~1
        while choices:
            city = trailing_zeros(choices)
            yield city, (left ^ 1 << city) << 5 | city
            choices &= choices - 1

    def cost(self, state, city, child):
        return int(self.distances[state & 31, city])

    def spanning_tree(self, cities):
        near, city, total = self.work.near, trailing_zeros(cities), 0
        near[:] = FAR
        while cities != 1 << city:
            cities ^= 1 << city
            rest, best = cities, FAR << 5
            while rest:
                other = trailing_zeros(rest)
                near[other] = min(near[other], self.distances[city, other])
                best = min(best, int(near[other]) << 5 | other)
                rest &= rest - 1
            city, total = best & 31, total + (best >> 5)
        return total

    def heuristic(self, state):
        left, nearest, trees = state >> 5, FAR, self.work.trees
        if left == 0:
            return 0
        slot = left % SLOTS
        if trees[slot, 0] != left:
            trees[slot, 0], trees[slot, 1] = left, self.spanning_tree(left)
        while left:
            nearest = min(nearest, int(self.distances[state & 31, trailing_zeros(left)]))
            left &= left - 1
        return int(trees[slot, 1]) + nearest


def packed(problem):
    return Tour(problem.dist)
