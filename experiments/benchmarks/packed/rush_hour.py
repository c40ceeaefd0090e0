"""A state has three bits for each car's place in its lane. The red car is the first."""

import numpy as np

import searchkit as sk

SIZE = 7


@sk.compilable(guard=False)
class RushHour(sk.Problem):
    def __init__(self, cars):
        self.start, self.exit = 0, SIZE - cars[0].length + 1
        self.cells = np.full((len(cars), SIZE + 1), -1)  # beyond either end, it meets every car
        for i, car in enumerate(cars):
            at = car.col if car.horizontal else car.row
            self.start |= at + 1 << 3 * i
            for place in range(SIZE - car.length + 1):
                cells = car.moved(place - at).cells
                self.cells[i, place + 1] = sum(1 << SIZE * row + column for row, column in cells)

    def is_goal(self, state):
        return state & 7 == self.exit

    def successors(self, state):
        taken = 0
        for car in range(len(self.cells)):
            taken |= self.cells[car, state >> 3 * car & 7]
        for car in range(len(self.cells)):
            at = state >> 3 * car & 7
            others = taken ^ self.cells[car, at]
            for direction in (-1, 1):
                to = at + direction
                while not self.cells[car, to] & others:
                    yield 8 * car + to, state ^ (at ^ to) << 3 * car
                    to += direction


def packed(problem):
    return RushHour(problem.start.cars)
