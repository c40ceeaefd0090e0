# search: sk.astar(instance()); optimal cost: 21
"""Carry every generator and chip to the top floor. A chip fries near a strange generator unless its own is there."""
from enum import Enum, IntEnum, auto
from itertools import chain, combinations
import attrs
import searchkit as sk


class Element(IntEnum):
    COBALT = auto()
    CURIUM = auto()
    PLUTONIUM = auto()
    RUTHENIUM = auto()
    THULIUM = auto()


class Kind(Enum):
    GENERATOR = "G"
    CHIP = "M"


class Direction(Enum):
    UP = 1
    DOWN = -1


@attrs.frozen
class Item:
    element: Element
    kind: Kind


@attrs.frozen
class Building:
    floors: tuple[frozenset[Item], ...]
    elevator: int = 0


def safe(items):
    powered = {item.element for item in items if item.kind is Kind.GENERATOR}
    return not powered or all(item.element in powered for item in items if item.kind is Kind.CHIP)


class Elevators(sk.Problem):
    def __init__(self, *floors):
        self.start = Building(tuple(map(frozenset, floors)))

    def is_goal(self, building):
        return not any(building.floors[:-1])

    def successors(self, building):
        here = building.floors[building.elevator]
        items = sorted(here, key=lambda item: (item.element, item.kind.value))
        for direction in Direction:
            to = building.elevator + direction.value
            if to not in range(len(building.floors)):
                continue
            for load in chain(combinations(items, 2), combinations(items, 1)):
                changed = {building.elevator: here.difference(load), to: building.floors[to].union(load)}
                if all(map(safe, changed.values())):
                    floors = tuple(changed.get(i, floor) for i, floor in enumerate(building.floors))
                    yield (direction, load), attrs.evolve(building, floors=floors, elevator=to)

    def heuristic(self, building):
        return sum(len(floor) * height for height, floor in enumerate(reversed(building.floors))) // 2


def instance():
    generators = [Item(element, Kind.GENERATOR) for element in Element]
    chips = [Item(element, Kind.CHIP) for element in Element]
    return Elevators(generators[:2] + chips[:2], [], generators[2:4] + [chips[2]], [generators[4], chips[4]])
