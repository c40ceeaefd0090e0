"""The special searches in the viewer, in a study and on the command line."""

import json

import attrs
import click
import pytest

from searchkit.cli import packs
from searchkit.cli.methods import SEARCHES
from searchkit.viewer import View
from searchkit.viewer.panels import searched
from searchkit_problems import graphs
from searchkit_problems.pancakes.pack import PancakePack

BOUNDED = ["xdp", "xup", "focal-search", "ees", "dps"]
OPTIMAL = ["pea-star", "ibex", "branch-and-bound", "nbs", "bae-star", "lss-lrta-star"]


class InPython(View):
    def engine(self, problem):
        return "python"


@pytest.mark.parametrize("name", BOUNDED + OPTIMAL)
def test_the_viewer_has_a_caption_for_each_expansion(name):
    view = InPython(graphs.romania().problem("Arad", "Bucharest"))
    view.searches = SEARCHES
    answer = searched(view, {}, [{"algorithm": name, "heuristic": "zero", "weight": 1}])
    (panel,) = json.loads(json.dumps(answer, allow_nan=False))["panels"]
    assert panel["cost"] == 418 and len(panel["captions"]) == panel["stats"]["expanded"] + 1


def test_a_stored_study_runs_them_by_name(cli, tmp_path):
    names = [word for name in BOUNDED + OPTIMAL for word in ("-a", name)]
    given = "pancakes", "4 2 5 1 3", "--heavy", "--engine", "python", "--steps-to-go", "gap"
    runs = cli("compare", *given, *names, "--json", "--store", tmp_path / "db").records
    (best,) = cli("solve", *given[:-2], "-a", "ucs", "--json").records
    assert len(runs) == 11 and all(best["cost"] <= run["cost"] <= 2 * best["cost"] for run in runs)
    assert sum(run["optimal"] and run["cost"] == best["cost"] for run in runs) >= len(OPTIMAL)


def test_a_pack_keeps_its_own_option_of_a_search_s_name(cli, monkeypatch):
    @attrs.frozen(kw_only=True)
    class Repeated(PancakePack):
        options = (*PancakePack.options, click.Option(["--trials"], type=int))
        trials: int

        def read(self, source):
            return [*super().read(source)] * self.trials

    point = attrs.make_class("Point", {"load": attrs.field()})(lambda: Repeated)
    monkeypatch.setattr(packs, "installed", lambda: {"repeated": point})
    done = cli("solve", "repeated", "2 1", "--trials", 3, "--engine", "python", "--json")
    assert len(done.records) == 3
