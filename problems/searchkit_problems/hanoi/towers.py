"""The puzzle, and its additive pattern databases (Felner, Korf and Hanan, 2004).

A state has two bits for each disc, the smallest lowest: its peg, counted back from the last. So
the goal is 0, and a table for some discs also serves any fewer.
"""

import functools
import operator
import random
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Self

import attrs

import searchkit as sk
from searchkit.toolkit import brief, checked_count, trailing_zeros

MOST_DISCS = 30
_LOW_BITS = int("01" * 31, 2)
_NAMES = "ABCD"
Pegs = tuple[tuple[int, ...], ...]


@sk.compilable(guard=False)
@attrs.frozen(repr=False)
class Hanoi(sk.Problem):
    """Make one with `tower` or `from_pegs`. The goal has every disc on the last peg.

    A readable state has a tuple for each peg, with its discs from the bottom. Disc 1 is the
    smallest. An action such as "AC" moves the top disc of the first peg to the third.

    Examples:
        >>> sk.astar(Hanoi.tower(2), "zero").actions
        ('AB', 'AC', 'BC')
    """

    start: int
    discs: int
    pegs: int

    goal = 0
    compact = True
    default_heuristic = "pdb"

    @classmethod
    def tower(cls, discs: int, pegs: int = 3) -> Self:
        """All discs are on the first peg."""
        first = range(checked_count("discs", discs, 1, MOST_DISCS), 0, -1)
        return cls.from_pegs([first, *[()] * (checked_count("pegs", pegs, 3, 4) - 1)])

    @classmethod
    def from_pegs(cls, pegs: Iterable[Iterable[int]]) -> Self:
        """Any position, in the readable form."""
        try:
            piles = [list(map(operator.index, pile)) for pile in pegs]
        except TypeError:
            raise sk.InputError(f"pegs are lists of discs, and {brief(pegs)} is not") from None
        checked_count("the number of pegs", len(piles), 3, 4)
        count = checked_count("the number of discs", sum(map(len, piles)), 1, MOST_DISCS)
        if missing := set(range(1, count + 1)).difference(*piles):
            raise sk.InputError(f"the discs must be 1 to {count}, and {min(missing)} is missing")
        for name, pile in zip(_NAMES, piles, strict=False):
            if pile != sorted(pile, reverse=True):
                raise sk.InputError(
                    f"peg {name} has a disc on a smaller; list them from the bottom"
                )
        state = sum(peg << 2 * disc - 2 for peg, pile in enumerate(piles[::-1]) for disc in pile)
        return cls(state, count, len(piles))

    def is_goal(self, state: int) -> bool:
        return state == 0

    def _top(self, state: int, peg: int) -> int:
        """Where the bits of a peg's top disc begin, or the end of the state if it has none."""
        differing = state ^ peg * _LOW_BITS
        return trailing_zeros(~(differing | differing >> 1) & _LOW_BITS | 1 << 2 * self.discs)

    @sk.derived_from("successors", "cost")
    def successors_after(self, state: int, previous: int) -> Iterator[tuple[int, int]]:
        """An action is 4 * source + target. The disc that has just moved stays."""
        tops = self._top(state, 0), self._top(state, 1), self._top(state, 2), self._top(state, 3)
        for source in range(self.pegs):
            for target in range(self.pegs):
                if tops[source] < tops[target] and (previous < 0 or source != previous & 3):
                    yield 4 * source + target, state ^ (source ^ target) << tops[source]

    def successors(self, state: int) -> Iterator[tuple[int, int]]:
        return self.successors_after(state, -1)

    def predecessors(self, state: int) -> Iterator[tuple[int, int]]:
        for action, other in self.successors_after(state, -1):
            yield action >> 2 | (action & 3) << 2, other

    def is_solvable(self) -> bool:
        return True

    def heuristics(self) -> Mapping[str, sk.Heuristic]:
        return {"pdb": PatternDatabase()}

    def decode(self, state: int) -> Pegs:
        discs = range(self.discs, 0, -1)
        pegs = reversed(range(self.pegs))
        return tuple(tuple(d for d in discs if state >> 2 * d - 2 & 3 == peg) for peg in pegs)

    def encode(self, readable: Pegs) -> int:
        other = Hanoi.from_pegs(readable)
        if (other.discs, other.pegs) != (self.discs, self.pegs):
            raise sk.InputError(f"{brief(readable)} is not a position of this puzzle")
        return other.start

    def decode_action(self, action: int) -> str:
        return "".join(_NAMES[self.pegs - 1 - peg] for peg in divmod(action, 4))

    def __repr__(self) -> str:
        return f"Hanoi.from_pegs({self.decode(self.start)})"


def random_towers(count: int, discs: int, pegs: int = 3, *, seed: int = 0) -> list[Hanoi]:
    """Positions with each disc on any peg. The same seed gives the same positions."""
    tower, chance = Hanoi.tower(discs, pegs), random.Random(seed)
    states = (sum(chance.randrange(pegs) << 2 * d for d in range(discs)) for _ in range(count))
    return [attrs.evolve(tower, start=state) for state in states]


@sk.derived_from("successors", "cost", "is_goal")
@attrs.frozen
class PatternDatabase(sk.Heuristic):
    """The moves that groups of discs need on their own, added. Groups are counted off from the
    largest disc and also from the smallest, and the higher sum is taken. All share one table.

    Args:
        size: The discs in a group. By default two fewer than there are, and at most 12.
    """

    size: int | None = None

    admissible = consistent = True

    def bind(self, problem: Any) -> sk.Heuristic:
        if not isinstance(problem, Hanoi):
            raise sk.InputError(f"this is for Hanoi, not for {type(problem).__name__}")
        usual = min(max(problem.discs - 2, 1), 12)
        size = usual if self.size is None else checked_count("size", self.size, 1, 15)
        return _combined(problem.discs, problem.pegs, min(size, problem.discs))


@functools.lru_cache(maxsize=8)
def _combined(discs: int, pegs: int, size: int) -> sk.Heuristic:
    abstract, name = _Fewer(0, size, pegs), f"hanoi-{pegs}-pegs-{size}-discs"

    def split(first: int) -> sk.Heuristic:
        ends = [(max(low, 0), min(low + size, discs)) for low in range(first, discs, size)]
        groups = [_Group(2 * low, 4 ** (high - low) - 1) for low, high in ends]
        return sk.added(*(sk.PatternDatabase(abstract, group, name=name) for group in groups))

    return sk.maximum(*map(split, {0, discs % -size}))


@sk.compilable(guard=False)
@attrs.frozen(repr=False)
class _Fewer(Hanoi):
    @property
    def state_count(self) -> int:
        return 1 << 2 * self.discs


@sk.compilable(guard=False)
@attrs.frozen
class _Group:
    shift: int
    mask: int

    def project(self, state: int) -> int:
        return state >> self.shift & self.mask
