"""Parts that put off the heuristic until many states wait for it."""

from collections.abc import Iterator
from typing import Any

from searchkit.kit.parts import Part, Setting
from searchkit.kit.storage import Storage
from searchkit.kit.tree import DEAD_END, EXPANDING, Tree
from searchkit.model.combining import Wary
from searchkit.model.costs import INFINITY, narrowed
from searchkit.model.node import NONE, Node, node_of
from searchkit.model.packing import Packed
from searchkit.model.problem import Cost
from searchkit.support.compilable import compilable, in_python


@compilable(guard=False)
class Batch(Part):
    """States that wait for a heuristic from `sk.batched`, which it calls back in Python.

    It is for a part that says `takes_batches`. That part's nodes are then made with an h of 0.

    Attributes:
        is_on: The heuristic is a batched one. Otherwise nodes have their h at once.
    """

    def __init__(self, setting: Setting) -> None:
        engine, self._memory = setting.engine, setting.memory
        self._batched: Any = setting.task.batched
        self._problem, self._is_compiled = setting.task.moves.problem, engine.name == "compiled"
        self.states, self.estimates = engine.slots(engine.state, 256), engine.slots(engine.h, 256)
        self.is_on, self.size, self.calls = self._batched is not None, 0, 0

    def add(self, node: Node) -> None:
        if self.size == len(self.states):
            self._grow()
        self.states[self.size] = node.state
        self.size += 1

    def evaluate(self) -> None:
        """Call the heuristic for all that were added, and begin a new batch."""
        if self.is_on and self.size:
            self.calls += 1
            self._call()
        self.size = 0

    def estimated(self, node: Node, place: int) -> Node:
        """The node with its h, given its place in the batch that was evaluated last."""
        h = self.estimates[place] if self.is_on else node.h
        return node_of(
            (node.state, node.g, h, node.depth, node.number, node.parent, node.action, node.memo)
        )

    @in_python
    def _grow(self) -> None:
        self.states.grow(2 * self.size, self._memory)
        self.estimates.grow(2 * self.size, self._memory)

    @in_python
    def _call(self) -> None:
        is_wary = isinstance(self._batched, Wary)
        evaluator = self._batched.inner if is_wary else self._batched
        if isinstance(self._problem, Packed):
            states = [*map(self._problem.unpacked, self.states.first(self.size))]
        elif evaluator.arrays and self._is_compiled:
            states = _as_numbers(self.states.memory[: self.size])
        else:
            states = self.states.first(self.size)
        values = evaluator.estimates(states)
        self.estimates[: self.size] = values if self._is_compiled else values.tolist()
        if is_wary and values.max() == INFINITY:
            self._batched.has_pruned = True

    def report(self, counts: dict[str, Any], cost: Cost | None) -> None:
        if self.is_on:
            counts["extra"]["batches"] = self.calls


def _as_numbers(records: Any) -> Any:
    """A copy, with a row for each state that is a tuple."""
    from numpy.lib.recfunctions import structured_to_unstructured

    return structured_to_unstructured(records, copy=True) if records.dtype.names else records.copy()


@compilable(guard=False)
class BatchTree(Tree):
    """A `Tree` whose new nodes get their h together. Take them only from `evaluated`."""

    takes_batches = True

    def __init__(self, setting: Setting) -> None:
        super().__init__(setting)
        self.batch, self._memory = setting.only(Batch), setting.memory
        self.reached = setting.engine.slots(0, 256)
        self.reached_count = self.estimated = 0  # the nodes below the second have their h

    def plant_later(self) -> None:
        """As `roots`, but the nodes wait for `evaluated`."""
        for root in self.roots():
            self._put_off(root.number)

    def expand_later(self, node: Node) -> None:
        """As `expand`, but the children wait for `evaluated`."""
        inconsistent = self.meter.inconsistent
        for child in self.expand(node):
            self._put_off(child.number)
        if self.batch.is_on:
            self.meter.inconsistent = inconsistent

    def evaluated(self) -> Iterator[Node]:
        """Call the heuristic once, and give the nodes that have waited, but for dead ends."""
        first, count = self.estimated, self.reached_count
        for number in range(first, self.table.stored):
            self.batch.add(self.table.nodes[number])
        self.batch.evaluate()
        self.estimated, self.reached_count = self.table.stored, 0
        for number in range(first, self.table.stored):
            self._settle(self.batch.estimated(self.table.nodes[number], number - first))
        for place in range(count):
            if self.table.marks[self.reached[place]] < EXPANDING:
                yield self.table.nodes[self.reached[place]]

    def _settle(self, node: Node) -> None:
        self.table.nodes[node.number] = node
        Storage.consider(self, node.number, node.h)
        if node.h == INFINITY:
            self.table.marks[node.number] = DEAD_END
        if self.batch.is_on and node.parent != NONE:
            parent = self.table.nodes[node.parent]
            self.meter.inconsistent += node.g + node.h < narrowed(parent.g + parent.h)

    def consider(self, number: int, h: Cost) -> None:
        """Not before the node has its h."""

    def clear(self) -> None:
        Tree.clear(self)
        self.reached_count = self.estimated = 0

    def _put_off(self, number: int) -> None:
        if self.reached_count == len(self.reached):
            self._grow()
        self.reached[self.reached_count] = number
        self.reached_count += 1

    @in_python
    def _grow(self) -> None:
        self.reached.grow(2 * self.reached_count, self._memory)
