"""From a call to a `Result`: choose the engine, drive the search, and check what it found."""

import inspect
from collections.abc import Callable, Mapping
from time import perf_counter
from typing import Any, TypeVar

import attrs

from searchkit.costs import INFINITY, BadCostError, exceeds
from searchkit.engine.base import Engine
from searchkit.engine.diagnosis import diagnose
from searchkit.engine.driver import Search, Task, drive
from searchkit.engine.log import Log, recording
from searchkit.engine.moves import moves_of
from searchkit.engine.options import Options
from searchkit.engine.python import PythonEngine
from searchkit.errors import CompileError, InputError, brief, warn
from searchkit.heuristic import HeuristicLike, Zero, bind, resolve
from searchkit.marking import is_compilable
from searchkit.problem import Problem, starts_of
from searchkit.progress import setting_up, showing_progress
from searchkit.replay import replay
from searchkit.result import Result, Stats, Status

Blind = TypeVar("Blind", bound=Callable[..., Result])
TRIAL_EXPANSIONS = 200
_TRIAL_SECONDS = 0.05


@attrs.frozen
class Algorithm:
    """`start` makes the run. A blind algorithm never evaluates the heuristic."""

    name: str
    start: Callable[[Task, Engine], Search]
    is_blind: bool = False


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
    algorithm: Algorithm, problem: Problem, heuristic: HeuristicLike, given: Mapping[str, Any]
) -> tuple[Result, Search | None]:
    """The result, and the search with its containers, unless none was needed."""
    began = perf_counter()
    options = Options.of(given)
    check_problem(problem)
    starts = starts_of(problem)
    general = resolve(heuristic, problem)
    if hasattr(problem, "is_solvable") and not problem.is_solvable():
        return Result(
            status=Status.NO_PATH,
            lower_bound=INFINITY,
            closest=[problem.decode(starts[0])],
            engine=options.engine.replace("auto", "python"),
        ), None
    wanted = recording.get()
    token, watching = showing_progress.set(options.progress), recording.set(None)
    try:
        with setting_up:
            bound = bind(Zero() if algorithm.is_blind else general, problem)
        task = Task(moves_of(problem, options.prune_undo), bound.evaluator, starts, options, wanted)
        result, search = _on_best_engine(algorithm, task)
    finally:
        showing_progress.reset(token)
        recording.reset(watching)  # it was off, since a heuristic may run searches of its own
    if wanted and isinstance(search.log, Log):
        wanted.logs.append((problem, search.log))
    stats = result.stats
    object.__setattr__(stats, "setup_seconds", perf_counter() - began - stats.seconds)
    return attrs.evolve(result, optimal=False) if bound.admissible is False else result, search


def check_problem(problem: Problem) -> None:
    if inspect.isclass(problem):
        raise InputError(f"the problem is a class; pass an instance, {problem.__name__}(...)")
    if not isinstance(problem, Problem):
        raise InputError(f"a search needs an sk.Problem, not {brief(problem)}")
    for name in ("cost", "heuristic", "successors"):
        if not callable(getattr(problem, name)):
            raise InputError(f"{type(problem).__name__}.{name} must be a method; rename the field")


def _on_best_engine(algorithm: Algorithm, task: Task) -> tuple[Result, Search]:
    wanted = task.options.engine
    culprit = unmarked(task.moves.problem) or unmarked(task.heuristic)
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
        from searchkit.engine.compiled import CompiledEngine

        engine = CompiledEngine(task.moves, task.heuristic, task.starts)
    code = engine.users_code
    try:
        if code.snapshot.is_guarded and not code.checked:
            _compare_engines(algorithm, task, engine)
            code.checked = True
        return _search(algorithm, task, engine)
    except OverflowError as error:
        raise CompileError(str(error)) from None


def _compare_engines(algorithm: Algorithm, task: Task, engine: Engine) -> None:
    """Take the first steps on both engines: some code means one thing to each."""
    limit = min(TRIAL_EXPANSIONS, task.options.max_expanded)
    short = attrs.evolve(
        task.options, max_expanded=limit, max_seconds=_TRIAL_SECONDS, max_memory=None
    )
    expected, _ = _search(algorithm, attrs.evolve(task, options=short), PythonEngine())
    if expected.status == Status.TIME_LIMIT:
        short = attrs.evolve(short, max_expanded=expected.stats.expanded)
    short = attrs.evolve(short, max_seconds=INFINITY)
    found, _ = _search(algorithm, attrs.evolve(task, options=short), engine)
    if _essence(found) != _essence(expected):
        raise _disagreement(task, f"its first {expected.stats.expanded} expansions differ")


def _essence(result: Result) -> tuple[Any, ...]:
    stats = result.stats
    return result.path or result.closest, stats.expanded, stats.generated, stats.layers


def _disagreement(task: Task, how: str) -> CompileError:
    from searchkit.engine.native.layout import at_class

    reason = f"compiled, it is not the same as in Python ({how}); look for NumPy integers that wrap"
    return CompileError(at_class(type(task.moves.problem), reason))


def _search(algorithm: Algorithm, task: Task, engine: Engine) -> tuple[Result, Search]:
    search = algorithm.start(task, engine)
    return _outcome(search, algorithm.name), search


def _outcome(search: Search, title: str) -> Result:
    task, engine = search.task, search.engine
    began = perf_counter()
    try:
        status = drive(search, title)
    except (BadCostError, TypeError, ValueError) as error:
        if isinstance(error, InputError):
            raise
        diagnose(task, search.state_in_hand())
        if isinstance(error, BadCostError):
            raise _irreproducible(task, engine, "a cost or estimate was negative or NaN") from None
        raise
    seconds = perf_counter() - began
    problem = task.moves.problem
    trail = search.trail(status == Status.SOLVED)
    if status != Status.SOLVED:
        return Result(
            status=status,
            lower_bound=search.lower_bound(status),
            stopped_by=None if status == Status.NO_PATH else status,
            closest=map(problem.decode, trail.states or task.starts[:1]),
            engine=engine.name,
            stats=Stats(**search.counters(None), seconds=seconds),
        )
    try:
        cost, path, actions = replay(problem, trail.states, in_bulk=True)
    except InputError as error:
        raise _irreproducible(task, engine, str(error)) from None
    # The replay may be cheaper: a node on the path can be improved after its child was made.
    if trail.g is not None and exceeds(cost, trail.g):
        raise _irreproducible(task, engine, f"the path costs {cost}, not {trail.g}")
    lower_bound = search.lower_bound(status)
    meets_bound = not exceeds(cost, lower_bound)
    return Result(
        status=status,
        cost=cost,
        path=path,
        actions=actions,
        lower_bound=cost if meets_bound else lower_bound,
        optimal=meets_bound and (trail.g is None or not exceeds(trail.highest_f, trail.g)),
        engine=engine.name,
        stats=Stats(**search.counters(cost), seconds=seconds),
    )


def _irreproducible(task: Task, engine: Engine, how: str) -> InputError:
    if engine.name == "compiled":
        return _disagreement(task, how)
    return InputError(f"the problem answered differently when asked again: {how}")
