"""`@search`, and the ways to call what it makes."""

import functools
import inspect
from collections.abc import Callable, Generator, Iterator, Sequence
from typing import Any, Protocol, TypeVar, overload

from searchkit.errors import InputError, brief
from searchkit.kit.definition import Definition
from searchkit.kit.launch import launch
from searchkit.model.heuristic import HeuristicLike
from searchkit.model.problem import Problem, State
from searchkit.model.result import Result
from searchkit.support.compilable import compilable

Blind = TypeVar("Blind", bound=Callable[..., Result])
_DEFINITION = "__searchkit_definition__"


class Search(Protocol):
    def __call__(
        self, problem: Problem, heuristic: HeuristicLike = None, **options: Any
    ) -> Result: ...


@overload
def search(function: Callable[..., Any], /) -> Search: ...
@overload
def search(
    *, title: str | None = None, blind: bool = False, guard: bool = True, lists: bool = False
) -> Callable[[Callable[..., Any]], Search]: ...
def search(
    function: Any = None,
    /,
    *,
    title: str | None = None,
    blind: bool = False,
    guard: bool = True,
    lists: bool = False,
) -> Any:
    """Make a search from a function of parts, which returns a goal's node or None.

    Each positional parameter is given the part that its annotation names. Keyword parameters are
    options, beside those that every search has. A generator yields ever better goals.

    Args:
        title: For messages and the progress bar.
        blind: It never uses the heuristic, so every h is 0.
        guard: As in `sk.compilable`.
        lists: It is a generator, and each goal is a result, better or not: see `each_goal`.

    Examples:
        >>> import searchkit as sk
        >>> from searchkit.kit import Frontier, Tree
        >>> @search
        ... def weighted(tree: Tree, frontier: Frontier, *, w: float = 1.0):
        ...     for root in tree.roots():
        ...         frontier.push(root, w * root.h)
        ...     while frontier:
        ...         node = frontier.pop()
        ...         if tree.is_goal(node):
        ...             return node
        ...         for child in tree.expand(node):
        ...             frontier.push(child, child.g + w * child.h)
        >>> line = sk.problem(0, lambda n: [("left", n - 1), ("right", n + 1)], goal=3)
        >>> result = weighted(line, lambda n: abs(3 - n), w=2)
        >>> result.path, result.optimal
        ((0, 1, 2, 3), True)
    """
    if function is None:
        return functools.partial(search, title=title, blind=blind, guard=guard, lists=lists)
    definition = Definition.of(function, title, blind, lists)
    compilable(guard=guard)(function)

    def each(problem: Problem, heuristic: HeuristicLike = None, **options: Any) -> Iterator[Result]:
        return (result for result, _ in launch(definition, problem, heuristic, options))

    @functools.wraps(function, updated=())
    def call(problem: Problem, heuristic: HeuristicLike = None, **options: Any) -> Result:
        *_, (last, _) = launch(definition, problem, heuristic, options)
        return last

    problem, heuristic, options = inspect.signature(each).parameters.values()
    own = [p for p in inspect.signature(function).parameters.values() if p.kind is p.KEYWORD_ONLY]
    vars(call)["__signature__"] = inspect.Signature([problem, heuristic, *own, options])
    vars(call).update({_DEFINITION: definition, "is_blind": blind})
    if definition.is_anytime:
        vars(call)["solutions"] = each
    return call


def run_and_keep(
    made: Search,
    problem: Problem,
    heuristic: HeuristicLike = None,
    *,
    starts: Sequence[State] | None = None,
    given: Any = None,
    doubts: Sequence[str] = (),
    **options: Any,
) -> tuple[Result, Any]:
    """Call a search that `@search` has made. Give its result, and the part that holds its nodes.

    That part is None if the problem has said that it cannot be solved.

    Args:
        starts: In place of the problem's, in its own form of states.
        given: For a part of your own, which finds it as `setting.task.given`. It is None in the
            short runs that compare the engines.
        doubts: Reasons why this run can prove nothing, to warn with.
    """
    *_, (last, run) = launch(
        definition_of(made), problem, heuristic, options, starts, given, doubts
    )
    return last, run and run.prover


def each_goal(
    made: Search, problem: Problem, heuristic: HeuristicLike = None, **options: Any
) -> Generator[tuple[Result, Any], None, None]:
    """As `run_and_keep`, for each result in turn. The search waits until the next is asked for.

    One that `lists` has a result for each goal that it yields, and then an unsolved one if it has
    found none or has met a limit.
    """
    for result, run in launch(definition_of(made), problem, heuristic, options):
        yield result, run and run.prover


def definition_of(made: Search) -> Definition:
    if not hasattr(made, _DEFINITION):
        raise InputError(f"{getattr(made, '__name__', brief(made))} is not made by @search")
    return getattr(made, _DEFINITION)  # type: ignore[no-any-return]


def solutions(
    search: Callable[..., Result], problem: Problem, heuristic: HeuristicLike = None, **options: Any
) -> Iterator[Result]:
    """The results of a search as they are found. The last is what the search itself returns.

    An anytime search gives each cheaper path, and in the end the same path again if it has more
    to say: a higher `lower_bound`, or the limit that stopped it. Other searches give one result.
    A function is an anytime search if it has an attribute `solutions`, which takes what it takes.

    Examples:
        >>> import searchkit as sk
        >>> roads = {"a": {"b": 1, "z": 5}, "b": {"z": 2}, "z": {}}
        >>> onward = lambda a: [(b, b) for b in roads[a]]
        >>> trip = sk.problem("a", onward, goal="z", cost=lambda a, _, b: roads[a][b])
        >>> found = sk.solutions(sk.ara_star, trip, {"a": 3, "b": 2, "z": 0})
        >>> [(result.cost, result.lower_bound) for result in found]
        [(5, 3), (3, 3)]
    """
    if isinstance(search, functools.partial) and not search.args:
        return solutions(search.func, problem, heuristic, **search.keywords | options)
    if not callable(search):
        raise InputError(f"solutions takes a search first, such as sk.astar, not {brief(search)}")
    if is_anytime(search):
        return search.solutions(problem, heuristic, **options)  # type: ignore[attr-defined,no-any-return]
    return iter([search(problem, heuristic, **options)])


def is_anytime(search: Callable[..., Result]) -> bool:
    """A decorator's wrapper is not, though it has copied the attribute."""
    own = getattr(search, "solutions", None)
    return callable(own) and own is not getattr(
        getattr(search, "__wrapped__", None), "solutions", 0
    )


def blind(search: Blind) -> Blind:
    """Mark a search that never evaluates a heuristic, so that comparisons run it only once."""
    vars(search)["is_blind"] = True
    return search


def is_blind(search: Callable[..., Result]) -> bool:
    """Whether a search, or the one in a `functools.partial`, never evaluates a heuristic."""
    return getattr(getattr(search, "func", search), "is_blind", False)
