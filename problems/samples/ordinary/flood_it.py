# search: sk.astar(instance()); optimal cost: 15
"""Repaint the region at the top left corner until the board has one colour."""
from __future__ import annotations

import random
from collections import deque
from collections.abc import Iterator

import searchkit as sk


class FloodIt(sk.Problem):
    def __init__(self, board: bytes, width: int) -> None:
        self.start = board
        self.width = width
        self.height = len(board) // width

    def neighbours(self, cell: int) -> Iterator[int]:
        y, x = divmod(cell, self.width)
        if x > 0:
            yield cell - 1
        if x < self.width - 1:
            yield cell + 1
        if y > 0:
            yield cell - self.width
        if y < self.height - 1:
            yield cell + self.width

    def flood(self, board: bytes) -> tuple[set[int], set[int]]:
        """The cells of the corner's region, and the colours that touch it."""
        region: set[int] = {0}
        touching: set[int] = set()
        queue = deque([0])
        while queue:
            for cell in self.neighbours(queue.popleft()):
                if board[cell] != board[0]:
                    touching.add(board[cell])
                elif cell not in region:
                    region.add(cell)
                    queue.append(cell)
        return region, touching

    def is_goal(self, board: bytes) -> bool:
        return board == board[:1] * len(board)

    def successors(self, board: bytes) -> Iterator[tuple[str, bytes]]:
        region, touching = self.flood(board)
        for colour in sorted(touching):
            painted = bytearray(board)
            for cell in region:
                painted[cell] = colour
            yield chr(colour), bytes(painted)

    def heuristic(self, board: bytes) -> int:
        return len(set(board)) - 1


def instance(width: int = 13, seed: int = 1) -> FloodIt:
    rng = random.Random(seed)
    return FloodIt(bytes(rng.choices(b"RGBYP", k=width * width)), width)
