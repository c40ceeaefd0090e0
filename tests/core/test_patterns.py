"""Pattern databases, bit sets and scratch memory, as a user's own problem has them."""

import math
import pickle
import threading

import attrs
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import searchkit as sk
from digraphs import cases
from searchkit import bitsets
from searchkit.support import cache


@sk.compilable
@attrs.frozen
class Dials(sk.Problem):
    """A move turns a dial, and also the one after it."""

    start: tuple
    goal: tuple

    def is_goal(self, state):
        return state == self.goal

    def turned(self, state, dial, step):
        for place in range(dial, min(dial + 2, len(state))):
            state = sk.replaced(state, place, (state[place] + step) % 5)
        return state

    def successors(self, state):
        for dial in range(len(state)):
            yield dial, self.turned(state, dial, 1)

    def predecessors(self, state):
        for dial in range(len(state)):
            yield dial, self.turned(state, dial, 4)


@sk.compilable
def first_two(state):
    return state[0], state[1]


@sk.compilable
@attrs.frozen
class Ring(sk.Problem):
    state_count: int
    goal = 0

    def is_goal(self, state):
        return state == 0

    def successors(self, state):
        yield 0, (state + 1) % self.state_count

    def predecessors(self, state):
        yield 0, (state - 1) % self.state_count


def test_a_table_of_tuples_is_exact_cached_and_compiled(engine):
    problem, smaller = Dials((1, 2, 3, 4), (0,) * 4), Dials(None, (0, 0))
    database = sk.PatternDatabase(smaller, first_two, name="two dials")
    result = sk.astar(problem, database, engine=engine)
    assert (result.cost, result.engine) == (sk.ucs(problem, engine="python").cost, engine)
    evaluator = pickle.loads(pickle.dumps(database)).bind(problem)
    for (a, b), distance in sk.explore(smaller, backward=True, engine="python").items():
        assert evaluator.estimate((a, b, 0, 0)) == distance
    assert len([path for path in cache.files("tables") if "two-dials" in path.name]) == 1


@given(case=cases(), has_count=st.booleans())
def test_a_problem_is_its_own_perfect_abstraction(case, has_count):
    edges, goals = case.edges, case.goals
    whole = sk.problem(
        case.starts[0],
        lambda a: [(n, b) for n, (tail, b, _) in enumerate(edges) if tail == a],
        goal=goals[0],
        cost=lambda a, n, b: edges[n][2],
        predecessors=lambda b: [(n, a) for n, (a, head, _) in enumerate(edges) if head == b],
    )
    whole.state_count = 8 if has_count else None
    estimate = sk.PatternDatabase(whole, lambda state: state).bind(whole).estimate(whole.start)
    truth = attrs.evolve(case, starts=case.starts[:1], goals=goals[:1]).optimum
    assert estimate == pytest.approx(truth, rel=1e-9, abs=0)


@pytest.mark.parametrize("count", [7, 255, 256, 70_000])
def test_depths_beyond_a_byte(count):
    walk = sk.problem(1, lambda n: [], goal=0)
    evaluator = sk.PatternDatabase(Ring(count), lambda n: n).bind(walk)
    assert [evaluator.estimate(n) for n in (0, 1, count - 1)] == [0, count - 1, 1]


def test_sums_claim_nothing_and_the_audit_judges_them():
    problem = Dials((1, 2, 3), (0, 0, 0))
    database = sk.PatternDatabase(Dials(None, (0, 0)), first_two)
    assert sk.audit(problem, sk.maximum(database, "zero"), engine="python").consistent
    twice = sk.added(database, database, "zero")
    assert twice.bind(problem).estimate(problem.start) == 2 * 8
    assert twice.bind(problem).admissible is None
    assert not sk.audit(problem, twice, engine="python").passed


@pytest.mark.parametrize(
    ("abstract", "mapping", "message"),
    [
        (sk.problem(0, list, goal=0), abs, "needs a method problem.predecessors"),
        (Ring(5), {}, "the mapping is a function"),
        (Ring(5), lambda state: 5, "gives 5, which is no abstract state"),
        (Dials(None, (0, 0)), lambda state: state, "no abstract state"),
        (
            sk.problem("a", list, goal="a", predecessors=lambda _: []),
            len,
            "gives 3, which is no abstract state",
        ),
        (Ring(10**14), len, "too large"),
    ],
)
def test_mistakes_are_named(abstract, mapping, message):
    with pytest.raises(sk.InputError, match=message):
        sk.astar(Dials((1, 2, 3), (0, 0, 0)), sk.PatternDatabase(abstract, mapping))


@given(one=st.sets(st.integers(0, 199)), other=st.sets(st.integers(0, 199) | st.just(63)))
def test_bit_sets_are_sets(one, other):
    a, b = bitsets.make(one, 200), bitsets.make(other, 200)
    assert list(bitsets.members(a)) == sorted(one) and bitsets.count(a) == len(one)
    assert bitsets.union(a, np.array(b)) == bitsets.make(one | other, 200)
    assert bitsets.difference(a, b) == bitsets.make(one - other, 200)
    assert (bitsets.includes(a, b), bitsets.meets(a, b)) == (one >= other, bool(one & other))
    assert bitsets.has(a, 63) == (63 in one)
    assert bitsets.with_member(a, 63) == bitsets.make(one | {63}, 200)
    assert bitsets.without_member(a, 127) == bitsets.make(one - {127}, 200)


@sk.compilable
class Cover(sk.Problem):
    """Choose the fewest rows that cover all of 130 points."""

    def __init__(self, rows):
        self.start, self.all = bitsets.make([], 130), bitsets.make(range(130), 130)
        self.rows = np.array([bitsets.make(row, 130) for row in rows])
        self.work = sk.Scratch(gains=np.zeros(len(rows), int))

    def is_goal(self, state):
        return bitsets.includes(state, self.all)

    def successors(self, state):
        for row in range(len(self.rows)):
            yield row, bitsets.union(state, self.rows[row])

    def heuristic(self, state):
        for row, child in self.successors(state):
            self.work.gains[row] = bitsets.count(bitsets.difference(child, state))
        return math.ceil((130 - bitsets.count(state)) / max(self.work.gains.max(), 1))


def test_bit_sets_and_scratch_memory_compile():
    problem = Cover([range(0, 130, 2), range(60), range(1, 130, 2), range(50, 100), range(90, 130)])
    result = sk.astar(problem, engine="compiled")
    assert sorted(result.actions) == [0, 2]
    assert result.stats == sk.astar(problem, engine="python").stats


def test_each_thread_has_its_own_scratch_memory():
    work, seen = sk.Scratch(cells=np.zeros(1)), []
    work.cells[0] = 7
    thread = threading.Thread(target=lambda: seen.append(work.cells[0]))
    thread.start()
    thread.join()
    assert (seen, work.cells[0], pickle.loads(pickle.dumps(work)).cells[0]) == ([0], 7, 0)
