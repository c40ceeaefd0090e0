"""LSS-LRTA* (Koenig and Sun, 2009): look ahead a little, learn, and move."""

from collections.abc import Iterator
from typing import Any, Unpack

from searchkit.algorithms.agent import Agent
from searchkit.kit import Counter, Node, exceeds, search, solutions
from searchkit.model.costs import INFINITY
from searchkit.model.heuristic import HeuristicLike
from searchkit.model.options import SearchOptions, checked_count
from searchkit.model.problem import Problem
from searchkit.model.result import Result

_ENDLESS = 2**62


@search(title="LSS-LRTA*", guard=False)
def _in_trials(
    agent: Agent, trials: Counter, looks: Counter, *, lookahead: int, most: int
) -> Iterator[Node]:
    best = INFINITY
    agent.plant()
    while trials.value < most and agent.begin_trial():
        if not exceeds(best, agent.estimate()):
            return
        trials.add()
        while not (agent.is_stuck() or agent.is_at_goal()):
            agent.look_ahead(lookahead)
            looks.add()
            agent.learn()
            agent.move()
        if not agent.is_stuck() and exceeds(best, agent.spent):
            best = agent.spent
            yield agent.node()


def lss_lrta_star(
    problem: Problem,
    heuristic: HeuristicLike = None,
    *,
    lookahead: int = 100,
    trials: int | None = None,
    **options: Unpack[SearchOptions],
) -> Result:
    """LSS-LRTA*: an agent that makes at most `lookahead` expansions before each move.

    A trial walks from a start to a goal, perhaps in circles, and raises the estimates on its way.
    The result is the cheapest walk, and `solutions` gives each cheaper one. Unless `trials` limits
    them, they go on until the estimate at the start has risen to that cost. The walk is then
    optimal if h never overestimates. A step that costs 0 is refused.
    """
    return _in_trials(problem, heuristic, **_options(lookahead, trials, **options))


def _options(lookahead: int, trials: int | None, **options: Any) -> dict[str, Any]:
    return options | {
        "lookahead": checked_count("lookahead", lookahead, 1),
        "most": _ENDLESS if trials is None else checked_count("trials", trials, 1),
        "prune_undo": False,  # an agent may have to turn back
    }


def _solutions(
    problem: Problem, heuristic: HeuristicLike = None, **options: Any
) -> Iterator[Result]:
    options = (lss_lrta_star.__kwdefaults__ or {}) | options
    return solutions(_in_trials, problem, heuristic, **_options(**options))


vars(lss_lrta_star)["solutions"] = _solutions
