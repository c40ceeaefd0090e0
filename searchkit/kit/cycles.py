"""The states on a depth-first search's current path, so that it can refuse to go in circles."""

from searchkit.compiler.primitives import scramble
from searchkit.engines.base import Engine
from searchkit.model.node import NONE
from searchkit.model.problem import State
from searchkit.support.compilable import compilable
from searchkit.support.machine import Grower


@compilable(guard=False)
class AnyPath:
    """No check at all."""

    __slots__ = ()

    def enter(self, depth: int, state: State) -> None:
        pass

    def holds(self, state: State) -> bool:
        return False

    def grow(self, size: int, grower: Grower) -> None:
        pass


@compilable(guard=False)
class SimplePath:
    """A hash set that is also a stack, so that a check takes constant time at any depth.

    `steps` holds (state, its chain, the depth of the next state in that chain) for each depth,
    and `chains` holds the depth of the deepest state in each chain.
    """

    __slots__ = ("chains", "engine", "length", "steps")

    def __init__(self, engine: Engine, size: int) -> None:
        self.steps = engine.slots((engine.state, 0, 0), size)
        self.chains = engine.slots(NONE, self._chain_count(size))
        self.chains[:] = [NONE] * self._chain_count(size)
        self.length = 0
        self.engine = engine

    @staticmethod
    def _chain_count(size: int) -> int:
        return 2 << size.bit_length()

    def enter(self, depth: int, state: State) -> None:
        """Cut the path back to `depth` states, and add this one."""
        while self.length > depth:
            self.length -= 1
            _, chain, above = self.steps[self.length]
            self.chains[chain] = above
        chain = scramble(state) & len(self.chains) - 1
        self.steps[depth] = state, chain, self.chains[chain]
        self.chains[chain] = depth
        self.length = depth + 1

    def holds(self, state: State) -> bool:
        depth = self.chains[scramble(state) & len(self.chains) - 1]
        while depth != NONE:
            other, _, depth = self.steps[depth]
            if other == state:
                return True
        return False

    def grow(self, size: int, grower: Grower) -> None:
        self.steps.grow(size, grower)
        self.chains.grow(self._chain_count(size), grower)
        self.chains[:] = [NONE] * self._chain_count(size)
        self.engine.link(_rechain, self)(self)


@compilable(guard=False)
def _rechain(path: SimplePath) -> None:
    length, path.length = path.length, 0
    for depth in range(length):
        path.enter(depth, path.steps[depth][0])
