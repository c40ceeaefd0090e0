"""Compiled code gives the results, and raises the errors, that Python does."""

import collections
from typing import NamedTuple

import pytest

from ordinary import written
from ordinary.comparing import compiled_outcomes, differences, random_cases


@pytest.mark.parametrize("function", written.INPUTS, ids=lambda function: function.__name__)
def test_written_functions(function):
    tally, inputs = collections.Counter(), written.INPUTS[function]
    assert list(differences(function, inputs, tally)) == []
    assert tally == {"same": len(inputs)}


@pytest.mark.parametrize("seed", [0, 8, 11])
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
