"""A word lattice as a `Problem`, whose cheapest path is its best sentence that is not yet known.

A state is a node, and above it a place in the trie of the known sentences, or 0 off that trie.
"""

import copy
import graphlib
import math
import random
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple, Unpack

import attrs
import numpy as np

import searchkit as sk
from searchkit.toolkit import SearchOptions, brief, checked_count, place_in, warn

MOST_SENTENCES = 10_000
_WIDEST_SPREAD = 2.0**16
_NO_WORD = 0
_SHIFT = 31
_NODE = 2**_SHIFT - 1


class Sentence(NamedTuple):
    words: tuple[str, ...]
    score: float


@sk.compilable(guard=False)
class Lattice(sk.Problem):
    """A readable state is a node's number, and an action is a word, or None.

    A cost is a negated score. Where scores are positive, all paths are shifted alike.

    Args:
        links: Each (from, to, word or None, log score). They may form no cycle.
        start: By default the one node that no link enters.
        end: By default the one node that no link leaves.

    Examples:
        >>> lattice = Lattice([(0, 1, "ice", -1), (1, 2, "cream", -2), (0, 2, "scream", -4)])
        >>> [(" ".join(words), score) for words, score in lattice.best(5)]
        [('ice cream', -3.0), ('scream', -4.0)]
    """

    default_heuristic = "completion"

    def __init__(
        self,
        links: Iterable[tuple[int, int, str | None, float]],
        start: Any = None,
        end: Any = None,
    ) -> None:
        rows = sorted(map(_checked, links), key=lambda link: link[0])
        if not rows:
            raise sk.InputError("the lattice has no link")
        tails, heads, words, scores = zip(*rows, strict=True)
        self.start = _only("start", start, set(tails), set(heads))
        self._end = _only("end", end, set(heads), set(tails))
        self._words = list(dict.fromkeys([None, *words]))
        self._numbers = {word: number for number, word in enumerate(self._words)}
        self._labels = np.array([self._numbers[word] for word in words])
        self._heads, count = np.array(heads), max(*tails, *heads) + 1
        self._firsts = np.searchsorted(tails, np.arange(count + 1))
        order, levels = _backward_order(tails, heads), np.zeros(count)
        for node in order:
            levels[node] = 1 + levels[self._heads[self._links(node)]].max(initial=0)
        drops = levels[list(tails)] - levels[self._heads]
        toll = max((np.array(scores) / drops).max(), 0)
        self._costs = (toll * drops - scores).clip(0)
        self._shift = float(toll * (levels[self.start] - levels[self._end]))
        _check_spread(toll, self._shift, np.array(scores))
        self._completions = np.full(count, math.inf)
        for node in order:
            leaving = self._links(node)
            onward = self._costs[leaving] + self._completions[self._heads[leaving]]
            self._completions[node] = 0 if node == self._end else onward.min(initial=math.inf)
        # The trie: sorted keys (place, word), where each leads, and the places that end a sentence.
        self._keys, self._targets = np.array([-1]), np.array([0])
        self._is_known = np.zeros(2, bool)

    def best(self, count: int = 1, **options: Unpack[SearchOptions]) -> list[Sentence]:
        """The best distinct sentences, each with its best score, or all if there are fewer.

        Each takes one A* search, with these options. A limit is an error.
        """
        sentences: list[Sentence] = []
        problem = self
        while len(sentences) < checked_count("count", count, 1, MOST_SENTENCES):
            result = sk.astar(problem, **options)
            if result.stopped_by:
                raise sk.InputError(f"sentence {len(sentences) + 1}: {result.stopped_by}")
            if result.cost is None:
                break
            sentences.append(self.sentence(result))
            problem = problem._without(sentences[-1].words)
        return sentences

    def sentence(self, result: sk.Result) -> Sentence:
        """The words of a search's path, and their score."""
        if result.actions is None or result.cost is None:
            raise sk.InputError(f"there is no sentence: the status is {result.status}")
        words = tuple(word for word in result.actions if word is not None)
        return Sentence(words, self._shift - result.cost)

    def _without(self, words: Iterable[str]) -> "Lattice":
        other, place = copy.copy(self), 1
        other._is_known = self._is_known.copy()
        for word in words:
            key = place << _SHIFT | self._numbers[word]
            if not (place := other._following(place, self._numbers[word])):
                at, place = np.searchsorted(other._keys, key), len(other._is_known)
                other._keys = np.insert(other._keys, at, key)
                other._targets = np.insert(other._targets, at, place)
                other._is_known = np.append(other._is_known, False)
        other._is_known[place], other.start = True, self.start | 1 << _SHIFT
        return other

    def _links(self, node: int) -> slice:
        return slice(self._firsts[node], self._firsts[node + 1])

    def _following(self, place: int, word: int) -> int:
        if place == 0 or word == _NO_WORD:
            return place
        key = place << _SHIFT | word
        at = place_in(self._keys, key)
        return int(self._targets[at]) if self._keys[at] == key else 0

    def is_goal(self, state: int) -> bool:
        return state & _NODE == self._end and not self._is_known[state >> _SHIFT]

    def successors(self, state: int) -> Iterator[tuple[int, int]]:
        for link in range(self._firsts[state & _NODE], self._firsts[(state & _NODE) + 1]):
            place = self._following(state >> _SHIFT, int(self._labels[link]))
            yield link, place << _SHIFT | int(self._heads[link])

    def cost(self, state: int, action: int, child: int) -> float:
        return float(self._costs[action])

    def heuristics(self) -> Mapping[str, sk.Heuristic]:
        return {"completion": _Completion()}

    def decode(self, state: int) -> int:
        return int(state & _NODE)

    def encode(self, readable: int) -> int:
        if readable not in range(len(self._completions)):
            raise sk.InputError(f"the lattice has no node {brief(readable)}")
        return int(readable)

    def decode_action(self, action: int) -> str | None:
        return self._words[self._labels[action]]  # type: ignore[no-any-return]

    def __repr__(self) -> str:
        return f"<Lattice of {len(self._heads):,} links>"


