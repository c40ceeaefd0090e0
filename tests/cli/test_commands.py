import attrs
import pytest

import searchkit as sk
from searchkit_problems import tiles
from sources import SAMPLES, python

HARDEST = "8 6 7/2 5 4/3 0 1"
OWN = """\
import searchkit as sk
counting = sk.problem(0, lambda n: [("add", n + 1), ("double", 2 * n)], goal=6)
several = {"near": counting, "never": sk.problem(0, lambda n: [], goal=1)}
broken = sk.problem(0, lambda n: [("add", n + 1 / n)], goal=6)
def guess(state): return int(state != 6)
def shrug(problem, heuristic=None, **options): return sk.Result(status="gave_up")
def interrupt(problem, heuristic=None, **options): raise KeyboardInterrupt
"""


@pytest.fixture
def own(tmp_path):
    (tmp_path / "own.py").write_text(OWN)
    return tmp_path / "own.py"


def test_json_has_the_instance_and_every_field_of_the_result(cli):
    (record,) = cli("solve", "tiles", HARDEST, "-a", "IDA*", "--engine", "python", "--json").records
    assert {"instance", *attrs.fields_dict(sk.Result)} <= set(record)
    assert (record["cost"], len(record["path"]), record["algorithm"]) == (31, 32, "ida-star")


def test_exit_statuses(cli, own):
    assert cli("solve", "tiles", *HARDEST.split()).status == 0
    unsolvable = cli("solve", "tiles", "213456780", "--json")
    assert (unsolvable.status, unsolvable.records[0]["lower_bound"]) == (3, None)
    assert cli("solve", "tiles", HARDEST, "--max-expanded", "1,000").status == 4
    assert cli("solve", f"{own}:several").status == 3
    assert cli("solve", f"{own}:counting", "-a", f"{own}:shrug").status == 4
    assert cli("solve", f"{own}:counting", "-a", f"{own}:interrupt").status == 130


def test_options_reach_the_search(cli):
    options = "--weight 1.5 -H misplaced --tie-break fifo --no-prune-undo --engine python --json"
    (record,) = cli("solve", "tiles", "random:1", "--depth", 14, *options.split()).records
    (puzzle,) = tiles.random_boards(1, depth=14)
    expected = sk.weighted_astar(
        puzzle, "misplaced", weight=1.5, tie_break="fifo", prune_undo=False, engine="python"
    )
    assert record["stats"]["generated"] == expected.stats.generated


def test_compare_crosses_searches_with_heuristics(cli, own):
    choices = f"-a astar -a bfs -H zero -H {own}:guess".split()
    records = cli("compare", f"{own}:counting", *choices, "--json").records
    assert [(r["algorithm"], r["heuristic"], r["cost"]) for r in records] == [
        ("astar", "zero", 4),
        ("astar", f"{own}:guess", 4),
        ("bfs", None, 4),
    ]


def test_compare_takes_means_only_over_what_all_solved(cli):
    choices = ["-a", "astar", "-a", "ucs", "--max-expanded", "100", "--engine", "python"]
    done = cli("compare", "tiles", SAMPLES / "boards.txt", *choices)
    assert "Means over the 1 of 3 instances" in done.out


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("solve tile 1,2,3,3", "tile 3 is repeated"),
        ("solve tyles 123456780", "did you mean 'tiles'"),
        ("solve tiles", "Missing argument 'INPUT'"),
        ("solve tiles korf:101", "1 to 100"),
        ("solve tiles absent.txt", "absent.txt: No such file"),
        ("solve tiles 123456708 -a astra", "did you mean 'astar'"),
        ("solve tiles 123456708 -H manhatan", "did you mean 'manhattan'"),
        ("solve tiles 123456708 -a bfs -a ucs", "use compare"),
        ("solve tiles 123456708 -a bfs --weight 2", "--weight is for weighted-astar"),
        ("solve tiles 123456708 --max-memory lots", "a size such as"),
        ("solve tiles 123456708 --goal 1230", "the goal: 4 tiles do not fill a 3x3 board"),
        ("solve OWN", "say which name"),
        ("solve OWN:countin", "did you mean 'counting'"),
        ("solve OWN:broken", "own.py, line 4: ZeroDivisionError"),
    ],
)
def test_a_mistake_gets_one_line(cli, own, command, message):
    assert message in cli(*command.replace("OWN", str(own)).split()).complaint


def test_cache_lists_and_clears_only_its_own_files(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("SEARCHKIT_CACHE", str(tmp_path))
    cli("solve", "tiles", "1 2/3 4/0 5", "-H", "pdb:1,3/4", "--engine", "python")
    (tmp_path / "tables/notes.txt").write_text("not ours")
    assert "tiles-3x2-pdb-2-1" in cli("cache", "list").out
    assert cli("cache", "clear").status == 0
    assert [file.name for file in (tmp_path / "tables").iterdir()] == ["notes.txt"]


def test_an_eight_puzzle_does_not_wait_for_numba():
    output = python("""
import sys, searchkit.cli
searchkit.cli.main(["solve", "tiles", "867254301"])
print("numba" in sys.modules)""")
    assert output.startswith("solved: cost 31") and output.endswith("False")
