"""The compiled engine: loops run through Numba, on arrays. Importing this imports Numba."""

import numbers
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from searchkit.compiler import layout
from searchkit.compiler.program import Program, link, program
from searchkit.compiler.reach import LONGEST_TUPLE
from searchkit.compiler.slots import Slots, form_of
from searchkit.engines.base import Engine
from searchkit.engines.dense import MOST_STATES, DenseTable
from searchkit.engines.frontiers import Buckets, Heap
from searchkit.engines.log import MOST_BYTES
from searchkit.engines.table import HashTable
from searchkit.engines.tally import Tally
from searchkit.errors import CompileError, brief
from searchkit.model.abilities import held
from searchkit.model.heuristic import Heuristic
from searchkit.model.moves import Moves
from searchkit.model.problem import NO_ACTION, Cost, State
from searchkit.support.compilable import is_guarded
from searchkit.support.machine import Grower


class CompiledEngine(Engine):
    name = "compiled"
    number = np.int32(0)

    def __init__(self, moves: Moves, heuristic: Heuristic, starts: Sequence[State]) -> None:
        self.problem = moves.problem
        self.state = self._plain(starts[0])
        self.users_code, (action, self.g, self.h, self.memo) = layout.samples(
            moves, heuristic, self.state
        )
        self.action = action
        self.no_action = NO_ACTION if type(action) is int else action
        self.is_compact = held(self.problem, "compact") is True

    def link(self, loop: Callable[..., Any], *arguments: Any) -> Callable[..., Any]:
        return link(loop, *arguments)

    def program(self, function: Callable[..., Any], *arguments: Any) -> Program:
        return program(function, arguments)

    def slots(self, sample: Any, count: int) -> Slots:
        return Slots(sample, count)

    def filled(self, states: Sequence[State]) -> Slots:
        slots = Slots(self.state, len(states))
        for place, state in enumerate(map(self._plain, states)):
            if form_of(state) != form_of(self.state):
                raise self._refusal(
                    f"the starts {brief(self.state)} and {brief(state)} differ in type"
                )
            slots[place] = state
        return slots

    def table(self, sample: Any, grower: Grower) -> HashTable | DenseTable:
        count = held(self.problem, "state_count")
        if count is not None and type(self.state) is int and 0 < count <= MOST_STATES:
            return DenseTable(sample, self.action, grower, int(count))
        return HashTable(sample, self.action, grower)

    def events(self) -> Slots:
        sample = 0, self.state, self.state, self.g, self.h, 0.0
        return Slots(sample, MOST_BYTES // Slots(sample, 1).nbytes)  # unwritten pages cost nothing

    def frontier(self, keys: tuple[Any, Any], newest_first: bool) -> Heap | Buckets:
        """Where costs are whole, real keys are often whole too."""
        kinds = {type(key) for key in keys}
        may_be_small = kinds == {int} or (tuple not in kinds and type(self.g + self.h) is int)
        return (Buckets if may_be_small else Heap)(*keys, newest_first)

    def tally(self, f: Cost, grower: Grower) -> Tally:
        return Tally(f, grower)

    def above_all(self, f: Cost) -> Cost:
        return 2**63 - 1 if type(f) is int else super().above_all(f)

    def narrow(self, sample: Any) -> Any:
        return self.number if self.is_compact and type(sample) is int else sample

    def _plain(self, state: State) -> State:
        """A start made of Python's own numbers, if compiled code can hold it."""
        if type(state) is int and -(2**63) <= state < 2**63:
            return state
        if isinstance(state, tuple) and 0 < len(state) <= LONGEST_TUPLE:
            return getattr(state, "_make", tuple)(map(self._plain, state))
        if isinstance(state, np.generic) and state.itemsize < 8 and is_guarded(type(self.problem)):
            raise self._refusal(
                f"the start holds a {state.dtype}, whose arithmetic may wrap or round"
            )
        if isinstance(state, bool | np.bool_):
            return bool(state)
        if isinstance(state, numbers.Integral) and -(2**63) <= int(state) < 2**63:
            return int(state)
        if isinstance(state, float | np.floating):
            return float(state)
        raise self._refusal(
            "a compiled state is a 64-bit number or a tuple of up to "
            f"{LONGEST_TUPLE}, and the start holds {brief(state)}"
        )

    def _refusal(self, reason: str) -> CompileError:
        return CompileError(layout.at_class(type(self.problem), reason))
