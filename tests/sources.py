"""Where the tests find reference figures, samples and the public benchmark files."""

import csv
import json
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
SAMPLES = ROOT / "problems" / "samples"
REFERENCE = ROOT / "experiments" / "reference"
WORKED_EXAMPLES = json.loads((REFERENCE / "worked_examples.json").read_text())


def traps(kind):
    cases = json.loads((REFERENCE / "traps.json").read_text())
    return [pytest.param(case, id=case["kind"]) for case in cases if case["type"] == kind]


def reference(name):
    with (REFERENCE / f"{name}.csv").open() as file:
        return list(csv.DictReader(file))


def data(name):
    """A public benchmark file. The test is skipped where it is absent."""
    path = ROOT.parent / "shared" / "data" / name
    if not path.exists():
        pytest.skip(f"the benchmark file {name} is not in ../shared/data")
    return path


def python(code, **settings):
    """What a program prints in a new process."""
    done = subprocess.run([sys.executable, "-c", code], text=True, capture_output=True, **settings)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()
