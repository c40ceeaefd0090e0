"""What every part of a search is, and what a part is made from."""

from collections.abc import Sequence
from typing import Any, ClassVar, NamedTuple, TypeVar

import attrs

from searchkit.compiler.primitives import Place
from searchkit.engines.base import Engine
from searchkit.errors import InputError
from searchkit.kit.limits import Limits
from searchkit.kit.task import Task
from searchkit.model.node import Record
from searchkit.model.problem import Cost, Problem, State
from searchkit.support.compilable import Shared, compilable, in_python
from searchkit.support.machine import Grower

Made = TypeVar("Made", bound="Part")


@attrs.define(kw_only=True)
class Setting:
    """What the parts of one run, on one thread, are made from.

    Attributes:
        task: Its `moves.problem`, `heuristic`, `starts` and `options`.
        engine: Makes lists and tables, and has samples of the types that they hold.
        limits: Its `memory` is told of all that grows.
        kinds: The classes of all the parts that the search asks for.
        parts: Those that have been made so far.
        keys: A sample of the keys and of the ties that the search pushes.
        reads_depth: Otherwise compiled nodes need no room for their depth.
        is_anytime: The search goes on after a goal.
        team: The threads that share a depth-first search.
    """

    task: Task
    engine: Engine
    limits: Limits
    kinds: Sequence[type]
    parts: list["Part"] = attrs.field(factory=list)
    keys: tuple[Any, Any]
    reads_depth: bool
    is_anytime: bool
    team: Any

    @property
    def memory(self) -> Grower:
        return self.limits.memory

    def latest(self, kind: type[Made]) -> Made | None:
        """The last part of this class that was made."""
        for part in reversed(self.parts):
            if isinstance(part, kind):
                return part
        return None

    def only(self, kind: type[Made]) -> Made:
        """The run's one part of this class, which is made if there is none yet."""
        if (part := self.latest(kind)) is None:
            self.parts.append(part := kind(self))
        return part

    def turned(self) -> "Setting":
        """The same for the problem turned round, if a part's class says `goes_backward`."""
        assert self.task.backward
        return attrs.evolve(self, task=self.task.backward, engine=self.engine.backward)

    def node(self) -> Record:
        """A sample of the nodes, for a list or a table."""
        engine = self.engine
        g, h, action = map(engine.narrow, (engine.g, engine.h, engine.no_action))
        depth = engine.number if self.reads_depth or engine.name == "python" else None
        return Record(engine.state, g, h, depth, Place(), engine.number, action, engine.memo)


@compilable(guard=False)
class Part(Shared):
    """Something that a search names in an annotation, and is then given.

    A subclass is marked `@compilable(guard=False)`, and its methods run on both engines. Its
    numbers keep the types that they begin with. It may hold parts that were made before it.
    """

    goes_backward: ClassVar[bool] = False
    takes_batches: ClassVar[bool] = False  # it has a batched heuristic evaluated by a `Batch`
    takes_option: ClassVar[bool] = False  # the caller's option of its parameter's name

    def __init__(self, setting: Setting) -> None:
        pass

    @classmethod
    def make(cls, setting: Setting, name: str, *parameters: Any) -> "Part":
        """The part for a search's parameter of this name. `Values[int]` has the parameter `int`."""
        return cls(setting)

    @classmethod
    def prepared(cls, option: Any, problem: Problem) -> Any:
        """If it `takes_option` and is given one: what `make` finds in `setting.task.extras`."""
        return option

    def report(self, counts: dict[str, Any], cost: Cost | None) -> None:
        """Add to the fields of `Stats`. The cost is that of the path that was found."""

    @in_python
    def publish(self) -> None:
        """Bring the Python object up to date, in the middle of a compiled search."""


class Trail(NamedTuple):
    """A path as a search found it: its states, their cost if known, and the highest g + h on it."""

    states: Sequence[State] = ()
    g: Cost | None = None
    highest_f: Cost = 0


@compilable(guard=False)
class Prover(Part):
    """The part that holds a search's nodes, and so knows what the search has proved.

    Only `arrive` is compiled. The rest is asked in Python, when the search yields or has ended.
    """

    has_arrived: bool
    rounds_bound: ClassVar[bool] = True  # it may come from a key, and so be a little too high

    def arrive(self, goal: Any) -> None:
        """Take note of what the search has returned or yielded."""
        raise NotImplementedError

    def finish(self, goal: Any) -> None:
        self.has_arrived = False
        if goal is not None:
            self.arrive(goal)
            self.has_arrived = True

    def trail(self) -> Trail:
        """The path to the goal that it last arrived at."""
        raise NotImplementedError

    def closest(self) -> Sequence[State]:
        """The path to the state of the lowest estimate, if it knows one."""
        return ()

    def lower_bound(self) -> Cost:
        """If the heuristic is admissible, no path is cheaper."""
        return 0

    def is_exhausted(self) -> bool:
        """Whether it is proved that there is no path."""
        return False

    def state_in_hand(self) -> State | None:
        """The state that was being expanded when an error came up."""
        return None

    def excuse(self, how: str) -> InputError | None:
        """The error for a path that does not replay, if this part knows the likely cause."""
        return None