@sk.derived_from("successors", "cost", "is_goal")
@sk.compilable(guard=False)
@attrs.frozen(eq=False)
class _Completion(sk.Heuristic):
    """The best way to the end, from one backward pass (Soong and Huang, 1991)."""

    costs: Any = None

    admissible = consistent = True

    def bind(self, problem: Any) -> sk.Heuristic:
        return _Completion(problem._completions) if self.costs is None else self

    def estimate(self, state: int) -> float:
        return float(self.costs[state & _NODE])


def _checked(link: Any) -> tuple[int, int, str | None, float]:
    try:
        tail, head, word, score = link
        if abs(score) < 1e15:
            tail, head = (checked_count("a node", node, 0, 50_000_000) for node in (tail, head))
            return tail, head, word, float(score)
    except (TypeError, ValueError):
        pass
    raise sk.InputError(f"{brief(link)} is not (node, node, word, finite score)")


def _check_spread(toll: float, shift: float, scores: Any) -> None:
    """Every link pays for the highest score, and real costs are compared to 36 bits."""
    if toll and toll > _WIDEST_SPREAD * np.quantile(abs(scores[scores != 0]), 0.5, method="lower"):
        warn(
            f"the score {scores.max():g} dwarfs the others, so sentences whose scores differ by "
            f"less than {shift * 2.0**-36:.1g} may come in either order"
        )


def _only(role: str, given: Any, own: set[int], others: set[int]) -> int:
    if given is not None:
        if given not in own:
            raise sk.InputError(f"no link has its {role} at node {brief(given)}")
        return int(given)
    if len(found := sorted(own - others)) != 1:
        why = f"it could be any of the nodes {brief(found)}" if found else "its links form a cycle"
        raise sk.InputError(f"the lattice needs one {role}: {why}")
    return found[0]


def _backward_order(tails: Iterable[int], heads: Iterable[int]) -> list[int]:
    sorter: graphlib.TopologicalSorter[int] = graphlib.TopologicalSorter()
    for tail, head in zip(tails, heads, strict=True):
        sorter.add(tail, head)
    try:
        return list(sorter.static_order())
    except graphlib.CycleError as error:
        raise sk.InputError(f"the nodes {brief(error.args[1][::-1])} form a cycle") from None


def random_lattices(count: int, nodes: int, *, seed: int = 0) -> list[Lattice]:
    """Nodes in a row, each with a link to the next and three to one of the next five."""
    chance, last = random.Random(seed), checked_count("nodes", nodes, 2, 1_000_000) - 1

    def link(tail: int, reach: int) -> tuple[int, int, str, float]:
        head = min(tail + chance.randint(1, reach), last)
        return tail, head, f"w{chance.randrange(30)}", (tail - head) * chance.uniform(20, 60)

    return [
        Lattice([link(tail, reach) for tail in range(last) for reach in (1, 5, 5, 5)])
        for _ in range(count)
    ]
