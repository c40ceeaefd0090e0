import collections

import pytest
from hypothesis import given

import searchkit as sk
from digraphs import cases, digraph, distances_to
from searchkit_problems import graphs, tiles
from sources import WORKED_EXAMPLES


@pytest.mark.parametrize(
    "example", [e for e in WORKED_EXAMPLES if "edges" in e], ids=lambda e: e["name"]
)
def test_the_worked_examples_order(example, engine):
    graph = graphs.Graph.from_edges(example["edges"], example["directed"])
    problem = graph.problem(example["start"], example["goal"])
    for run in example["runs"]:
        options = {"tie_break": "h-fifo", "reopen": run.get("reopen"), "engine": engine}
        trace = sk.trace(getattr(sk, run["algorithm"]), problem, example["h"], **options)
        assert [node.state for node in trace.expanded] == run["order"]


@pytest.mark.parametrize("search", [sk.astar, sk.greedy, sk.bfs, sk.ida_star, sk.iddfs])
@given(case=cases())
def test_a_trace_is_of_the_untraced_search_and_its_lists_predict_it(search, case):
    trace = sk.trace(search, case.problem, engine="python")
    assert trace.result == search(case.problem, engine="python")
    assert len(trace.expanded) == trace.result.stats.expanded
    for (waiting, _), step in zip(trace.lists(), trace.steps[1:], strict=False):
        assert step.node is None or waiting[0][:3] == step.node[:3]


def test_a_deep_compiled_trace_loses_no_step_to_growth():
    line = digraph(
        [(n, n + 1, 1) for n in range(300)], [0], [300], {n: 300 - n for n in range(301)}
    )
    assert [n.state for n in sk.trace(sk.ida_star, line, engine="compiled").expanded] == [
        *range(301)
    ]


def test_a_long_trace_is_cut_and_the_search_goes_on():
    trace = sk.trace(
        sk.astar, tiles.SlidingPuzzle.from_rows("867254301"), max_steps=5, engine="python"
    )
    assert (trace.is_cut, len(trace.expanded), trace.result.cost) == (True, 5, 31)
    assert "not shown" in trace.table()


def test_a_search_with_a_loop_of_its_own():
    def depth_first(problem, heuristic=None, **options):
        paths = [[problem.start]]
        while not problem.is_goal((path := paths.pop())[-1]):
            paths += [
                [*path, child] for _, child in problem.successors(path[-1]) if child not in path
            ]
        return sk.Result(status="solved", path=map(problem.decode, path))

    trace = sk.trace(depth_first, graphs.romania().problem("Arad", "Mehadia"))
    assert [(n.state, n.g) for n in trace.expanded] == [
        ("Arad", 0),
        ("Timisoara", 118),
        ("Lugoj", 229),
    ]


@given(cases())
def test_enumeration_gives_exact_distances(engine, case):
    space = sk.explore(case.problem, engine=engine)
    true = distances_to(case.starts, [(b, a, cost) for a, b, cost in case.edges])
    assert space.is_complete and dict(space) == pytest.approx(true)
    assert space.counts == collections.Counter(space.values())
    cut = sk.explore(case.problem, engine=engine, max_expanded=2)
    assert dict(cut) == pytest.approx({state: true[state] for state in cut}) and len(cut) <= 2


def test_exploring_backward_names_what_is_missing():
    with pytest.raises(sk.InputError, match=r"predecessors\(state\)"):
        sk.explore(sk.problem(0, lambda n: [], goal=0), backward=True)


def test_the_command(cli):
    done = cli("trace", "graph", "romania", "--start", "Arad", "--goal", "Bucharest", "--json")
    assert [step["node"]["f"] for step in done.records[1:-1]] == [366, 393, 413, 415, 417, 418]
