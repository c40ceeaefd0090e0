"""The tree of a best-first search: each state once, with the cheapest path known to it."""

from collections.abc import Iterator
from typing import Any

from searchkit.engines.log import EXPANDED, RESTARTED, SKIPPED
from searchkit.errors import InputError
from searchkit.kit.parts import Setting
from searchkit.kit.storage import Storage
from searchkit.model.asking import least_cost_of
from searchkit.model.costs import INFINITY, exceeds, extended, narrowed, rounded
from searchkit.model.node import NONE, Node, deeper, node_of
from searchkit.model.problem import Action, Cost, State
from searchkit.support.compilable import compilable

# A node's mark. Below EXPANDING it waits for its turn, and up to DEFERRED it bounds the optimum.
FRESH = 0
REOPENED = 1  # it has a cheaper path than when it was expanded
CLEARED = 2  # it is known to be no goal
EXPANDING = 3  # not all of its children have been made
DEFERRED = 4  # as REOPENED, but it waits for the next round
CLOSED = 5
RESTING = 6  # it was closed in an earlier round
DEAD_END = 7

FOREIGN = "this node is not one of the tree's"


@compilable(guard=False)
class Tree(Storage):
    """The states that a search has met, each with the cheapest path that is known to it.

    It knows which nodes were never expanded, so it works out the result's `lower_bound`, and
    whether there is no path, whatever the search did.
    """

    rounds_bound = False
    direction = 0  # what is added to the kind of an event

    def __init__(self, setting: Setting, table: Any = None) -> None:
        super().__init__(setting, table)
        self.reopens, self.defers = setting.task.options.reopen is not False, False
        self.rooted = 0
        self.popped, self.popped_key = NONE, setting.engine.g + setting.engine.h + 0.0
        self.has_passed_goal = self.has_discovered = self.is_replanted = False

    def roots(self) -> Iterator[Node]:
        """The nodes of the starts, but for those whose estimate is infinite."""
        for place in range(len(self.starts)):
            while self.rooted <= place:  # more than once if the tree was cleared meanwhile
                self._plant(self.root(self.rooted))
                self.rooted += 1
            node = self.table.nodes[self.table.peek(self.starts[place])]
            if node.h != INFINITY:
                yield node

    def is_goal(self, node: Node) -> bool:
        number = self._own(node)
        if self.moves.problem.is_goal(self.table.nodes[number].state):
            return True
        if self.table.marks[number] == FRESH:
            self.table.marks[number] = CLEARED
        return False

    def expand(self, node: Node) -> Iterator[Node]:
        """The children that are new, or now have a cheaper path.

        One that has been expanded before is left out if the option `reopen` is off.
        """
        parent = self._begin(self._own(node))
        for action, state, g in self.steps(parent):
            number = self._reach(parent, action, state, g, True)
            if number != NONE:
                yield self.table.nodes[number]
        self._close(parent.number)

    def discover(self, node: Node) -> Iterator[Node]:
        """As `expand`, but only the children that are new: each state keeps its first path."""
        parent = self._begin(self._own(node))
        self.has_discovered = True
        for action, state, g in self.steps(parent):
            number = self._reach(parent, action, state, g, False)
            if number != NONE:
                yield self.table.nodes[number]
        self._close(parent.number)

    def node(self, number: int) -> Node:
        """A node as it is now. The one before a node is `tree.node(node.parent)`."""
        if not 0 <= number < self.table.stored:
            raise InputError("the tree has no node of this number; a root has no parent")
        return self.table.nodes[number]  # type: ignore[no-any-return]

    def __len__(self) -> int:
        return self.table.stored  # type: ignore[no-any-return]

    def new_round(self, label: Cost, reopens: bool) -> Iterator[Node]:
        """Let each node be expanded once more if its path gets cheaper, and give all the open ones.

        Unless the round `reopens`, a node that is improved after its expansion in it waits for the
        next. A trace shows the label.
        """
        self.reopens, self.defers = reopens, True
        if self.has_arrived:
            goal = self.table.nodes[self.goal]
            self.meter.log.note(RESTARTED, goal.state, goal.state, goal.g, goal.h, label)
        for number in range(self.table.stored):
            mark = self.table.marks[number]
            if mark == CLOSED:
                self.table.marks[number] = RESTING
            elif mark <= DEFERRED:
                self.table.marks[number] = mark if mark < EXPANDING else REOPENED
                self.meter.breathe()
                yield self.table.nodes[number]

    def replant(self, state: State) -> Node:
        """Forget all nodes, and begin again at any state. The result then proves nothing."""
        self.clear()
        self.is_replanted, self.starts[0] = True, state
        self._plant(self.root(0))
        return self.table.nodes[0]  # type: ignore[no-any-return]

    def clear(self) -> None:
        """Forget all nodes. Clear the frontiers too."""
        self.table.clear()
        self.meter.tally.clear()
        self.rooted, self.has_dropped, self.has_passed_goal = 0, False, False
        self.best = self.goal = self.in_hand = self.popped = NONE

    def _own(self, node: Node) -> int:
        if not 0 <= node.number < self.table.stored:
            raise InputError(FOREIGN)
        return node.number

    def _number(self, state: State) -> int:
        """A new state's is `table.stored`."""
        if self.table.stored == self.table.room:
            self.table.grow()
        return self.table.number(state, self.table.stored)  # type: ignore[no-any-return]

    def _plant(self, root: Node) -> None:
        number = self._number(root.state)
        if number == self.table.stored:
            self._add(number, root)
        else:  # it was reached from an earlier root, before all had been asked for
            self.store(number, root)
            self.table.marks[number] = DEAD_END if root.h == INFINITY else FRESH
        self._announce(number)

    def _add(self, number: int, node: Node) -> None:
        self.store(number, node)
        self.table.marks[number] = DEAD_END if node.h == INFINITY else FRESH
        self.table.stored += 1
        self.consider(number, node.h)

    def _announce(self, number: int) -> None:
        """The node has a new path."""

    def _take(self, number: int) -> Node:
        """Count the node as expanded."""
        node: Node = self.table.nodes[number]
        self.meter.count(self._layer(node))
        mark = self.table.marks[number]
        self.meter.reopened += mark != FRESH and mark != CLEARED
        key = self.popped_key if number == self.popped else node.g + node.h
        self.note(EXPANDED + self.direction, node, key)
        self.popped = NONE
        return node

    def _layer(self, node: Node) -> Cost:
        return extended(node.g, node.h)

    def _begin(self, number: int) -> Node:
        node = self._take(number)
        mark = self.table.marks[number]
        if mark == FRESH or (self.has_passed_goal and mark != CLEARED):
            self._notice_goal(node)
        self.table.marks[number] = EXPANDING
        return node

    def _notice_goal(self, node: Node) -> None:
        """A search that expands a goal has still found a path of that cost."""
        if self.moves.problem.is_goal(node.state):
            self.has_passed_goal = True
            self.drop(node.g)

    def _close(self, number: int) -> None:
        if self.table.marks[number] == EXPANDING:
            self.table.marks[number] = CLOSED

    def _reach(self, parent: Node, action: Action, state: State, g: Cost, improves: bool) -> int:
        return self._relax(parent, parent, action, state, g, improves)

    def _relax(
        self, parent: Node, via: Node, action: Action, state: State, g: Cost, improves: bool
    ) -> int:
        """Offer a state a path that comes from `via`. Give its number if it is then to wait."""
        number = self._number(state)
        if number == self.table.stored:
            child = self.child(parent, action, state, g)
            h, memo, is_changed = child.h, child.memo, True
            self._add(number, child)
        else:
            known = self.table.nodes[number]
            h, memo = known.h, known.memo
            is_changed = exceeds(known.g, g) and self._follows(number, g + h, improves)
        self.meter.inconsistent += g + h < narrowed(parent.g + parent.h)
        if is_changed:
            fields = state, g, h, deeper(via.depth), number, via.number, action, memo
            self.table.nodes[number] = node_of(fields)
            self._announce(number)
            if self.table.marks[number] < EXPANDING:
                return number
        self.meter.log.note(SKIPPED + self.direction, state, parent.state, g, h, 0)
        return NONE

    def _follows(self, number: int, f: Cost, improves: bool) -> bool:
        """Decide whether to follow a cheaper path to a known node, and mark it accordingly."""
        mark = self.table.marks[number]
        if mark == DEAD_END:
            return False
        is_closed = mark in (CLOSED, EXPANDING)
        if not improves or (is_closed and not (self.reopens or self.defers)):
            self.drop(f)
            return False
        if is_closed or mark == RESTING:
            self.table.marks[number] = REOPENED if self.reopens or mark == RESTING else DEFERRED
        return True

    def arrive(self, goal: Any) -> None:
        self.goal = self._own(goal)
        if self.goal == self.popped:  # it was taken up in its turn
            self._take(self.goal)

    def lower_bound(self) -> Cost:
        if self.is_replanted or self.rooted < len(self.starts):
            return 0
        # A node that is no goal is at least a step from one.
        step = least_cost_of(self.moves.problem) if self.has_discovered else 0
        bound = self.table.least_f(DEFERRED, step, CLEARED)
        if self.has_arrived and isinstance(bound, float):
            goal_g = self.table.field(self.goal, "g")
            if isinstance(goal_g, float) and rounded(bound) >= rounded(goal_g):  # their keys tie
                bound = max(bound, goal_g)
        bound = INFINITY if bound is None else bound
        return min(bound, self.dropped_f) if self.has_dropped else bound

    def is_exhausted(self) -> bool:
        is_whole = self.rooted == len(self.starts) and not self.is_replanted
        is_whole &= not self.has_passed_goal
        return is_whole and self.table.least_f(EXPANDING, 0, CLEARED) is None
