"""A pattern database follows its abstract problem, and does not hash one that cannot change."""

import dataclasses

import attrs
import pytest

import searchkit as sk
from searchkit.support.fingerprints import Fingerprints
from searchkit_problems import hanoi


class Step(sk.Problem):
    start, goal = 0, 1

    def is_goal(self, state):
        return state == 1

    def successors(self, state):
        return [(0, 1 - state)]

    predecessors = successors

    def cost(self, state, action, child):
        return self.prices[0]


@attrs.frozen
class Frozen(Step):
    prices: object


@dataclasses.dataclass(frozen=True)
class FrozenData(Step):
    prices: object


def test_a_table_is_built_again_when_its_problem_has_changed():
    (plain := Step()).prices = [5]
    for abstract in plain, Frozen([5]), FrozenData([5]):
        database = sk.PatternDatabase(abstract, int)
        first = database.bind(abstract)
        assert first.estimate(0) == 5 and database.bind(abstract).table is first.table
        abstract.prices[0] = 2
        assert database.bind(abstract).estimate(0) == 2


@pytest.mark.parametrize("abstract", [Frozen((5,)), FrozenData((5,)), hanoi.Hanoi.tower(2)])
def test_a_frozen_problem_is_not_hashed_again(abstract, monkeypatch):
    database = sk.PatternDatabase(abstract, lambda state: state)
    table = database.bind(abstract).table
    monkeypatch.delattr(Fingerprints, "of")
    assert database.bind(abstract).table is table
