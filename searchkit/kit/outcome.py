"""Check what a run has found, and say no more of it than is proved."""

import collections
from collections.abc import Iterator
from typing import Any

import attrs

from searchkit.errors import CompileError, InputError
from searchkit.kit.diagnosis import check_node_given, diagnose
from searchkit.kit.meter import Meter
from searchkit.kit.parts import Trail
from searchkit.kit.run import Run
from searchkit.model.abilities import held
from searchkit.model.costs import INFINITY, BadCostError, checked, exceeds, meets, unrounded
from searchkit.model.packing import Packed
from searchkit.model.problem import Cost
from searchkit.model.replay import Replay, replay_steps, show
from searchkit.model.result import Result, Stats, Status
from searchkit.support.compilable import is_guarded


def results(run: Run) -> Iterator[Result]:
    return _all_goals(run) if run.definition.lists else _better_goals(run)


def _all_goals(run: Run) -> Iterator[Result]:
    """Each path that the run yields; and its end, unless it has yielded all that it has."""
    found = None
    for _ in _diagnosed(run):
        if not (found := _solved(run) if run.prover.has_arrived else None):
            break
        yield found
    if run.stopped_by or not found or run.task.has_unproved_dead_ends:
        yield _unsolved(run)


def _better_goals(run: Run) -> Iterator[Result]:
    """Each cheaper path that the run yields; and its end, if there is more to say of it."""
    best = told = None
    goals = _diagnosed(run)
    for _ in goals:
        found = _solved(run) if run.prover.has_arrived else None
        if found:
            best = _merged(run, best, found) if best else found
            if not told or best.cost != told.cost:
                yield (told := best)
            if best.lower_bound >= best.cost:
                goals.close()  # type: ignore[attr-defined]
                break
    else:
        if best is None:
            is_solved = run.prover.has_arrived and not (run.stopped_by or run.definition.is_anytime)
            best = (is_solved and _solved(run)) or _unsolved(run)
        elif run.stopped_by or _stats(run, best.cost).expanded != best.stats.expanded:
            best = _merged(run, best, _unsolved(run, None if run.stopped_by else best.cost))
        elif (bound := _lower_bound(run)) > best.lower_bound:
            best = _merged(run, best, attrs.evolve(best, cost=None, lower_bound=bound))
    if best is not told:
        yield best


def _diagnosed(run: Run) -> Iterator[None]:
    try:
        yield from run.goals()
    except OverflowError as error:
        if run.engine.name == "python":
            raise
        raise CompileError(str(error)) from None
    except AttributeError as error:
        check_node_given(error)
        raise
    except (BadCostError, TypeError, ValueError) as error:
        if isinstance(error, InputError):
            raise
        for task in filter(None, (run.task, run.task.backward)):
            diagnose(task, run.prover.state_in_hand())
        if isinstance(error, BadCostError):
            raise irreproducible(run, "a cost or estimate was negative or NaN") from None
        raise


def irreproducible(run: Run, how: str) -> InputError:
    """The error for an answer that the problem's Python methods do not bear out."""
    if excuse := run.prover.excuse(how):
        return excuse
    if run.engine.name == "python":
        return InputError(f"the problem answered differently when asked again: {how}")
    if isinstance(run.task.moves.problem, Packed):
        return run.task.moves.problem.differs(how)
    from searchkit.compiler.layout import at_class

    reason = f"compiled, it is not the same as in Python ({how}); look for NumPy integers that wrap"
    return CompileError(at_class(type(run.task.moves.problem), reason))


def _solved(run: Run) -> Result | None:
    """None if something that was doubted has led it astray."""
    task, trail = run.task, run.prover.trail()
    try:
        cost, path, actions = _replayed(run, trail)
    except InputError as error:
        if task.is_doubted:
            return None
        if is_guarded(run.definition.function) and not task.moves.problem.is_goal(trail.states[-1]):
            where = show(task.moves.problem, trail.states[-1])
            raise InputError(f"{run.definition.title} gave {where}, which is no goal") from None
        raise irreproducible(run, str(error)) from None
    bound = _lower_bound(run)
    bound = unrounded(bound, cost) if run.prover.rounds_bound else bound
    is_met = meets(cost, bound)
    is_too_high = trail.g is not None and exceeds(trail.highest_f, trail.g)
    return Result(
        status=Status.SOLVED,
        cost=cost,
        path=path,
        actions=actions,
        lower_bound=cost if is_met else bound,
        optimal=is_met and not (task.overestimates or task.is_doubted or is_too_high),
        engine=run.engine.name,
        stats=_stats(run, cost),
    )


def _replayed(run: Run, trail: Trail) -> Replay:
    task = run.task
    found = replay_steps(task.moves.problem, trail.states, in_bulk=True)
    if trail.states[0] not in task.starts:
        raise InputError("the path does not begin at a start")
    # The replay may be cheaper: a node on the path can be improved after its child was made.
    if trail.g is not None and exceeds(found.cost, trail.g) and not task.is_doubted:
        raise InputError(f"the path costs {found.cost}, not {trail.g}")
    return found


def _unsolved(run: Run, cost: Cost | None = None) -> Result:
    task, prover = run.task, run.prover
    is_unproved = task.is_doubted or task.has_unproved_dead_ends
    has_no_path = not (run.stopped_by or is_unproved) and prover.is_exhausted()
    return Result(
        status=run.stopped_by or (Status.NO_PATH if has_no_path else Status.GAVE_UP),
        lower_bound=INFINITY if has_no_path else 0 if is_unproved else _lower_bound(run),
        stopped_by=run.stopped_by,
        closest=map(task.moves.problem.decode, prover.closest() or task.starts[:1]),
        engine=run.engine.name,
        stats=_stats(run, cost),
    )


def _lower_bound(run: Run) -> Cost:
    task = run.task
    if task.is_doubted:
        return 0
    if held(task.moves.problem, "has_shortcut"):  # no search tries them all
        return min(checked(task.heuristic.begin(start)[0]) for start in task.starts)
    return run.prover.lower_bound()


def _merged(run: Run, old: Result, new: Result) -> Result:
    """The cheaper path and the higher bound of two, with the later one's counters."""
    is_better = new.cost is not None and exceeds(old.cost, new.cost)
    best, bound = new if is_better else old, max(old.lower_bound, new.lower_bound)
    is_doubted = run.task.overestimates or run.task.is_doubted
    is_doubted |= new.lower_bound == new.cost and not new.optimal
    return attrs.evolve(
        best,
        lower_bound=best.cost if meets(best.cost, bound) else bound,
        optimal=meets(best.cost, bound) and not is_doubted,
        stopped_by=new.stopped_by,
        stats=new.stats,
    )


def _stats(run: Run, cost: Cost | None) -> Stats:
    counts: dict[str, Any] = collections.defaultdict(int, extra={})
    parts = [part for crew in run.crews for part in crew.parts]
    for part in sorted(parts, key=lambda part: not isinstance(part, Meter)):
        part.report(counts, cost)
    if run.definition.is_blind:
        counts["evaluated"] = 0
    return Stats(**counts, seconds=run.limits.seconds)
