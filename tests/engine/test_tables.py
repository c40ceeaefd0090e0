"""Stored tables survive damage, kills and rivals."""

import subprocess
import sys

import numpy as np
import pytest

import searchkit as sk
from searchkit.toolkit import cached_table

BUILDER = """
import os, pathlib, sys, time
import numpy as np
from searchkit.toolkit import cached_table
def build():
    print("building", flush=True)
    if sys.argv[1] == "dies":
        pathlib.Path.replace = lambda *paths: os._exit(9)
    time.sleep(0.5)
    return np.arange(100, dtype=np.uint8)
print(cached_table("count", "key", build, peak_bytes=100).sum())
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("SEARCHKIT_CACHE", str(tmp_path))
    return tmp_path / "tables"


def table(build=lambda: np.arange(100, dtype=np.uint8), key="key", peak_bytes=100):
    return cached_table("count", key, build, peak_bytes=peak_bytes)


def builder(fate):
    return subprocess.Popen([sys.executable, "-c", BUILDER, fate], stdout=subprocess.PIPE)


def test_a_table_is_built_once_for_each_key_and_is_read_only():
    assert table().sum() == table(build=None).sum() == 4950
    assert not table().flags.writeable
    assert table(lambda: np.ones(3, np.uint8), key="other").sum() == 3


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:-1],
        lambda data: data[:-1] + b"\0",
        lambda data: data[:12] + b"\7" + data[13:],
    ],
)
def test_a_damaged_file_is_built_again(folder, damage):
    table()
    (file,) = folder.iterdir()
    file.write_bytes(damage(file.read_bytes()))
    with pytest.warns(sk.SearchWarning, match="damaged"):
        assert table().sum() == 4950
    assert table(build=None).sum() == 4950


def test_of_two_builders_one_builds():
    outputs = [rival.communicate()[0].split() for rival in [builder("lives"), builder("lives")]]
    assert sorted(outputs) == [[b"4950"], [b"building", b"4950"]]


def test_a_killed_builder_leaves_no_lock_and_no_litter(folder):
    builder("dies").communicate()
    assert [file.suffix for file in folder.iterdir()] == [".partial"]
    assert table().sum() == 4950
    assert [file.suffix for file in folder.iterdir()] == [".searchkit"]


def test_a_table_too_large_is_refused_before_the_build():
    with pytest.raises(sk.InputError, match="count is too large"):
        table(build=None, peak_bytes=10**15)


def test_with_no_writable_cache_the_table_is_kept_in_memory(folder):
    folder.write_text("a file, where a folder should be")
    with pytest.warns(sk.SearchWarning, match="set SEARCHKIT_CACHE"):
        assert table().sum() == 4950
