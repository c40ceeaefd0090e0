"""The states on a depth-first search's current path, so that it can refuse to go in circles."""

from searchkit.compiler.words import scramble
from searchkit.engines.base import NONE, Engine, Grower
from searchkit.kit.driver import Task
from searchkit.model.abilities import held
from searchkit.model.asking import least_cost_of
from searchkit.model.problem import State
from searchkit.support.marking import compilable


def checks_cycles(task: Task) -> bool:
    """By default, unless the search is sure to end without."""
    problem, wanted = task.moves.problem, task.options.check_cycles
    is_needed = not (held(problem, "is_solvable") and least_cost_of(problem) > 0)
    return is_needed if wanted is None else wanted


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
        self.chains = engine.slots(NONE, 4 * size)
        self.chains[:] = [NONE] * (4 * size)
        self.length = 0
        self.engine = engine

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
        self.chains.grow(4 * size, grower)
        self.chains[:] = [NONE] * (4 * size)
        self.engine.link(_rechain, self)(self)


@compilable(guard=False)
def _rechain(path: SimplePath) -> None:
    length, path.length = path.length, 0
    for depth in range(length):
        path.enter(depth, path.steps[depth][0])
