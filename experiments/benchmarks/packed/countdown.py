"""A state is the numbers in falling order, with zeros for those that are used up."""

import searchkit as sk


def merged(numbers, i, j, result):
    """The numbers without those at i and j, and with the result in its place."""
    child, size = numbers, 0
    for k in range(len(numbers)):
        if k != i and k != j:
            child = sk.replaced(child, size, max(numbers[k], result))
            result, size = min(numbers[k], result), size + 1
    return sk.replaced(sk.replaced(child, size, result), size + 1, 0)


@sk.compilable(guard=False)
class Countdown(sk.Problem):
    def __init__(self, numbers, target):
        self.start, self.target = tuple(sorted(numbers, reverse=True)), target

    def is_goal(self, numbers):
        return self.target in numbers

    def successors(self, numbers):
        for i in range(len(numbers) - 2, -1, -1):
            for j in range(len(numbers) - 1, i, -1):
                a, b = numbers[i], numbers[j]
                if b == 0:
                    continue
                product = a * b if b > 1 else 0
                quotient = a // b if b > 1 and a % b == 0 else 0
                for result in (a + b, a - b, product, quotient):
                    if result:
                        yield 8 * i + j, merged(numbers, i, j, result)


def packed(problem):
    return Countdown(problem.start, problem.target)
