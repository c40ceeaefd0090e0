"""LM-cut (Helmert and Domshlak, 2009)."""

import math

import searchkit as sk
from searchkit import bitsets
from searchkit_problems.planning.relaxation import Relaxation

_UNSEEN, _NEAR_GOAL, _NEAR_START = range(3)


@sk.compilable(guard=False)
class LandmarkCut(Relaxation):
    """Each operator is an edge from its dearest precondition to its effects. Every plan uses an
    operator of a cut in that graph, so the cut's least cost is counted, and taken off them all.
    """

    stops_early = False

    def estimate(self, state: tuple[int, ...]) -> float:
        work, total = self.work, 0.0
        if self.explore(state) == math.inf:
            return math.inf
        while work.distances[self.done] > 0:
            self.mark_near_goal()
            size, least = self.cut(state), math.inf
            for place in range(size):
                least = min(least, work.costs[work.chosen[place]])
            total += least
            work.queue.clear()
            for place in range(size):
                work.costs[work.chosen[place]] -= least
                self.apply(work.chosen[place])
            self.lower_distances()
        return float(total)

    def mark_near_goal(self) -> None:
        """The facts from which edges that are now free lead to the goal."""
        work, size = self.work, 1
        work.marks[:] = _UNSEEN
        work.stack[0], work.marks[self.done] = self.done, _NEAR_GOAL
        while size:
            size -= 1
            for operator in self.adders.of(work.stack[size]):
                if work.costs[operator] == 0 and work.waiting[operator] == 0:
                    size = self.visit(work.dearest[operator], _NEAR_GOAL, size)

    def cut(self, state: tuple[int, ...]) -> int:
        """Put into `chosen` the operators by which the state first reaches those facts."""
        work, count = self.work, 0
        size = self.visit(self.always, _NEAR_START, 0)
        for member in bitsets.members(state):
            size = self.visit(member, _NEAR_START, size)
        while size:
            size -= 1
            fact = work.stack[size]
            for operator in self.users.of(fact):
                if work.dearest[operator] != fact or work.waiting[operator]:
                    continue
                crosses = False
                for effect in self.adds.of(operator):
                    crosses |= work.marks[effect] == _NEAR_GOAL
                if crosses:
                    work.chosen[count] = operator
                    count += 1
                else:
                    for effect in self.adds.of(operator):
                        size = self.visit(effect, _NEAR_START, size)
        return count

    def visit(self, fact: int, mark: int, size: int) -> int:
        if self.work.marks[fact] != _UNSEEN:
            return size
        self.work.marks[fact], self.work.stack[size] = mark, fact
        return size + 1

    def lower_distances(self) -> None:
        """Bring hmax up to date, from the effects of the operators that have become cheaper."""
        work = self.work
        while True:
            fact = self.take()
            if fact < 0:
                return
            for operator in self.users.of(fact):
                if work.dearest[operator] != fact or work.waiting[operator]:
                    continue
                for needed in self.needs.of(operator):
                    if work.distances[needed] > work.distances[work.dearest[operator]]:
                        work.dearest[operator] = needed
                if work.distances[work.dearest[operator]] < work.paid[operator]:
                    work.paid[operator] = work.distances[work.dearest[operator]]
                    self.apply(operator)
