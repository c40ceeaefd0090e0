"""A tree that need not store all the children of a node at once."""

from collections.abc import Iterator
from typing import Any

from searchkit.engines.log import SKIPPED
from searchkit.kit.parts import Setting
from searchkit.kit.tree import CLEARED, DEFERRED, EXPANDING, Tree
from searchkit.model.costs import INFINITY, exceeds, extended, narrowed
from searchkit.model.node import NONE, Node
from searchkit.model.problem import Cost
from searchkit.support.compilable import compilable, in_python


@compilable(guard=False)
class PartialTree(Tree):
    """A `Tree` with `expand_within`. A node stays open while some of its children are left out."""

    rounds_bound = True

    def __init__(self, setting: Setting) -> None:
        super().__init__(setting)
        f = setting.engine.g + setting.engine.h
        self.floors, self._memory = setting.engine.slots(f, 1024), setting.memory
        self.never = setting.engine.above_all(f)

    def floor(self, node: Node) -> Cost:
        """The least f of the children that were left out, or the node's own if that is higher."""
        return self.floors[self._own(node)]

    def is_open(self, node: Node) -> bool:
        return self.table.marks[self._own(node)] < EXPANDING  # type: ignore[no-any-return]

    def expand_within(self, node: Node, bound: Cost) -> Iterator[Node]:
        """As `expand`, but a new child whose f is beyond the bound is not stored."""
        parent, least = self._begin(self._own(node)), self.never
        for action, state, g in self.steps(parent):
            if self.table.peek(state) != NONE:
                number = self._reach(parent, action, state, g, True)
            else:
                child = self.child(parent, action, state, g)
                f = extended(g, child.h)
                self.meter.inconsistent += f < narrowed(parent.g + parent.h)
                if f == INFINITY or exceeds(f, bound):
                    self.note(SKIPPED, child, 0)
                    least = min(least, f)
                    continue
                number = self._number(state)
                self._add(number, child)
                self._announce(number)
            if number != NONE:
                yield self.table.nodes[number]
        if least == self.never:
            self._close(parent.number)
        elif self.table.marks[parent.number] == EXPANDING:
            self.table.marks[parent.number] = CLEARED
            self.floors[parent.number] = max(least, self.floors[parent.number])

    def _announce(self, number: int) -> None:
        if number >= len(self.floors):
            self._grow()
        node = self.table.nodes[number]
        self.floors[number] = node.g + node.h

    def _layer(self, node: Node) -> Cost:
        return self.floors[node.number]

    @in_python
    def _grow(self) -> None:
        self.floors.grow(len(self.table.nodes), self._memory)

    def lower_bound(self) -> Cost:
        if self.is_replanted or self.rooted < len(self.starts):
            return 0
        arguments = self.table.marks, self.floors, self.table.stored, self.never
        least = self.engine.link(_least_floor, *arguments)(*arguments)
        least = INFINITY if least == self.never else least
        return min(least, self.dropped_f) if self.has_dropped else least


@compilable(guard=False)
def _least_floor(marks: Any, floors: Any, count: int, least: Cost) -> Cost:
    for number in range(count):
        if marks[number] <= DEFERRED:
            least = min(least, floors[number])
    return least
