"""Functions that the random ones do not cover. Each is compiled whole, and given its `INPUTS`."""

import bisect
import collections
import copy
import dataclasses
import enum
import functools
import heapq
import itertools
import math
import operator
from typing import NamedTuple

import attrs
import numpy as np

INPUTS = {}


def given(*inputs):
    def note(function):
        INPUTS[function] = inputs
        return function

    return note


class Vector(NamedTuple):
    x: int
    y: int = 0

    def __add__(self, other):
        return Vector(self.x + other.x, self.y + other.y)

    def __rmul__(self, times):
        return Vector(times * self.x, times * self.y)

    def __neg__(self):
        return -1 * self

    def __abs__(self):
        return abs(self.x) + abs(self.y)


class Heading(enum.Enum):
    NORTH = Vector(0, 1)
    EAST = Vector(1, 0)
    SOUTH = Vector(0, -1)
    WEST = Vector(-1, 0)

    @property
    def opposite(self):
        return Heading(-self.value)

    def turned(self, by=1):
        headings = list(Heading)
        return headings[(headings.index(self) + by) % len(Heading)]


@dataclasses.dataclass(frozen=True, order=True, slots=True)
class Jug:
    size: int
    water: int = 0
    marks: tuple = dataclasses.field(default_factory=tuple)

    def __post_init__(self):
        if not 0 <= self.water <= self.size:
            raise ValueError(f"{self.water} does not fit")

    def __bool__(self):
        return self.water > 0

    @classmethod
    def full(cls, size):
        return cls(size, size)

    @staticmethod
    def room(jug):
        return jug.size - jug.water


@attrs.frozen(cache_hash=True)
class Bag:
    _items: frozenset = attrs.field(factory=frozenset)

    def __contains__(self, item):
        return item in self._items

    def __iter__(self):
        yield from sorted(self._items)

    def __len__(self):
        return len(self._items)

    def __getitem__(self, place):
        return [*self][place]


class Room:
    lit = False

    def __init__(self, name, *doors):
        self.name, self.doors, self.__secret = name, list(doors), len(name)

    def secret(self):
        return self.__secret

    def __call__(self, by):
        return self.name * by


class Hall(Room):
    def secret(self):
        return super().secret() + 100


class BlockedError(Exception):
    pass


CELLAR, HALL = Room("cellar"), Hall("hall")
CELLAR.doors, HALL.doors, HALL.lit = [HALL], [CELLAR, HALL], True
SECOND, BY_X = operator.itemgetter(1), operator.attrgetter("x")
TWICE = functools.partial(operator.mul, 2)
RULES = [TWICE, abs, HALL.secret, lambda n, by=3: n + by]
TABLE = {"a": 1, "b": 2}
LOOK_UP = TABLE.get
CUBE = np.arange(24, dtype=np.int16).reshape(2, 3, 4)
MAZE = np.array([list(".#"), ["", "λ."]])
FLAGS = np.array([[True, False], [False, True]])
SWAPS = str.maketrans("Ac", "xy", " ")
VERBOSE = False


@given(Vector(1, 2), Vector(-3))
def special_methods(vector):
    total = sum((heading.value for heading in Heading), start=vector)
    return total + 2 * vector, -vector, abs(vector), vector._asdict()["y"], Vector._make([7, 8])


@given(*Heading)
def enums_with_methods(heading):
    return (
        heading.opposite,
        heading.turned(),
        heading.turned(by=-1).name,
        Heading["EAST"] is heading,
    )


@given(0, 2, 9)
def records_that_check(water):
    try:
        jug = dataclasses.replace(Jug.full(3), water=water)
    except ValueError:
        jug = Jug(size=0)
    jugs = sorted([jug, Jug(3, 1), Jug(1, 1)])
    return jug, bool(jug), Jug.room(jug), jugs, [each.room(each) for each in jugs if each]


@given(Bag(), Bag(frozenset({3, 1})))
def containers_of_ones_own(bag):
    bigger = attrs.evolve(bag, items=frozenset(bag) | {2})
    return 3 in bag, list(bigger), len(bigger), bigger[-1], bigger, not bag, type(bag) is Bag


