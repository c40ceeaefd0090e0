"""Run the searches of a page's panels, and put their traces into the form that it draws."""

import inspect
import warnings
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

import attrs
import numpy as np

from searchkit.algorithms.best_first import astar, ucs, weighted_astar
from searchkit.analysis.tracing import Trace, trace
from searchkit.engines.log import BACKWARD, SKIPPED
from searchkit.errors import InputError, SearchWarning, unknown
from searchkit.kit.run import is_blind
from searchkit.model.binding import bind
from searchkit.model.costs import exceeds
from searchkit.model.heuristic import HeuristicLike
from searchkit.model.problem import Problem
from searchkit.model.result import Result
from searchkit.viewer.stage import Json, Stage, packed
from searchkit.viewer.story import label, story

MOST_PANELS = 4
LIMITS = {"max_seconds": 10, "max_memory": 2 * 10**9}


def is_weighted(search: Any) -> bool:
    return search is astar or "weight" in inspect.signature(search).parameters


def searched(stage: Stage, scene: Json, panels: Sequence[Json]) -> Json:
    if not 1 <= len(panels) <= MOST_PANELS:
        raise InputError(f"the viewer has 1 to {MOST_PANELS} panels, not {len(panels)}")
    problem = stage.problem(scene)
    heuristics = stage.heuristics(problem, scene) | stage.extras
    options: dict[str, Any] = {"engine": stage.engine(problem), **LIMITS}
    with warnings.catch_warnings(action="ignore", category=SearchWarning):
        best = _optimal(problem, heuristics, options)
    shown = [_panel(stage, problem, heuristics, options, best, panel) for panel in panels]
    proved = [each["cost"] for each in shown if each.get("isProved")]
    optimum = float(best.cost or 0) if best else min(proved, default=None)
    return {"heuristics": list(heuristics), "optimum": optimum, "panels": shown}


def _optimal(problem: Problem, heuristics: Mapping[str, Any], options: Json) -> Result | None:
    """By the default heuristic only if it says that it is admissible."""
    usual = next(iter(heuristics.values()))
    try:
        search = astar if bind(usual, problem).admissible else ucs
        result = search(problem, usual, **options | {"max_seconds": options["max_seconds"] / 5})
    except InputError:
        return None
    return result if result.optimal else None


def _panel(
    stage: Stage,
    problem: Problem,
    heuristics: Mapping[str, HeuristicLike],
    options: Json,
    best: Result | None,
    panel: Json,
) -> Json:
    with warnings.catch_warnings(record=True, action="always", category=SearchWarning) as caught:
        try:
            name = panel["algorithm"]
            search = _named("search", name, stage.searches)
            usual = getattr(search, "default_heuristic", next(iter(heuristics)))
            heuristic_name = panel.get("heuristic") or usual
            heuristic = (
                None if is_blind(search) else _named("heuristic", heuristic_name, heuristics)
            )
            options = options | {"tie_break": panel.get("tie_break")}
            if search is astar and panel.get("weight") not in (None, 1):
                search, name = weighted_astar, "weighted-astar"
            if search is not astar and is_weighted(search) and panel.get("weight") is not None:
                options["weight"] = panel["weight"]
            options |= {"max_steps": stage.most_steps, "skipped": stage.has_story}
            found = trace(search, problem, heuristic, **options)
            too_high = not is_blind(search) and _overestimate(problem, heuristic, best)
        except InputError as error:
            return {"error": str(error)}
    result, notes = found.result, [str(each.message) for each in caught or ()]
    if too_high:
        notes = [note for note in notes if "overestimates" not in note]
        notes.insert(0, f"{heuristic_name} overestimates{too_high}")
    if found.is_cut and stage.most_steps:
        notes.append(f"the trace is cut after {stage.most_steps:,} steps")
    if result.stopped_by:
        notes.append(f"stopped at the viewer's {result.stopped_by.replace('_', ' ')}")
    answer = {
        "heuristic": heuristic_name,
        "status": result.status,
        "isProved": result.optimal and not too_high,
        "cost": None if result.cost is None else float(result.cost),
        "stats": attrs.asdict(attrs.evolve(result.stats, layers={}, extra={})),
        "notes": list(dict.fromkeys(notes)),
        "marks": stage.marks.get(name, "nodes"),
        **_events(stage, problem, found),
        **stage.describe(problem, result),
    }
    if stage.has_story:
        answer["story"] = story(found, name, (result.path or ())[-1:])
    return answer


def _named(what: str, name: Any, offered: Mapping[str, Any]) -> Any:
    """Only what is offered: a request cannot name a file."""
    if not isinstance(name, str) or name not in offered:
        raise unknown(what, name, offered)
    return offered[name]


def _overestimate(problem: Problem, heuristic: HeuristicLike, best: Result | None) -> str:
    """Where it is seen to, along an optimal path; or that it says so itself."""
    bound = bind(heuristic, problem)
    if bound.admissible:
        return ""
    try:
        states = list(map(problem.encode, best.path or ())) if best else []
        left = best.cost if best else 0
        for state, child in pairwise(states):
            if exceeds(h := bound.evaluator.begin(state)[0], left):
                where = label(problem.decode(state))
                return f": h = {h:.4g} at {where}, where the truth is {left:.4g}"
            left -= min(
                problem.cost(state, a, c) for a, c in problem.successors(state) if c == child
            )
    except ValueError:  # the path's readable form is not one of single steps
        pass
    return " on some paths" if bound.admissible is False else ""


def _events(stage: Stage, problem: Problem, found: Trace) -> Json:
    """Of a search that runs several, such as a user's own, the last."""
    path = found.result.path or found.result.closest or ()
    searched_problem, columns = problem, [np.empty(0, int)] * 6
    if found._logs:
        searched_problem, columns = found._logs[-1][0], found._logs[-1][1].columns()
    is_kept = columns[0].astype(int) % BACKWARD != SKIPPED
    kinds, states, parents, g, h, _ = (column[is_kept] for column in columns)
    answer: Json = {"kinds": packed(kinds, "u1"), "g": packed(g, "f4"), "h": packed(h, "f4")}
    if stage.places(problem, np.empty(0, int)) is None:
        numbers: dict[Any, int] = {}

        def numbered(readable: Any) -> list[int]:
            return [numbers.setdefault(state, len(numbers)) for state in readable]

        ends = [numbered(map(searched_problem.decode, each.tolist())) for each in (states, parents)]
        on_path, answer["labels"] = numbered(path), list(map(label, numbers))
    else:
        ends = [stage.places(problem, each.astype(int)) for each in (states, parents)]
        on_path = stage.places(problem, np.array(list(map(problem.encode, path)), int)).tolist()
    return answer | {
        "nodes": packed(ends[0], "i4"),
        "parents": packed(ends[1], "i4"),
        "path": on_path,
    }
