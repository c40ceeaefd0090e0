# jugs.py
import searchkit as sk


@sk.compilable
class Jugs(sk.Problem):
    def __init__(self, sizes, start, goal):
        self.sizes, self.start, self.goal = sizes, start, goal

    def is_goal(self, state):
        return state == self.goal

    def successors(self, state):
        for source, held in enumerate(state):
            for target, size in enumerate(self.sizes):
                amount = min(held, size - state[target])
                if source != target and amount > 0:
                    after = list(state)
                    after[source] -= amount
                    after[target] += amount
                    yield f"{source} to {target}", tuple(after)

    def heuristic(self, state):
        wrong = sum(have != want for have, want in zip(state, self.goal, strict=True))
        return (wrong + 1) // 2


cellar = Jugs(sizes=(200, 97, 71, 53, 37), start=(200, 0, 0, 0, 0), goal=(50, 50, 50, 50, 0))
