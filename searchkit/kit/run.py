"""From a call to a `Result`: check the arguments, bind the heuristic and choose the engine."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from time import perf_counter
from typing import Any, TypeVar

import attrs

from searchkit.engines.base import Engine
from searchkit.engines.log import Log, Recording, recording
from searchkit.engines.python import PythonEngine
from searchkit.errors import CompileError, warn
from searchkit.kit.driver import Search, Task
from searchkit.kit.outcome import outcome
from searchkit.model.abilities import doubt_about, held
from searchkit.model.asking import (
    check_problem,
    doubt_about_goals,
    is_unsolvable,
    starts_of,
)
from searchkit.model.backward import Reverse, bind_backward, from_goals
from searchkit.model.binding import Zero, bind, resolve
from searchkit.model.combining import Wary
from searchkit.model.costs import INFINITY
from searchkit.model.heuristic import HeuristicLike
from searchkit.model.moves import Moves, moves_of
from searchkit.model.options import Options
from searchkit.model.problem import Problem, State
from searchkit.model.result import Result, Status
from searchkit.support.marking import is_compilable
from searchkit.support.progress import setting_up, showing_progress
from searchkit.support.threads import allowed_threads

Blind = TypeVar("Blind", bound=Callable[..., Result])
TRIAL_EXPANSIONS = 200
_TRIAL_SECONDS = 0.05


@attrs.frozen
class Algorithm:
    """
    Attributes:
        start: Makes the run.
        is_blind: It never evaluates the heuristic.
        goes_backward: It needs the problem and the heuristic turned round as well.
        trial: Makes a run for comparing the engines, if `start` can be called only once.
        doubts: Why the caller knows that this run can prove nothing.
    """

    name: str
    start: Callable[[Task, Engine], Search]
    is_blind: bool = False
    goes_backward: bool = False
    trial: Callable[[Task, Engine], Search] | None = None
    doubts: tuple[str, ...] = ()


def blind(search: Blind) -> Blind:
    """Mark a search that never evaluates a heuristic, so that comparisons run it only once."""
    vars(search)["is_blind"] = True
    return search


def is_blind(search: Callable[..., Result]) -> bool:
    return getattr(getattr(search, "func", search), "is_blind", False)


def run(
    algorithm: Algorithm, problem: Problem, heuristic: HeuristicLike, given: Mapping[str, Any]
) -> Result:
    return run_and_keep(algorithm, problem, heuristic, given)[0]


def run_and_keep(
    algorithm: Algorithm,
    problem: Problem,
    heuristic: HeuristicLike,
    given: Mapping[str, Any],
    starts: Sequence[State] | None = None,
) -> tuple[Result, Search | None]:
    """The result, and the search with its containers, unless none was needed."""
    began = perf_counter()
    options = Options.of(given)
    check_problem(problem)
    own_starts = starts_of(problem)
    starts = starts or own_starts
    turned = from_goals(problem, algorithm.name) if algorithm.goes_backward else None
    resolve(heuristic, problem)
    held(problem, "replay")  # a mistake in it is told before the search, and not after
    if starts == own_starts and is_unsolvable(problem):
        return Result(
            status=Status.NO_PATH,
            lower_bound=INFINITY,
            closest=[problem.decode(starts[0])],
            engine="python",
        ), None
    wanted = recording.get()
    token, watching = showing_progress.set(options.progress), recording.set(None)
    threads = allowed_threads.set(options.threads)
    try:
        with setting_up:
            task = _task(algorithm, problem, heuristic, starts, turned, options, wanted)
        result, search = _on_best_engine(algorithm, task)
    finally:
        showing_progress.reset(token)
        allowed_threads.reset(threads)
        recording.reset(watching)  # it was off, since a heuristic may run searches of its own
    if wanted and isinstance(search.log, Log):
        wanted.logs.append((problem, search.log))
    stats = result.stats
    object.__setattr__(stats, "setup_seconds", perf_counter() - began - stats.seconds)
    return result, search


def _task(
    algorithm: Algorithm,
    problem: Problem,
    heuristic: HeuristicLike,
    starts: Sequence[State],
    turned: Reverse | None,
    options: Options,
    wanted: Recording | None,
) -> Task:
    """Bind the heuristic, and warn of whatever keeps the search from proving anything."""
    bound = behind = bind(Zero() if algorithm.is_blind else heuristic, problem)
    doubts: list[str | None] = [*algorithm.doubts, *bound.doubts]
    backward = None
    if turned:
        general = resolve(heuristic, problem)
        behind = bind_backward(general, bound.evaluator, problem, starts, algorithm.name)
        behind = attrs.evolve(behind, safe=behind.is_safe and bound.is_safe)
        backward = Task(Moves(turned), Wary.of(behind), turned.starts, options)
        doubts += behind.doubts
        doubts += doubt_about(problem, "predecessors"), doubt_about_goals(problem, turned.starts)
    for doubt in dict.fromkeys(filter(None, doubts)):
        warn(doubt)
    moves = moves_of(problem, options.prune_undo)
    overestimates = False in (bound.admissible, behind.admissible)
    return Task(
        moves, Wary.of(bound), starts, options, wanted, backward, overestimates, any(doubts)
    )


def _on_best_engine(algorithm: Algorithm, task: Task) -> tuple[Result, Search]:
    wanted = task.options.engine
    culprit = unmarked(task.moves.problem) or unmarked(task.heuristic)
    if task.backward:
        culprit = culprit or unmarked(task.backward.heuristic)
    if wanted == "compiled" and culprit:
        raise CompileError(f"cannot compile: {culprit} is not marked @compilable")
    if wanted != "python" and not culprit:
        try:
            return _compiled(algorithm, task)
        except CompileError as error:
            if wanted == "compiled":
                raise
            warn(f"{error} (running in Python)")
    return _search(algorithm, task, PythonEngine())


def unmarked(part: Any) -> str | None:
    """The name of this part, or of one that it wraps, that is not marked `@compilable`."""
    target = part if inspect.isroutine(part) else type(part)
    if not is_compilable(target):
        return target.__name__
    return next(filter(None, map(unmarked, getattr(part, "_wrapped", ()))), None)


def _compiled(algorithm: Algorithm, task: Task) -> tuple[Result, Search]:
    with setting_up:
        from searchkit.engines.compiled import CompiledEngine

        engine = CompiledEngine(task.moves, task.heuristic, task.starts)
        codes = [engine.users_code]
        if turned := task.backward:
            engine.backward = CompiledEngine(turned.moves, turned.heuristic, turned.starts)
            codes.append(engine.backward.users_code)
    try:
        if any(code.snapshot.is_guarded and not code.checked for code in codes):
            _compare_engines(algorithm, task, engine)
            for code in codes:
                code.checked = True
        return _search(algorithm, task, engine)
    except OverflowError as error:
        raise CompileError(str(error)) from None


def _compare_engines(algorithm: Algorithm, task: Task, engine: Engine) -> None:
    """Take the first steps on both engines: some code means one thing to each."""
    algorithm = attrs.evolve(algorithm, start=algorithm.trial or algorithm.start)
    limit = min(TRIAL_EXPANSIONS, task.options.max_expanded)
    short = attrs.evolve(
        task.options, max_expanded=limit, max_seconds=_TRIAL_SECONDS, max_memory=None, threads=1
    )
    expected, _ = _search(algorithm, attrs.evolve(task, options=short), PythonEngine())
    if expected.status == Status.TIME_LIMIT:
        short = attrs.evolve(short, max_expanded=expected.stats.expanded)
    short = attrs.evolve(short, max_seconds=INFINITY)
    found, search = _search(algorithm, attrs.evolve(task, options=short), engine)
    if _essence(found) != _essence(expected):
        raise search.irreproducible(f"its first {expected.stats.expanded} expansions differ")


def _essence(result: Result) -> tuple[Any, ...]:
    stats = result.stats
    return result.path or result.closest, stats.expanded, stats.generated, stats.layers


def _search(algorithm: Algorithm, task: Task, engine: Engine) -> tuple[Result, Search]:
    search = algorithm.start(task, engine)
    return outcome(search, algorithm.name), search