@given(CELLAR, HALL)
def objects_by_identity(room):
    doors = [(door.name, door.lit, door.secret(), door is HALL) for door in room.doors]
    return doors, room(2), isinstance(room, Hall), room in {HALL: 1}


@given(-4, 7)
def functions_as_values(n):
    own = [lambda m: m - n, functools.partial(max, 0)]
    picked = min if n < 0 else max
    found = [rule(n) for rule in (RULES[0], RULES[1], RULES[3], *own)]
    return found, RULES[2](), picked(found), LOOK_UP("b"), SECOND(found), BY_X(Vector(n))


def _permuted(items):
    if len(items) < 2:
        yield items
        return
    for place, item in enumerate(items):
        for rest in _permuted(items[:place] + items[place + 1 :]):
            yield item + rest


def _is_even(n):
    return n == 0 or _is_odd(n - 1)


def _is_odd(n):
    return n != 0 and _is_even(n - 1)


def _depth(tree):
    return 1 + max(map(_depth, tree), default=0) if isinstance(tree, tuple) else 0


@given("", "abc", "abcd")
def recursion(text):
    seen = []

    def visit(place):
        nonlocal calls
        calls += 1
        if place >= len(text):
            raise BlockedError
        for step in 1, 2:
            try:
                visit(place + step)
            except BlockedError:
                seen.append((place, step))

    calls = 0
    if text:
        visit(0)
    return list(_permuted(text)), _is_even(len(text)), _depth((1, (text, ((),)))), seen, calls


