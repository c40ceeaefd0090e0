"""Hashes that are equal in any process: of plain values, and of objects that hold each other."""

import hashlib
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import attrs

SCALARS = frozenset({bool, int, float, complex, str, bytes, type(None), range, type(...)})
MARK = "#"  # begins the hash of an object


def digest_of(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]


def digest_of_array(array: Any) -> str:
    return digest_of(array.dtype, array.shape, digest_of_bytes(array))


def digest_of_bytes(array: Any) -> bytes:
    return hashlib.sha256(array.tobytes()).digest()


def is_constant(value: Any) -> bool:
    if type(value) in (tuple, frozenset):
        return all(map(is_constant, value))
    return type(value) in SCALARS


def text_of_constant(value: Any) -> str:
    kind = type(value)
    if kind is tuple:
        return repr(tuple(map(text_of_constant, value)))
    if kind is frozenset:
        return repr(sorted(map(text_of_constant, value)))
    return hex(value) if kind is int else repr(value)  # repr refuses a very long integer


@attrs.define(eq=False)
class _Node:
    value: Any  # kept, so that no other object takes its id
    lowest: int  # the first place among the open nodes that it leads back to
    parts: "list[str | _Node]" = attrs.Factory(list)  # a node only within a cycle
    digest: str | None = None

    def described(self, labels: "Mapping[_Node, str]") -> str:
        texts = [labels[part] if isinstance(part, _Node) else part for part in self.parts]
        if type(self.value) in (set, frozenset):
            texts.sort()
        return MARK + digest_of(texts)


class Digests:
    """The hash of each object from those of its parts. What is shared is hashed once.

    It does not matter where a cycle is entered, nor what was hashed before. Tarjan's method finds
    the objects that lead to each other, and they are hashed together.
    """

    def __init__(self, parts_of: Callable[[Any], Iterable[Any]]) -> None:
        self._parts_of = parts_of
        self._nodes: dict[int, _Node] = {}
        self._open: list[_Node] = []

    def of(self, value: Any) -> str:
        return MARK + digest_of(self._visit(value))

    def _visit(self, value: Any) -> str | _Node:
        if type(value) in SCALARS:
            return text_of_constant(value)
        node = self._nodes.get(id(value))
        if node is None:
            place = len(self._open)
            node = self._nodes[id(value)] = _Node(value, place)
            self._open.append(node)
            node.parts = list(map(self._visit, self._parts_of(value)))
            cyclic = [part.lowest for part in node.parts if isinstance(part, _Node)]
            node.lowest = min(cyclic, default=place)
            if not cyclic:
                node.digest, node.parts = self._open.pop().described({}), []
            elif node.lowest >= place:
                _hash_together(self._open[place:])
                del self._open[place:]
        return node.digest or node


def _hash_together(cycle: list[_Node]) -> None:
    """Label each by its parts' labels, again and again, until that tells no more of them apart."""
    labels, count = dict.fromkeys(cycle, ""), 0
    while count < (count := len(set(labels.values()))):
        labels = {node: node.described(labels) for node in cycle}
    whole = digest_of(sorted(set(labels.values())))
    for node in cycle:
        node.digest, node.parts = MARK + digest_of(whole, labels[node]), []
