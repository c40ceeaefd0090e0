# search: sk.astar(instance()); optimal cost: 48
import random
import searchkit as sk

COLOURS = ["red", "green", "blue", "yellow", "orange", "purple", "pink", "brown", "grey", "white",
           "black", "teal", "lime"]


class BallSort(sk.Problem):
    """Tubes are filled from index 0, and None is an empty place."""

    def __init__(self, tubes, height=4):
        self.height = height
        self.start = self.freeze(tubes)

    def freeze(self, tubes):
        rows = []
        for tube in sorted(tubes):
            rows.append(tuple(tube + [None] * (self.height - len(tube))))
        return tuple(rows)

    @staticmethod
    def thaw(state):
        return [[ball for ball in tube if ball is not None] for tube in state]

    def is_goal(self, state):
        for tube in state:
            if tube.count(tube[0]) != self.height:
                return False
        return True

    def successors(self, state):
        result = []
        tubes = self.thaw(state)
        for i in range(len(tubes)):
            if len(tubes[i]) == 0:
                continue
            for j in range(len(tubes)):
                if i == j or len(tubes[j]) == self.height:
                    continue
                if tubes[j] == [] or tubes[j][-1] == tubes[i][-1]:
                    copy = [list(tube) for tube in tubes]
                    copy[j].append(copy[i].pop())
                    result.append(((i, j), self.freeze(copy)))
        return result

    def heuristic(self, state):
        # Every ball has to move, except the longest run of each colour on the bottom of a tube.
        balls = 0
        longest = {}
        for tube in self.thaw(state):
            balls += len(tube)
            run = 0
            while run < len(tube) and tube[run] == tube[0]:
                run += 1
            if run > 0:
                longest[tube[0]] = max(longest.get(tube[0], 0), run)
        return balls - sum(longest.values())


def instance(colours=13, spare=3, seed=2):
    balls = COLOURS[:colours] * 4
    random.Random(seed).shuffle(balls)
    return BallSort([balls[i:i + 4] for i in range(0, len(balls), 4)] + [[] for _ in range(spare)])
