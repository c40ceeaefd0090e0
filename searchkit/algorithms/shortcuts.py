"""Theta*'s step (Nash et al., 2007 and 2010): a child may take its grandparent for its parent."""

from typing import Any

import attrs

from searchkit.algorithms.stored import CLOSED
from searchkit.engines.base import NONE
from searchkit.errors import InputError
from searchkit.model.abilities import doubt_about, held, offered
from searchkit.model.backward import require_predecessors
from searchkit.model.costs import INFINITY, exceeds, extended
from searchkit.model.moves import Moves
from searchkit.model.problem import Cost, State
from searchkit.support.marking import compilable


def with_shortcuts(moves: Moves) -> Moves:
    problem = moves.problem
    if not held(problem, "has_shortcut"):
        return moves
    if not offered(problem, "shortcut_cost"):
        raise InputError(f"{type(problem).__name__} has has_shortcut, and needs shortcut_cost too")
    if not held(problem, "lazy_shortcuts"):
        return _Eager(problem)
    require_predecessors(problem, "lazy_shortcuts")
    if doubt_about(problem, "predecessors"):
        return _Eager(problem)
    return _Lazy(problem)


@compilable(guard=False)
@attrs.frozen
class _Eager(Moves):
    shortens = True
    is_lazy = False

    def shortened(
        self, table: Any, node: int, child: State, known: int, is_old: bool, child_g: Cost
    ) -> tuple[Cost, int]:
        """The child's cost and its parent. A shortcut is checked only if it would be taken."""
        above = table.nodes[node][5]
        if above == NONE or (is_old and table.marks[known] == CLOSED):
            return child_g, node
        state, g, _, _, _, _ = table.nodes[above]
        direct = extended(g, self.problem.shortcut_cost(state, child))
        if exceeds(direct, child_g) or (is_old and not exceeds(table.nodes[known][1], direct)):
            return child_g, node
        if self.is_lazy or self.problem.has_shortcut(state, child):
            return direct, above
        return child_g, node


@compilable(guard=False)
@attrs.frozen
class _Lazy(_Eager):
    is_lazy = True

    def confirm(self, table: Any, node: int) -> None:
        """If the shortcut that was assumed is not there, take the best closed neighbour."""
        state, g, h, memo, arrival, parent = table.nodes[node]
        if parent == NONE or self.problem.has_shortcut(table.nodes[parent][0], state):
            return
        is_first = True
        for action, before in self.problem.predecessors(state):
            other = table.peek(before)
            if other != NONE and table.marks[other] == CLOSED:
                through = extended(table.nodes[other][1], self.problem.cost(before, action, state))
                if through != INFINITY and (is_first or through < g):
                    is_first, g, parent = False, through, other
        table.nodes[node] = state, g, h, memo, arrival, parent
