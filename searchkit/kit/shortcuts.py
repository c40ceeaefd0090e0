"""Theta*'s step (Nash et al., 2007 and 2010): a child may take its grandparent for its parent."""

from typing import Any

from searchkit.kit.parts import Setting
from searchkit.kit.tree import CLOSED, EXPANDING, Tree
from searchkit.model.costs import INFINITY, exceeds, extended
from searchkit.model.moves import Moves
from searchkit.model.node import NONE, Node, deeper, node_of
from searchkit.model.problem import Action, Cost, State
from searchkit.support.compilable import compilable


@compilable(guard=False)
class ShortcutTree(Tree):
    """The tree for a problem that has shortcuts. It checks one only if it would take it."""

    def __init__(self, setting: Setting, table: Any = None) -> None:
        super().__init__(setting, table)
        # Pruning goes by the last move, which a shortcut may have replaced.
        self.moves, self.reopens = Moves(self.moves.problem), False

    def _reach(self, parent: Node, action: Action, state: State, g: Cost, improves: bool) -> int:
        via, known = parent, self.table.peek(state)
        if improves and parent.parent != NONE and not (known != NONE and self._is_closed(known)):
            above = self.table.nodes[parent.parent]
            direct = extended(above.g, self.moves.problem.shortcut_cost(above.state, state))
            is_wanted = known == NONE or exceeds(self.table.nodes[known].g, direct)
            if is_wanted and not exceeds(direct, g) and self._may_take(above.state, state):
                via, g = above, direct
        return self._relax(parent, via, action, state, g, improves)

    def _is_closed(self, number: int) -> bool:
        return self.table.marks[number] == CLOSED or self.table.marks[number] == EXPANDING  # type: ignore[no-any-return]

    def _may_take(self, state: State, other: State) -> bool:
        return self.moves.problem.has_shortcut(state, other)  # type: ignore[no-any-return]


@compilable(guard=False)
class LazyShortcutTree(ShortcutTree):
    """It takes every shortcut on trust, and checks it when the node's turn comes."""

    def _may_take(self, state: State, other: State) -> bool:
        return True

    def _take(self, number: int) -> Node:
        self.meter.ask_for_turn()
        self._confirm(number)
        return Tree._take(self, number)

    def arrive(self, goal: Any) -> None:
        self._confirm(self._own(goal))
        Tree.arrive(self, goal)

    def _confirm(self, number: int) -> None:
        """If the shortcut that was assumed is not there, take the best closed neighbour."""
        problem, nodes = self.moves.problem, self.table.nodes
        node = nodes[number]
        state, g, depth, parent = node.state, node.g, node.depth, node.parent
        if parent == NONE or problem.has_shortcut(nodes[parent].state, state):
            return
        is_first = True
        for action, before in problem.predecessors(state):
            other = self.table.peek(before)
            if other != NONE and self._is_closed(other):
                through = extended(nodes[other].g, problem.cost(before, action, state))
                if through != INFINITY and (is_first or through < g):
                    is_first, g, parent, depth = False, through, other, deeper(nodes[other].depth)
        nodes[number] = node_of((state, g, node.h, depth, number, parent, node.action, node.memo))
