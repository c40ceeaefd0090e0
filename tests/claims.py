"""What every search is held to, on the random graphs of `digraphs.py`."""

import math

import attrs
import pytest
from hypothesis import strategies as st

import searchkit as sk
from digraphs import cases

TIES = st.sampled_from(["h-lifo", "h-fifo", "lifo", "fifo"])
LIMITS = st.none() | st.integers(0, 8)


def whole_cases(**kind):
    """Those of one type, so that a search is compiled once."""
    return cases(**kind).filter(lambda case: case.problem.costs.dtype.kind == "i")


def near(cost):
    return pytest.approx(cost, rel=1e-10, abs=0)


def check_claims(result, case):
    assert result.lower_bound <= case.optimum * (1 + 1e-10)
    if result.status == "solved":
        assert sk.validate(case.problem, result.path) == near(result.cost)
        assert not result.optimal or result.cost == near(case.optimum)
    else:
        assert result.status in ("node_limit", "gave_up") or case.optimum == math.inf


def check_optimal(result, case):
    check_claims(result, case)
    assert result.optimal if case.optimum < math.inf else result.status == "no_path"


def on_both_engines(search, *arguments, **options):
    one, other = (search(*arguments, engine=e, **options) for e in ("python", "compiled"))
    assert attrs.evolve(one, engine="compiled") == other
    return other


def check_trace(search, problem, **options):
    steps = sk.trace(search, problem, engine="python", **options)
    assert steps.result == search(problem, engine="python", **options)
    assert len(steps.expanded) == steps.result.stats.expanded
    assert steps.table()
    return steps
