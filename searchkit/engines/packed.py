"""A problem and a heuristic for the compiled engine, which call compiled ordinary Python.

A state is a key of a few words, and an action is its cost. So the types are the same for all
problems, and a search's loop is compiled once for them all.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from searchkit.compiler.ordinary import entries, native
from searchkit.compiler.ordinary.runner import RefitError, Runner
from searchkit.compiler.ordinary.runtime import searching
from searchkit.compiler.primitives import invoke, leading
from searchkit.compiler.slots import Slots
from searchkit.errors import CompileError
from searchkit.model.asking import least_cost_of
from searchkit.model.costs import COARSE
from searchkit.model.heuristic import Heuristic
from searchkit.model.packing import Packed
from searchkit.model.problem import Action, Cost, Problem, State
from searchkit.model.replay import Replay
from searchkit.support.compilable import compilable


def _over(words: Any, sample: Any) -> Slots:
    """Some of the runner's memory, as values like the sample."""
    made = Slots(sample, 0)
    size = made.memory.itemsize // 8
    made.memory = words[: len(words) // size * size].view(made.memory.dtype)
    return made


@compilable(guard=False)
class PackedProblem(Packed):
    def __init__(self, runner: Runner, original: Problem, is_backward: bool) -> None:
        self.runner, self.original, self.least_cost = runner, original, least_cost_of(original)
        self.entry = entries.BACKWARD_STEPS if is_backward else entries.STEPS
        self.has_goals = not is_backward
        self.context, addresses = runner.heap.address, native.addresses()
        self.expand, self.test = addresses[searching.expand], addresses[searching.test]
        cost = 0.0 if runner.registers[searching.HAS_REAL_COSTS] else 0
        action = (0, cost) if runner.registers[searching.KEEPS_ACTIONS] else (cost,)
        key = (0,) * (len(runner.given) - 1)
        self.given, self.found = _over(runner.given, (key, 0)), _over(runner.found, (action, key))
        self.expansions = _over(runner.registers[searching.EXPANSIONS :], 0)

    def successors(self, state: State) -> Iterator[tuple[Action, State]]:
        return self.after(state, 0)

    def after(self, state: State, arrival: int) -> Iterator[tuple[Action, State]]:
        place, count, turn = 0, 1, -1
        while place < count:
            if turn != self.expansions[0]:  # at first, and if another state was expanded meanwhile
                self.given[0] = state, arrival
                count, turn = invoke(self.expand, self.context, self.entry), self.expansions[0]
            else:
                yield self.found[place]
                place += 1

    def cost(self, state: State, action: Action, child: State) -> Cost:
        return action[-1]

    def is_goal(self, state: State) -> bool:
        self.given[0] = state, 0
        return self.has_goals and invoke(self.test, self.context, entries.GOAL_TEST) != 0

    def packed(self, state: State) -> State | None:
        try:
            return self.runner.key_of(state)
        except (RefitError, CompileError):
            return None

    def unpacked(self, key: State) -> State:
        return self.runner.state_of(key)

    def differs(self, how: str) -> CompileError:
        return self.runner.differs(how)

    def replay(self, states: Sequence[State]) -> Replay:
        found = super().replay(states)
        has_reals = self.runner.registers[[searching.HAS_REAL_COSTS, searching.HAS_REAL_ESTIMATES]]
        if type(found.cost) is int and found.cost >= COARSE and has_reals.any():
            raise CompileError(
                f"cannot compile {self.runner.title}: it gives both integers and reals, so sums "
                f"beyond {COARSE:.0e} are rounded"
            )
        return found


@compilable(guard=False)
class PruningProblem(PackedProblem):
    """An action begins with the key of the original's action, which is never zero."""

    def successors_after(self, state: State, previous: Action) -> Iterator[tuple[Action, State]]:
        return self.after(state, leading(previous))


@compilable(guard=False)
class PackedHeuristic(Heuristic):
    def __init__(self, problem: PackedProblem) -> None:
        registers = problem.runner.registers
        self.entry = entries.ESTIMATE if problem.has_goals else entries.BACKWARD_ESTIMATE
        self.context, self.given = problem.context, problem.given
        self.address = native.addresses()[searching.estimate]
        sample = 0.0 if registers[searching.HAS_REAL_ESTIMATES] else 0
        self.result = _over(registers[searching.RESULT :], sample)

    def estimate(self, state: State) -> Cost:
        self.given[0] = state, 0
        invoke(self.address, self.context, self.entry)
        return self.result[0]
