"""A part of a state space written out as arrays, with the cost from each state to a goal."""

import contextlib
import functools
from collections.abc import Iterator, Mapping, Sequence
from types import SimpleNamespace
from typing import Any

import attrs
import numpy as np

from searchkit.algorithms.breadth_first import breadth_first
from searchkit.analysis.enumeration import explore
from searchkit.engines.base import Engine
from searchkit.engines.python import PythonEngine
from searchkit.errors import CompileError, InputError
from searchkit.kit import run_and_keep
from searchkit.model.backward import Endless
from searchkit.model.binding import updates_by_difference
from searchkit.model.costs import INFINITY, BadCostError, checked, exceeds
from searchkit.model.heuristic import Heuristic
from searchkit.model.moves import Moves
from searchkit.model.node import NONE
from searchkit.model.packing import Packed
from searchkit.model.problem import Problem, State
from searchkit.model.replay import show
from searchkit.model.result import Status
from searchkit.support.compilable import compilable, unmarked

_PIECE = 4096  # states between chances for Ctrl-C


class Survey:
    """The states that a breadth-first search numbers, and the open edges of those it expands.

    Attributes:
        distances: The cheapest way to a goal along these edges: exact if `is_complete`.
    """

    def __init__(self, problem: Problem, starts: Sequence[State], options: Mapping[str, Any]):
        result, self._tree = run_and_keep(breadth_first, Endless(problem, starts), **options)
        self.problem = problem
        searched = self._tree.moves.problem
        self._packed = searched if isinstance(searched, Packed) else None
        self.is_complete = result.status == Status.NO_PATH
        self.count, self._generated = result.stats.stored, result.stats.generated
        # A limit of memory may have cut the last expansion short.
        self.expanded = result.stats.expanded - (result.status == Status.MEMORY_LIMIT)

    def states(self, nodes: Any) -> list[State]:
        engine, column = self._tree.engine, self._tree.table.column("state")
        held: list[State] = engine.slots(engine.state, 0).plain(column[nodes])
        return list(map(self._packed.unpacked, held)) if self._packed else held

    @functools.cached_property
    def _all_states(self) -> list[State]:
        return self.states(slice(None))

    def connect(self) -> None:
        """Find the edges, the goals and the distances."""
        tree, edges = self._tree, _Edges(self._generated, self.count)
        arguments = self._packed or self.problem, tree.table, edges, self.expanded
        find = tree.engine.link(_find_edges, *arguments, 0, 0)
        for first in range(0, self.count, _PIECE):
            if (node := find(*arguments, first, min(first + _PIECE, self.count))) != NONE:
                where = show(self.problem, self.states([node])[0])
                raise InputError(f"successors({where}) changes between calls")
        self.tails, self.heads, self.costs = (
            array[: edges.size] for array in (edges.tails, edges.heads, edges.costs)
        )
        self.is_goal, self.distances = edges.is_goal, np.full(self.count, INFINITY)
        if self._packed:  # it was packed without its goals
            self.is_goal[:] = [bool(self.problem.is_goal(state)) for state in self._all_states]
        if self.is_goal.any():
            order = np.argsort(self.heads, kind="stable")
            first_in = np.searchsorted(self.heads[order], np.arange(self.count + 1))
            turned = _Turned(
                np.flatnonzero(self.is_goal), first_in, self.tails[order], self.costs[order]
            )
            space = explore(turned, engine=tree.engine.name if self.count < 50_000 else "auto")
            if not space.is_complete:
                raise InputError("there is not enough memory for the audit; lower max_states")
            nodes, distances, _ = space.arrays()
            self.distances[nodes] = distances

    def estimates(self, heuristic: Heuristic) -> tuple[Any, tuple[int, int, float] | None]:
        """Each state's estimate; and the first edge, if any, where an update gives another."""
        if self._tree.engine.name == "compiled" and not (self._packed or unmarked(heuristic)):
            from searchkit.engines.compiled import CompiledEngine

            with contextlib.suppress(CompileError, OverflowError):  # it is asked once for a state
                engine = CompiledEngine(Moves(self.problem), heuristic, self.states([0]))
                return self._evaluate(heuristic, engine)
        return self._evaluate(heuristic, PythonEngine())

    def _evaluate(self, heuristic: Heuristic, engine: Engine) -> tuple[Any, Any]:
        table, values = self._tree.table, np.full(self.count, -1.0)
        nodes = (
            table.nodes
            if engine.name == self._tree.engine.name
            else [SimpleNamespace(state=each) for each in self._all_states]
        )
        evaluate = engine.link(_evaluate, heuristic, nodes, values, 0, 0)
        try:
            for first in range(0, self.count, _PIECE):
                evaluate(heuristic, nodes, values, first, min(first + _PIECE, self.count))
        except BadCostError:
            where = show(self.problem, self.states([values.argmin()])[0])
            raise InputError(f"the heuristic is negative, NaN or no number at {where}") from None
        if not updates_by_difference(heuristic):
            return values, None
        carried = engine.slots((engine.h, engine.memo), self.count)
        check = _Updates(self.heads, np.zeros(self.count, bool), values)
        arguments = self.problem, heuristic, nodes, carried, check
        follow = engine.link(_follow_updates, *arguments, 0, 0)
        for first in range(0, self.expanded, _PIECE):
            if follow(*arguments, first, min(first + _PIECE, self.expanded)):
                return values, (self.tails[check.edge], self.heads[check.edge], check.found)
        return values, None


