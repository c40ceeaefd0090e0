"""The packs' claims hold where a user changes a problem's readable form, its goals or its world."""

import itertools
import math

import attrs
import numpy as np
import pytest

import searchkit as sk
from searchkit_problems import alignment, graphs, grids, pancakes, robot, tiles

PYTHON = {"engine": "python"}


def as_subclass(kind, query):
    return kind(*attrs.astuple(query, recurse=False))


def test_another_readable_form_leaves_a_board_solvable():
    class FromZero(tiles.SlidingPuzzle):
        def decode(self, state):
            return tuple((tile - 1) % 9 for tile in super().decode(state))

    for board, cost in ("1 2 3/4 5 0/7 8 6", 1), ("1 2 3/4 0 6/7 5 8", 2), ("213/456/780", None):
        assert sk.astar(FromZero.from_rows(board), **PYTHON).cost == cost


def test_another_readable_form_leaves_the_ends_and_the_estimates_alone():
    class Turned(grids.GridProblem):
        def decode(self, state):
            return super().decode(state)[::-1]

    class Mirrored(graphs.GraphProblem):
        def decode(self, state):
            return self.graph.nodes[-1 - state]

    class Backward(alignment.Alignment):
        def encode(self, readable):
            return super().encode(readable[::-1])

    class Across(robot.Drive):
        def decode(self, state):
            row, column, heading = super().decode(state)
            return column, row, heading

    query = grids.Grid.from_rows(["S.G", "...", "..."]).problem()
    assert as_subclass(Turned, query).updated(query.grid)[0].goals == query.goals
    route = graphs.romania().problem("Arad", "Bucharest")
    assert as_subclass(Mirrored, route).updated(route.graph)[0].goals == route.goals
    assert sk.astar(as_subclass(Mirrored, route), **PYTHON).stats.expanded == 6
    assert Backward(["ACGT", "AG"]).goal == alignment.Alignment(["ACGT", "AG"]).goal
    drive = grids.Grid.from_rows(["." * 30] * 12), (6, 8, 0), (6, 20, 0)
    one, other = (sk.astar(kind(*drive), **PYTHON) for kind in (Across, robot.Drive))
    assert (one.cost, one.stats.expanded) == (other.cost, other.stats.expanded)


def test_the_textbook_s_table_is_for_the_textbook_s_costs():
    class Free(graphs.GraphProblem):
        def cost(self, state, action, child):
            return 0

        def heuristics(self):
            return {**super().heuristics(), "none": lambda name: 0}

    route = graphs.romania().problem("Arad", "Bucharest")
    with pytest.warns(sk.SearchWarning, match="nothing is proved"):
        assert not sk.astar(as_subclass(Free, route), **PYTHON).optimal
    own = sk.problem("Arad", lambda name: [(0, "Bucharest")], goal="Bucharest", cost=lambda *_: 418)
    assert sk.astar(own, route.heuristics()["textbook"]).optimal


def test_a_drive_s_estimate_is_to_the_nearest_goal():
    drive = robot.Drive(grids.Grid.from_rows(["." * 30] * 12), (6, 14, 0), (6, 4, 0))
    drive.goals = np.append(drive.goals, drive.encode((6, 17, 0)))
    estimate = drive.heuristics()["flow-field"].bind(drive).estimate
    assert list(map(estimate, drive.goals)) == [0, 0]


def test_hpa_star_proves_nothing_by_a_heuristic_that_may_overestimate():
    @attrs.frozen
    class Rough(sk.Heuristic):
        height: float
        admissible = False

        def bind(self, problem):
            return lambda cell: self.height if cell[1] < 4 else 0

    query = grids.Grid.from_rows(["S...G", "....."]).problem()
    assert grids.hpa_star(query, Rough(math.inf), **PYTHON).status == "gave_up"
    rough = grids.hpa_star(query, Rough(9), **PYTHON)
    assert not rough.optimal and rough.lower_bound <= 4
    assert grids.hpa_star(query, **PYTHON).optimal


def test_a_query_is_not_moved_to_another_world():
    rows, roads = ["S#G", ".#."], graphs.romania()
    query, route = grids.Grid.from_rows(rows).problem(), roads.problem("Arad", "Bucharest")
    with pytest.raises(sk.InputError, match="another grid"):
        attrs.evolve(query, grid=query.grid.with_cells({(0, 1): 1}))
    with pytest.raises(sk.InputError, match="another graph"):
        attrs.evolve(route, graph=roads.with_edges({("Arad", "Sibiu"): 1}))
    assert attrs.evolve(query, grid=grids.Grid.from_rows(rows)).starts == query.starts
    assert attrs.evolve(route, graph=graphs.romania()).starts == route.starts


@pytest.mark.parametrize("goal", [[2, 4, 1, 3], [-2, 3, 1, -4], [9, 2, 7, 4, 5, 6, 3, 1, 8]])
def test_the_pancakes_tables_serve_any_goal(goal, engine):
    target = pancakes.Pancakes.from_stack(goal)
    for flips in itertools.permutations([2, 3, len(goal)]):
        state = target.start
        for flip in flips:
            state = dict(target.successors(state))[flip]
        puzzle = attrs.evolve(target, start=state, goal=target.start)
        result = sk.astar(puzzle, pancakes.PatternDatabase(3), engine=engine)
        assert (result.cost, result.optimal) == (sk.astar(puzzle, **PYTHON).cost, True)
