"""A state has ten bits for each floor, chips below generators, and the elevator's floor on top."""

import searchkit as sk
from searchkit.toolkit import count_bits

FLOORS, ITEMS = 4, 1023


def safe(items):
    return items >> 5 == 0 or items & 31 & ~(items >> 5) == 0


@sk.compilable(guard=False)
class Elevators(sk.Problem):
    def __init__(self, building):
        self.start = building.elevator << 10 * FLOORS
        for level, floor in enumerate(building.floors):
            for item in floor:
                self.start |= 1 << 10 * level + 5 * (item.kind.value == "G") + item.element - 1

    def is_goal(self, state):
        return state & (1 << 10 * (FLOORS - 1)) - 1 == 0

    def successors(self, state):
        level = state >> 10 * FLOORS
        here = state >> 10 * level & ITEMS
        for to in (level + 1, level - 1):
            if not 0 <= to < FLOORS:
                continue
            there, moved = state >> 10 * to & ITEMS, state ^ (level ^ to) << 10 * FLOORS
            firsts = here
            while firsts:
                seconds = firsts
                while seconds:
                    load = firsts & -firsts | seconds & -seconds
                    if safe(here ^ load) and safe(there | load):
                        yield to << 10 | load, moved ^ load << 10 * level ^ load << 10 * to
                    seconds &= seconds - 1
                firsts &= firsts - 1

    def heuristic(self, state):
        climbs = 0
        for level in range(1, FLOORS):
            climbs += count_bits(state & (1 << 10 * level) - 1)
        return climbs // 2


def packed(problem):
    return Elevators(problem.start)
