"""Whether a state is on the path to a node, in a tree that gains and loses leaves."""

from typing import Any

from searchkit.kit import NONE, Engine, Grower, compilable, scramble
from searchkit.model.problem import State


@compilable(guard=False)
class Lineage:
    """Walks up the path and along the nodes of the state's hash, in step, until either ends.

    A long path has few nodes of one hash, and a tree with many copies of a state is seldom deep.
    Each node also has a `jump` to an ancestor (Myers, 1983), so that any is found in log time.
    """

    def __init__(self, engine: Engine, count: int) -> None:
        self.engine = engine
        self.states = engine.slots(engine.state, count)
        self.depths, self.parents, self.jumps, self.before, self.after, self.chains = (
            engine.slots(0, count) for _ in range(6)
        )
        self.chains[:] = [NONE] * count

    def add(self, node: int, state: State, parent: int) -> None:
        self.states[node], self.parents[node] = state, parent
        if parent == NONE:
            self.depths[node], self.jumps[node] = 0, node
        else:
            depths, far = self.depths, self.jumps[parent]
            are_equal = depths[parent] - depths[far] == depths[far] - depths[self.jumps[far]]
            depths[node] = depths[parent] + 1
            self.jumps[node] = self.jumps[far] if are_equal else parent
        self.link(node)

    def chain_of(self, state: State) -> int:
        return scramble(state) * len(self.chains) >> 32

    def link(self, node: int) -> None:
        chain = self.chain_of(self.states[node])
        first, self.chains[chain] = self.chains[chain], node
        self.before[node], self.after[node] = NONE, first
        if first != NONE:
            self.before[first] = node

    def remove(self, leaf: int) -> None:
        before, after = self.before[leaf], self.after[leaf]
        if before == NONE:
            self.chains[self.chain_of(self.states[leaf])] = after
        else:
            self.after[before] = after
        if after != NONE:
            self.before[after] = before

    def passes(self, node: int, state: State) -> bool:
        above, alike = node, self.chains[self.chain_of(state)]
        while above != NONE and alike != NONE:
            if self.states[above] == state:
                return True
            if self.states[alike] == state and self.ancestor(above, self.depths[alike]) == alike:
                return True
            above, alike = self.parents[above], self.after[alike]
        return False

    def ancestor(self, node: int, depth: int) -> int:
        while self.depths[node] > depth:
            far = self.jumps[node]
            node = far if self.depths[far] >= depth else self.parents[node]
        return node

    def grow(self, count: int, used: range, grower: Grower) -> None:
        for part in vars(self).values():
            if part is not self.engine:
                part.grow(count, grower)
        self.engine.link(_rechain, self, 0, 0)(self, used.start, used.stop)


@compilable(guard=False)
def _rechain(lineage: Any, first: int, end: int) -> None:
    for chain in range(len(lineage.chains)):
        lineage.chains[chain] = NONE
    for node in range(first, end):
        lineage.link(node)
