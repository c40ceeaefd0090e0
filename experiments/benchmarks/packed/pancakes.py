"""A state is the signed sizes, from the top down."""

import searchkit as sk


@sk.compilable(guard=False)
class BurntPancakes(sk.Problem):
    def __init__(self, start):
        self.start, self.goal = start, tuple(range(1, len(start) + 1))

    def is_goal(self, stack):
        return stack == self.goal

    def successors(self, stack):
        turned = stack
        for k in range(len(stack)):
            turned = sk.replaced(turned, k, -stack[k])
            yield k + 1, sk.flipped(turned, 0, k + 1)

    def heuristic(self, stack):
        gaps = int(stack[-1] != len(stack))
        for i in range(len(stack) - 1):
            gaps += stack[i + 1] - stack[i] != 1
        return gaps


def packed(problem):
    return BurntPancakes(problem.start)
