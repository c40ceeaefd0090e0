"""The loop of LPA* and D* Lite (Koenig and Likhachev, 2002), which repairs an earlier search.

A distance is a pair (cost, steps), so every edge lengthens a path, as the papers assume. Each
node has the distance that it has `settled` on, and in its record the best that a neighbour offers
(their g and rhs). The nodes where the two differ are queued.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

from searchkit.kit import (
    EXPANDED,
    FORGOTTEN,
    NONE,
    OPENED,
    KeyedHeap,
    Setting,
    Storage,
    checked,
    compilable,
    exceeds,
    extended,
    in_python,
    priority,
)
from searchkit.model.costs import INFINITY
from searchkit.model.problem import Action, Cost, State

IS_ROOT, IS_TARGET = 1, 2  # bits of a node's mark


class Offer(NamedTuple):
    """A node's record."""

    state: State
    g: Cost
    steps: int
    parent: int  # the neighbour that makes the offer
    h: Cost
    plan: int  # in which h was evaluated


class Settled(NamedTuple):
    g: Cost
    steps: int
    plan: int  # of the node's latest expansion


@compilable(guard=False)
class Knowledge:
    """What passes from one plan to the next, beside the table."""

    def __init__(self, setting: Setting) -> None:
        engine = setting.engine
        self.settled = engine.slots(Settled(engine.g, 0, 0), 256)
        self.targets = engine.slots(0, 256)
        self.queue = KeyedHeap(engine, (engine.g + engine.h, engine.g, 0), 256)
        self.target_count = self.plan = 0
        self.grower = setting.memory

    @in_python
    def grow(self) -> None:
        count = len(self.settled) * 3 // 2
        for part in self.settled, self.targets, self.queue:
            part.grow(count, self.grower)


def repair(plan: "Repair") -> None:
    """Take in the changes, and settle nodes until none in the queue can bear on the best target."""
    plan.take_in_changes()
    while plan.has_work():
        number = plan.take_first()
        if plan.is_overconsistent(number):
            plan.settle(number)
            for action, state in plan.successors(number):
                plan.offer_step(number, action, state)
        else:
            plan.unsettle(number)
            for _, state in plan.successors(number):
                plan.revise_if_child(number, state)
            plan.file(number)
        plan.look_at_target(number)


def renew_estimate(table: Any, number: int, heuristic: Any, plan: int) -> bool:
    """Evaluate a node's h unless that has been done in this plan, and say whether it was needed."""
    old = table.nodes[number]
    if old.plan != plan:
        h = checked(heuristic.begin(old.state)[0])
        table.nodes[number] = Offer(old.state, old.g, old.steps, old.parent, h, plan)
    return bool(old.plan != plan)


def _is_shorter(g: Cost, steps: int, other_g: Cost, other_steps: int) -> bool:
    return exceeds(other_g, g) or (steps < other_steps and not exceeds(g, other_g))


