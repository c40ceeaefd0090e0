"""Meetings that prove more than the plain one, for the searches that stop sooner than MM."""

from typing import Any

from searchkit.errors import InputError
from searchkit.kit.meeting import Meeting
from searchkit.kit.parts import Setting
from searchkit.kit.tree import EXPANDING
from searchkit.model.costs import INFINITY, checked, meets, unrounded
from searchkit.model.node import Node
from searchkit.model.problem import Cost
from searchkit.support.compilable import compilable


@compilable(guard=False)
class PairMeeting(Meeting):
    """A `Meeting` that looks at pairs of open nodes, one from each side (Eckerle et al., 2017).

    No path through both costs less than either's f, or than their g and the least step together.

    Attributes:
        level: The search may set this. Expansions are counted in `stats.layers` by it.
    """

    def __init__(self, setting: Setting) -> None:
        super().__init__(setting)
        self.level = self.last_priority

    def layer(self, node: Node) -> Cost:
        return self.level

    def _proved(self) -> Cost:
        ahead, behind = _staircase(self.ahead), _staircase(self.behind)
        steps = sorted([(f, g, 0) for f, g in ahead] + [(f, g, 1) for f, g in behind])
        least_g, bound = [INFINITY, INFINITY], INFINITY
        for f, g, side in steps:
            least_g[side] = min(least_g[side], g)
            bound = min(bound, max(f, sum(least_g) + self.least_cost))
        return self._up_to_cost(bound)

    def _up_to_cost(self, bound: Cost) -> Cost:
        is_enough = self.is_met and meets(self.cost, unrounded(bound, self.cost))
        return self.cost if is_enough else bound


def _staircase(table: Any) -> list[tuple[Cost, Cost]]:
    """The f and the g of the open nodes that no other betters in both."""
    import numpy as np

    is_open = table.all_marks() <= EXPANDING
    g = table.column("g")[is_open] + np.int64(0)  # wide, so that no sum wraps
    f = g + table.column("h")[is_open]
    order = np.argsort(f)
    least_g = np.minimum.accumulate(g[order])
    falls = np.ones(len(g), bool)
    falls[1:] = least_g[1:] < least_g[:-1]
    return list(zip(f[order][falls].tolist(), least_g[falls].tolist(), strict=True))


@compilable(guard=False)
class ErrorMeeting(PairMeeting):
    """A `PairMeeting` that also counts the errors of the heuristic so far (Sadhukhan, 2013).

    No path through two open nodes costs less than the mean of their `corrected` f. That holds only
    for a consistent heuristic, so it is a proof only if the heuristic says that it is one.
    """

    def __init__(self, setting: Setting) -> None:
        if setting.task.consistent is False:
            raise InputError("this needs a consistent heuristic, and this one says it is not")
        super().__init__(setting)
        self.to_goals, self.from_starts = setting.task.heuristic, setting.turned().task.heuristic
        self._is_consistent = setting.task.consistent is True

    def corrected(self, node: Node, is_backward: bool) -> Cost:
        """Its f, and by how much its g exceeds the other side's estimate of that."""
        if is_backward:
            return 2 * node.g + node.h - checked(self.to_goals.begin(node.state)[0])
        return 2 * node.g + node.h - checked(self.from_starts.begin(node.state)[0])

    def layer(self, node: Node) -> Cost:
        return node.g + node.h

    def _least_corrected(self, table: Any, is_backward: bool) -> Cost:
        least = self.never
        for number in range(table.stored):
            if table.marks[number] <= EXPANDING:
                least = min(least, self.corrected(table.nodes[number], is_backward))
        return least

    def _proved(self) -> Cost:
        if not self._is_consistent or any(side.meter.inconsistent for side in self.sides.values()):
            return super()._proved()
        ahead, behind = self._engine.link(_least_corrected, self)(self)
        if self.never in (ahead, behind):
            return self._up_to_cost(INFINITY)
        twice = max(ahead + behind, 0)
        return self._up_to_cost(twice // 2 if twice % 2 == 0 else twice / 2)


@compilable(guard=False)
def _least_corrected(meeting: ErrorMeeting) -> tuple[Cost, Cost]:
    ahead = meeting._least_corrected(meeting.ahead, False)
    return ahead, meeting._least_corrected(meeting.behind, True)