@functools.cache
def _divisors(n, *, proper=False):
    return {d: n // d for d in range(1, n + (not proper)) if n % d == 0}


@given(12, 12, 7)
def caches(n):
    return list(_divisors(n).items()), sum(_divisors(n, proper=True))


@given(
    (), (1,), ("go", 3), ("go", 30), [1, 2, 3], "go", None, Vector(0, 5), Jug(2), 4.5, Heading.EAST
)
def matching(value):
    match value:
        case None | []:
            return "nothing"
        case ("go", steps) if steps < 10:
            return steps
        case Vector(0, y=up) | Jug(up):
            return -up
        case [first, *rest]:
            return rest, first
        case str() | Heading.EAST as same:
            return same
    return "other"


@given((5, 1, 4, 1, 3), ())
def heaps_and_counters(numbers):
    heap = [(n % 3, n) for n in numbers]
    heapq.heapify(heap)
    heapq.heappush(heap, (1, 0))
    layout, rising = list(heap), sorted(numbers)
    bisect.insort(rising, 2)
    counts, groups = collections.Counter(numbers), collections.defaultdict(list)
    counts.update([1, 9])
    for n in numbers:
        groups[n % 2].append(n)
    ring = collections.deque(numbers)
    ring.rotate(2)
    popped = [heapq.heappop(heap) for _ in layout]
    places = bisect.bisect_left(rising, 1), bisect.bisect(rising, 1)
    return layout, popped, places, counts.most_common(2), counts[7], groups[1], tuple(ring)


@given(((1, 2, 3), (4, 5, 6)), ((1,), ()), ())
def grids(rows):
    board = [list(row) for row in rows]
    other = copy.deepcopy(board)
    for row in other:
        row.reverse()
    turned = tuple(zip(*board[::-1], strict=False))
    longest = list(itertools.zip_longest(*other, fillvalue=0))
    return turned, longest, list(itertools.product(*board)), list(zip(*other, strict=True))


@given(1, 4)
def iterators(n):
    numbers = iter(range(10))
    pairs = list(zip(numbers, numbers, strict=False))[:n]
    moves = (k * k for k in range(n))
    if n > 2:
        moves = filter(None, moves)
    return pairs, next(numbers, None), next(moves), list(moves), next(iter(range(n - 1)))


@given("Ab c", "λ 12", "")
def texts(text):
    named = f"{text!r:>8}|{len(text):03b}|{(1, text)}|{Heading.EAST}|{1 / 3:.2f}"
    parts = text.title(), text.center(7, "*"), text.partition(" "), text.encode().hex()
    return (
        named,
        parts,
        f"{2}{text}{None}",
        list(map(str.upper, text)),
        text.translate(SWAPS),
    )


@given(0, 1, -1)
def arrays(place):
    lines = CUBE[place, :, 1], CUBE[:, 2, place], CUBE[::-1, 1:, ::2][place, 0], CUBE[place][1:][0]
    total = sum(FLAGS[place]) + len(CUBE[:, place:]) + (MAZE[place, 1] == "#") + len(MAZE[0][place])
    return [[int(n) for n in line] for line in lines], CUBE[:, 1].shape, total


@given(0, 1, 2)
def ways_out(n):
    log = []
    for turn in range(3):
        try:
            if turn < n:
                continue
            log.append(6 // n)
            break
        except KeyError:
            log.append("never")
        finally:
            log.append(turn)
    else:
        log.append("done")
    if VERBOSE:
        print(log)
    return log


@given(3, 2**70, -(2**63))
def large_integers(n):
    from math import gcd

    assert -math.inf < n < math.inf and (n > 0.5) == (n > 0)
    return n * 3 + 1, n // -7, n % 1000, n >> 3, n ^ 5, gcd(n, 12), pow(n, 2, 97), math.comb(9, 4)


class Keys(enum.Flag):
    RED = 1
    BLUE = 2
    GOLD = 8


class Doors(enum.IntFlag):
    LEFT = 1
    RIGHT = 4


@given(Keys(0), Keys.RED, Keys.RED | Keys.GOLD)
def flags(keys):
    more, doors = keys | Keys.BLUE, Doors.LEFT | 4
    found = (
        more,
        ~keys,
        more ^ keys,
        Keys.RED in keys,
        bool(keys & Keys.GOLD),
        list(more),
        len(keys),
    )
    return found, doors, doors + 1, 1 & doors, doors == 5


EDGES = collections.defaultdict(list, {1: [2, 3]})
DISTANCES = collections.defaultdict(lambda: math.inf, a=0)
ORDERED = collections.OrderedDict(b=1, a=2)


@given(1, 7, 7)
def other_dicts(key):
    best = collections.defaultdict(lambda: float("inf"))
    best[1] = min(best[1], key)
    one, other = collections.Counter("aab" * key), collections.Counter("bbc")
    counts = [list(each.items()) for each in (one - other, one + other, one & other, one | other)]
    fields = EDGES[key], key in EDGES, DISTANCES[key], list(ORDERED.items())
    return fields, best[1], best[2], len(best), counts, one == other, one == one + one - one


@dataclasses.dataclass(frozen=True)
class Task:
    due: int
    name: str

    def __lt__(self, other):
        return self.due < other.due


@dataclasses.dataclass(frozen=True)
class Hand:
    cards: tuple

    def __post_init__(self):
        object.__setattr__(self, "cards", tuple(sorted(self.cards)))


@attrs.frozen
class Row:
    cells: tuple = attrs.field(converter=tuple)


@given((Task(3, "a"), Task(1, "b"), Task(3, "c"), Task(1, "d")), (Task(0, ""),))
def records_of_their_own_mind(tasks):
    others = [task for task in tasks if task is not tasks[0]]
    hand = dataclasses.replace(Hand((2, 1)), cards=(len(tasks), 0))
    return sorted(tasks), sorted(tasks, reverse=True), max(tasks), others, hand, Row([1, 2])


SINGLES = np.array([0.1, 2.7], np.float32)
BYTES = np.array([3, 250], np.uint8)


@given(0, 1)
def narrow_numbers(place):
    single = SINGLES[place]
    reals = single * 0.3 + 1, -single / SINGLES[0], abs(single), int(single == 0.1), int(single > 1)
    return reals, ~FLAGS[place, 0], ~BYTES[place], BYTES[place] + 5, CUBE[place].max(), CUBE.sum()


@given(0, 30)
def a_cache_inside(n):
    @functools.cache
    def ways(left):
        return 1 if left < 2 else ways(left - 1) + ways(left - 2)

    return ways(n)


RING = {"name": "a"}
RING["next"] = [{"name": "b", "next": [RING]}] * 2


@given(0, 5)
def data_that_holds_itself(steps):
    node = RING
    for _ in range(steps):
        node = node["next"][-1]
    return node["name"], node is RING
