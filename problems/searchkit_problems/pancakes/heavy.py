"""Pancakes whose flips cost more the larger they are."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

import attrs

import searchkit as sk
from searchkit_problems.pancakes.heuristics import Gap, Gaps, places_in
from searchkit_problems.pancakes.packing import Packed, size_at
from searchkit_problems.pancakes.stack import Pancakes


@attrs.frozen
class HeavyGap(Gap):
    """For each gap, the smaller pancake beside it. The flip that parts them costs no less."""

    def bind_backward(self, problem: Any, starts: Sequence[Packed]) -> sk.Heuristic:
        if not isinstance(problem, HeavyPancakes):
            raise sk.InputError(f"this is for HeavyPancakes, not for {type(problem).__name__}")
        (target,) = starts
        return _HeavyGaps(places_in(target, problem.count), problem.count, problem.burnt)


@sk.compilable(guard=False)
@attrs.frozen(eq=False)
class _HeavyGaps(Gaps):
    def below(self, state: Packed, count: int) -> int:
        smaller = min(abs(size_at(state, count - 1)), abs(size_at(state, count)))
        return smaller * Gaps.below(self, state, count)


@sk.compilable(guard=False)
@attrs.frozen(repr=False)
class HeavyPancakes(Pancakes):
    """A flip costs the size of the top pancake or of the lowest one flipped, whichever is larger.

    Make one with `from_stack` or `like`. The plain puzzle's heuristics still never overestimate,
    and here they estimate the steps.

    Examples:
        >>> sk.astar(HeavyPancakes.from_stack("3 1 2"), engine="python").cost
        5
    """

    compact, least_cost = True, 1
    default_heuristic = "heavy-gap"
    still_holds = "heuristics"

    @classmethod
    def like(cls, stack: Pancakes) -> Self:
        """With the stack of a plain puzzle."""
        return cls(stack.start, stack.goal, stack.count, stack.burnt)

    def cost(self, state: Packed, action: int, child: Packed) -> int:
        return max(abs(size_at(state, 0)), abs(size_at(child, 0)))

    def heuristics(self) -> Mapping[str, sk.Heuristic]:
        return {"heavy-gap": HeavyGap(), **Pancakes.heuristics(self)}
