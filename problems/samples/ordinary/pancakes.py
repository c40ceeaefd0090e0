# search: sk.ida_star(instance()); optimal cost: 18
"""Burnt pancakes: sort the stack by flipping its top. A negative size lies burnt side up."""
import random
from dataclasses import dataclass
import searchkit as sk


def gaps(stack):
    return len([1 for upper, lower in zip(stack, stack[1:] + (len(stack) + 1,)) if lower - upper != 1])


@dataclass
class BurntPancakes(sk.Problem):
    start: tuple

    def is_goal(self, stack):
        return list(stack) == list(range(1, len(stack) + 1))

    def successors(self, stack):
        return [(k, tuple(-size for size in stack[:k][::-1]) + stack[k:]) for k in range(1, len(stack) + 1)]

    def heuristic(self, stack):
        return gaps(stack)


def instance(n=14, seed=3):
    rng = random.Random(seed)
    return BurntPancakes(tuple(size * rng.choice([-1, 1]) for size in rng.sample(range(1, n + 1), n)))