@compilable(guard=False)
class Repair(Storage):
    """One plan's steps. The subclass gives it these attributes.

    Attributes:
        course: Has the `reverse` of the problem, in the direction of the search, and `is_target`.
        changes: Pairs (state, whether it is a root), of which `revised` have been taken in.
        unchecked: The nodes below this may have become targets, or ceased to be.
        direction: What is added to the kind of an event.
    """

    known: Knowledge
    course: Any
    changes: Any
    unchecked: int
    direction: int

    def __init__(self, setting: Setting, table: Any) -> None:
        super().__init__(setting, table)
        self.no_h, self.never = setting.engine.h, setting.engine.above_all(setting.engine.g)
        self.target, self.target_g = NONE, self.never  # the target of the least settled cost
        self.misled = NONE  # a node at which the heuristic is not consistent
        self.revised = 0

    def take_in_changes(self) -> None:
        for number in range(self.unchecked):
            self._mark(number, self.table.marks[number] & IS_ROOT != 0)
        self.unchecked = 0
        # Every queued node gets a new key: the agent may have moved, or the estimates changed.
        queue = self.known.queue
        count, queue.size = queue.size, 0
        for place in range(count):
            self._enqueue(queue.entries[place][1])
        while self.revised < len(self.changes):
            self.meter.breathe()
            state, is_root = self.changes[self.revised]
            self.in_hand = number = self._number(state)
            self._mark(number, is_root)
            self._revise(number)
            self.revised += 1
        self._choose_target()

    def has_work(self) -> bool:
        """Rounding can put a node that ties with the target behind it, so all ties are settled."""
        if self.misled != NONE:
            self.refuse_heuristic()
        f = self._least_key()
        return self.known.queue.size > 0 and f != INFINITY and not exceeds(f, self.target_g)

    @in_python
    def refuse_heuristic(self) -> None:
        raise NotImplementedError

    def _least_key(self) -> Cost:
        return self.known.queue.entries[0][0][0]

    def take_first(self) -> int:
        known, f = self.known, self._least_key()
        self.meter.count(f)
        self.in_hand = self.latest[0] = number = known.queue.first()
        self.meter.reopened += known.settled[number].plan == known.plan
        self._note(EXPANDED, number, f)
        known.queue.remove(number)
        return number

    def is_overconsistent(self, number: int) -> bool:
        offer, settled = self.table.nodes[number], self.known.settled[number]
        return _is_shorter(offer.g, offer.steps, settled.g, settled.steps)

    def _is_underconsistent(self, number: int) -> bool:
        offer, settled = self.table.nodes[number], self.known.settled[number]
        return _is_shorter(settled.g, settled.steps, offer.g, offer.steps)

    def settle(self, number: int) -> None:
        offer = self.table.nodes[number]
        self.known.settled[number] = Settled(offer.g, offer.steps, self.known.plan)

    def unsettle(self, number: int) -> None:
        self.known.settled[number] = Settled(self.never, 0, self.known.plan)

    def successors(self, number: int) -> Iterator[tuple[Action, State]]:
        self.table.top = 0
        count = self.table.gather(self.moves.problem.successors(self.table.nodes[number].state))
        self.meter.generated += count
        for place in range(count):
            yield self.table.children[place]

    def offer_step(self, number: int, action: Action, state: State) -> None:
        settled, before = self.known.settled[number], self.table.nodes[number].state
        g = extended(settled.g, self.moves.problem.cost(before, action, state))
        if g != INFINITY:
            other = self._number(state)
            if self._offer(other, g, settled.steps + 1, number):
                self.file(other)

    def revise_if_child(self, number: int, state: State) -> None:
        other = self.table.peek(state)
        if other != NONE and self.table.nodes[other].parent == number:
            self._revise(other)

    def look_at_target(self, number: int) -> None:
        if self.table.marks[number] & IS_TARGET:
            self._choose_target()

    def file(self, number: int) -> None:
        """Queue a node if its two distances differ, and take it out if not."""
        queue = self.known.queue
        if not (self.is_overconsistent(number) or self._is_underconsistent(number)):
            if self.meter.log.is_on and queue.holds(number):
                self._note(FORGOTTEN, number, 0)
            queue.remove(number)
            return
        self._enqueue(number)
        offer = self.table.nodes[number]
        is_wrong = self.table.marks[number] & IS_TARGET != 0 and offer.h > 0
        if offer.parent != NONE and not is_wrong:
            above = self.known.settled[offer.parent].g + self.estimate(offer.parent)
            is_wrong = exceeds(above, offer.g + offer.h)
        if is_wrong and self.misled == NONE:
            self.misled = number

    def estimate(self, number: int) -> Cost:
        self.meter.evaluated += renew_estimate(self.table, number, self.heuristic, self.known.plan)
        return self.table.nodes[number].h

    def _number(self, state: State) -> int:
        table = self.table
        if table.stored == table.room:
            table.grow()
        if table.stored == len(self.known.settled):
            self.known.grow()
        number: int = table.number(state, table.stored)
        if number == table.stored:
            table.stored += 1
            table.nodes[number] = Offer(state, self.never, 0, NONE, self.no_h, NONE)
            self.known.settled[number] = Settled(self.never, 0, NONE)
            table.marks[number] = 0
            self._mark(number, False)
        return number

    def _mark(self, number: int, is_root: bool) -> None:
        """Note what the node now is, and keep the list of targets true."""
        known, marks = self.known, self.table.marks
        is_target = bool(self.course.is_target(self.table.nodes[number].state))
        was_target = marks[number] & IS_TARGET != 0
        marks[number] = IS_ROOT * is_root | IS_TARGET * is_target
        if is_target and not was_target:
            known.targets[known.target_count] = number
            known.target_count += 1
        elif was_target and not is_target:
            known.target_count -= 1
            for place in range(known.target_count):
                if known.targets[place] == number:
                    known.targets[place] = known.targets[known.target_count]

    def _choose_target(self) -> None:
        known = self.known
        self.target, self.target_g = NONE, self.never
        for place in range(known.target_count):
            number = known.targets[place]
            if known.settled[number].g < self.target_g:
                self.target, self.target_g = number, known.settled[number].g

    def _offer(self, number: int, g: Cost, steps: int, parent: int) -> bool:
        old = self.table.nodes[number]
        is_better = _is_shorter(g, steps, old.g, old.steps)
        if is_better:
            self.table.nodes[number] = Offer(old.state, g, steps, parent, old.h, old.plan)
        return is_better

    def _revise(self, number: int) -> None:
        """Ask all of a node's neighbours for their offers."""
        table, old = self.table, self.table.nodes[number]
        g = self.zero if table.marks[number] & IS_ROOT else self.never
        table.nodes[number] = Offer(old.state, g, 0, NONE, old.h, old.plan)
        for action, before in self.course.reverse.successors(old.state):
            parent = table.peek(before)
            if parent != NONE and self.known.settled[parent].g != self.never:
                settled = self.known.settled[parent]
                g = extended(settled.g, self.moves.problem.cost(before, action, old.state))
                if g != INFINITY:
                    self._offer(number, g, settled.steps + 1, parent)
        self.file(number)

    def _enqueue(self, number: int) -> None:
        g, steps = self.table.nodes[number].g, self.table.nodes[number].steps
        if self._is_underconsistent(number):
            g, steps, _ = self.known.settled[number]
        f = priority(g, self.estimate(number), 1, 1)
        self.known.queue.put(number, (f, g, steps))
        self.meter.note_frontier(self.known.queue.size)
        self._note(OPENED, number, f)

    def _note(self, kind: int, number: int, f: Cost) -> None:
        if self.meter.log.is_on:
            node = self.table.nodes[number]
            before = node.state if node.parent == NONE else self.table.nodes[node.parent].state
            g = min(node.g, self.known.settled[number].g)
            self.meter.log.note(kind + self.direction, node.state, before, g, node.h, f)
