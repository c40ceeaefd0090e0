"""Drive a search, check what it found, and make its `Result`."""

from searchkit.costs import BadCostError, exceeds
from searchkit.engine.diagnosis import diagnose
from searchkit.engine.driver import Search, drive
from searchkit.errors import CompileError, InputError
from searchkit.replay import replay_steps
from searchkit.result import Result, Stats, Status


def outcome(search: Search, title: str) -> Result:
    task, engine = search.task, search.engine
    status = _driven(search, title)
    problem = task.moves.problem
    trail = search.trail(status == Status.SOLVED)
    if status != Status.SOLVED:
        return Result(
            status=status,
            lower_bound=search.lower_bound(status),
            stopped_by=None if status in (Status.NO_PATH, Status.GAVE_UP) else status,
            closest=map(problem.decode, trail.states or task.starts[:1]),
            engine=engine.name,
            stats=Stats(**search.counters(None), seconds=search.seconds),
        )
    try:
        cost, path, actions = replay_steps(problem, trail.states, in_bulk=True)
    except InputError as error:
        raise search.irreproducible(str(error)) from None
    if trail.states[0] not in task.starts:
        raise search.irreproducible("the path does not begin at a start")
    # The replay may be cheaper: a node on the path can be improved after its child was made.
    if trail.g is not None and exceeds(cost, trail.g):
        raise search.irreproducible(f"the path costs {cost}, not {trail.g}")
    lower_bound = search.lower_bound(status)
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
        optimal=meets_bound and not overestimates,
        engine=engine.name,
        stats=Stats(**search.counters(cost), seconds=search.seconds),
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
