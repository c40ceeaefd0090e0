"""Two trees that grow toward each other, and what they prove together.

Until the cheapest path is found, each side has an open node on it, with its true g, and the forward
one comes first. Let no step cost less than e. Then that path costs at least either side's least
g + h; at least the two least g together, plus e; and at least the least max(g + h, 2g + e) of both
sides (Holte, Felner, Sharon and Sturtevant, 2016).
"""

import weakref
from collections.abc import Sequence
from typing import Any

from searchkit.engines.log import BACKWARD
from searchkit.errors import InputError
from searchkit.kit.parts import Part, Prover, Setting, Trail
from searchkit.kit.storage import Storage
from searchkit.kit.tree import EXPANDING, Tree
from searchkit.model.asking import least_cost_of
from searchkit.model.costs import INFINITY, extended, meets, priority, unrounded
from searchkit.model.moves import Moves
from searchkit.model.node import NONE, Node
from searchkit.model.problem import Action, Cost, State
from searchkit.support.compilable import compilable


@compilable(guard=False)
class Meeting(Prover):
    """Where a `Tree` and a `BackwardTree` have met. Return its `node()` to end with that path.

    Attributes:
        is_met: Whether some state is in both trees.
        cost: If so, the cost of the cheapest path through one.
        least_cost: No step costs less.
    """

    goes_backward = True

    def __init__(self, setting: Setting) -> None:
        engine, turned = setting.engine, setting.turned()
        self.ahead, self.behind = (
            each.engine.table(each.node(), setting.memory) for each in (setting, turned)
        )
        least_cost = least_cost_of(setting.task.moves.problem)
        self.least_cost = least_cost if engine.name == "python" else type(engine.g)(least_cost)
        f = engine.g + engine.h + turned.engine.h
        self.is_met, self.cost, self.never = False, engine.above_all(engine.g), engine.above_all(f)
        self.first = self.second = NONE  # where they meet, in each tree
        self.last, self.last_priority, self.went_backward = NONE, f, False  # the latest expansion
        self.has_arrived = False
        self.sides: dict[bool, Tree] = {}
        self._engine = engine

    @classmethod
    def make(cls, setting: Setting, name: str, *parameters: Any) -> Part:
        return setting.only(cls)

    def node(self) -> Node | None:
        """The forward tree's node on the cheapest path so far, or None."""
        return self.ahead.nodes[self.first] if self.is_met else None

    def priority(self, node: Node) -> Cost:
        """max(g + h, 2g + the least cost), which is MM's."""
        return priority(node.g, max(node.h, node.g + self.least_cost), 1, 1)

    def layer(self, node: Node) -> Cost:
        """That in which a node's expansion is counted."""
        return self.priority(node)

    def bound(self) -> Cost:
        """No path that is still to be found costs less. This takes a look at every node."""
        return self._bounds()[0]

    def _bounds(self) -> tuple[Cost, Cost]:
        """With the least priority as it was before the latest expansion, and as it is now."""
        ahead_g, ahead_f, ahead_old, ahead_now = self._least(self.ahead, False)
        behind_g, behind_f, behind_old, behind_now = self._least(self.behind, True)
        if max(ahead_g, behind_g) == self.never:
            return self.never, self.never
        bound = max(ahead_f, behind_f, ahead_g + behind_g + self.least_cost)
        before = min(ahead_old, behind_old, self.last_priority)
        return max(bound, before), max(bound, before, min(ahead_now, behind_now))

    def _least(self, table: Any, is_backward: bool) -> tuple[Cost, Cost, Cost, Cost]:
        least_g = least_f = older = now = self.never
        for number in range(table.stored):
            if table.marks[number] <= EXPANDING:
                node = table.nodes[number]
                least_g, least_f = min(least_g, node.g), min(least_f, node.g + node.h)
                key = self.priority(node)
                now = min(now, key)
                if node.parent != self.last or is_backward != self.went_backward:
                    older = min(older, key)
        return least_g, least_f, older, now

    def offer(self, first: int, second: int) -> None:
        """The same state has these numbers in the two trees."""
        cost = extended(self.ahead.nodes[first].g, self.behind.nodes[second].g)
        if cost < self.cost:
            self.is_met, self.cost, self.first, self.second = True, cost, first, second

    def arrive(self, goal: Any) -> None:
        if not self.is_met:
            raise InputError("the search has ended with a node, but its trees have not met")

    def trail(self) -> Trail:
        first, second = self.sides[False].path_to(self.first), self.sides[True].path_to(self.second)
        states = [*first.states, *second.states[-2::-1]]
        return Trail(states, self.cost, max(first.highest_f, second.highest_f))

    def closest(self) -> Sequence[State]:
        return self.sides[False].closest()

    def state_in_hand(self) -> State | None:
        return self.sides[self.went_backward].state_in_hand()

    def lower_bound(self) -> Cost:
        sides = self.sides.values()
        if any(side.is_replanted or side.rooted < len(side.starts) for side in sides):
            return 0
        return min([self._proved(), *(side.dropped_f for side in sides if side.has_dropped)])

    def _proved(self) -> Cost:
        """By the open nodes."""
        bound, best = self._engine.link(_bounds, self)(self)
        if self.is_met and meets(self.cost, unrounded(best, self.cost)):
            return self.cost
        return INFINITY if bound == self.never else bound

    def is_exhausted(self) -> bool:
        sides = self.sides.values()
        is_rooted = all(side.rooted == len(side.starts) for side in sides)
        return is_rooted and not self.is_met and any(side.is_exhausted() for side in sides)


