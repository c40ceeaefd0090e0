"""What audits and reports call the heuristics and searches that they are given."""

import functools
from collections.abc import Iterable
from typing import Any

import attrs

from searchkit.model.abilities import held
from searchkit.model.binding import resolve
from searchkit.model.combining import Combined
from searchkit.model.heuristic import Heuristic, HeuristicLike
from searchkit.model.problem import Problem


def name_of(given: Any) -> str:
    if given is None or isinstance(given, str):
        return given or "default"
    if isinstance(given, functools.partial):
        return " ".join([name_of(given.func), *(f"{k}={v}" for k, v in given.keywords.items())])
    if isinstance(given, Combined):
        return f"{'added' if given.adds else 'maximum'}({', '.join(map(name_of, given.parts))})"
    if attrs.has(type(given)) and len(repr(given)) < 60:
        return repr(given).removesuffix("()")
    return str(getattr(given, "__name__", type(given).__name__))


def by_name(heuristics: Iterable[HeuristicLike], problem: Problem) -> dict[str, Heuristic]:
    """Each resolved, under a name of its own."""
    named: dict[str, Heuristic] = {}
    for heuristic in heuristics:
        name = name_of(held(problem, "default_heuristic") if heuristic is None else heuristic)
        named[f"{name} {len(named) + 1}" if name in named else name] = resolve(heuristic, problem)
    return named
