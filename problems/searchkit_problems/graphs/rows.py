"""A graph's edges in compressed rows."""

import functools
import hashlib
from typing import Any

import numpy as np

from searchkit import InputError, compilable

_EXACT_IN_REALS = 2**34  # a search's priorities are reals of 36 bits


@compilable(guard=False)
class Rows:
    """A node's edges are those from `first[node]` up to `first[node + 1]`, in the order given.

    Attributes:
        numbers: For each edge, its place in the input.
    """

    def __init__(self, count: int, tails: Any, heads: Any, costs: Any, numbers: Any) -> None:
        order = order_of(tails)
        self.count, self.first = count, first_of(tails, count)
        self.heads, self.costs = heads[order].astype(np.int32), costs[order]
        self.numbers = numbers[order].astype(np.int32)
        self.is_whole = costs.dtype.kind == "i"
        self.total = float(abs(costs).sum(dtype=float))
        self.least = costs.min().item() if len(costs) else 0

    @property
    def needs_integers(self) -> bool:
        """Whether a real estimate could cost the integer costs their exactness."""
        return self.is_whole and self.total >= _EXACT_IN_REALS

    @functools.cached_property
    def tails(self) -> Any:
        return np.repeat(np.arange(self.count, dtype=np.int32), np.diff(self.first))

    @functools.cached_property
    def edges_in(self) -> Any:
        """The edges in the order of their heads, in rows that begin at `first_in`."""
        return order_of(self.heads).astype(np.int32)

    @functools.cached_property
    def first_in(self) -> Any:
        return first_of(self.heads, self.count)

    @functools.cached_property
    def digest(self) -> str:
        digest = hashlib.sha256(repr((self.count, self.is_whole)).encode())
        for array in self.first, self.heads, self.costs:
            digest.update(array.astype(array.dtype.newbyteorder("<"), copy=False))
        return digest.hexdigest()

    def differing(self, other: "Rows") -> Any:
        """The nodes whose rows are not the same in another graph of as many nodes."""
        is_changed = np.diff(self.first) != np.diff(other.first)
        mine, others = ~is_changed[self.tails], ~is_changed[other.tails]
        differs = self.heads[mine] != other.heads[others]
        differs |= self.costs[mine] != other.costs[others]
        is_changed[self.tails[mine][differs]] = True
        return np.flatnonzero(is_changed)

    def require_room(self, method: str) -> None:
        """For the loops that add costs with no check."""
        if self.is_whole and self.total >= 2**61:
            raise InputError(f"{method} needs integer costs that sum to less than 2**61")

    def cheapest_along(self, nodes: Any) -> Any:
        """For each step of a path, its cheapest edge."""
        begins = self.first[nodes[:-1]]
        degrees = self.first[nodes[:-1] + 1] - begins
        steps = np.repeat(np.arange(len(begins)), degrees)
        edges = np.arange(len(steps)) + (begins - (np.cumsum(degrees) - degrees))[steps]
        is_match = self.heads[edges] == nodes[steps + 1]
        steps, edges = steps[is_match], edges[is_match]
        counts = np.bincount(steps, minlength=len(begins))
        if not counts.all():
            raise InputError(f"step {counts.argmin() + 1} is illegal")
        return edges[np.lexsort((self.costs[edges], steps))[np.cumsum(counts) - counts]]


def order_of(numbers: Any) -> Any:
    """A stable `argsort` of numbers below 2**31. Ctrl-C waits for a sort, and this one is quick."""
    keys = numbers.astype(np.int64) << 32
    keys |= np.arange(len(keys))
    keys.sort()
    return keys & 2**32 - 1


def first_of(tails: Any, count: int) -> Any:
    """Where each node's row begins, once the edges are sorted by their tails."""
    first = np.zeros(count + 1, np.int32)
    np.cumsum(np.bincount(tails, minlength=count), out=first[1:])
    return first
