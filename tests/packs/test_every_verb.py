"""Each pack with each verb, and a pack that is installed from outside."""

import os
import re
import subprocess
import sys

import pytest

from searchkit.cli.packs import installed
from sources import ROOT, SAMPLES

RANDOM = "random:1", "--seed", 4
ROADS = SAMPLES / "roads.csv", "--coordinates", SAMPLES / "places.csv"
INPUTS = {
    "alignment": [*RANDOM, "--length", 6],
    "cube": [*RANDOM, "--size", 2, "--turns", 3],
    "decoding": [*RANDOM, "--length", 9],
    "graph": [*ROADS, "--start", "Mill", "--goal", "Church"],
    "grid": [SAMPLES / "pocket.txt"],
    "hanoi": [*RANDOM, "--discs", 4],
    "mesh": [SAMPLES / "hall.obj", "--start", "1,3", "--goal", "9,4"],
    "pancakes": [*RANDOM, "--size", 5],
    "planning": [*RANDOM, "--blocks", 3],
    "robot": [*RANDOM, "--car-length", 1, "--car-width", 0.5],
    "tiles": [*RANDOM, "--depth", 6],
}
WRITERS = {"alignment": "--fasta", "graph": "--geojson", "planning": "--plan"}


@pytest.mark.parametrize("pack", sorted(installed()))
def test_every_verb(pack, cli, tmp_path):
    given = [pack, *INPUTS[pack], "--engine", "python"]
    (solved,) = cli("solve", *given, "--json").records
    assert solved["optimal"] and "optimal" in cli("solve", *given).out
    assert cli("trace", *given, "--json").records[-1]["cost"] == solved["cost"]
    assert cli("audit", *given, "--max-states", 400).status == 0
    stored = cli(
        "compare", *given, "-a", "astar", "-a", "ucs", "--json", "--store", tmp_path / "db"
    )
    assert [run["cost"] for run in stored.records] == pytest.approx([solved["cost"]] * 2)


def test_the_writers_are_all_the_packs_that_finish():
    assert {name for name, pack in installed().items() if "finish" in vars(pack.load())} == {
        *WRITERS
    }


@pytest.mark.parametrize("pack", WRITERS)
def test_each_verb_writes_the_file_or_refuses(pack, cli, tmp_path):
    option, written = WRITERS[pack], set()
    for verb in "solve", "trace", "compare":
        file = tmp_path / verb
        assert cli(verb, pack, *INPUTS[pack], "--engine", "python", option, file).status == 0
        written.add(file.read_text())
    assert len(written) == 1 and written != {""}
    page, store = tmp_path / "page.html", tmp_path / "db"
    for verb, *more in ["audit"], ["view", "--save", page], ["compare", "--store", store]:
        refused = cli(verb, pack, *INPUTS[pack], *more, option, tmp_path / "refused")
        assert f"{option} is not for" in refused.complaint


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
