"""Studies and tables that 0.1 stored under its own hash of code. See also `test_stored.py`."""

import contextlib
import functools
import json
import shutil
import sqlite3
import sys
import types
from pathlib import Path

import pytest

import released
import searchkit as sk
from searchkit.support import cache
from searchkit.support.fingerprints import Fingerprints
from searchkit.support.fingerprints import released as former
from searchkit.support.fingerprints.released import ReleasedFingerprints
from searchkit.toolkit import native

STORED = Path(__file__).with_name("stored") / "1-own-code"
same_python = pytest.mark.skipif(sys.version_info[:2] != (3, 11), reason="it hashes bytecode")


@pytest.fixture
def stored(tmp_path, monkeypatch):
    monkeypatch.setenv("SEARCHKIT_CACHE", str(tmp_path / "stored"))
    return shutil.copytree(STORED, tmp_path / "stored")


def execute(store, *statement):
    with contextlib.closing(sqlite3.connect(store)) as db, db:
        db.execute(*statement)


def test_our_searches_problems_and_heuristics_are_recognised():
    """If a class must have other fields, name it in `RESHAPED`."""
    expected, ours = json.loads((STORED / "fingerprints.json").read_text()), released.ours()
    old, new = ReleasedFingerprints(), Fingerprints()
    wrong = [
        name
        for name, fingerprint in expected.items()
        if old.of(ours[name]) != fingerprint and not old.is_lost(ours[name])
    ]
    assert wrong == []
    assert len({new.of(each) for each in ours.values()}) >= len(set(expected.values()))
    assert old.overlooked(new) == []


@same_python
def test_a_study_goes_on_with_no_run_repeated_and_no_warning(stored):
    study, before = released.study(stored / "study.db"), (stored / "study.db").read_bytes()
    assert study.report().missing == 0 and (stored / "study.db").read_bytes() == before
    for report in study.run(), study.run(), sk.Report.open(stored / "study.db"):
        assert report.runs.batch.tolist() == [1] * 40


@same_python
def test_an_edit_since_the_release_is_still_refused(stored, monkeypatch):
    with pytest.raises(sk.InputError, match="the instance 'functions' has changed"):
        released.study(stored / "study.db", goal=1).run()
    monkeypatch.setattr(released, "SIZE", 8)
    with pytest.raises(sk.InputError, match="the instance 'attrs', like 1 more, has changed"):
        released.study(stored / "study.db").run()


@same_python
def test_what_the_release_overlooked_is_kept_with_a_warning_and_watched_from_then_on(
    stored, monkeypatch
):
    monkeypatch.setattr(released.twice, "weight", 2, raising=False)
    study = released.study(stored / "study.db")
    with pytest.warns(sk.SearchWarning, match=r"did not record twice\.weight"):
        assert study.run().runs.batch.tolist() == [1] * 40
    assert study.run().missing == 0
    released.twice.weight = 3
    with pytest.raises(sk.InputError, match="the search 'own' has changed"):
        study.run()


def test_rows_of_another_python_are_matched_by_name(stored):
    store = stored / "study.db"
    execute(store, "UPDATE batches SET about = json_set(about, '$.versions.python', '3.99.0')")
    execute(store, "UPDATE parts SET fingerprint = 'other' WHERE name = 'own'")
    execute(store, "UPDATE runs SET search_fingerprint = 'other' WHERE search = 'own'")
    with pytest.warns(sk.SearchWarning, match="cannot be compared.*matched by name"):
        assert released.study(store).run().runs.batch.tolist() == [1] * 40
    assert len(sk.Report.open(store).runs) == 40


def test_a_hash_is_lost_with_our_wrappers_and_reshaped_classes(monkeypatch):
    monkeypatch.setattr(former, "RESHAPED", {"searchkit.Heuristic"})
    old, wrapped = ReleasedFingerprints(), native(lambda: 1)
    values = [wrapped], {"again": wrapped}, released.Near(), released.Ring(1)
    assert [old.of(each) and old.is_lost(each) for each in values] == [True, True, True, False]


def test_a_built_in_search_may_be_made_of_anything(monkeypatch):
    before, inner = (Fingerprints().of(sk.astar), ReleasedFingerprints().of(sk.astar)), sk.astar
    for rewritten in lambda *given: inner(*given), functools.partial(inner):
        monkeypatch.setattr(sk, "astar", rewritten)
        assert (Fingerprints().of(rewritten), ReleasedFingerprints().of(rewritten)) == before


@pytest.mark.parametrize(
    "source",
    [
        "def it():\n from sources import ROOT",
        "import sources\ndef it(): return print(sources)",
        "import re\nit = re.compile('a')",
        "class it:\n x = property(None, lambda self, x: 1)",
        "__limit = 1\nit = lambda: __limit",
        "it = lambda: eval('1')",
    ],
)
def test_what_the_old_hash_overlooks_is_known(source):
    exec(source, vars(module := types.ModuleType("theirs")))
    old, new = ReleasedFingerprints(), Fingerprints()
    assert old.of(module.it) != new.of(module.it) and old.overlooked(new)


@same_python
def test_a_table_is_used_unless_its_key_overlooked_something(stored, monkeypatch):
    def distances():
        evaluator = released.database().bind(released.Tolled(1))
        return [evaluator.estimate(state) for state in range(7)], len(cache.files("tables"))

    assert distances() == ([0, 2, 4, 4, 3, 2, 1], 1)
    monkeypatch.setattr(released.Tolled.cost, "tolls", [1, 2], raising=False)
    assert distances() == ([0, 2, 4, 4, 3, 2, 1], 2)


@same_python
def test_a_run_that_the_release_stopped_in_setup_is_run_under_a_higher_limit(stored):
    store, reason = stored / "study.db", "setting up took over max_setup_seconds"
    execute(store, "UPDATE runs SET status = 'time_limit', reason = ? WHERE id = 1", [reason])
    assert released.study(store).run().status() == "40 of 40 runs are done: 39 solved, 1 time limit"
    execute(store, "UPDATE batches SET about = json_set(about, '$.settings.max_setup_seconds', 5)")
    runs = released.study(store).run().runs
    assert set(runs.status) == {"solved"} and sorted(runs.batch) == [1] * 39 + [2]
    assert runs.reason.isna().all()
