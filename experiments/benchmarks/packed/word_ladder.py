"""A state is a word at four bits a letter. The dictionary has a bit for each possible word."""

import numpy as np

import searchkit as sk
from searchkit.toolkit import count_bits


@sk.compilable(guard=False)
class Ladder(sk.Problem):
    def __init__(self, words, start, goal):
        digits = {letter: i for i, letter in enumerate(sorted(set().union(*words)))}
        codes = {word: sum(digits[c] << 4 * i for i, c in enumerate(word)) for word in words}
        self.start, self.goal = codes[start], codes[goal]
        self.length, self.letters = len(start), len(digits)
        known = np.zeros(16**self.length, bool)
        known[list(codes.values())] = True
        self.known = np.packbits(known, bitorder="little")

    def is_goal(self, word):
        return word == self.goal

    def successors(self, word):
        for place in range(self.length):
            rest = word & ~(15 << 4 * place)
            for letter in range(self.letters):
                child = rest | letter << 4 * place
                if int(self.known[child >> 3]) >> (child & 7) & 1 and child != word:
                    yield 16 * place + letter, child

    def heuristic(self, word):
        wrong = word ^ self.goal
        wrong |= wrong >> 2
        return count_bits((wrong | wrong >> 1) & 0x111111111111111)


def packed(problem):
    return Ladder(problem.words, problem.start, problem.goal)
