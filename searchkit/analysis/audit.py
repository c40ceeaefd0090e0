"""Check heuristics against true distances, and a problem against itself."""

import random
from collections.abc import Mapping, Sequence
from itertools import islice, permutations
from typing import TYPE_CHECKING, Any

from searchkit.algorithms.best_first import weighted_astar
from searchkit.analysis import soundness
from searchkit.analysis.enumeration import explore
from searchkit.analysis.findings import Audit, Drop, Finding, Overestimate
from searchkit.analysis.naming import by_name
from searchkit.errors import CompileError, InputError, unknown
from searchkit.model.abilities import held
from searchkit.model.asking import (
    check_problem,
    goal_member,
    goals_of,
    starts_of,
)
from searchkit.model.backward import doubts_about_table
from searchkit.model.binding import Bound, bind
from searchkit.model.costs import INFINITY, TOLERANCE
from searchkit.model.heuristic import HeuristicLike
from searchkit.model.options import Options
from searchkit.model.problem import Cost, Problem, State
from searchkit.model.replay import show
from searchkit.support.compilable import unmarked
from searchkit.support.progress import showing

if TYPE_CHECKING:
    from searchkit.analysis.survey import Survey

PROPERTIES = ("admissible", "consistent")
_SPOT_CHECKS = 200  # states near the start, and as many from everywhere
_SAMPLE = 20_000


def audit(
    problem: Problem,
    *heuristics: HeuristicLike,
    require: str | None = None,
    max_states: int | None = None,
    seed: int = 0,
    engine: str | None = None,
    progress: bool = False,
) -> Audit:
    """Find out whether heuristics are admissible, consistent and tight, and the problem sound.

    If at most `max_states` can be reached from the start, all are checked. That is by default
    2,000,000 for a compiled problem and 400,000 for another. Otherwise a sample is checked, which
    can refute a property but not prove it.

    To pass, a heuristic must have what it declares, or be admissible if it declares nothing.
    `require="consistent"` asks more.

    Examples:
        >>> import searchkit as sk
        >>> clock = sk.problem(1, lambda n: [("+1", (n + 1) % 4)], goal=0)
        >>> report = sk.audit(clock, lambda n: n)
        >>> report.admissible, report.findings["<lambda>"].overestimate
        (False, Overestimate(state=3, h=3, true_cost=1))
    """
    check_problem(problem)
    named = by_name(heuristics or [None], problem)
    return audit_named(problem, named, require, max_states, seed, engine, progress)


def audit_named(
    problem: Problem,
    named: Mapping[str, HeuristicLike],
    require: str | None,
    max_states: int | None,
    seed: int = 0,
    engine: str | None = None,
    progress: bool = False,
) -> Audit:
    if require not in (None, *PROPERTIES):
        raise unknown("property", require, PROPERTIES)
    if max_states is None:
        max_states = 400_000 if unmarked(problem) or engine == "python" else 2_000_000
    Options.of(options := {"engine": engine, "progress": progress, "max_expanded": max_states})
    with showing(progress):
        bounds = {name: bind(heuristic, problem) for name, heuristic in named.items()}
    try:
        survey = _survey(problem, list(bounds.values()), options, random.Random(seed))
    except CompileError:
        raise
    except InputError as error:
        return Audit(faults=[str(error)])
    return _judge(survey, bounds, require)


