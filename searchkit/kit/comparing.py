"""Compare guarded code with Python: a class's first steps, and then states all through each run."""

import copy
import math
import numbers
from collections.abc import Iterator, Mapping
from time import perf_counter, thread_time
from typing import Any

import attrs

from searchkit.compiler.explain import at_result
from searchkit.compiler.layout import at_class, probe
from searchkit.engines.compiled import CompiledEngine
from searchkit.engines.python import PythonEngine
from searchkit.errors import CompileError, InputError
from searchkit.kit.definition import Definition
from searchkit.kit.outcome import irreproducible, results
from searchkit.kit.path import Path
from searchkit.kit.run import Run
from searchkit.kit.storage import Storage
from searchkit.kit.task import Task
from searchkit.model.combining import Wary
from searchkit.model.costs import COARSE, TOLERANCE, checked
from searchkit.model.node import NONE
from searchkit.model.problem import Action, State
from searchkit.model.replay import replay_steps, show
from searchkit.model.result import Result, Status
from searchkit.support.compilable import is_guarded

TRIAL_EXPANSIONS = 200
_TRIAL_SECONDS = 0.05
_SHARE = 0.015  # of the time of a class's searches, which may go to comparing
_ALLOWANCE = 0.01  # seconds that may be spent beyond that share
_SLOWDOWN = 50  # how much longer than compiled code Python is expected to take
_WIDENING = 1 + 1 / 64  # from the time of one look to that of the next
_STEPS = 16  # the most successors that are compared in one look


def compared_run(
    definition: Definition, task: Task, engine: CompiledEngine, values: Mapping[str, Any]
) -> Run:
    """A compiled run, which raises `CompileError` if it is seen to differ from Python."""
    engines: list[Any] = [engine, engine.backward] if task.backward else [engine]
    programs = [each.users_code for each in engines]
    is_watched = any(program.snapshot.is_guarded for program in programs)
    run = (_WatchedRun if is_watched else Run)(definition, task, engine, values)
    if is_guarded(definition.function) or not is_watched:
        programs.append(run.program)
    if any(program.snapshot.is_guarded and not program.checked for program in programs):
        _compare_first_steps(definition, task, engine, values)
        for program in programs:
            program.checked = True
    return run


def _compare_first_steps(
    definition: Definition, task: Task, engine: CompiledEngine, values: Mapping[str, Any]
) -> None:
    """This tries a search of the user's own, too."""

    def attempt(on: Any, **limits: Any) -> tuple[Result, Run]:
        options = attrs.evolve(task.options, max_memory=None, threads=1, progress=False, **limits)
        run = Run(definition, attrs.evolve(task, options=options, given=None), on, values)
        *_, last = results(run)
        return last, run

    limit = min(TRIAL_EXPANSIONS, task.options.max_expanded)
    expected, _ = attempt(PythonEngine(), max_expanded=limit, max_seconds=_TRIAL_SECONDS)
    if expected.stopped_by == Status.TIME_LIMIT:  # it may have been stopped between expansions
        limit = expected.stats.expanded
        expected, _ = attempt(PythonEngine(), max_expanded=limit, max_seconds=4 * _TRIAL_SECONDS)
    if expected.stopped_by == Status.TIME_LIMIT:
        return
    found, run = attempt(engine, max_expanded=limit, max_seconds=1)
    if found.stopped_by != Status.TIME_LIMIT and _essence(found) != _essence(expected):
        raise irreproducible(run, f"its first {expected.stats.expanded} expansions differ")


def _essence(result: Result) -> tuple[Any, ...]:
    stats = result.stats
    return result.path or result.closest, stats.expanded, stats.generated, stats.layers


