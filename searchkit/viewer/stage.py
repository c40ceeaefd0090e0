"""What the viewer needs to know of one kind of problem."""

import base64
from collections.abc import Callable, Mapping
from typing import Any, ClassVar, TypeAlias

import numpy as np

from searchkit.errors import InputError
from searchkit.kit.run import unmarked
from searchkit.model.abilities import held
from searchkit.model.heuristic import HeuristicLike
from searchkit.model.problem import Problem
from searchkit.model.result import Result

Json: TypeAlias = dict[str, Any]


class Stage:
    """Any problem, as its search tree. Packs have subclasses that draw more.

    A scene is what the page can change of a problem, as JSON. It comes from a request, so a method
    that reads one may fail with any error.

    Attributes:
        view: The module of the page that draws it.
        most_steps: The expansions that are traced.
        has_story: Each step gets a sentence, and the open list.
        marks: For a search that is not drawn as plain nodes, how it is.
        extras: Heuristics that were named on the command line.
        panels: Those that the page begins with.
    """

    view, title = "tree", "Search tree"
    most_steps, has_story = 300, True
    marks: ClassVar[Mapping[str, str]] = {}

    def __init__(self, problem: Any) -> None:
        self.opened = problem
        self.searches: dict[str, Callable[..., Result]] = {}
        self.extras: dict[str, HeuristicLike] = {}
        self.panels: list[Json] = [{"algorithm": "astar"}]

    def scene(self) -> Json:
        """The first one."""
        return {}

    def backdrop(self) -> Json:
        """What the page draws and cannot change."""
        return {}

    def problem(self, scene: Json) -> Problem:
        return self.opened  # type: ignore[no-any-return]

    def made(self, order: Json) -> Json:
        """A new scene, from a preset, a file's contents or the like."""
        raise InputError("this view has no presets")

    def heuristics(self, problem: Problem, scene: Json) -> dict[str, HeuristicLike]:
        """By name, the default first."""
        usual = held(problem, "default_heuristic")
        first: dict[str, HeuristicLike] = {usual: usual} if usual else {"default": None}
        return first | {name: name for name in (*problem.heuristics(), "zero")}

    def engine(self, problem: Problem) -> str:
        """Python, where it is done before a loop would be compiled."""
        return "python" if unmarked(problem) else "auto"

    def places(self, problem: Any, states: Any) -> Any:
        """The page's numbers for an array of states, or None if they are to be named."""
        return None

    def describe(self, problem: Problem, result: Result) -> Json:
        """More about a result, for this view."""
        return {}


def packed(values: Any, kind: str) -> str:
    """An array, for one of JavaScript's typed ones."""
    return base64.b64encode(np.asarray(values).astype(f"<{kind}").tobytes()).decode()
