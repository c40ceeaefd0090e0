"""The gap heuristic (Helmert, 2010), and pattern databases."""

import functools
import math
from collections.abc import Iterator, Sequence
from typing import Any

import attrs
import numpy as np

import searchkit as sk
from searchkit.toolkit import Arrangements, checked_count, evaluator_of, word
from searchkit_problems.pancakes.packing import Packed, packed, size_at

_BITS = 6  # of a pancake's place in a placement
_MOST_GROUPS = 8
_USUAL_ENTRIES = 1_000_000


def _puzzle(problem: Any) -> Any:
    if not hasattr(problem, "burnt"):
        raise sk.InputError(f"this is for pancakes, not for {type(problem).__name__}")
    return problem


@sk.derived_from("successors", "cost", "is_goal")
@attrs.frozen
class Gap(sk.Heuristic):
    """The neighbours that are not neighbours in the goal. A flip parts only one pair."""

    admissible = consistent = True

    def bind(self, problem: sk.Problem) -> sk.Heuristic:
        return self.bind_backward(problem, [_puzzle(problem).goal])

    def bind_backward(self, problem: Any, starts: Sequence[Packed]) -> sk.Heuristic:
        (target,) = starts
        return Gaps(places_in(target, problem.count), problem.count, problem.burnt)


def places_in(target: Packed, count: int) -> Any:
    """For each signed size, its place in the target from 1, negative if it is upside down."""
    places = np.zeros(256, np.int64)
    for place in range(count + 1):
        places[size_at(target, place)], places[-size_at(target, place)] = place + 1, -place - 1
    return places


@sk.compilable(guard=False)
@attrs.frozen(eq=False)
class Gaps(sk.Heuristic):
    places: Any  # see `places_in`
    count: int
    burnt: bool

    def below(self, state: Packed, count: int) -> int:
        upper, lower = size_at(state, count - 1) & 255, size_at(state, count) & 255
        rise = int(self.places[lower] - self.places[upper])
        return int((rise != 1) & (self.burnt | (rise != -1)))

    def estimate(self, state: Packed) -> int:
        gaps = 0
        for count in range(1, self.count + 1):
            gaps += self.below(state, count)
        return gaps

    def update(
        self, h: int, memo: None, state: Packed, action: int, child: Packed
    ) -> tuple[int, None]:
        return h - self.below(state, action) + self.below(child, action), None


@sk.derived_from("successors", "cost", "is_goal")
@attrs.frozen
class PatternDatabase(sk.Heuristic):
    """Pattern databases, for groups of pancakes of neighbouring sizes.

    Args:
        size: Of a group. By default a table has up to a million entries.
        additive: Add the tables, where a flip is paid for by the group of the top pancake
            (Yang et al., 2008). Otherwise take the largest.
    """

    size: int | None = None
    additive: bool = attrs.field(default=True, kw_only=True)

    admissible = consistent = True

    def bind(self, problem: sk.Problem) -> sk.Heuristic:
        puzzle = _puzzle(problem)
        tables = _combined(self, puzzle.count, puzzle.burnt)
        if puzzle.goal == packed(range(1, puzzle.count + 1)):
            return tables
        places = places_in(puzzle.goal, puzzle.count)
        return _Renumbered(evaluator_of(tables, puzzle), places, puzzle.count)


@sk.compilable(guard=False)
@attrs.frozen(eq=False)
class _Renumbered(sk.Heuristic):
    """For another goal than the sorted stack: each pancake is called by its place in that."""

    inner: sk.Heuristic
    places: Any
    count: int

    def estimate(self, state: Packed) -> Any:
        stack = state
        for place in range(self.count):
            size = size_at(state, place) & 255
            change = word((size ^ int(self.places[size]) & 255) << 8 * (place & 7))
            stack = sk.replaced(stack, place >> 3, stack[place >> 3] ^ change)
        return self.inner.begin(stack)[0]


@functools.lru_cache(maxsize=8)
def _combined(patterns: PatternDatabase, count: int, burnt: bool) -> sk.Heuristic:
    sizes = range(1, min(count, 10) + 1)
    size = max(n for n in sizes if math.perm(count, n) << n * burnt <= _USUAL_ENTRIES)
    if patterns.size is not None:
        size = checked_count("size", patterns.size, 1, 10)
    if count > min(_MOST_GROUPS * size, 62):
        raise sk.InputError(
            f"{count} pancakes are over the limit of {_MOST_GROUPS} groups of {size}; use gap"
        )
    kind, databases = _PaidByTop if patterns.additive else _Group, []
    for last in range(count, 0, -size):
        first = max(last - size, 0)
        group = kind(Arrangements(count, [last - first], _BITS), first, last - first, burnt)
        databases.append(sk.PatternDatabase(group, group, name=f"pancakes-{first + 1}-{last}"))
    return (sk.added if patterns.additive else sk.maximum)(*databases)


@sk.compilable(guard=False)
@attrs.frozen(eq=False)
class _Group(sk.Problem):
    """A state is the index of the group's places, and below it a bit for each burnt side up."""

    ranks: Arrangements
    first: int  # the pancakes that are smaller than the group's
    size: int
    burnt: bool

    compact = True

    @property
    def state_count(self) -> int:
        return self.ranks.lengths[0] << self.size * self.burnt

    @property
    def goal(self) -> int:
        return self.state_of(sum(self.first + n << _BITS * n for n in range(self.size)), 0)

    def state_of(self, placement: int, sides: int) -> int:
        return self.ranks.index(0, placement) << self.size * self.burnt | sides * self.burnt

    def project(self, stack: Packed) -> int:
        placement = sides = 0
        for place in range(self.ranks.cells):
            size = size_at(stack, place)
            member = abs(size) - 1 - self.first
            if 0 <= member < self.size:
                placement |= place << _BITS * member
                sides |= int(size < 0) << member
        return self.state_of(placement, sides)

    def is_goal(self, state: int) -> bool:
        return False  # only its distances are wanted

    def successors(self, state: int) -> Iterator[tuple[int, int]]:
        """An action is 1 if one of the group is on top before the flip, and 2 if after it."""
        placement = self.ranks.placement(0, state >> self.size * self.burnt)
        for count in range(2 - self.burnt, self.ranks.cells + 1):
            moved, sides, tops = placement, state & (1 << self.size) - 1, 0
            for member in range(self.size):
                place = placement >> _BITS * member & (1 << _BITS) - 1
                if place < count:
                    moved ^= (place ^ count - 1 - place) << _BITS * member
                    sides ^= 1 << member
                    tops |= (place == 0) + 2 * (place == count - 1)
            yield tops, self.state_of(moved, sides)

    def predecessors(self, state: int) -> Iterator[tuple[int, int]]:
        for tops, other in self.successors(state):
            yield tops >> 1 | (tops & 1) << 1, other


@sk.compilable(guard=False)
@attrs.frozen(eq=False)
class _PaidByTop(_Group):
    still_holds = "compact"

    def cost(self, state: int, action: int, child: int) -> int:
        return action & 1
