"""Searches as users write them, on both engines."""

import gc
import inspect
import math
import pickle
import threading
import time
from collections.abc import Iterator

import attrs
import pytest

import searchkit as sk
from digraphs import digraph, large_digraph
from searchkit.compiler import program
from searchkit.kit import (
    NONE,
    Counter,
    Frontier,
    Gauge,
    Node,
    Part,
    Path,
    Queue,
    Tree,
    Values,
    search,
)
from searchkit.toolkit import Heap

WHOLE, OPTIMUM = large_digraph(False)


@search
def weighted(tree: Tree, frontier: Frontier, *, w: float = 2.0) -> Node | None:
    for root in tree.roots():
        frontier.push(root, w * root.h, root.h)
    while frontier:
        node = frontier.pop()
        if tree.is_goal(node):
            return node
        for child in tree.expand(node):
            frontier.push(child, child.g + w * child.h, child.h)
    return None


@search
def everything(
    tree: Tree,
    frontier: Frontier,
    line: Queue,
    turns: Values[int],
    climbs: Counter,
    deepest: Gauge,
    *,
    sign: int = 1,
) -> Iterator[Node]:
    """Tuples for keys, a queue, values, counters, depths, parents, and expansions within one."""
    for root in tree.roots():
        frontier.push(root, (0, 0.5))
    while frontier or line:
        node = line.pop() if not frontier or (line and len(line) > 1500) else frontier.pop()
        if tree.is_goal(node):
            yield node
            continue
        for child in tree.expand(node):
            turns[child] = turns[node] + (child.action % 2 != node.action % 2)
            deepest.set(max(deepest.value, child.depth))
            if node.parent != NONE and tree.node(node.parent).g + 100 < child.g:
                climbs.add()
            if child.state % 50 == 7:
                for grandchild in tree.expand(child):
                    line.push(grandchild)
            frontier.push(child, (child.g // 20, sign * child.g / 3), tie=(turns[child], -child.g))
            line.push(child)


@search
def branch_and_bound(path: Path, *, most: int) -> Iterator[Node]:
    best = most
    path.start()
    while path:
        node = path.pop()
        if node.g + node.h >= best:
            continue
        if path.is_goal(node):
            best = node.g
            yield node
        else:
            path.expand(node)


def test_a_user_s_astar_is_the_built_in_one_under_every_option(engine):
    cases = {}, {"tie_break": "fifo"}, {"max_expanded": 900}, {"reopen": False}
    for options in cases:
        assert weighted(WHOLE, w=1, engine=engine, **options) == sk.astar(
            WHOLE, engine=engine, **options
        )
    assert weighted(WHOLE, engine=engine, max_memory=30_000).status == "memory_limit"


def test_a_new_value_of_an_option_compiles_nothing():
    weighted(WHOLE, engine="compiled")
    before = len(program._products)
    assert {weighted(WHOLE, w=w, engine="compiled").cost for w in (1, 1.5, 3)} == {OPTIMUM}
    assert len(program._products) == before


@pytest.mark.parametrize("sign", [1, -1])
def test_every_part_means_the_same_on_both_engines(sign):
    one, other = (
        list(sk.solutions(everything, WHOLE, sign=sign, engine=engine))
        for engine in ("python", "compiled")
    )
    assert [attrs.evolve(result, engine="compiled") for result in one] == other
    assert (one[-1].cost, one[-1].optimal) == (OPTIMUM, True)
    assert one[-1].stats.extra["climbs"] > 100 and one[-1].stats.extra["deepest"] > 5


def test_a_depth_first_generator_proves_its_last_path(engine):
    edges = [("S", "A", 5), ("A", "G", 5), ("S", "B", 2), ("B", "A", 1), ("B", "G", 5)]
    problem = digraph(edges, "S", "G")
    found = sk.solutions(branch_and_bound, problem, most=99, engine=engine)
    assert [(r.cost, r.lower_bound, r.optimal) for r in found] == [
        (10, 0, False),
        (8, 0, False),
        (7, 0, False),
        (7, 7, True),
    ]
    assert branch_and_bound(problem, most=7, engine=engine).status == "gave_up"
    limited = branch_and_bound(problem, most=99, engine=engine, max_expanded=4)
    assert (limited.cost, limited.optimal, limited.stopped_by) == (10, False, "node_limit")


def test_solutions_come_lazily_and_can_be_left():
    before = set(threading.enumerate())
    found = sk.solutions(everything, WHOLE, sign=-1, engine="compiled", max_seconds=0.5)
    first = next(found)
    assert not first.optimal
    (worker,) = [each for each in set(threading.enumerate()) - before if "alarm" not in each.name]
    time.sleep(0.6)  # the clock stands meanwhile
    assert next(found).stopped_by is None
    found.close()
    worker.join(5)
    assert not worker.is_alive()


def test_a_priority_in_one_line(engine):
    by_g = sk.best_first(WHOLE, priority=lambda g, h: (g + h, -g), engine=engine)
    assert (by_g.cost, by_g.optimal) == (OPTIMUM, True)


def test_whole_keys_that_are_reals_are_ordered_with_those_that_are_not():
    edges = [("S", n, n) for n in range(1, 9)] + [(n, "G", 20 - n) for n in range(1, 9)]
    problem = digraph(edges, ["S"], ["G"], {n: (n * 5) % 7 for n in range(1, 9)})
    one, other = (weighted(problem, w=1.5, engine=engine) for engine in ("python", "compiled"))
    assert attrs.evolve(one, engine="compiled") == other


@search
def misusing(tree: Tree, frontier: Frontier, *, how: int):
    for root in tree.roots():
        if how == 0:
            frontier.push(root, math.nan)
        if how == 1:
            frontier.pop()
        if how == 2:
            tree.node(root.parent)
        if how == 3:
            return root
        while how == 4:
            frontier.push(root, 0)
            frontier.pop()
    return None


@pytest.mark.parametrize(
    ("how", "message"), [(0, "is NaN"), (1, "frontier is empty"), (2, "a root has no parent")]
)
def test_misuse_is_a_clear_error(how, message, engine):
    assert misusing(WHOLE, how=9, engine=engine).status == "gave_up"
    with pytest.raises(sk.InputError, match=message):
        misusing(WHOLE, how=how, engine=engine)


@search
def confusing(tree: Tree, frontier: Frontier, line: Queue, values: Values[int], *, how: int):
    for root in tree.roots():
        if how == 0:
            frontier.push(root.h, root)
        if how == 1:
            line.push(root.state)
        if how == 2:
            values[root.parent] = 1
        if how == 3:
            tree.is_goal(root.state)
        if how == 4:
            list(tree.expand(root.number))
        if how == 5:
            return root.parent.state
    return None


@pytest.mark.parametrize("how", range(5))
def test_what_is_given_in_place_of_a_node_is_named_with_its_line(how):
    line = confusing.__wrapped__.__code__.co_firstlineno + 4 + 2 * how
    with pytest.raises(sk.InputError, match=rf"test_parts.py, line {line}: a Node is needed, not"):
        confusing(WHOLE, how=how, engine="python")


def test_the_search_s_own_attribute_error_is_left_as_it_is():
    with pytest.raises(AttributeError, match="'state'"):
        confusing(WHOLE, how=5, engine="python")


@search(guard=False)
def clearing(tree: Tree, frontier: Frontier, line: Queue, *, how: int):
    for root in tree.roots():
        tree.clear()
        if how == 1:
            frontier.push(root, 0)
        if how == 2:
            line.push(root)
        if how == 3:
            tree.is_goal(root)
        if how == 4:
            for _ in tree.expand(root):
                pass
        if how == 0 and root.number != root.state:
            raise ValueError("this is no root")


@pytest.mark.parametrize("how", [1, 2, 3, 4])
def test_a_node_that_the_tree_does_not_hold_is_refused(how, engine):
    with pytest.raises(sk.InputError, match="not one of the tree's"):
        clearing(WHOLE, how=how, engine=engine)


def test_the_roots_outlast_a_clearing_between_them(engine):
    problem = attrs.evolve(WHOLE, starts=[0, 1, 2])
    assert clearing(problem, how=0, engine=engine).status == "gave_up"


def test_a_path_refuses_an_earlier_node_of_the_same_number():
    @search
    def forgetful(path: Path):
        path.start()
        seen = {}
        while path:
            node = path.pop()
            path.expand(seen.setdefault(node.number, node))

    edges = [("S", "A", 1), ("S", "B", 1), ("A", "C", 1), ("C", "D", 1)]
    edges += [("B", "E", 1), ("B", "F", 1), ("B", "H", 1)]
    with pytest.raises(sk.InputError, match="only from the node that was popped last"):
        forgetful(digraph(edges, "S", "G"), engine="python")


@search
def mixing(tree: Tree, frontier: Frontier):
    for root in tree.roots():
        frontier.push(root, 0)
    while frontier:
        node = frontier.pop()
        if tree.is_goal(node):
            return node
        for child in tree.expand(node):
            if child.number < 50 or child.state % 3 == 0:
                frontier.push(child, child.g)
            elif child.state % 3 == 1:
                frontier.push(child, (child.g, -1))
            else:
                frontier.push(child, child.g, (-1, child.state))
    return None


def test_numbers_and_tuples_share_a_frontier():
    one, other = (mixing(WHOLE, engine=engine) for engine in ("python", "compiled"))
    assert attrs.evolve(one, engine="compiled") == other and other.cost == OPTIMUM
    assert sk.trace(mixing, WHOLE, engine="python").result.stats == one.stats


@search
def flooding(tree: Tree, frontier: Frontier, line: Queue, *, scale: float):
    for root in tree.roots():
        frontier.push(root, 0)
    while frontier:
        for child in tree.expand(line.pop() if len(tree) % 2 and line else frontier.pop()):
            for copy in range(3000):
                frontier.push(child, scale * (child.g + copy * 7 % 300), copy % 300)
                line.push(child)


@pytest.mark.parametrize("scale", [1, 0.5, -1e18, 1e306])
def test_thousands_of_entries_for_a_node_and_keys_of_any_size(scale):
    problem = attrs.evolve(WHOLE, starts=[17])
    one, other = (
        flooding(problem, scale=scale, engine=engine, max_expanded=8)
        for engine in ("python", "compiled")
    )
    assert attrs.evolve(one, engine="compiled") == other and one.stats.peak_frontier > 50_000


def test_a_node_that_is_no_goal_is_blamed_on_the_search(engine):
    with pytest.raises(sk.InputError, match="misusing gave 0, which is no goal"):
        misusing(WHOLE, how=3, engine=engine)


def test_limits_reach_a_search_that_expands_nothing(engine, ctrl_c_after):
    assert misusing(WHOLE, how=4, engine=engine, max_seconds=0.05).status == "time_limit"
    with pytest.raises(KeyboardInterrupt):
        ctrl_c_after(0.1)
        misusing(WHOLE, how=4, engine=engine, max_seconds=20)


def test_a_node_cannot_be_changed():
    @search
    def changing(tree: Tree):
        for root in tree.roots():
            root.h = 7

    with pytest.raises(AttributeError):
        changing(WHOLE, engine="python")


@search
def with_text(tree: Tree, frontier: Frontier):
    for root in tree.roots():
        frontier.push(root, "first")


@search
def with_a_set(tree: Tree, *, seen=frozenset()):
    for root in tree.roots():
        if root.state in seen:
            return
    return


@search
def with_try(tree: Tree):
    try:
        return
    except Exception:
        return


def line_of(function, text):
    lines, first = inspect.getsourcelines(function)
    return first + next(number for number, line in enumerate(lines) if text in line)


@pytest.mark.parametrize(
    ("made", "text", "reason"),
    [
        (with_text, "push", "a key is a number"),
        (with_a_set, "@", "'seen' is a"),
        (with_try, "except", "try"),
    ],
)
def test_what_does_not_compile_is_placed(made, text, reason):
    with pytest.raises(sk.CompileError, match=f"parts.py, line {line_of(made, text)}: .*{reason}"):
        made(WHOLE, engine="compiled")


def test_and_runs_in_python():
    with pytest.warns(sk.SearchWarning, match="running in Python"):
        assert with_a_set(WHOLE).engine == "python"


@pytest.mark.parametrize(
    ("function", "message"),
    [
        ("def f(tree): pass", "needs a part for its annotation"),
        ("def f(tree: Tree, w=2): pass", r"comes after a `\*`"),
        ("def f(frontier: Frontier): pass", "needs a Tree or a Path"),
        ("def f(frontier: Frontier, tree: Tree): pass", "a Frontier or a Queue comes after the"),
        ("def f(tree: Tree, path: Path): pass", "not several"),
        ("def f(tree: Tree, *, reopen=1): pass", "every search has"),
        ("def f(tree: Tree, *, w): pass", "needs the option w"),
        ("def f(tree: Tree, values: Values[str]): pass", r"Values\[int\]"),
        ("def f(tree: Tree): return 5", "gave 5, and not a Node"),
        ("def f(path: Path): path.pop()", "no node left"),
    ],
)
def test_a_wrong_definition_is_named(function, message):
    exec(function, made := dict(globals()))
    with pytest.raises(sk.InputError, match=message):
        search(made["f"])(WHOLE, engine="python")


def test_an_unknown_option_is_named_with_the_search_s_own():
    with pytest.raises(sk.InputError, match="unknown option 'v'; choose from w, engine"):
        weighted(WHOLE, v=2)


def test_a_user_s_search_is_traced_and_pickled():
    problem = digraph([("S", "A", 1), ("A", "G", 1), ("S", "G", 5)], "S", "G", {"S": 1, "A": 1})
    mine, theirs = (
        sk.trace(each, problem, engine="python") for each in (weighted, sk.weighted_astar)
    )
    assert mine.steps == theirs.steps and len(mine.steps) == 4
    assert pickle.loads(pickle.dumps(weighted)) is weighted
    assert list(inspect.signature(weighted).parameters) == ["problem", "heuristic", "w", "options"]


@pytest.mark.parametrize("built_in", [sk.astar, sk.ida_star, sk.ara_star, sk.bidirectional_astar])
def test_the_nodes_are_freed_without_the_garbage_collector(built_in):
    gc.collect()
    gc.disable()
    try:
        before = sum(issubclass(type(each), Part) for each in gc.get_objects())
        built_in(WHOLE, engine="python", max_expanded=100)
        assert sum(issubclass(type(each), Part) for each in gc.get_objects()) == before
    finally:
        gc.enable()


def test_a_heap_has_exactly_the_room_that_it_says():
    heap = Heap(0.0, 0.0, newest_first=True)
    room = heap.spare()
    for pushed in range(1, room + 1):
        heap.push(-pushed if pushed % 50 < 20 else pushed, 0.0, pushed)
        assert heap.spare() == room - pushed
    heap.drop_first()
    assert heap.spare() == 1
