# search: sk.bfs(instance()); optimal cost: 68
"""Slide the big block to the exit, a cell at a time. The board is its own picture."""
import searchkit as sk

START = """
######
#ABo.#
#CD.o#
#^^<>#
#vvoo#
#^^^^#
#vvvv#
######
"""
WIDTH = 7  # with the newline
STEPS = dict(up=-WIDTH, down=WIDTH, left=-1, right=1)
SHAPES = {"o": [0], "<": [0, 1], "^": [0, WIDTH], "A": [0, 1, WIDTH, WIDTH + 1]}


def write(board, at, char):
    return "".join([board[:at], char, board[at + 1:]])


class Klotski(sk.Problem):
    start = START.strip()

    def is_goal(self, board):
        return board.splitlines()[-2].strip("#").startswith("CD", 1)

    def pieces(self, board):
        for corner in SHAPES:
            at = board.find(corner)
            while at != -1:
                yield [at + offset for offset in SHAPES[corner]]
                at = board.find(corner, at + 1)

    def successors(self, board):
        for cells in self.pieces(board):
            lifted = board
            for cell in cells:
                lifted = write(lifted, cell, "_")
            for name, step in STEPS.items():
                if all(lifted[cell + step] in "._" for cell in cells):
                    child = lifted.replace("_", ".")
                    for cell in cells:
                        child = write(child, cell + step, board[cell])
                    yield "{} {}".format(cells[0], name.upper()), child


def instance():
    return Klotski()
