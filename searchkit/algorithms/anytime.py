"""ARA*: the best-first loop, run in rounds with a falling weight on the same nodes."""

import functools
import numbers
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any, Unpack

import attrs

from searchkit.algorithms.best_first import BestFirst
from searchkit.algorithms.stored import CLOSED, DEFERRED, REOPENED, RESTING
from searchkit.engines.base import FULL, PAUSED, Engine
from searchkit.engines.log import OPENED, RESTARTED
from searchkit.errors import InputError, brief
from searchkit.kit.driver import Task
from searchkit.kit.outcome import outcome
from searchkit.kit.run import Algorithm, run_and_keep
from searchkit.model.costs import exceeds, priority
from searchkit.model.heuristic import HeuristicLike
from searchkit.model.options import SearchOptions
from searchkit.model.problem import Cost, Problem
from searchkit.model.result import Result
from searchkit.support.marking import compilable
from searchkit.support.progress import showing

_MOST_ROUNDS = 10_000
_PIECE = 1 << 20  # nodes that are sorted out for a new round between chances for Ctrl-C


def ara_star(
    problem: Problem,
    heuristic: HeuristicLike = None,
    *,
    weight: float = 3,
    step: float = 0.5,
    **options: Unpack[SearchOptions],
) -> Result:
    """ARA* (Likhachev, Gordon and Thrun, 2003): a quick path, and then better ones.

    The weight of h falls by `step` in each round, and the last round is optimal if h never
    overestimates. At a limit the result holds the best path so far, which costs at most
    `cost / lower_bound` times the optimum. `solutions` gives each path as it is found.
    """
    *_, last = _improving(problem, heuristic, weight=weight, step=step, **options)
    return last


def solutions(
    search: Callable[..., Result], problem: Problem, heuristic: HeuristicLike = None, **options: Any
) -> Iterator[Result]:
    """The results of a search as they are found. The last is what the search itself returns.

    An anytime search gives each cheaper path, and in the end the same path again if it has more
    to say: a higher `lower_bound`, or the limit that stopped it. Other searches give one result.

    Examples:
        >>> import searchkit as sk
        >>> roads = {"a": {"b": 1, "z": 5}, "b": {"z": 2}, "z": {}}
        >>> onward = lambda a: [(b, b) for b in roads[a]]
        >>> trip = sk.problem("a", onward, goal="z", cost=lambda a, _, b: roads[a][b])
        >>> found = sk.solutions(sk.ara_star, trip, {"a": 3, "b": 2, "z": 0})
        >>> [(result.cost, result.lower_bound) for result in found]
        [(5, 3), (3, 3)]
    """
    if isinstance(search, functools.partial) and not search.args:
        return solutions(search.func, problem, heuristic, **search.keywords | options)
    if not callable(search):
        raise InputError(f"solutions takes a search first, such as sk.astar, not {brief(search)}")
    if search is ara_star:
        return _improving(problem, heuristic, **(ara_star.__kwdefaults__ or {}) | options)
    return iter([search(problem, heuristic, **options)])


def _improving(
    problem: Problem, heuristic: HeuristicLike, *, weight: float, step: float, **options: Any
) -> Iterator[Result]:
    first, *later = _weights(weight, step)
    algorithm = Algorithm("ARA*", functools.partial(_Rounds, first))
    best, search = run_and_keep(algorithm, problem, heuristic, options)
    yield (given := best)
    for next_weight in later:
        if best.cost is None or best.stopped_by or best.lower_bound >= best.cost:
            break
        assert isinstance(search, _Rounds)
        search.begin_round(next_weight)
        with showing(search.task.options.progress):
            best = _merged(best, outcome(search, algorithm.name), search.task)
        if best.cost != given.cost:
            yield (given := best)
    if best is not given:
        yield best


