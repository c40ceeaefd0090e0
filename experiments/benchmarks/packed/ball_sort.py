"""A tube is a numeral of 15 bits, whose digits are 1 to 13. A state has four sorted to a word."""

import itertools

import numpy as np

import searchkit as sk

BASE = 13


def numeral(balls):
    return sum(ball * BASE**place for place, ball in enumerate(reversed(balls)))


def tube_at(state, place):
    return state[place >> 2] >> 15 * (place & 3) & 0x7FFF


@sk.compilable(guard=False)
class BallSort(sk.Problem):
    def __init__(self, tubes, height):
        colours = sorted(set().union(*tubes))
        codes = sorted(numeral([colours.index(ball) + 1 for ball in tube]) for tube in tubes)
        self.count, self.height, self.balls = len(tubes), height, sum(map(len, tubes))
        self.size, self.top, self.bottom, self.run = np.zeros((4, 1 << 15), np.uint8)
        for size in range(1, height + 1):
            for balls in itertools.product(range(1, BASE + 1), repeat=size):
                code = numeral(balls)
                self.size[code], self.top[code], self.bottom[code] = size, balls[-1], balls[0]
                self.run[code] = next((i for i in range(size) if balls[i] != balls[0]), size)
        self.work = sk.Scratch(tubes=np.zeros(16, np.int64), longest=np.zeros(BASE + 1, np.int64))
        self.start = self.words(codes + [0] * (16 - len(codes)))

    def words(self, tubes):
        state = (0, 0, 0, 0)
        for k in range(4):
            a, b, c, d = tubes[4 * k], tubes[4 * k + 1], tubes[4 * k + 2], tubes[4 * k + 3]
            state = sk.replaced(state, k, int(a | b << 15 | c << 30 | d << 45))
        return state

    def is_goal(self, state):
        return self.heuristic(state) == 0

    def poured(self, state, source, target, ball):
        tubes = self.work.tubes
        for i in range(self.count):
            tube, place = tube_at(state, i), i
            if i == source:
                tube = (tube - ball) // BASE
            elif i == target:
                tube = tube * BASE + ball
            while place and tubes[place - 1] > tube:
                tubes[place] = tubes[place - 1]
                place -= 1
            tubes[place] = tube
        return self.words(tubes)

    def successors(self, state):
        for i in range(self.count):
            ball = int(self.top[tube_at(state, i)])
            for j in range(self.count if ball else 0):
                tube = tube_at(state, j)
                if (
                    i != j
                    and self.size[tube] < self.height
                    and (not tube or self.top[tube] == ball)
                ):
                    yield 16 * i + j, self.poured(state, i, j, ball)

    def heuristic(self, state):
        longest = self.work.longest
        longest[:] = 0
        for i in range(self.count):
            tube = tube_at(state, i)
            longest[self.bottom[tube]] = max(longest[self.bottom[tube]], self.run[tube])
        return self.balls - int(longest.sum())


def packed(problem):
    return BallSort(problem.thaw(problem.start), problem.height)