def _survey(
    problem: Problem, bounds: Sequence[Bound], options: Mapping[str, Any], chance: random.Random
) -> "Survey":
    from searchkit.analysis.survey import Survey

    starts = starts_of(problem)
    soundness.check_around(problem, starts, _SPOT_CHECKS)
    survey = Survey(problem, starts, options)
    if not survey.is_complete:
        size = max(1, min(_SAMPLE, options["max_expanded"] // 4))
        near = survey.states(sorted(chance.sample(range(survey.count), min(size, survey.count))))
        del survey
        states = list(
            dict.fromkeys([*starts, *near, *_far_states(problem, bounds, options, size, chance)])
        )
        survey = Survey(problem, states, {**options, "max_expanded": len(states)})
        survey.is_complete = False
    for state in survey.states(chance.sample(range(survey.count), min(_SPOT_CHECKS, survey.count))):
        soundness.check(problem, state)
    survey.connect()
    return survey


def _far_states(
    problem: Problem,
    bounds: Sequence[Bound],
    options: Mapping[str, Any],
    size: int,
    chance: random.Random,
) -> list[State]:
    """States on solved paths, around the goals, and on a random walk."""
    from searchkit.analysis.survey import Survey

    states: list[State] = []
    goals: list[State] = []
    for bound in bounds:
        for weight in 1, 3:
            limit = {
                **options,
                "max_expanded": 10 * size,
                "engine": None if options["engine"] == "compiled" else options["engine"],
            }
            result = weighted_astar(problem, bound.evaluator, weight=weight, **limit)
            states += map(problem.encode, result.path or ())
            goals += states[-1:] if result.path else []
    limit = {**options, "max_expanded": size}
    if goal_member(problem):
        goals += filter(problem.is_goal, goals_of(problem, "the audit")[:size])
        if held(problem, "predecessors") and not doubts_about_table(problem):
            states += map(problem.encode, islice(explore(problem, backward=True, **limit), size))
    if goals:  # where moves can be undone, what follows a goal is near it
        around = Survey(problem, goals, limit)
        states += around.states(slice(around.expanded))
    state = start = starts_of(problem)[0]
    for _ in range(size // 10):
        children = [child for _, child in problem.successors(state)]
        states.append(state := chance.choice(children) if children else start)
    return states


def _judge(survey: "Survey", bounds: Mapping[str, Bound], require: str | None) -> Audit:
    faults, estimates, findings, problem = [], {}, {}, survey.problem
    for name, bound in bounds.items():
        try:
            estimates[name], mismatch = survey.estimates(bound.evaluator)
        except CompileError:
            raise
        except InputError as error:
            faults.append(f"{name}: {error}")
            continue
        if mismatch:
            tail, head, updated = mismatch
            edge = " -> ".join(show(problem, state) for state in survey.states([tail, head]))
            faults.append(
                f"{name}: on {edge}, update gives {_plain(updated)}, and a fresh evaluation "
                f"{_plain(estimates[name][head])}; the memo is wrong"
            )
        required = {key for key in PROPERTIES if getattr(bound, key)}
        required |= {"admissible"} if bound.admissible is None or require else set()
        required |= {require} if require else set()
        findings[name] = _finding(survey, estimates[name], tuple(sorted(required)))
    return Audit(
        findings=findings,
        faults=faults,
        dominance=[
            (one, other)
            for one, other in permutations(estimates, 2)
            if _worst(estimates[other], estimates[one]) is None
            and _worst(estimates[one], estimates[other]) is not None
        ],
        is_exhaustive=survey.is_complete,
        states=survey.count,
        edges=len(survey.costs),
        goals=int(survey.is_goal.sum()),
    )


def _finding(survey: "Survey", h: Any, required: tuple[str, ...]) -> Finding:
    true, holds = survey.distances, survey.is_complete or None

    def readable(*nodes: int) -> list[State]:
        return list(map(survey.problem.decode, survey.states(list(nodes))))

    overestimate = drop = None
    if (node := _worst(h, true)) is not None:
        overestimate = Overestimate(readable(node)[0], _plain(h[node]), _plain(true[node]))
    if (edge := _worst(h[survey.tails], survey.costs + h[survey.heads])) is not None:
        tail, head = survey.tails[edge], survey.heads[edge]
        figures = h[tail], survey.costs[edge], h[head]
        drop = Drop(*readable(tail, head), *map(_plain, figures))
    is_known, finite = (true > 0) & (true < INFINITY) & (h < INFINITY), h[h < INFINITY]
    return Finding(
        admissible=False if overestimate else holds,
        consistent=False if drop else holds,
        zero_at_goals=False if h[survey.is_goal].any() else holds,
        overestimate=overestimate,
        drop=drop,
        mean=float(finite.mean()) if len(finite) else INFINITY,
        tightness=float((h[is_known] / true[is_known]).mean()) if is_known.any() else None,
        required=required,
    )


def _worst(values: Any, limits: Any) -> int | None:
    """The place where a value is furthest above its limit, by more than rounding explains."""
    (places,) = (values > limits * (1 + TOLERANCE)).nonzero()
    return int(places[(values[places] - limits[places]).argmax()]) if len(places) else None


def _plain(number: float) -> Cost:
    return int(number) if abs(number) < 2**53 and number % 1 == 0 else float(number)
