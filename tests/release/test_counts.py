"""Every released search keeps its counts, its claims, its paths and its traces."""

from pathlib import Path

import pytest

import counts

RECORDED = Path(__file__).with_name("counts.txt").read_text().splitlines()
PROBLEMS = counts.problems()


@pytest.mark.parametrize(
    ("name", "engine"),
    [(name, "python") for name in PROBLEMS]
    + [
        pytest.param(name, "compiled", marks=pytest.mark.slow)
        for name in PROBLEMS
        if name.startswith("digraph")
    ],
)
def test_as_released(name, engine):
    recorded = [line for line in RECORDED if line.split()[0] == name]
    assert list(counts.lines(name, *PROBLEMS[name], engine)) == recorded
