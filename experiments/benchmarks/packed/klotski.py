"""A state has a word for each shape, with a bit at the top left corner of each such piece."""

import searchkit as sk

WIDTH = 7
STEPS = (-WIDTH, WIDTH, -1, 1)
SHAPES = (1, 3, 1 | 1 << WIDTH, 3 | 3 << WIDTH)
EXIT = 1 << 5 * WIDTH + 2


def bits(board, mark):
    return sum(1 << place for place, char in enumerate(board) if char == mark)


@sk.compilable(guard=False)
class Klotski(sk.Problem):
    def __init__(self, board):
        self.start = tuple(bits(board, corner) for corner in "o<^A")
        self.walls = bits(board, "#")

    def is_goal(self, state):
        return state[3] == EXIT

    def successors(self, state):
        taken = self.walls
        for kind in range(4):
            taken |= state[kind] * SHAPES[kind]  # pieces do not overlap, so nothing carries
        for kind in range(4):
            corners = state[kind]
            while corners:
                corner = corners & -corners
                corners ^= corner
                others = taken ^ corner * SHAPES[kind]
                for step in STEPS:
                    moved = corner << step if step > 0 else corner >> -step
                    if not moved * SHAPES[kind] & others:
                        yield corner | moved, sk.replaced(state, kind, state[kind] ^ corner ^ moved)


def packed(problem):
    return Klotski(problem.start)
