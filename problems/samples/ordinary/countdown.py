# search: sk.bfs(instance()); optimal cost: 5
"""The numbers round of Countdown: reach the target in the fewest operations."""
import itertools as it
import operator
from collections import namedtuple
import searchkit as sk

Step = namedtuple("Step", "left symbol right")

OPERATIONS = {"+": operator.add, "-": operator.sub, "×": operator.mul, "÷": operator.floordiv}
USEFUL = {
    "+": lambda a, b: a >= b,
    "-": lambda a, b: a > b,
    "×": lambda a, b: a >= b > 1,
    "÷": lambda a, b: b > 1 and a % b == 0,
}


def insert(number, numbers):
    if not numbers or number <= numbers[0]:
        return (number, *numbers)
    return numbers[:1] + insert(number, numbers[1:])


class Countdown(sk.Problem):
    def __init__(self, numbers, target):
        self.start = tuple(sorted(numbers))
        self.target = target

    def is_goal(self, numbers):
        return self.target in numbers

    def successors(self, numbers):
        for (i, a), (j, b) in it.permutations(enumerate(numbers), 2):
            rest = tuple(n for k, n in enumerate(numbers) if k not in {i, j})
            for symbol, apply in OPERATIONS.items():
                if USEFUL[symbol](a, b):
                    yield Step(a, symbol, b), insert(apply(a, b), rest)


def instance():
    return Countdown([100, 75, 50, 25, 9, 7, 3], target=17923)
