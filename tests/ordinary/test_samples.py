"""The sample problems, as they are written."""

import math

import attrs
import pytest

from benchmarks.samples import NAMES, sample


@pytest.mark.parametrize("name", NAMES)
def test_the_optimum_and_the_python_engines_first_steps(name):
    search, instance, optimum = sample(name)
    problem = instance()
    result = search(problem, engine="compiled")
    assert (result.engine, result.optimal) == ("compiled", True)
    assert math.isclose(result.cost, optimum)
    one, other = (search(problem, engine=e, max_expanded=300) for e in ("python", "compiled"))
    assert attrs.evolve(one, engine="compiled") == other
