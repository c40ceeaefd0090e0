"""What BOA* keeps: several paths to each state, each with two costs."""

import inspect
from collections.abc import Callable
from typing import Any

import attrs

from searchkit.algorithms.two_sided import INCONSISTENT
from searchkit.errors import InputError, brief
from searchkit.kit import (
    EXPANDED,
    FORGOTTEN,
    NONE,
    OPENED,
    SKIPPED,
    Estimate,
    Node,
    Part,
    Setting,
    Storage,
    Trail,
    compilable,
    exceeds,
    extended,
    in_python,
    marked,
    priority,
)
from searchkit.model.costs import INFINITY, narrowed
from searchkit.model.node import node_of
from searchkit.model.problem import Action, Cost, Problem, State


@compilable(guard=False)
class _EachStep:
    def cost(self, state: State, action: Action, child: State) -> Cost:
        return 1


@compilable(guard=False)
@attrs.frozen
class _Function:
    cost: Callable[[State, Action, State], Cost]

    @property
    def _wrapped(self) -> tuple[Any, ...]:
        return (self.cost,)


@compilable(guard=False)
class SecondCost(Part):
    takes_option = True

    def __init__(self, measure: Any) -> None:
        self.measure = measure

    @classmethod
    def prepared(cls, option: Any, problem: Problem) -> Any:
        owner = getattr(option, "__self__", None)
        if isinstance(owner, Problem) and option == owner.cost:
            return owner
        if not callable(option):
            raise InputError(f"second_cost is a function like Problem.cost, not {brief(option)}")
        return _Function(marked(option) if inspect.isfunction(option) else option)

    @classmethod
    def make(cls, setting: Setting, name: str, *parameters: Any) -> Part:
        return cls(setting.task.extras.get(name, _EachStep()))


@compilable(guard=False)
class Labels(Storage):
    """The table has each state's h.

    Attributes:
        labels: Each is (its state's number, the label before, its first g, its second g).
        seconds: For each state, (the least second g that was taken there, the second h).
        to_beat: The second cost of the last goal.
    """

    def __init__(self, setting: Setting) -> None:
        super().__init__(setting)
        self.keep_copies()
        engine, self._memory = setting.engine, setting.memory
        self.second, self.guess = setting.only(SecondCost), setting.only(Estimate)
        self.labels = engine.slots((engine.number, engine.number, engine.g, 0.0), 1024)
        self.seconds = engine.slots((0.0, 0.0), 1024)
        self.queue = engine.frontier((engine.g + engine.h, 0.0), True)
        self.made = self.waiting = self.taken = 0
        self.to_beat, self.least = INFINITY, engine.g + engine.h

    def plant(self) -> None:
        for place in range(len(self.starts)):
            self._offer(self._keep_node(self.root(place)), NONE, self.zero, 0.0)

    def take(self) -> bool:
        """Take up the next label that is of use, if there is one."""
        while self.waiting:
            self.meter.breathe()
            self.taken, self.waiting = self.queue.first(), self.waiting - 1
            self.queue.drop_first()
            number, _, _, second_g = self.labels[self.taken]
            node = self.node(self.taken)
            if self._is_of_use(number, second_g):
                self.least = node.g + node.h if self.to_beat == INFINITY else self.least
                self.meter.count(extended(node.g, node.h))
                self.meter.reopened += self.seconds[number][0] != INFINITY
                self.seconds[number] = second_g, self.seconds[number][1]
                self.note(EXPANDED, node, node.g + node.h)
                return True
            self.meter.stale += 1
            self.note(FORGOTTEN, node, 0)
        return False

    def node(self, label: int) -> Node:
        number, before, g, _ = self.labels[label]
        node, parent = self.table.nodes[number], NONE if before == NONE else self.labels[before][0]
        return node_of((node.state, g, node.h, node.depth, number, parent, node.action, node.memo))

    def expand(self, node: Node) -> None:
        for action, state, g in self.steps(node):
            number = self.table.peek(state)
            if number == NONE:
                number = self._keep_node(self.child(node, action, state, g))
            h, step = (
                self.table.nodes[number].h,
                self.second.measure.cost(node.state, action, state),
            )
            if g + h < narrowed(node.g + node.h):
                raise InputError(INCONSISTENT)
            if not self._offer(number, self.taken, g, extended(self.labels[self.taken][3], step)):
                self.meter.log.note(SKIPPED, state, node.state, g, h, 0)

    def _is_of_use(self, number: int, second_g: float) -> bool:
        least, h = self.seconds[number]
        return exceeds(least, second_g) and exceeds(self.to_beat, second_g + h)

    def _offer(self, number: int, before: int, g: Cost, second_g: float) -> bool:
        h = self.table.nodes[number].h
        if h == INFINITY or not self._is_of_use(number, second_g):
            return False
        if self.made == len(self.labels) or self.queue.spare() == 0:
            self._grow()
        self.labels[self.made] = number, before, g, second_g
        self.queue.push(priority(g, h, 1, 1), second_g + self.seconds[number][1], self.made)
        self.note(OPENED, self.node(self.made), g + h)
        self.made, self.waiting = self.made + 1, self.waiting + 1
        self.meter.note_frontier(self.waiting)
        return True

    def _keep_node(self, node: Node) -> int:
        table = self.table
        if table.stored == table.room:
            table.grow()
        if table.stored == len(self.seconds):
            self._grow()
        number: int = table.number(node.state, table.stored)
        self.store(number, node)
        table.stored += 1
        self.consider(number, node.h)
        self.seconds[number] = INFINITY, self.guess.of(node) if self.guess.is_given else 0.0
        return number

    @in_python
    def _grow(self) -> None:
        self.queue.grow(64, self._memory)
        for slots, used in (self.labels, self.made), (self.seconds, self.table.stored):
            if used == len(slots):
                slots.grow(used * 3 // 2, self._memory)

    def arrive(self, goal: Any) -> None:
        self.to_beat = self.labels[self.taken][3]

    def way(self) -> list[tuple[State, Cost, float]]:
        """Each state on the path to the latest goal, with its two costs."""
        label, found = self.taken, []
        while label != NONE:
            number, label, g, second_g = self.labels[label]
            found.append((self.table.field(number, "state"), g, second_g))
        return found[::-1]

    def trail(self) -> Trail:
        way = self.way()
        return Trail([state for state, _, _ in way], way[-1][1])

    def lower_bound(self) -> Cost:
        return self.least

    def is_exhausted(self) -> bool:
        return self.to_beat == INFINITY and self.waiting == 0
