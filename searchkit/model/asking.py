"""Read a problem's abilities as searches need them: its starts, its goals and its least cost."""

import inspect
from collections.abc import Sequence
from typing import Any

from searchkit.errors import InputError, brief, warn
from searchkit.model.abilities import ABILITIES, RULES, doubt_about, held, method, offered, value
from searchkit.model.assignments import note_members
from searchkit.model.problem import Cost, Problem, State, overrides
from searchkit.model.spelling import Speller

_OWN = [
    *map(method, (Problem.cost, Problem.decode, Problem.encode, Problem.decode_action)),
    value("still_holds", "names", str | tuple | list | set),
]
_RULES = frozenset(RULES)
_WATCHED = _RULES.union(ABILITIES)
_speller = Speller(ABILITIES | {member.name: member for member in _OWN}, Problem)


def check_problem(problem: Problem) -> None:
    if inspect.isclass(problem):
        raise InputError(f"the problem is a class; pass an instance, {problem.__name__}(...)")
    if not isinstance(problem, Problem):
        raise InputError(f"a search needs an sk.Problem, not {brief(problem)}")
    for name in ("cost", "heuristic", "successors"):
        if not callable(getattr(problem, name)):
            raise InputError(f"{type(problem).__name__}.{name} must be a method; rename the field")
    _speller.check(problem)
    has_own_rules = not _RULES.isdisjoint(getattr(problem, "__dict__", ()))
    if has_own_rules and not hasattr(problem, "_keeps_order"):
        note_members(problem, _WATCHED)


def starts_of(problem: Problem) -> Sequence[State]:
    """The states where a path may begin, each once."""
    kind, given = type(problem).__name__, offered(problem, "starts")
    if given is None:
        if not hasattr(problem, "start"):
            raise InputError(f"{kind} has no attribute 'start'")
        return _distinct((problem.start,), "start")
    starts, start = _distinct(given, "start"), getattr(problem, "start", None)
    if start is not None and _distinct((start,), "start")[0] not in starts:
        warn(
            f"{kind} has both start and starts, which leaves out {brief(start)}; paths begin at "
            "starts, so rename that if it means something else"
        )
    return starts


def goal_member(problem: Problem) -> str | None:
    """The name under which the problem lists its goal states, if it does."""
    if getattr(problem, "goals", None) is not None:
        return "goals"
    return "goal" if hasattr(problem, "goal") else None


def goals_of(problem: Problem, purpose: str) -> Sequence[State]:
    """The states that the problem lists as goals, each once. See `doubt_about_goals`."""
    name = goal_member(problem)
    if name is None:
        raise InputError(
            f"{purpose} needs the goal states: give {type(problem).__name__} an attribute 'goal', "
            "or 'goals' for several"
        )
    given = offered(problem, name)
    return _distinct(given if name == "goals" else (given,), "goal")


def doubt_about_goals(problem: Problem, goals: Sequence[State]) -> str | None:
    """Why the listed goals may not be just the states at which `is_goal` is true."""
    kind, name = type(problem).__name__, goal_member(problem) or "goal"
    if doubt := doubt_about(problem, name):
        return doubt
    for goal in goals:
        if not problem.is_goal(goal):
            return f"{kind}.is_goal is false at its {name} {brief(goal)}, so nothing is proved"
    single = getattr(problem, "goal", None)
    if single is not None and not callable(single) and single not in goals:
        return f"{kind} has both goal and goals, which leaves it out, so nothing is proved"
    return None


def least_cost_of(problem: Problem) -> Cost:
    """A cost that no step is known to be below."""
    least = held(problem, "least_cost")
    return int(not overrides(problem, "cost")) if least is None else least


def checks_cycles(problem: Problem, wanted: bool | None) -> bool:
    """Whether a tree search skips the states on its path: by default, unless it is sure to end."""
    is_sure_to_end = held(problem, "is_solvable") and least_cost_of(problem) > 0
    return not is_sure_to_end if wanted is None else wanted


def is_unsolvable(problem: Problem) -> bool:
    """Whether the problem itself says that no path leads from its starts to a goal."""
    is_solvable = held(problem, "is_solvable")
    return is_solvable is not None and not is_solvable()


def _distinct(given: Any, noun: str) -> Sequence[State]:
    """The states of a list, an array or a method, each once."""
    states = given() if callable(given) else given
    try:
        found = list(dict.fromkeys(states.tolist() if hasattr(states, "tolist") else states))
    except TypeError as error:
        raise InputError(f"a {noun} must be hashable, such as a tuple ({error})") from None
    if not found:
        raise InputError(f"the problem's list of {noun}s is empty")
    return found
