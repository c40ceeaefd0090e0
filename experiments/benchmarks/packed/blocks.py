"""A state says what each block stands on, at four bits a block."""

import itertools

import searchkit as sk
from searchkit.toolkit import count_bits

TABLE = 15


def supports(stacks):
    return sum(a << 4 * b for stack in stacks for a, b in itertools.pairwise((TABLE, *stack)))


@sk.compilable(guard=False)
class Blocks(sk.Problem):
    def __init__(self, start, goal):
        self.start, self.goal, self.size = supports(start), supports(goal), sum(map(len, start))

    def is_goal(self, state):
        return state == self.goal

    def successors(self, state):
        covered = 0
        for block in range(self.size):
            covered |= 1 << (state >> 4 * block & 15)
        for block in range(self.size):
            if not covered >> block & 1:
                below = state >> 4 * block & 15
                if below != TABLE:
                    yield 16 * block + TABLE, state | TABLE << 4 * block
                for target in range(self.size):
                    if target != block and not covered >> target & 1:
                        yield 16 * block + target, state ^ (below ^ target) << 4 * block

    def heuristic(self, state):
        wrong = state ^ self.goal
        wrong |= wrong >> 2
        return count_bits((wrong | wrong >> 1) & 0x111111111111111)


def packed(problem):
    return Blocks(problem.start, problem.goal)