@compilable(guard=False)
class _Edges:
    def __init__(self, most: int, count: int) -> None:
        self.tails, self.heads = np.empty(most, np.int32), np.empty(most, np.int32)
        self.costs, self.is_goal, self.size = np.empty(most), np.empty(count, bool), 0


@compilable(guard=False)
def _find_edges(
    problem: Any, table: Any, edges: _Edges, expanded: int, first: int, end: int
) -> int:
    """Give a node that has a child which it had not before, or NONE."""
    for node in range(first, end):
        state = table.nodes[node].state
        edges.is_goal[node] = bool(problem.is_goal(state))
        if node >= expanded:
            continue
        for action, child in problem.successors(state):
            cost = problem.cost(state, action, child)
            if cost != INFINITY:
                head, edge = table.peek(child), edges.size
                if head == NONE or edge == len(edges.costs):
                    return node
                edges.tails[edge], edges.heads[edge], edges.costs[edge] = node, head, cost
                edges.size += 1
    return NONE


@compilable(guard=False)
def _evaluate(heuristic: Any, nodes: Any, values: Any, first: int, end: int) -> None:
    for node in range(first, end):
        values[node] = checked(heuristic.begin(nodes[node].state)[0])


@compilable(guard=False)
@attrs.define
class _Updates:
    heads: Any
    is_carried: Any
    values: Any
    edge: int = 0
    found: float = 0.0


@compilable(guard=False)
def _follow_updates(
    problem: Any, heuristic: Any, nodes: Any, carried: Any, check: _Updates, first: int, end: int
) -> bool:
    """Hand memos down as a search would, so that an error that builds up is found too."""
    for node in range(first, end):
        state = nodes[node].state
        if not check.is_carried[node]:
            carried[node] = heuristic.begin(state)
        h, memo = carried[node]
        for action, child in problem.successors(state):
            if problem.cost(state, action, child) == INFINITY:
                continue
            head = check.heads[check.edge]
            if h != INFINITY:
                updated = heuristic.update(h, memo, state, action, child)
                check.found, fresh = float(updated[0]), float(check.values[head])
                if exceeds(check.found, fresh) or exceeds(fresh, check.found):
                    return True
                if head > node and not check.is_carried[head]:
                    carried[head], check.is_carried[head] = updated, True
            check.edge += 1
    return False


@compilable(guard=False)
@attrs.frozen(eq=False)
class _Turned(Problem):
    """The surveyed edges, backwards from the goals."""

    starts: Any
    first: Any
    tails: Any
    costs: Any

    @property
    def state_count(self) -> int:
        return len(self.first) - 1

    def is_goal(self, state: int) -> bool:
        return False

    def successors(self, state: int) -> Iterator[tuple[int, int]]:
        for edge in range(self.first[state], self.first[state + 1]):
            yield edge, int(self.tails[edge])

    def cost(self, state: int, action: int, child: int) -> float:
        return float(self.costs[action])
