"""Compiled code gives the results, and raises the errors, that Python does."""

import collections
import random
from typing import NamedTuple

import pytest

from ordinary import written
from ordinary.comparing import Case, Recorder, compiled_outcomes, differences, entry, random_cases
from searchkit.compiler.ordinary import program


@pytest.mark.parametrize("function", written.INPUTS, ids=lambda function: function.__name__)
def test_written_functions(function):
    tally, inputs = collections.Counter(), written.INPUTS[function]
    assert list(differences(function, inputs, tally)) == []
    assert tally == {"same": len(inputs)}


@pytest.mark.parametrize("seed", [8, 11])
def test_random_functions(seed, tmp_path):
    tally = collections.Counter()
    for function, arguments in random_cases(seed, tmp_path):
        assert list(differences(function, arguments, tally)) == []
    assert tally["left to Python"] < tally["same"] / 5


def unsure(n):
    try:
        if n > 1:
            later = n
        return later ** (200 if n > 2 else 1)
    except Exception:
        return "swallowed"


def test_no_except_hides_what_only_python_can_answer():
    unset, small, huge = compiled_outcomes(unsure, [1, 2, 3])
    assert small == (2,)
    assert unset.line == huge.line == unsure.__code__.co_firstlineno + 4


def stored_too_soon(n):
    items = [n]
    later = None
    later = (item for item in items)
    items.append(1)
    return list(later)


def test_a_generator_is_not_run_ahead_of_a_change():
    (found,) = compiled_outcomes(stored_too_soon, [5])
    assert found.line == stored_too_soon.__code__.co_firstlineno + 3


class Backward(NamedTuple):
    size: int

    def __lt__(self, other):
        return self.size > other.size


def largest(size):
    return max(Backward(1), Backward(size))


def is_listed(item):
    return (item, [1]) in {(0, 1), 2}


def test_python_sees_to_an_inherited_order_and_to_a_list_in_a_set():
    for function in largest, is_listed:
        (found,) = compiled_outcomes(function, [50])
        assert found.line == function.__code__.co_firstlineno + 1


def test_states_come_back_from_their_keys_and_only_equal_ones_share_one():
    chance = random.Random(1)
    atoms = [None, "", "a", "λ", "a long text", b"", b"\xf1\xf1", 0, -17, 111, 112, 2**80, 0.5]
    atoms += [
        *written.Heading,
        written.Jug(3),
        written.Row([]),
        written.Hand(()),
        (3, 4),
        (200, -9),
        (2**20, 1),
    ]

    def state(depth):
        if not depth or chance.random() < 0.2:
            return chance.choice(atoms)
        few, size = chance.sample(range(256), chance.choice([2, 20])), chance.choice([0, 1, 9, 40])
        flat = bytes(chance.choices(few, k=size))
        nested = [state(depth - 1) for _ in range(chance.randrange(4))]
        return chance.choice(
            [flat, flat.decode("latin-1"), tuple(flat), tuple(nested), frozenset(nested)]
        )

    states = [state(3) for _ in range(3000)]
    case = Case(bool, atoms)
    run = Recorder(*program.prepare([entry], case, [], frozenset()), case, "case")
    run.fit(2)
    keys = [run.key_of((each,)) for each in states]
    assert [run.state_of(key)[0] for key in keys] == states
    assert len(set(keys)) == len(set(states))
