# jugs.py
import attrs

import searchkit as sk


@sk.compilable
@attrs.frozen
class Jugs(sk.Problem):
    sizes: tuple[int, ...]
    start: tuple[int, ...]
    goal: tuple[int, ...]

    def is_goal(self, state):
        return state == self.goal

    def successors(self, state):
        for source in range(len(state)):
            for target in range(len(state)):
                amount = min(state[source], self.sizes[target] - state[target])
                if source != target and amount > 0:
                    yield (source, target), poured(state, source, target, amount)

    def heuristic(self, state):
        wrong = 0
        for jug in range(len(state)):
            wrong += state[jug] != self.goal[jug]
        return (wrong + 1) // 2


def poured(state, source, target, amount):
    state = sk.replaced(state, source, state[source] - amount)
    return sk.replaced(state, target, state[target] + amount)


cellar = Jugs(sizes=(200, 97, 71, 53, 37), start=(200, 0, 0, 0, 0), goal=(50, 50, 50, 50, 0))
