"""Small explicit graphs as a user's compilable problem, and brute-force answers for them."""

import functools
import math
from typing import Any

import attrs
import numpy as np
from hypothesis import strategies as st

import searchkit as sk


@sk.compilable
@attrs.frozen(eq=False)
class Digraph(sk.Problem):
    """An action is an edge's number."""

    starts: tuple
    goals: tuple
    ends: Any
    tails: Any
    heads: Any
    costs: Any
    estimates: Any
    pairwise: Any
    names: list
    leaving: Any
    entering: Any

    def is_goal(self, state):
        return self.ends[state]

    def successors(self, state):
        for place in range(self.leaving[0][state], self.leaving[0][state + 1]):
            edge = int(self.leaving[1][place])
            yield edge, int(self.heads[edge])

    def predecessors(self, state):
        for place in range(self.entering[0][state], self.entering[0][state + 1]):
            edge = int(self.entering[1][place])
            yield edge, int(self.tails[edge])

    def between(self, state, other):
        return self.pairwise[state % len(self.pairwise), other % len(self.pairwise)]

    def cost(self, state, action, child):
        return self.costs[action]

    def heuristic(self, state):
        return self.estimates[state]

    def decode(self, state):
        return self.names[state]

    def encode(self, readable):
        return self.names.index(readable)


def digraph(edges, starts, goals, h=None, directed=True, between=None, nodes=()):
    """Costs and estimates are all integers or all reals, so there are two programs to compile."""
    h = h or {}
    edges = [*edges] if directed else [e for a, b, c in edges for e in [(a, b, c), (b, a, c)]]
    names = list(
        dict.fromkeys([*nodes, *starts, *goals, *(end for edge in edges for end in edge[:2])])
    )
    costs = [cost for _, _, cost in edges]
    estimates = [h.get(name, h.get(str(name), 0)) for name in names]
    kind = np.int64 if all(type(value) is int for value in costs + estimates) else float
    tails, heads = (np.array([names.index(e[end]) for e in edges], np.int64) for end in (0, 1))
    return Digraph(
        starts=[names.index(start) for start in starts],
        goals=[names.index(goal) for goal in goals],
        ends=np.array([name in goals for name in names]),
        tails=tails,
        heads=heads,
        leaving=_grouped(tails, len(names)),
        entering=_grouped(heads, len(names)),
        costs=np.array(costs, kind),
        estimates=np.array(estimates, kind),
        pairwise=np.array([[(between or {}).get((a, b), 0) for b in names] for a in names], kind),
        names=names,
    )


def _grouped(ends, count):
    """Where each node's edges begin, in a list of the edges by that end."""
    order = np.argsort(ends, kind="stable")
    return np.searchsorted(ends[order], np.arange(count + 1)), order


@functools.cache
def large_digraph(is_real, count=3600):
    """A problem that outgrows the first size of every container, and SciPy's optimum for it.

    Both ends have hundreds of neighbours, and one dear edge joins their halves of the graph.
    """
    from scipy.sparse import csgraph, csr_array

    chance, hub = np.random.default_rng(5), np.zeros(300, np.int64)
    ends = chance.integers(2, count // 2, (2, 4 * count))
    ends[:, 2 * count :] += count // 2  # two halves, with one edge between them
    ends[:, 0] = 2, count - 1
    fans = [
        [hub, chance.integers(2, count // 2, 300)],
        [chance.integers(count // 2, count, 300), hub + 1],
    ]
    tails, heads = np.unique(np.concatenate([ends, *fans], axis=1), axis=1)
    costs = chance.integers(1, 90, len(tails)) + 400 * ((tails == 2) & (heads == count - 1))
    costs = costs + chance.random(len(costs)) if is_real else costs
    chain = np.arange(count, count + 4)  # so that no fewer than five steps lead to the goal
    heads = np.concatenate([np.where(heads == 1, count, heads), chain[1:], [1]])
    tails, costs, count = np.append(tails, chain), np.append(costs, [1] * 4), count + 4
    truth = csgraph.dijkstra(csr_array((costs, (heads, tails)), (count, count)), indices=1)
    problem = Digraph(
        starts=[0],
        goals=[1],
        ends=np.arange(count) == 1,
        tails=tails,
        heads=heads,
        leaving=_grouped(tails, count),
        entering=_grouped(heads, count),
        costs=costs,
        estimates=np.zeros(count, costs.dtype),
        pairwise=np.zeros((1, 1), costs.dtype),
        names=list(range(count)),
    )
    return problem, truth[0]


def distances_to(goals, edges):
    """Relax every edge until nothing changes."""
    found = dict.fromkeys(goals, 0)
    while better := [
        (a, found[b] + cost)
        for a, b, cost in edges
        if found.get(b, math.inf) + cost < found.get(a, math.inf)
    ]:
        found.update(better[:1])
    return found


@attrs.frozen
class Case:
    edges: list
    starts: list
    goals: list
    h: dict
    between: dict = attrs.field(factory=dict, repr=False)

    @property
    def problem(self):
        return digraph(self.edges, self.starts, self.goals, self.h, between=self.between)

    @property
    def optimum(self):
        return self._least(self.edges)

    @property
    def fewest_steps(self):
        return self._least([(a, b, 1) for a, b, cost in self.edges if cost < math.inf])

    def _least(self, edges):
        found = distances_to(self.goals, edges)
        return min(found.get(start, math.inf) for start in self.starts)


_WHOLE = st.sampled_from([0, 0, 1, 1, 2, 3, 5, 8, 130, 300])
_REAL = st.sampled_from([0.0, 0.1, 0.2, 0.3, 1.0, math.sqrt(2), 2.5, 1e-9, math.inf])


@st.composite
def cases(draw, consistent=False):
    """With zero costs, loops, parallel edges, and an admissible h that is seldom consistent."""
    nodes = st.integers(0, draw(st.integers(1, 7)))
    is_real = draw(st.booleans())
    edges = draw(st.lists(st.tuples(nodes, nodes, _REAL if is_real else _WHOLE), max_size=20))
    starts = draw(st.lists(nodes, min_size=1, max_size=2, unique=True))
    goals = draw(st.lists(nodes.filter(lambda node: node != starts[0]), min_size=1, max_size=2))
    shares = st.sampled_from([0, 0.5, 1, 1])
    shares = st.just(draw(shares)) if consistent else shares
    shares = [draw(shares) for _ in range(8)]
    return Case(edges, starts, goals, *estimates_for(edges, goals, shares, is_real))


def estimates_for(edges, goals, shares, is_real):
    """To the goals, and between any two nodes: each node has its own share of the truth."""

    def estimate(true, node, share):
        if node not in true:
            return math.inf if is_real else 10_000
        return true[node] * share if is_real else int(true[node] * share)

    true, each = distances_to(goals, edges), [distances_to([b], edges) for b in range(8)]
    h = {node: estimate(true, node, shares[node]) for node in range(8)}
    return h, {(a, b): estimate(each[b], a, shares[b]) for a in range(8) for b in range(8)}
