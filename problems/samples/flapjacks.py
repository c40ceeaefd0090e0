# flapjacks.py
import attrs

import searchkit as sk


@sk.compilable
@attrs.frozen
class Flapjacks(sk.Problem):
    start: tuple[int, ...]

    def is_goal(self, stack):
        return gaps(stack) == 0

    def successors(self, stack):
        for count in range(2, len(stack) + 1):
            yield count, sk.flipped(stack, 0, count)

    def heuristic(self, stack):
        return gaps(stack)


def gaps(stack):
    """The neighbours that differ in size by more than one. The plate is the largest of all."""
    total = int(stack[-1] != len(stack))
    for place in range(len(stack) - 1):
        total += abs(stack[place] - stack[place + 1]) > 1
    return total


breakfast = Flapjacks((9, 16, 3, 12, 6, 14, 1, 10, 5, 15, 8, 2, 13, 7, 11, 4))