class _WatchedRun(Run):
    """Looks at a recent state when the limits are checked, and once more at its end.

    The time for that is kept with the user's code, so that many short runs share it.
    """

    engine: CompiledEngine

    def __init__(self, definition: Definition, task: Task, engine: Any, values: Any) -> None:
        super().__init__(definition, task, engine, values)
        self._sides = {engine: _Side(task, engine)}
        if task.backward:
            self._sides[engine.backward] = _Side(task.backward, engine.backward)
        self._paid = self._due = 0.0  # in seconds of the search

    def goals(self) -> Iterator[None]:
        self.limits.look = self._look
        try:
            for _ in super().goals():
                self._check_whole_costs()
                yield
        finally:
            self.limits.look = None  # a circle of references would keep all the nodes in memory
        self._check_whole_costs()
        self._due = 0.0
        self._look(self.limits.seconds, self.prover)

    def _look(self, seconds: float, caller: Any) -> None:
        """Only the fields of the part that has called are up to date."""
        if seconds < self._due:
            return
        program = self.engine.users_code
        program.debt = max(program.debt - (seconds - self._paid) * _SHARE, -seconds * _SHARE)
        self._paid = seconds
        if program.debt >= _ALLOWANCE:
            return
        self._due = seconds * _WIDENING
        for side, state, arrival in self._recent(caller):
            began, busy = perf_counter(), thread_time()
            question = side.question(state, arrival)
            answer = side.compiled_answer(question)
            took = min(perf_counter() - began, thread_time() - busy)  # the second may be coarse
            if program.debt + took * _SLOWDOWN > _ALLOWANCE:
                self._due = 2 * seconds
            elif answer and (how := side.difference(question, answer)):
                reason = f"compiled, it is not the same as in Python ({how})"
                raise CompileError(at_class(type(self.task.moves.problem), reason))
            program.debt += perf_counter() - began

    def _recent(self, caller: Any) -> Iterator[tuple["_Side", State, Action]]:
        if isinstance(caller, Path):
            side = self._sides[self.engine]
            if caller.slot != NONE:
                yield side, *side.read(caller.stack.nodes, caller.slot)
            elif caller.passes:
                yield side, self.engine.state, self.engine.no_action
        for part in self.crews[0].parts:
            if isinstance(part, Storage) and part.latest[0] != NONE:
                side = self._sides[part.engine]
                yield side, *side.read(part.table.nodes, part.latest[0])

    def _check_whole_costs(self) -> None:
        """With `return math.inf` beside them, integers are reals, which have a tolerance."""
        engine, task, problem = self.engine, self.task, self.task.moves.problem
        if type(engine.g + engine.h) is int or not self.prover.has_arrived:
            return
        trail = self.prover.trail()
        if max(trail.g or 0, trail.highest_f) < COARSE:
            return
        try:
            cost = replay_steps(problem, trail.states, in_bulk=True).cost
        except InputError:
            return  # the result's own replay says why
        reason = f"it gives both integers and reals, so sums beyond {COARSE:.0e} are rounded"
        if type(cost) is int and type(engine.g) is float:
            raise CompileError(at_result(problem.cost.__code__, reason))
        if type(cost) is type(checked(task.heuristic.begin(trail.states[0])[0])) is int:
            raise CompileError(at_class(type(problem), reason.replace("it", "the heuristic", 1)))


class _Side:
    """The problem and the heuristic of one direction, in both forms."""

    def __init__(self, task: Task, engine: CompiledEngine) -> None:
        self._task, self._engine = task, engine
        self._first = 0  # of the successors to compare, where a state has many
        if engine.users_code.probe is None:
            arguments = *self.question(engine.state, engine.no_action), *self._lists()
            engine.users_code.probe = engine.link(probe, *arguments)

    def read(self, nodes: Any, place: int) -> tuple[State, Action]:
        """A node's state, and the action that led to it if the moves depend on that."""
        (node,) = nodes.plain(nodes.memory[place : place + 1])
        none = self._engine.no_action
        return node.state, getattr(node, "action", none) if type(none) is int else none

    def question(self, state: State, arrival: Action) -> tuple[Any, ...]:
        """The probe's arguments, but for its lists."""
        heuristic = self._task.heuristic
        if isinstance(heuristic, Wary):  # it takes note of what it has answered
            heuristic = copy.copy(heuristic)
        is_root = arrival == self._engine.no_action
        return self._task.moves, heuristic, state, arrival, is_root, self._first

    def compiled_answer(self, question: tuple[Any, ...]) -> tuple[Any, ...] | None:
        own, steps, values = self._lists()
        try:
            is_goal, count = self._engine.users_code.probe(*question, own, steps, values)
        except Exception:  # the search meets this itself, if it matters
            return None
        self._first = self._first + _STEPS if count == _STEPS else 0
        return is_goal, own.first(1), steps.first(count), values.first(count)

    def difference(self, question: tuple[Any, ...], found: tuple[Any, ...]) -> str | None:
        expected = _python_answer(question)
        if _is_same(expected, found) or not _is_same(expected, _python_answer(question)):
            return None  # code that answers differently each time cannot be compared
        where = show(self._task.moves.problem, question[2])
        if isinstance(expected, str):
            return f"Python raises {expected} at {where}"
        names = "the goal test", "the estimate", "the successors", "a step's cost or estimate"
        pairs = zip(names, expected, found, strict=True)
        return f"they differ in {next(x for x, *pair in pairs if not _is_same(*pair))} at {where}"

    def _lists(self) -> tuple[Any, ...]:
        engine = self._engine
        return (
            engine.slots((engine.h, engine.memo), 1),
            engine.slots((engine.action, engine.state), _STEPS),
            engine.slots((engine.g, engine.h), _STEPS),
        )


def _python_answer(question: tuple[Any, ...]) -> Any:
    """What the probe finds, or the name of the error that it raises."""
    lists = [None], [None] * _STEPS, [None] * _STEPS
    try:
        is_goal, count = probe(*question + lists)
    except Exception as error:
        return type(error).__name__
    return is_goal, lists[0], lists[1][:count], lists[2][:count]


def _is_same(expected: Any, found: Any) -> bool:
    """Reals may differ in their last bits, as two libraries' logarithms do. None is read as ()."""
    if isinstance(expected, tuple | list):
        is_alike = isinstance(found, tuple | list) and len(expected) == len(found)
        return is_alike and (expected == found or all(map(_is_same, expected, found)))
    if isinstance(expected, numbers.Real) and isinstance(found, numbers.Real):
        if isinstance(expected, numbers.Integral):
            return int(expected) == found
        return math.isclose(expected, found, rel_tol=TOLERANCE, abs_tol=TOLERANCE) or (
            math.isnan(expected) and math.isnan(found)
        )
    return expected is None or bool(expected == found)
