"""A state has a bit for each light."""

import numpy as np

import searchkit as sk
from searchkit.toolkit import count_bits


@sk.compilable(guard=False)
class LightsOut(sk.Problem):
    def __init__(self, start, masks):
        self.start, self.masks = start, np.array(masks)

    def is_goal(self, lights):
        return lights == 0

    def successors(self, lights):
        for press in range(len(self.masks)):
            yield press, lights ^ int(self.masks[press])

    def heuristic(self, lights):
        return (count_bits(lights) + 4) // 5


def packed(problem):
    return LightsOut(problem.start, [mask for _, mask in problem.successors(0)])
