"""A state has a bit for each person who waits, slowest first, then one for the torch."""

import itertools

import numpy as np

import searchkit as sk
from searchkit.toolkit import trailing_zeros


@sk.compilable(guard=False)
class Bridge(sk.Problem):
    def __init__(self, minutes, capacity):
        self.minutes, self.capacity = np.array(sorted(minutes, reverse=True)), capacity
        people = [2 << person for person in range(len(minutes))]
        groups = (itertools.combinations(people, size) for size in range(1, capacity + 1))
        self.parties = np.array([sum(party) for party in itertools.chain(*groups)])
        self.start = sum(people) | 1

    def is_goal(self, state):
        return state >> 1 == 0

    def successors(self, state):
        absent = ~state if state & 1 else state
        for i in range(len(self.parties) if state & 1 else len(self.minutes)):
            party = int(self.parties[i])
            if not party & absent:
                yield party, state ^ party ^ 1

    def cost(self, state, party, child):
        return int(self.minutes[trailing_zeros(party >> 1)])

    def heuristic(self, state):
        waiting, total = state >> 1, 0
        while waiting:
            total += int(self.minutes[trailing_zeros(waiting)])
            for _ in range(self.capacity):
                waiting &= waiting - 1
        return total


def packed(problem):
    costs = [
        (party, problem.cost(problem.start, party, child))
        for party, child in problem.successors(problem.start)
    ]
    minutes = [cost for party, cost in costs if len(party) == 1]
    return Bridge(minutes, max(len(party) for party, _ in costs))
