"""The nodes of a tree that wait for their turn: by key, or in the order of their coming."""

from typing import Any

from searchkit.compiler.primitives import held_keys, leading
from searchkit.engines.log import OPENED
from searchkit.errors import InputError
from searchkit.kit.parts import Part, Setting
from searchkit.kit.tree import EXPANDING, Tree
from searchkit.model.node import NONE, Node
from searchkit.model.problem import Cost
from searchkit.support.compilable import compilable, in_python

EMPTY = "the frontier is empty; ask `while frontier:` before taking a node from it"


@compilable(guard=False)
class _Waiting(Part):
    """Entries for the nodes of the tree that is named before it.

    An entry is stale once its node has been expanded, and is then passed over.
    """

    entries: Any

    def __init__(self, setting: Setting) -> None:
        tree = setting.latest(Tree)
        if tree is None:
            raise InputError("a Frontier or a Queue comes after the Tree whose nodes it holds")
        self.tree, self._memory = tree, setting.memory
        self.size = self.room = 0

    def __bool__(self) -> bool:
        return self._next() != NONE

    def __len__(self) -> int:
        """The entries, stale ones included."""
        return self.size

    def first(self) -> Node:
        """The node that `pop` would give."""
        number = self._next()
        if number == NONE:
            raise InputError(EMPTY)
        return self.tree.table.nodes[number]  # type: ignore[no-any-return]

    def pop(self) -> Node:
        """Take out the first entry that is not stale, and give its node as it is now."""
        node, tree = self.first(), self.tree
        tree.meter.breathe()
        tree.popped = node.number
        if tree.meter.log.is_on:
            tree.popped_key = self.entries._first_key()
        self._drop()
        return node

    def clear(self) -> None:
        self.tree.meter.waiting -= len(self)
        self.entries.clear()
        self.size = 0

    def _next(self) -> int:
        while True:
            number: int = self.entries.first()
            if number == NONE or self.tree.table.marks[number] < EXPANDING:
                return number
            self._drop()
            self.tree.meter.stale += 1

    def _drop(self) -> None:
        self.entries.drop_first()
        self.size -= 1
        self.tree.meter.waiting -= 1

    def _admit(self, node: Node) -> int:
        """Count an entry for this node, make room for it, and give the node's number."""
        number, meter = self.tree._own(node), self.tree.meter
        if self.room == 0:
            self.room = self.entries.spare()
            if self.room == 0:
                self._grow()
        self.room -= 1
        self.size += 1
        meter.waiting += 1
        meter.note_frontier(meter.waiting)
        return number

    @in_python
    def _grow(self) -> None:
        self.entries.grow(64, self._memory)
        self.room = self.entries.spare()


@compilable(guard=False)
class Frontier(_Waiting):
    """A priority queue: the least key first, then the least tie, then the newer entry.

    The option `tie_break` can leave the ties out, and can put the older entry first.
    """

    def __init__(self, setting: Setting) -> None:
        super().__init__(setting)
        tie_break = setting.task.options.tie_break
        self.like, self.uses_ties = setting.keys, tie_break.startswith("h-")
        self.entries = setting.engine.frontier(self.like, tie_break.endswith("lifo"))

    def push(self, node: Node, key: Any, tie: Any = None) -> None:
        """Add an entry. A key or a tie is a number or a short tuple; the tie is by default h.

        Real keys are compared to 36 bits, so that sums which differ only by rounding tie.
        """
        if tie is None:
            self._push(node, key, node.h)
        else:
            self._push(node, key, tie)

    def push_quietly(self, node: Node, key: Any, tie: Any) -> None:
        """`push`, for a node that a trace shows as open already."""
        self._enter(node, key, tie)

    def _push(self, node: Node, key: Any, tie: Any) -> None:
        self.tree.note(OPENED + self.tree.direction, node, self._enter(node, key, tie))

    def _enter(self, node: Node, key: Any, tie: Any) -> Cost:
        held_key, held_tie = held_keys(key, tie, self.like, self.uses_ties)
        number = self._admit(node)
        self.entries.push(held_key, held_tie, number)
        return leading(held_key)


@compilable(guard=False)
class _Line:
    """A ring of node numbers."""

    def __init__(self, setting: Setting) -> None:
        self.numbers = setting.engine.slots(setting.engine.number, 1024)
        self.head = self.length = 0

    def push(self, number: int) -> None:
        place = self.head + self.length
        self.numbers[place - len(self.numbers) * (place >= len(self.numbers))] = number
        self.length += 1

    def first(self) -> int:
        return self.numbers[self.head] if self.length else NONE

    def _first_key(self) -> Cost:
        return self.first()

    def drop_first(self) -> None:
        self.head = 0 if self.head + 1 == len(self.numbers) else self.head + 1
        self.length -= 1

    def clear(self) -> None:
        self.length = 0

    def spare(self) -> int:
        return len(self.numbers) - self.length

    def grow(self, needed: int, grower: Any) -> None:
        size = len(self.numbers)
        self.numbers.grow(2 * size, grower)
        self.numbers[size : size + self.head] = self.numbers.first(self.head)


@compilable(guard=False)
class Queue(_Waiting):
    """First in, first out."""

    def __init__(self, setting: Setting) -> None:
        super().__init__(setting)
        self.entries = _Line(setting)

    def push(self, node: Node) -> None:
        number = self._admit(node)
        self.entries.push(number)
        self.tree.note(OPENED + self.tree.direction, node, number)
