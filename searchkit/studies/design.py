"""What a study runs, and the record of one run."""

import random
import traceback
import warnings
import zlib
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple, TypeAlias

import attrs

from searchkit.errors import InputError, SearchWarning, brief
from searchkit.kit import is_blind
from searchkit.model.heuristic import HeuristicLike
from searchkit.model.problem import Cost, Problem
from searchkit.model.result import Result, Status
from searchkit.studies.clock import Clock

KINDS = ("instance", "search", "heuristic", "settings")
NO_HEURISTIC = ""
CUT_SHORT = "it was suspended, and its own limit counted that time"
COUNTERS = (
    "expanded", "generated", "reopened", "stale", "evaluated", "peak_frontier", "stored",
    "inconsistent", "expanded_below_cost",
)  # fmt: skip
_MOST_LAYERS = 200
_WRAPPING_SECONDS = 0.05  # that a function may take around a search which times itself
_LATE = {
    "status": "time_limit", "stopped_by": "time_limit", "reason": "it answered after max_seconds",
    "cost": None, "steps": None, "lower_bound": None, "optimal": False,
}  # fmt: skip
Part: TypeAlias = tuple[str, str]  # one of the kinds, and a name


class Cell(NamedTuple):
    instance: str
    search: str
    heuristic: str
    repeat: int


def parts_of(cell: Cell) -> list[Part]:
    return list(zip(KINDS, (*cell[:3], NO_HEURISTIC), strict=True))


def described(parts: Iterable[Part]) -> str:
    (kind, name), *others = parts
    first = f"the {kind} {name!r}" if name else "a limit, an option or the seed"
    return first + f", like {len(others):,} more," * bool(others)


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

    def parts(self) -> dict[Part, Any]:
        """What each name stands for."""
        limits = self.limits.max_seconds, self.limits.max_memory
        settings = (
            [each and float(each) for each in limits],
            self.seed,
            sorted(self.options.items()),
        )
        heuristics = {**self.heuristics, NO_HEURISTIC: None}
        groups: Any = self.instances, self.searches, heuristics, {"": settings}
        return {
            (kind, name): value
            for kind, group in zip(KINDS, groups, strict=True)
            for name, value in group.items()
        }

    def seed_of(self, cell: Cell) -> int:
        """The same for all methods, so that they can be compared in pairs."""
        return zlib.crc32(repr((self.seed, cell.instance, cell.repeat)).encode())

    def run(self, cell: Cell, max_memory: float, clock: Clock) -> dict[str, Any]:
        """Run a cell in this process."""
        import numpy as np

        random.seed(seed := self.seed_of(cell))
        np.random.seed(seed)
        limits = {"max_seconds": self.limits.max_seconds, "max_memory": max_memory}
        search, problem = self.searches[cell.search], self.instances[cell.instance]
        began, untimed, suspended = clock.now(), clock.untimed, clock.suspended
        try:
            with warnings.catch_warnings(record=True) as warned:
                warnings.simplefilter("always", SearchWarning)
                result = search(
                    problem, self.heuristics.get(cell.heuristic), **limits, **self.options
                )
            if not isinstance(result, Result):
                raise InputError(f"the search returned {brief(result)}, not an sk.Result")
            elapsed, setup = clock.now() - began, clock.untimed - untimed
            record = _record(result) | {"reason": str(warned[0].message) if warned else None}
            return record | self._timed(result, elapsed, setup, clock.suspended > suspended)
        except MemoryError:
            return {"status": "memory_limit", "reason": "MemoryError"}
        except Exception as error:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            place = (
                "" if isinstance(error, InputError) else f" ({frame.filename}, line {frame.lineno})"
            )
            return {"status": "error", "reason": f"{type(error).__name__}: {error}{place}"}

    def _timed(
        self, result: Result, elapsed: float, setup: float, was_suspended: bool
    ) -> dict[str, Any]:
        """The times of a run, and what they change in its record."""
        limit, stats = self.limits.max_seconds, result.stats
        seconds = max(elapsed - setup, 0)
        if stats.seconds and not was_suspended:
            # The search's own time is finer, but a function around it may have taken much more.
            seconds = elapsed - max(setup, stats.setup_seconds)
            if seconds <= limit + _WRAPPING_SECONDS or seconds < stats.seconds:
                seconds = stats.seconds
        times: dict[str, Any] = {"seconds": seconds, "setup_seconds": max(elapsed - seconds, 0)}
        if Status.TIME_LIMIT in (result.status, result.stopped_by):
            return times | ({"reason": CUT_SHORT} if was_suspended and seconds < limit else {})
        if seconds > limit and result.status in (Status.SOLVED, Status.NO_PATH):
            return times | _LATE
        return times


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
