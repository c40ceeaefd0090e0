"""Look for a broken problem, by asking its Python methods about a state more than once."""

import copy
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from searchkit.errors import InputError, brief
from searchkit.model.abilities import held
from searchkit.model.problem import Problem, State
from searchkit.model.replay import edge_cost, pairs_of, show

_NEIGHBOURS = 8  # of each state, whose own edges are compared with it


def check(problem: Problem, state: State) -> list[State]:
    """Raise an `InputError` for the first fault at this state, or give its children."""
    before = copy.deepcopy(state)
    if before != state:
        raise InputError(f"the state {brief(state)} is not equal to its copy; define == and hash")
    pairs = pairs_of(problem, "successors", state)
    if state != before:
        raise InputError(f"successors changed its state, from {brief(before)} to {brief(state)}")
    if (again := pairs_of(problem, "successors", state)) != pairs:
        raise InputError(
            f"successors({show(problem, state)}) changes between calls: {brief(pairs)}, "
            f"then {brief(again)}"
        )
    for action, child in pairs:
        if edge_cost(problem, state, action, child) != edge_cost(problem, state, action, child):
            raise InputError(f"the cost of {_edge(problem, state, child)} changes between calls")
    if held(problem, "predecessors"):
        for fault in _mismatches(problem, state, pairs):
            raise InputError(f"predecessors disagree with successors: {fault}")
    return [child for _, child in pairs]


def _mismatches(problem: Problem, state: State, pairs: list[Any]) -> Iterator[str]:
    for action, child in pairs[:_NEIGHBOURS]:
        costs = [
            edge_cost(problem, state, given, child)
            for given, before in pairs_of(problem, "predecessors", child)
            if before == state
        ]
        if edge_cost(problem, state, action, child) not in costs:
            how = "at another cost" if costs else "not at all"
            yield f"successors give {_edge(problem, state, child)}, and predecessors {how}"
    for _, before in pairs_of(problem, "predecessors", state)[:_NEIGHBOURS]:
        if all(child != state for _, child in pairs_of(problem, "successors", before)):
            yield f"predecessors give {_edge(problem, before, state)}, and successors do not"


def _edge(problem: Problem, state: State, child: State) -> str:
    return f"{show(problem, state)} -> {show(problem, child)}"


def check_around(problem: Problem, starts: Iterable[State], count: int) -> None:
    """Check the first states that a breadth-first search would meet."""
    queue = list(starts)
    seen = set(queue)
    for state in islice(queue, count):
        fresh = [child for child in check(problem, state) if child not in seen]
        seen.update(fresh)
        queue += fresh
