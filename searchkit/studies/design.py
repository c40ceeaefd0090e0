"""What a study runs, and the record of one run."""

import random
import sys
import time
import traceback
import warnings
import zlib
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import attrs

from searchkit.engine.run import is_blind
from searchkit.errors import InputError, SearchWarning, brief
from searchkit.heuristic import HeuristicLike
from searchkit.problem import Cost, Problem
from searchkit.result import Result

NO_HEURISTIC = ""
COUNTERS = (
    "expanded", "generated", "reopened", "stale", "evaluated", "peak_frontier", "stored",
    "inconsistent", "expanded_below_cost",
)  # fmt: skip
_MOST_LAYERS = 200


class Cell(NamedTuple):
    instance: str
    search: str
    heuristic: str
    repeat: int


@attrs.frozen(kw_only=True)
class Limits:
    max_seconds: float
    max_memory: float | None
    max_setup_seconds: float


@attrs.frozen(kw_only=True)
class Design:
    instances: Mapping[str, Problem]
    searches: Mapping[str, Callable[..., Result]]
    heuristics: Mapping[str, HeuristicLike]
    repeats: int
    seed: int
    limits: Limits
    options: Mapping[str, Any]

    def cells(self) -> list[Cell]:
        return [
            Cell(instance, name, heuristic, repeat)
            for name, search in self.searches.items()
            for heuristic in ([NO_HEURISTIC] if is_blind(search) else self.heuristics)
            for instance in self.instances
            for repeat in range(self.repeats)
        ]

    def seed_of(self, cell: Cell) -> int:
        """The same for all methods, so that they can be compared in pairs."""
        return zlib.crc32(repr((self.seed, cell.instance, cell.repeat)).encode())

    def run(self, cell: Cell, max_memory: float, untimed: Callable[[], float]) -> dict[str, Any]:
        """Run a cell in this process. `untimed` gives the seconds of setting up so far."""
        random.seed(seed := self.seed_of(cell))
        if "numpy.random" in sys.modules:
            sys.modules["numpy.random"].seed(seed)
        limits = {"max_seconds": self.limits.max_seconds, "max_memory": max_memory}
        search, problem = self.searches[cell.search], self.instances[cell.instance]
        began, setup = time.perf_counter(), untimed()
        try:
            with warnings.catch_warnings(record=True) as warned:
                warnings.simplefilter("always", SearchWarning)
                result = search(
                    problem, self.heuristics.get(cell.heuristic), **limits, **self.options
                )
            if not isinstance(result, Result):
                raise InputError(f"the search returned {brief(result)}, not an sk.Result")
            elapsed, setup = time.perf_counter() - began, untimed() - setup
            reason = str(warned[0].message) if warned else None
            return (
                _record(result)
                | {"reason": reason, "seconds": elapsed - setup, "setup_seconds": setup}
                | _own_times(result, elapsed)
            )
        except MemoryError:
            return {"status": "memory_limit", "reason": "MemoryError"}
        except Exception as error:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            place = (
                "" if isinstance(error, InputError) else f" ({frame.filename}, line {frame.lineno})"
            )
            return {"status": "error", "reason": f"{type(error).__name__}: {error}{place}"}


def _own_times(result: Result, elapsed: float) -> dict[str, float]:
    seconds = result.stats.seconds
    return {"seconds": seconds, "setup_seconds": max(elapsed - seconds, 0)} if seconds else {}


def _record(result: Result) -> dict[str, Any]:
    stats = result.stats
    return {
        "status": str(result.status),
        "stopped_by": result.stopped_by and str(result.stopped_by),
        "cost": _number(result.cost),
        "steps": None if result.path is None else len(result.path) - 1,
        "lower_bound": _number(result.lower_bound),
        "optimal": bool(result.optimal),
        "engine": str(result.engine),
        **{name: _number(getattr(stats, name)) for name in COUNTERS},
        "layers": [list(map(_number, pair)) for pair in stats.layers.items()]
        if len(stats.layers) <= _MOST_LAYERS
        else [],
        "extra": {
            str(k): v if type(v) in (int, float, str) else repr(v) for k, v in stats.extra.items()
        },
    }


def _number(value: Cost | None) -> int | float | None:
    """As SQLite can hold it."""
    if value is None:
        return None
    return int(value) if hasattr(value, "__index__") and abs(value) < 2**63 else float(value)
