"""The records, tables and helpers that random functions use. This text opens their module."""

# ruff: noqa: F401
import dataclasses
import enum
import functools
import itertools
import math
import operator
from typing import NamedTuple

import attrs
import numpy as np


class Colour(enum.Enum):
    RED = "r"
    GREEN = "g"
    BLUE = "b"


class Level(enum.IntEnum):
    LOW = 0
    MIDDLE = 1
    HIGH = 5


class Point(NamedTuple):
    x: int
    y: int


@dataclasses.dataclass(frozen=True)
class Box:
    corner: Point
    label: str
    items: tuple[int, ...] = ()

    @property
    def load(self):
        return sum(self.items)

    def moved(self, dx, dy=0):
        return dataclasses.replace(self, corner=Point(self.corner.x + dx, self.corner.y + dy))


@attrs.frozen
class Token:
    colour: Colour
    weight: float
    owner: int | None = None


PRIMES = [2, 3, 5, 7, 11, 13]
ROWS = [[1, 2, 3], [], [4], [5, 6], [7, 8, 9, 10]]
PRICES = {"a": 3, "b": -1, "": 0, "ab": 12, "λ": 7, "north-east": 40}
NAMES = {0: "zero", 1: "one", 2: "two", -1: "minus one", 3: "три"}
WALLS = {(0, 0), (0, 1), (1, 2), (2, 2), (-1, 3)}
VOWELS = set("aeiou")
STEPS = ((0, 1), (1, 0), (0, -1), (-1, 0))
ALPHABET = "abcdefghij"
RULES = {"+": operator.add, "-": lambda a, b: a - b, "max": max}
COUNTS = np.array([4, -2, 0, 9, 7], dtype=np.int64)
WEIGHTS = np.array([0.5, -1.25, 3.0, 0.1, 1e-3], dtype=np.float64)
GRID = np.arange(-6, 19, dtype=np.int64).reshape(5, 5)
HEIGHTS = np.arange(25, dtype=np.float64).reshape(5, 5) / 7


def clamp(value, low=-9, high=9):
    return max(low, min(value, high))


def affine(x, scale=2, *, shift=0):
    return x * scale + shift


def total(*numbers, start=0):
    for number in numbers:
        start += number
    return start


def put(items, index, item):
    return (*items[:index], item, *items[index + 1 :])


def push(items, item):
    items.append(item)
    return len(items)


def digit_sum(n):
    if n < 0:
        return digit_sum(-n)
    return n if n < 10 else n % 10 + digit_sum(n // 10)


def neighbours(point, reach=1):
    for dx, dy in STEPS:
        if (cell := (point.x + reach * dx, point.y + reach * dy)) not in WALLS:
            yield Point(*cell)


@functools.cache
def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


class Toll:
    def __init__(self, rate):
        self.rate = rate

    def fee(self):
        return 1

    def price(self, distance):
        return self.rate * distance + self.fee()


class NightToll(Toll):
    def __init__(self, rate, extra):
        super().__init__(rate)
        self.extra = extra

    def fee(self):
        return super().fee() + self.extra

    def price(self, distance):
        return super().price(abs(distance)) - 2


DAY = Toll(3)
NIGHT = NightToll(2, extra=5)
