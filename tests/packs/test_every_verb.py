"""Each pack with each verb, and a pack that is installed from outside."""

import os
import re
import subprocess
import sys

import pytest

from sources import ROOT

INPUTS = {
    "alignment": ["--length", 6],
    "cube": ["--size", 2, "--turns", 3],
    "decoding": ["--length", 9],
    "hanoi": ["--discs", 4],
    "pancakes": ["--size", 5],
    "planning": ["--blocks", 3],
    "robot": ["--car-length", 1, "--car-width", 0.5],
    "tiles": ["--depth", 6],
}


@pytest.mark.parametrize("pack", INPUTS)
def test_every_verb(pack, cli, tmp_path):
    given = [pack, "random:1", "--seed", 4, *INPUTS[pack], "--engine", "python"]
    (solved,) = cli("solve", *given, "--json").records
    assert solved["optimal"] and "optimal" in cli("solve", *given).out
    assert cli("trace", *given, "--json").records[-1]["cost"] == solved["cost"]
    assert cli("audit", *given, "--max-states", 400).status == 0
    stored = cli(
        "compare", *given, "-a", "astar", "-a", "ucs", "--json", "--store", tmp_path / "db"
    )
    assert [run["cost"] for run in stored.records] == pytest.approx([solved["cost"]] * 2)


def test_the_pack_of_the_docs_installs_and_runs(tmp_path):
    page, source, target = (ROOT / "docs/packs.md").read_text(), tmp_path / "a", tmp_path / "b"
    source.mkdir()
    for name, text in re.findall(r"^```\w+\n# (\S+)\n(.*?)^```", page, re.M | re.S):
        (source / name).write_text(text)
    offline = "--no-index", "--no-deps", "--no-build-isolation", "--quiet"
    subprocess.run(
        [sys.executable, "-m", "pip", "install", *offline, "-t", target, source], check=True
    )
    done = subprocess.run(
        [sys.executable, "-m", "searchkit", "solve", "collatz", "6"],
        env=os.environ | {"PYTHONPATH": str(target)},
        capture_output=True,
        text=True,
    )
    assert "6 3 10 5 16 8 4 2 1" in done.stdout, done.stderr
