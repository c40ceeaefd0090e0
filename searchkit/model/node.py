"""What a search sees of a state that it has reached."""

from typing import Any, NamedTuple

import attrs

from searchkit.model.problem import Action, Cost, State

NONE = -1
"""In place of a node's number."""


class Record(NamedTuple):
    """A `Node` as compiled code has it."""

    state: State
    g: Cost
    h: Cost
    depth: Any
    number: Any
    parent: Any
    action: Action
    memo: Any


class Draft:
    """A `Node` while its fields are set. Python fills and reads slots sooner than a named tuple."""

    __slots__ = Record._fields


@attrs.frozen(weakref_slot=False)
class Node(Draft):
    """A state with a path to it. It is a value: it does not change if a cheaper path is found.

    Attributes:
        state: As the problem holds it, which may be packed.
        g: The cost of the path.
        h: The estimate of the cost from here to a goal.
        depth: The steps of the path.
        number: What the part that holds it knows it by.
        parent: The number of the node before it, or `NONE` at a root.
        action: That of the path's last step.
        memo: What the heuristic hands down to the children.
    """

    state: State
    g: Cost
    h: Cost
    depth: Any
    number: int
    parent: int
    action: Action
    memo: Any


def node_of(fields: tuple[Any, ...]) -> Node:
    """A node on either engine, from its fields in their order."""
    node: Any = Draft()
    node.state, node.g, node.h, node.depth, node.number, node.parent, node.action, node.memo = (
        fields
    )
    node.__class__ = Node
    return node  # type: ignore[no-any-return]


def deeper(depth: Any) -> Any:
    """A child's depth. Compiled nodes have None for it if their search never reads it."""
    return depth + 1
