"""A state is the hall and the rooms, at three bits a pod. A room's top pod is its lowest digit."""

import numpy as np

import searchkit as sk
from searchkit.toolkit import count_bits

ENERGY = (1, 10, 100, 1000)
STOPS = (0, 1, 3, 5, 7, 9, 10)
ROOM_BITS, ROOM = 15, 0o77777


def digits(pods):
    return sum(".ABCD".index(pod) << 3 * place for place, pod in enumerate(pods))


def taken(room):
    """The lowest bit of each digit that holds a pod."""
    return (room | room >> 1 | room >> 2) & 0o11111


@sk.compilable(guard=False)
class Amphipods(sk.Problem):
    def __init__(self, hall, rooms):
        self.depth = len(rooms[0])
        self.start = digits(hall), sum(digits(r) << ROOM_BITS * k for k, r in enumerate(rooms))
        self.home = sum(digits(pod * self.depth) << ROOM_BITS * k for k, pod in enumerate("ABCD"))
        self.way = np.zeros((11, 11), np.int64)
        for a, b in np.ndindex(11, 11):
            self.way[a, b] = sum(7 << 3 * i for i in range(min(a, b), max(a, b) + 1) if i != a)

    def is_goal(self, state):
        return state[1] == self.home

    def successors(self, state):
        hall, rooms = state
        for stop in STOPS:
            pod = hall >> 3 * stop & 7
            if pod:
                door, shift = 2 * pod, ROOM_BITS * (pod - 1)
                room = rooms >> shift & ROOM
                if room == taken(room) * pod and not hall & self.way[stop, door]:
                    steps = abs(stop - door) + self.depth - count_bits(taken(room))
                    entered = rooms ^ (room ^ (room << 3 | pod)) << shift
                    yield ENERGY[pod - 1] * steps, (hall ^ pod << 3 * stop, entered)
        for kind in range(1, 5):
            door, shift = 2 * kind, ROOM_BITS * (kind - 1)
            room = rooms >> shift & ROOM
            if room != taken(room) * kind:
                pod, left = room & 7, rooms ^ (room ^ room >> 3) << shift
                for stop in STOPS:
                    if not hall & self.way[door, stop]:
                        steps = abs(stop - door) + self.depth - count_bits(taken(room)) + 1
                        yield ENERGY[pod - 1] * steps, (hall | pod << 3 * stop, left)

    def cost(self, state, energy, child):
        return energy


def packed(problem):
    return Amphipods(*problem.start)
