"""What a search's parts need from an engine."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any

from searchkit.model.problem import Action, Cost, State
from searchkit.support.machine import Grower


class Engine(ABC):
    """Runs loops and makes their containers, for one problem and one heuristic.

    `state`, `no_action`, `g`, `h`, `memo` and `number` are samples of the types that records hold.
    """

    name: str
    state: State
    no_action: Action
    g: Cost
    h: Cost
    memo: Any
    number: Any
    backward: "Engine"  # for the same problem turned round, if the task has that

    @abstractmethod
    def link(self, loop: Callable[..., Any], *arguments: Any) -> Callable[..., Any]:
        """The loop, ready to be called with arguments of these types and no others."""

    def program(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """All that the compiler knows of such a call, or None on the Python engine."""
        return None

    @abstractmethod
    def slots(self, sample: Any, count: int) -> Any:
        """A list of `count` values shaped like the sample."""

    @abstractmethod
    def filled(self, states: Sequence[State]) -> Any:
        """A list of these states."""

    @abstractmethod
    def table(self, sample: Any, grower: Grower) -> Any:
        """A table of records like the sample, a named tuple that begins with the `state`."""

    @abstractmethod
    def frontier(self, keys: tuple[Any, Any], newest_first: bool) -> Any:
        """A priority queue of node numbers, for a key and a tie like these."""

    @abstractmethod
    def tally(self, f: Cost, grower: Grower) -> Any:
        """A count of the expansions at each f."""

    @abstractmethod
    def events(self) -> Any:
        """Room for the events of a log."""

    def above_all(self, f: Cost) -> Cost:
        """A value that can be kept beside this f, and is above every finite one."""
        return math.inf

    def narrow(self, sample: Any) -> Any:
        """The form in which a cost or an action is kept in a table."""
        return sample
