"""Lists of paths, against networkx and brute force."""

import itertools
import math

import attrs
import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

import searchkit as sk
from claims import near
from digraphs import cases, digraph, distances_to
from searchkit_problems import grids, tiles

HARDEST = tiles.SlidingPuzzle.from_rows("867254301")
HEAVY = tiles.HeavyPuzzle.from_rows("867254301")


def graph_of(case):
    graph = nx.DiGraph()
    graph.add_nodes_from(range(8))
    for a, b, cost in sorted(case.edges, key=lambda edge: -edge[2]):
        if cost < math.inf:
            graph.add_edge(a, b, weight=cost)
    graph.add_edges_from([("from", start) for start in case.starts], weight=0)
    graph.add_edges_from([(goal, "to") for goal in case.goals], weight=0)
    return graph


def all_paths(case):
    graph = graph_of(case)
    paths = nx.all_simple_paths(graph, "from", "to")
    return {tuple(path[1:-1]): nx.path_weight(graph, path, "weight") for path in paths}


def listed(function, *arguments, most=None, **options):
    found = itertools.islice(function(*arguments, **options), most)
    return [attrs.evolve(result, engine="") for result in found]


@given(case=cases())
def test_best_paths_are_all_the_simple_paths_in_order(case):
    expected, found = all_paths(case), list(sk.best_paths(case.problem, engine="python"))
    assert sorted(result.path for result in found) == sorted(expected)
    assert [result.cost for result in found] == [near(cost) for cost in sorted(expected.values())]
    assert all(result.cost == near(case.optimum) for result in found if result.optimal)


@given(case=cases().filter(lambda case: all(cost != 1e-9 for _, _, cost in case.edges)))
def test_optimal_paths_are_listed_counted_and_their_states_known(case):
    expected = {path for path, cost in all_paths(case).items() if cost == near(case.optimum)}
    found = sk.optimal_paths(case.problem, engine="python")
    assert sorted(result.path for result in found if result.optimal) == sorted(expected)
    free = nx.DiGraph([(a, b) for a, b, cost in case.edges if cost == 0])
    on_paths = {state for path in expected for state in path}
    if any(on_paths.intersection(cycle) for cycle in nx.simple_cycles(free)):
        with pytest.raises(sk.InputError, match="cycle of zero cost"):
            found.count()
        assert found.states() >= on_paths
    else:
        assert (found.count(), found.states()) == (len(expected), on_paths)


@given(case=cases(consistent=True), data=st.data())
def test_pareto_paths_have_the_undominated_costs(case, data):
    seconds = [data.draw(st.integers(0, 9)) for _ in case.edges]
    edges = [(a, b, round(cost * 10)) for a, b, cost in case.edges if cost < math.inf]
    graph = nx.MultiDiGraph((a, b, key, {}) for key, (a, b, _) in enumerate(edges))
    graph.add_nodes_from(range(8))
    pairs = {
        (sum(edges[key][2] for *_, key in path), sum(seconds[key] for *_, key in path))
        for start, goal in itertools.product(case.starts, case.goals)
        for path in nx.all_simple_edge_paths(graph, start, goal)
    }
    front = [(a, b) for a, b in pairs if sum(c <= a and d <= b for c, d in pairs) == 1]
    true = distances_to(case.goals, edges)
    problem = digraph(
        edges, case.starts, case.goals, {n: true.get(n, 10**6) // 2 for n in range(8)}
    )
    guess = distances_to(
        case.goals, [(a, b, s) for (a, b, _), s in zip(edges, seconds, strict=False)]
    )
    options = {"second_cost": lambda _, edge, __: seconds[edge], "engine": "python"}
    found = list(
        sk.pareto_paths(problem, second_heuristic=lambda n: guess.get(n, 0) * (n % 2), **options)
    )
    assert [(each.cost, each.stats.extra["second_cost"]) for each in found] == sorted(front)
    for result in found:
        assert sum(seconds[edge] for edge in result.actions) == result.stats.extra["second_cost"]
        assert result.optimal == (result is found[0])


def test_the_hardest_board_has_40_optimal_paths_on_both_engines():
    one, other = (listed(sk.best_paths, HARDEST, most=45, engine=e) for e in ("python", "compiled"))
    assert one == other and [result.cost for result in one] == [31] * 40 + [33] * 5
    found = sk.optimal_paths(HARDEST)
    assert found.count() == 40 and {each.path for each in found} == {each.path for each in one[:40]}


def test_paths_are_counted_without_being_listed():
    room = grids.Grid.from_rows(["." * 30] * 30, moves=4).problem((0, 0), (29, 29))
    found = sk.optimal_paths(room, engine="python")
    assert found.count() == math.comb(58, 29) and len(found.states()) == 900
    assert next(found).cost == 58


def test_pareto_paths_agree_on_both_engines():
    options = {"second_cost": HEAVY.cost, "max_expanded": 5000}
    board = tiles.SlidingPuzzle.from_rows("724506831")
    one, other = (
        listed(sk.pareto_paths, board, engine=e, **options) for e in ("python", "compiled")
    )
    assert one == other and one[0].cost == 20 and one[-1].status == "node_limit"


@pytest.mark.parametrize("function", [sk.optimal_paths, sk.best_paths, sk.pareto_paths])
def test_a_limit_and_an_overestimate_are_not_passed_over(function):
    (result,) = function(HARDEST, max_expanded=9, engine="python")
    assert result.status == "node_limit"
    with pytest.raises(sk.InputError, match=r"admissible|consistent"):
        list(function(digraph([(0, 1, 1), (1, 2, 1)], [0], [2], {1: 9}), engine="python"))


def test_the_command_line_lists_and_counts(cli):
    def paths(words):
        return cli("paths", "tiles", *words.split(), "--engine", "python")

    assert paths("867254301 --count").out == "40\n"
    assert [each["cost"] for each in paths("123405786 --kind best --most 2 --json").records] == [
        2,
        10,
    ]
    assert paths("123405786 --heavy --kind pareto").out == "1: cost 11 and 2: RD\n"
    assert (paths("213456780").status, paths("867254301 --max-expanded 5").status) == (3, 4)
