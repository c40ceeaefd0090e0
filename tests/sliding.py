"""The sliding puzzle written again, plainly, on tuples."""

import functools

STEPS = {"up": (-1, 0), "left": (0, -1), "right": (0, 1), "down": (1, 0)}


def slide(board, columns, direction):
    """The board after the blank has moved, or None."""
    blank = board.index(0)
    row, column = (a + b for a, b in zip(divmod(blank, columns), STEPS[direction], strict=True))
    if not (0 <= column < columns and 0 <= row < len(board) // columns):
        return None
    moved = list(board)
    moved[blank], moved[row * columns + column] = board[row * columns + column], 0
    return tuple(moved)


@functools.cache
def depths(goal, columns):
    found, queue = {goal: 0}, [goal]
    for board in queue:
        for direction in STEPS:
            if (child := slide(board, columns, direction)) and child not in found:
                found[child] = found[board] + 1
                queue.append(child)
    return found


def in_rows(board, columns):
    return [board[first : first + columns] for first in range(0, len(board), columns)]