def _weights(weight: float, step: float) -> list[Fraction]:
    """As ratios of small integers, so that integer costs have integer priorities."""
    for name, value, least in ("weight", weight, 1), ("step", step, 0.001):
        if not isinstance(value, numbers.Real) or not least <= value <= 1e6:
            raise InputError(f"{name} must be a number from {least} to 1e6, not {brief(value)}")
    first, fall = (Fraction(float(value)).limit_denominator(1000) for value in (weight, step))
    rounds = -((1 - first) // fall)
    if rounds > _MOST_ROUNDS:
        raise InputError(f"that is over {_MOST_ROUNDS:,} rounds; take a larger step")
    return [first - number * fall for number in range(rounds)] + [Fraction(1)]


def _merged(old: Result, new: Result, task: Task) -> Result:
    """The cheaper path and the higher bound of two rounds, with the later one's counters."""
    is_better = new.cost is not None and exceeds(old.cost, new.cost)
    best, bound = new if is_better else old, max(old.lower_bound, new.lower_bound)
    meets_bound = not exceeds(best.cost, bound)
    is_doubted = (
        task.overestimates or task.is_doubted or (new.lower_bound == new.cost and not new.optimal)
    )
    return attrs.evolve(
        best,
        lower_bound=best.cost if meets_bound else bound,
        optimal=meets_bound and not is_doubted,
        stopped_by=new.stopped_by,
        stats=attrs.evolve(new.stats, setup_seconds=old.stats.setup_seconds),
    )


@compilable(guard=False)
def _requeue(run: Any, table: Any, frontier: Any, first: int, end: int) -> int:
    """Sort out some nodes for a new round, while there is room. Give the first that is left."""
    nodes, marks = table.nodes, table.marks
    goal, goal_g, goal_h, _, _, _ = nodes[run.node]
    if first == 0:
        frontier.clear()
        run.waiting = 0
        run.log.note(RESTARTED, goal, goal, goal_g, goal_h, run.h_weight / run.g_weight)
    for node in range(first, end):
        if frontier.spare() < 1:
            return node
        if marks[node] == CLOSED:
            marks[node] = RESTING
        elif marks[node] == DEFERRED:
            marks[node] = REOPENED
        if marks[node] < CLOSED:
            state, g, h, _, _, parent = nodes[node]
            if node == run.node or g + h < goal_g + goal_h:  # no other can precede the goal
                key = priority(g, h, run.g_weight, run.h_weight)
                frontier.push(key, h if run.ties_by_h else 0, node)
                run.waiting += 1
                run.log.note(OPENED, state, state if parent < 0 else nodes[parent][0], g, h, key)
    run.peak_frontier = max(run.peak_frontier, run.waiting)
    return end


class _Rounds(BestFirst):
    def __init__(self, weight: Fraction, task: Task, engine: Engine) -> None:
        super().__init__(weight.denominator, weight.numerator, task, engine)
        self.run.defers = True
        self._requeue = engine.link(_requeue, self.run, self.table, self.frontier, 0, 0)
        self._rounds = 0
        self.begin_round(weight)

    def begin_round(self, weight: Fraction) -> None:
        run = self.run
        run.g_weight, run.h_weight, self._weight = weight.denominator, weight.numerator, weight
        # An inconsistent h needs reopening for the last round to be optimal.
        run.reopens = weight == 1 or bool(self.task.options.reopen)
        run.has_dropped, self.orders_by_f = False, weight == 1
        self._rounds, self._unsorted = self._rounds + 1, range(run.stored)

    def advance(self, until: float) -> int:
        if not self._unsorted:
            return super().advance(until)
        piece = self._unsorted[:_PIECE]
        reached = self._requeue(self.run, self.table, self.frontier, piece.start, piece.stop)
        self._unsorted = range(reached, self._unsorted.stop)
        return PAUSED if reached == piece.stop else FULL

    def note(self) -> str:
        return f"weight = {float(self._weight):g}"

    def counters(self, cost: Cost | None) -> dict[str, Any]:
        extra = {"rounds": self._rounds, "weight": float(self._weight)}
        return super().counters(cost) | {"extra": extra}
