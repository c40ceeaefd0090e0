"""Each experiment in its quick mode. The scripts hold their own checks."""

import importlib

import pytest

import lab
from reproduce import EXPERIMENTS


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_quick_mode_makes_the_tables_that_are_committed(name):
    quick = lab.Lab(quick=True)
    try:
        importlib.import_module(name).main(quick)
    except lab.MissingDataError as error:
        pytest.skip(str(error))
    assert quick.tables
    for title, table in quick.tables.items():
        assert len(table) and (lab.HERE / "results" / f"{title}.csv").exists()


def test_the_docs_show_the_committed_results():
    assert lab.published() == (lab.DOCS / "experiments.md").read_text()
