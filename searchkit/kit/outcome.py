"""Drive a search, check what it found, and make its `Result`."""

from collections.abc import Sequence

from searchkit.errors import CompileError, InputError
from searchkit.kit.diagnosis import diagnose
from searchkit.kit.driver import Search, Task, Trail, drive
from searchkit.model.combining import Wary
from searchkit.model.costs import BadCostError, exceeds
from searchkit.model.problem import State
from searchkit.model.replay import Replay, replay_steps
from searchkit.model.result import Result, Stats, Status


def outcome(search: Search, title: str) -> Result:
    task, engine = search.task, search.engine
    status = _driven(search, title)
    trail = search.trail(status == Status.SOLVED)
    if status != Status.SOLVED:
        return _unsolved(search, status, trail.states)
    try:
        cost, path, actions = _replayed(task, trail)
    except InputError as error:
        if task.is_doubted:
            return _unsolved(search, Status.GAVE_UP, ())
        raise search.irreproducible(str(error)) from None
    lower_bound = 0 if task.is_doubted else search.lower_bound(status)
    meets_bound = not exceeds(cost, lower_bound)
    overestimates = task.overestimates or (
        trail.g is not None and exceeds(trail.highest_f, trail.g)
    )
    return Result(
        status=status,
        cost=cost,
        path=path,
        actions=actions,
        lower_bound=cost if meets_bound else lower_bound,
        optimal=meets_bound and not (overestimates or task.is_doubted),
        engine=engine.name,
        stats=Stats(**search.counters(cost), seconds=search.seconds),
    )


def _replayed(task: Task, trail: Trail) -> Replay:
    found = replay_steps(task.moves.problem, trail.states, in_bulk=True)
    if trail.states[0] not in task.starts:
        raise InputError("the path does not begin at a start")
    # The replay may be cheaper: a node on the path can be improved after its child was made.
    if trail.g is not None and exceeds(found.cost, trail.g) and not task.is_doubted:
        raise InputError(f"the path costs {found.cost}, not {trail.g}")
    return found


def _unsolved(search: Search, status: Status, closest: Sequence[State]) -> Result:
    task = search.task
    heuristics = [each.heuristic for each in (task, task.backward) if each]
    is_unproved = task.is_doubted or any(
        isinstance(heuristic, Wary) and heuristic.has_pruned for heuristic in heuristics
    )
    return Result(
        status=Status.GAVE_UP if is_unproved and status == Status.NO_PATH else status,
        lower_bound=0 if is_unproved else search.lower_bound(status),
        stopped_by=None if status in (Status.NO_PATH, Status.GAVE_UP) else status,
        closest=map(task.moves.problem.decode, closest or task.starts[:1]),
        engine=search.engine.name,
        stats=Stats(**search.counters(None), seconds=search.seconds),
    )


def _driven(search: Search, title: str) -> Status:
    try:
        return drive(search, title)
    except OverflowError as error:
        if search.engine.name == "python":
            raise
        raise CompileError(str(error)) from None
    except (BadCostError, TypeError, ValueError) as error:
        if isinstance(error, InputError):
            raise
        for task in filter(None, (search.task, search.task.backward)):
            diagnose(task, search.state_in_hand())
        if isinstance(error, BadCostError):
            raise search.irreproducible("a cost or estimate was negative or NaN") from None
        raise