@compilable(guard=False)
def _bounds(meeting: Meeting) -> tuple[Cost, Cost]:
    return meeting._bounds()


@compilable(guard=False)
class ForwardTree(Tree):
    """The `Tree` of a search that has a `BackwardTree` too.

    A problem's own pruning goes by the last move, which tells nothing where the trees meet. So a
    side leaves out only the way back to the parent.
    """

    is_backward = False

    def __init__(self, setting: Setting) -> None:
        kinds = (kind for kind in setting.kinds if issubclass(kind, Meeting))
        self.meeting = setting.only(next(kinds, Meeting))
        if self.is_backward in self.meeting.sides:
            raise InputError("a search from both ends has one Tree and one BackwardTree")
        self.meeting.sides[self.is_backward] = weakref.proxy(self)
        self.skips_parent = type(setting.task.moves) is not Moves
        super().__init__(setting.turned() if self.is_backward else setting, self.table)
        self.moves = Moves(self.moves.problem)

    def _keep(self, table: Any) -> None:
        """The meeting has both tables."""

    @property
    def table(self) -> Any:
        return self.meeting.ahead

    @property
    def other(self) -> Any:
        return self.meeting.behind

    def gather(self, node: Node) -> int:
        first = self.table.top
        end = Storage.gather(self, node)
        for place in range(first, end):
            self.other.prefetch(self.table.children[place][1])
        return end

    def skips(self, node: Node, action: Action, state: State) -> bool:
        is_child = self.skips_parent and node.parent != NONE
        return is_child and state == self.table.nodes[node.parent].state

    def _own(self, node: Node) -> int:
        number = Tree._own(self, node)
        if self.table.nodes[number].state != node.state:
            raise InputError(
                "this node is from the other tree; a frontier serves the tree before it"
            )
        return number

    def _layer(self, node: Node) -> Cost:
        return self.meeting.layer(node)

    def _notice_goal(self, node: Node) -> None:
        """The meeting has noticed it."""

    def _begin(self, number: int) -> Node:
        was_open = self.table.marks[number] < EXPANDING
        node = Tree._begin(self, number)
        meeting = self.meeting
        meeting.last, meeting.went_backward = number, self.is_backward
        meeting.last_priority = meeting.priority(node) if was_open else 0
        return node

    def _announce(self, number: int) -> None:
        twin = self.other.peek(self.table.nodes[number].state)
        if twin != NONE and self.is_backward:
            self.meeting.offer(twin, number)
        elif twin != NONE:
            self.meeting.offer(number, twin)


@compilable(guard=False)
class BackwardTree(ForwardTree):
    """A tree that grows from the goals, against the edges. Its h is the estimate from the starts.

    The problem needs `predecessors` and its `goal` or `goals`, and the heuristic needs `between`.
    """

    goes_backward = is_backward = True
    direction = BACKWARD

    @property
    def table(self) -> Any:
        return self.meeting.behind

    @property
    def other(self) -> Any:
        return self.meeting.ahead
