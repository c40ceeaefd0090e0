"""hmax and hadd (Bonet and Geffner, 2001), and hFF (Hoffmann and Nebel, 2001).

The relaxed task deletes nothing and has no negative conditions. It has two more facts: `always`,
for operators that need no other, and `done`, which one more operator adds at the goal.
"""

import math
from typing import Any

import numpy as np

import searchkit as sk
from searchkit import bitsets
from searchkit.toolkit import Heap
from searchkit_problems.planning.lists import Lists


@sk.compilable(guard=False)
class Relaxation(sk.Heuristic):
    """Dijkstra's algorithm on facts. An operator waits for its dearest precondition."""

    is_additive = False
    stops_early = True

    def __init__(self, task: Any) -> None:
        facts, operators, _, goal, _ = task._ground
        self.always, self.done, count = len(facts), len(facts) + 1, len(facts) + 2
        needs = [each or [self.always] for each in (*(each.true for each in operators), goal)]
        adds = [*(each.adds for each in operators), [self.done]]
        self.needs, self.users = Lists(needs), Lists.holding(needs, count)
        self.adds, self.adders = Lists(adds), Lists.holding(adds, count)
        self.costs = np.array([*(each.cost for each in operators), 0], float)
        self.counts = np.array(list(map(len, needs)), np.int32)
        queue = Heap(0.0, 0, newest_first=True)
        queue.reserve(count + 2 * len(self.adds.items))
        self.work = sk.Scratch(
            queue=queue,
            distances=np.zeros(count),
            achievers=np.zeros(count, np.int64),
            marks=np.zeros(count, np.int8),
            stack=np.zeros(count, np.uint32),
            costs=self.costs,
            waiting=self.counts,  # [operator]: its preconditions that are not reached
            paid=np.zeros(len(needs)),  # [operator]: what its preconditions cost
            dearest=np.zeros(len(needs), np.uint32),
            chosen=np.zeros(len(needs), np.int64),
        )

    def estimate(self, state: tuple[int, ...]) -> float:
        return self.explore(state)

    def explore(self, state: tuple[int, ...]) -> float:
        work = self.work
        work.queue.clear()
        for fact in range(len(work.distances)):
            work.distances[fact], work.achievers[fact] = math.inf, -1
        for operator in range(len(work.paid)):
            work.waiting[operator], work.paid[operator] = self.counts[operator], 0
            work.costs[operator] = self.costs[operator]
        self.offer(self.always, 0.0, -1)
        for member in bitsets.members(state):
            self.offer(member, 0.0, -1)
        while True:
            fact = self.take()
            if fact < 0 or (self.stops_early and fact == self.done):
                return float(work.distances[self.done])
            distance = work.distances[fact]
            for user in self.users.of(fact):
                work.paid[user] = distance + (work.paid[user] if self.is_additive else 0.0)
                work.waiting[user] -= 1
                if work.waiting[user] == 0:
                    work.dearest[user] = fact
                    self.apply(user)

    def offer(self, fact: int, distance: float, achiever: int) -> None:
        if distance < self.work.distances[fact]:
            self.work.distances[fact], self.work.achievers[fact] = distance, achiever
            self.work.queue.push(distance, 0, int(fact))

    def apply(self, operator: int) -> None:
        distance = self.work.paid[operator] + self.work.costs[operator]
        for fact in self.adds.of(operator):
            self.offer(fact, distance, int(operator))

    def take(self) -> int:
        """The nearest fact that is queued, or -1."""
        queue = self.work.queue
        while not queue.is_empty():
            distance, fact = queue.least()[0], queue.first()
            queue.drop_first()
            if distance == self.work.distances[fact]:
                return int(fact)
        return -1


@sk.compilable(guard=False)
class Additive(Relaxation):
    """An operator pays for all of its preconditions."""

    is_additive = True


@sk.compilable(guard=False)
class RelaxedPlan(Additive):
    """The cost of the operators that achieve the goal in hadd, each counted once."""

    def estimate(self, state: tuple[int, ...]) -> float:
        work = self.work
        if self.explore(state) == math.inf:
            return math.inf
        total, size = 0.0, 1
        work.stack[0], work.marks[:] = self.done, 0
        while size:
            size -= 1
            operator = work.achievers[work.stack[size]]
            if operator >= 0:
                total += work.costs[operator]
                work.costs[operator] = 0
                for fact in self.needs.of(operator):
                    if not work.marks[fact]:
                        work.marks[fact], work.stack[size] = 1, fact
                        size += 1
        return float(total)
