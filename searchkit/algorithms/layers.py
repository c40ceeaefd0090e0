"""Breadth-first search that keeps only three layers (Korf, Zhang, Thayer and Hohwald, 2005).

Where every move can be taken back, a state's neighbours lie in its own layer or in one beside it.
Were a state of a forgotten layer taken for a new one, it would have no edge back to the state that
it was reached from. So that edge is looked for, and the counts cannot be wrong.
"""

from typing import Any, NamedTuple

from searchkit.errors import InputError
from searchkit.kit import NONE, Meter, Prover, Setting, compilable, in_python, search
from searchkit.model.costs import INFINITY, checked
from searchkit.model.problem import Cost, State

ONE_WAY = "counts_only needs moves that can all be taken back, and one cannot"
UNEVEN = "counts_only needs moves that all cost 1, and one does not"


class _Entry(NamedTuple):
    state: State


@compilable(guard=False)
class Window(Prover):
    """Three tables, which take turns as the layer before, this layer and the next.

    Attributes:
        sizes: Those of the layers that are whole.
    """

    def __init__(self, setting: Setting) -> None:
        engine, self.meter = setting.engine, setting.only(Meter)
        self.problem, self.starts = setting.task.moves.problem, engine.filled(setting.task.starts)
        self.one, self.two, self.three = (
            engine.table(_Entry(engine.state), setting.memory) for _ in range(3)
        )
        self.sizes: list[int] = []
        self.turn = self.most_stored = 0
        self.has_arrived = self.is_dry = False

    def _table(self, turn: int) -> Any:
        return self.one if turn % 3 == 0 else self.two if turn % 3 == 1 else self.three

    @property
    def before(self) -> Any:
        return self._table(self.turn + 2)

    @property
    def layer(self) -> Any:
        return self._table(self.turn)

    @property
    def below(self) -> Any:
        return self._table(self.turn + 1)

    def plant(self) -> None:
        for place in range(len(self.starts)):
            self.meter.generated += 1
            self._keep(self.starts[place])

    def descend(self) -> bool:
        """Make the next layer this one, if it has a state, and forget the oldest."""
        stored = self.one.stored + self.two.stored + self.three.stored
        self.most_stored, self.is_dry = max(self.most_stored, stored), self.below.stored == 0
        if not self.is_dry:
            self.turn += 1
            self.below.clear()
            self._note_size()
        return not self.is_dry

    def expand(self, place: int) -> None:
        self.meter.count(self.turn - 1)
        state, below = self.layer.nodes[place].state, self.below
        end = below.gather(self.problem.successors(state))
        for slot in range(end):
            action, child = below.children[slot]
            self.meter.generated += 1
            cost = checked(self.problem.cost(state, action, child))
            if cost != 1 and cost != INFINITY:
                raise InputError(UNEVEN)
            if cost == 1 and self._is_new(child):
                if not self._leads(child, state):
                    raise InputError(ONE_WAY)
                self._keep(child)
        below.release(0, end)

    def _is_new(self, state: State) -> bool:
        is_known = self.before.peek(state) != NONE or self.layer.peek(state) != NONE
        return not is_known and self.below.peek(state) == NONE

    def _leads(self, state: State, other: State) -> bool:
        for action, child in self.problem.successors(state):
            if child == other and self.problem.cost(state, action, child) == 1:
                return True
        return False

    def _keep(self, state: State) -> None:
        below = self.below
        if below.stored == below.room:
            below.grow()
        below.nodes[below.number(state, below.stored)] = _Entry(state)
        below.stored += 1

    @in_python
    def _note_size(self) -> None:
        self.sizes.append(self.layer.stored)

    def arrive(self, goal: Any) -> None:
        """It has no goals."""

    def is_exhausted(self) -> bool:
        return self.is_dry

    def report(self, counts: dict[str, Any], cost: Cost | None) -> None:
        stored = self.one.stored + self.two.stored + self.three.stored
        counts["stored"] += max(self.most_stored, stored)


@search(title="counting layers", blind=True, guard=False)
def by_layers(window: Window, *, max_depth: float) -> None:
    window.plant()
    while window.descend() and window.turn <= max_depth:
        for place in range(window.layer.stored):
            window.expand(place)
