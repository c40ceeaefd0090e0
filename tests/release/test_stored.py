"""Files that a release wrote open, whole, in every later one. Never write `stored/` again.

A new version of a format gets a new folder there, beside the old ones.
"""

import shutil
from pathlib import Path

import pytest

import searchkit as sk
from searchkit.support import cache
from searchkit_problems import graphs, hanoi, pancakes, tiles

BOARD = tiles.SlidingPuzzle.from_rows("4 5 0/1 2 3")
TABLES = {
    "tiles": (BOARD, lambda: tiles.PatternDatabase([[1, 2], [3, 4, 5]]), 21),
    "hashed": (BOARD, lambda: sk.PatternDatabase(BOARD, tuple), 21),
    "hanoi": (hanoi.Hanoi.tower(5, 4), lambda: hanoi.PatternDatabase(3), 13),
    "pancakes": (
        pancakes.Pancakes.from_stack([3, 1, 5, 2, 4]),
        lambda: pancakes.PatternDatabase(3),
        5,
    ),
}
IN_MEMORY = (
    tiles.patterns._evaluator,
    tiles.patterns._tables,
    hanoi.towers._combined,
    pancakes.heuristics._combined,
)


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(Path(__file__).with_name("stored") / "1", tmp_path / "stored")


def test_study_results(stored):
    runs = sk.Report.open(stored / "study.db").runs.set_index(["instance", "search"])
    assert runs.status.value_counts().to_dict() == {"solved": 3, "node_limit": 1}
    near, far = runs.loc["near", "astar"], runs.loc["far", "astar"]
    assert (near.cost, near.expanded, near.generated, near.layers) == (2, 3, 7, {2: 3})
    assert (far.cost, far.expanded, far.optimal) == (31, 6729, True)
    assert runs.loc["far", "ida_star"].extra == {"iterations": 5}


def test_a_study_goes_on_from_its_stored_results(stored):
    boards = {"near": "1 2 3/4 0 6/7 5 8", "far": "8 6 7/2 5 4/3 0 1"}
    boards = {name: tiles.SlidingPuzzle.from_rows(rows) for name, rows in boards.items()}
    design = boards, [sk.astar, sk.ida_star], ["manhattan"]
    study = sk.Study(*design, store=stored / "study.db", max_expanded=10_000, engine="python")
    assert study.run().runs.batch.tolist() == [1] * 4


def test_a_road_index(stored):
    graph = graphs.read(stored / "roads.csv")
    index = graphs.Hierarchy.load(stored / "roads.index", graph)
    assert graph.hierarchy() is index
    assert graphs.ch(graph.problem("Mill", "Church")).path == ("Mill", "Inn", "Bridge", "Church")
    pairs = [(one, other) for one in graph.nodes for other in graph.nodes]
    assert graph.distances(pairs, "ch").tolist() == graph.distances(pairs, "ucs").tolist()


@pytest.mark.parametrize("name", TABLES)
def test_pattern_databases(name, stored, monkeypatch):
    for kept in IN_MEMORY:  # a table that an earlier test has used would not be read from disk
        kept.cache_clear()
    problem, make, cost = TABLES[name]
    opened, read = [], cache.read
    monkeypatch.setenv("SEARCHKIT_CACHE", str(stored))
    monkeypatch.setattr(cache, "read", lambda path, key: opened.append(path) or read(path, key))
    before = sorted((stored / "tables").iterdir())
    assert sk.astar(problem, make(), engine="python").cost == cost
    assert opened and set(opened) <= set(before) == set((stored / "tables").iterdir())
    assert sk.audit(problem, make(), engine="python").admissible
