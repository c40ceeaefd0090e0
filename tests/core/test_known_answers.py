"""The traps and worked examples of `experiments/reference`, on a problem of a user's own."""

import pytest

import searchkit as sk
from digraphs import digraph
from sources import WORKED_EXAMPLES, traps

OPTIMAL = [sk.astar, sk.ucs, sk.ida_star]
ANSWERED = [trap for trap in traps("graph") if "error" not in str(trap.values[0]["expected"])]
RUNS = [
    pytest.param(example, run, id=f"{example['name']}-{run['algorithm']}")
    for example in WORKED_EXAMPLES
    for run in example["runs"]
    if "edges" in example
]


@pytest.mark.parametrize("search", [*OPTIMAL, sk.ara_star, sk.sma_star, sk.bidirectional_astar])
@pytest.mark.parametrize("trap", ANSWERED)
def test_trap(trap, search, engine):
    edges = [(a, b, float(cost) if cost == "inf" else cost) for a, b, cost in trap["edges"]]
    problem = digraph(edges, [trap["start"]], trap["goals"], trap["h"], trap["directed"])
    result = search(problem, engine=engine)
    assert result.engine == engine
    if trap["expected"] == "no_path":
        assert (result.status, result.cost, result.path) == ("no_path", None, None)
    else:
        assert (result.cost, result.optimal) == (trap["expected"], True)
        assert sk.validate(problem, result.path) == result.cost
        assert len(result.actions) == len(result.path) - 1


@pytest.mark.parametrize("search", [sk.lpa_star, sk.d_star_lite])
@pytest.mark.parametrize("trap", ANSWERED)
def test_a_planner_passes_a_trap_or_refuses_its_heuristic(trap, search, engine):
    try:
        test_trap(trap, search, engine)
    except sk.InputError as error:
        assert "needs a consistent heuristic" in str(error) and "inconsistent" in trap["kind"]


@pytest.mark.parametrize("search", [*OPTIMAL, sk.bfs, sk.iddfs])
@pytest.mark.parametrize(
    ("cost", "message"), [(float("nan"), "NaN cost"), (-5, "negative cost -5")]
)
def test_bad_cost_names_its_edge(search, engine, cost, message):
    problem = digraph([("S", "A", cost), ("A", "G", 1), ("S", "G", 5)], ["S"], ["G"])
    with pytest.raises(sk.InputError, match=f"{message} on edge 'S' -> 'A'"):
        search(problem, engine=engine)


@pytest.mark.parametrize("search", OPTIMAL)
def test_states_are_never_ordered(search):
    edges = {"S": [(1, 7), (1, "A")], 7: [(3, "G")], "A": [(2, "G")]}
    problem = sk.problem("S", edges.get, goal="G", cost=lambda state, action, child: action)
    assert search(problem).path == ("S", "A", "G")


@pytest.mark.parametrize(("example", "run"), RUNS)
def test_worked_example(example, run, engine):
    problem = digraph(
        example["edges"], [example["start"]], [example["goal"]], example["h"], example["directed"]
    )
    search = getattr(sk, run["algorithm"])
    result = search(problem, engine=engine, tie_break="h-fifo", reopen=run.get("reopen"))
    assert (result.cost, list(result.path)) == (run["cost"], run["path"])
    assert result.stats.expanded == run["expanded"]


def test_counters_of_the_reopening_example(engine):
    example = next(example for example in WORKED_EXAMPLES if example["name"] == "reopening")
    problem = digraph(example["edges"], ["S"], ["G"], example["h"])
    # By hand: S(f=0) B(7) C(3) A(12) C(2) G(12). h drops too fast on B -> C and on A -> C.
    assert sk.astar(problem, engine=engine).stats == sk.Stats(
        expanded=6,
        generated=7,
        reopened=1,
        evaluated=5,
        peak_frontier=2,
        stored=5,
        inconsistent=2,
        layers={0: 1, 2: 1, 3: 1, 7: 1, 12: 2},
        expanded_below_cost=4,
    )
    hasty = sk.astar(problem, engine=engine, reopen=False)
    assert (hasty.cost, hasty.lower_bound, hasty.optimal) == (13, 2, False)


@pytest.mark.parametrize(
    ("tie_break", "via"), [("h-fifo", "B"), ("h-lifo", "C"), ("fifo", "A"), ("lifo", "D")]
)
def test_tie_breaks(tie_break, via, engine):
    costs = {"A": 1, "B": 2, "C": 2, "D": 1}
    edges = [edge for n, c in costs.items() for edge in [("S", n, c), (n, "G", 3 - c)]]
    problem = digraph(edges, ["S"], ["G"], {node: 3 - cost for node, cost in costs.items()})
    assert sk.astar(problem, engine=engine, tie_break=tie_break).path == ("S", via, "G")
