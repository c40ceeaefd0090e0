"""Run the searches of a page's panels, and put their traces into the form that it draws."""

import functools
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
from searchkit.kit import is_blind
from searchkit.model.binding import bind
from searchkit.model.costs import exceeds
from searchkit.model.heuristic import HeuristicLike
from searchkit.model.packing import Packed
from searchkit.model.problem import Problem
from searchkit.model.result import Result
from searchkit.viewer.captions import captions, label
from searchkit.viewer.views import Json, View, typed_array

MOST_PANELS = 4
LIMITS = {"max_seconds": 10, "max_memory": 2 * 10**9}


def is_weighted(search: Any) -> bool:
    return search is astar or "weight" in inspect.signature(search).parameters


def searched(view: View, scene: Json, panels: Sequence[Json]) -> Json:
    if not 1 <= len(panels) <= MOST_PANELS:
        raise InputError(f"the viewer has 1 to {MOST_PANELS} panels, not {len(panels)}")
    problem = view.problem(scene)
    heuristics = view.heuristics(problem, scene) | view.extra_heuristics
    options: dict[str, Any] = {"engine": view.engine(problem), **LIMITS}
    with warnings.catch_warnings(action="ignore", category=SearchWarning):
        best = _optimal(problem, heuristics, options)
    shown = [_panel(view, problem, heuristics, options, best, panel) for panel in panels]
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
    view: View,
    problem: Problem,
    heuristics: Mapping[str, HeuristicLike],
    options: Json,
    best: Result | None,
    panel: Json,
) -> Json:
    with warnings.catch_warnings(record=True, action="always", category=SearchWarning) as caught:
        try:
            name = panel["algorithm"]
            search = _named("search", name, view.searches)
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
            options |= {"max_steps": view.most_steps, "skipped": view.has_captions}
            found = trace(search, problem, heuristic, **options)
            too_high = not is_blind(search) and _overestimate(problem, heuristic, best)
        except InputError as error:
            return {"error": str(error)}
    result, notes = found.result, [str(each.message) for each in caught or ()]
    if too_high:
        notes = [note for note in notes if "overestimates" not in note]
        notes.insert(0, f"{heuristic_name} overestimates{too_high}")
    if found.is_cut and view.most_steps:
        notes.append(f"the trace is cut after {view.most_steps:,} steps")
    if result.stopped_by:
        notes.append(f"stopped at the viewer's {result.stopped_by.replace('_', ' ')}")
    answer = {
        "heuristic": heuristic_name,
        "status": result.status,
        "isProved": result.optimal and not too_high,
        "cost": None if result.cost is None else float(result.cost),
        "stats": attrs.asdict(attrs.evolve(result.stats, layers={}, extra={})),
        "notes": list(dict.fromkeys(notes)),
        "marks": view.marks.get(name, "nodes"),
        **_events(view, problem, found),
        **view.details(problem, result),
    }
    if view.has_captions:
        answer["captions"] = captions(found, name, (result.path or ())[-1:])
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


def _events(view: View, problem: Problem, found: Trace) -> Json:
    """Of a search that runs several, such as a user's own, the last."""
    path = found.result.path or found.result.closest or ()
    searched_problem, columns = problem, [np.empty(0, int)] * 6
    if found._logs:
        searched_problem, columns = found._logs[-1][0], found._logs[-1][1].columns()
    is_kept = columns[0].astype(int) % BACKWARD != SKIPPED
    kinds, states, parents, g, h, _ = (column[is_kept] for column in columns)
    if isinstance(searched_problem, Packed):
        unpacked, searched_problem = (
            functools.cache(searched_problem.unpacked),
            searched_problem.original,
        )
        states, parents = (
            np.fromiter(map(unpacked, each.tolist()), object) for each in (states, parents)
        )
    answer: Json = {
        "kinds": typed_array(kinds, "u1"),
        "g": typed_array(g, "f4"),
        "h": typed_array(h, "f4"),
    }
    if view.node_numbers(problem, np.empty(0, int)) is None:
        numbers: dict[Any, int] = {}

        def numbered(readable: Any) -> list[int]:
            return [numbers.setdefault(state, len(numbers)) for state in readable]

        ends = [numbered(map(searched_problem.decode, each.tolist())) for each in (states, parents)]
        on_path = numbered(path)
        answer |= {"labels": list(map(label, numbers)), **view._about(numbers)}
    else:
        ends = [view.node_numbers(problem, each.astype(int)) for each in (states, parents)]
        on_path = view.node_numbers(
            problem, np.array(list(map(problem.encode, path)), int)
        ).tolist()
    return answer | {
        "nodes": typed_array(ends[0], "i4"),
        "parents": typed_array(ends[1], "i4"),
        "path": on_path,
    }
