"""The state of one function's translation, and the steps that all of it is written in."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Callable, Hashable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

import attrs

from searchkit.compiler.ordinary.assembly import Assembly, Block
from searchkit.compiler.ordinary.front.forms import NOTHING, Form, Input, Slot
from searchkit.compiler.ordinary.runtime import machine
from searchkit.compiler.ordinary.wordwise import Routine, routine_of
from searchkit.compiler.ordinary.world import World

if TYPE_CHECKING:
    from searchkit.compiler.ordinary.front.recursion import Recursion
    from searchkit.compiler.ordinary.front.scopes import Scope


class Place(NamedTuple):
    file: str
    line: int


class Obstacle(NamedTuple):
    """`changed` is the name of a field or a global that is changed, or the `id` of its value."""

    place: Place
    reason: str
    changed: str | int | None = None


@attrs.define
class Lessons:
    """What a translation finds out too late. It is then begun again.

    Attributes:
        facts: Such as that a function calls itself, or that a variable needs a slot.
        errors: The classes that are raised. An error's code is its place here.
        places: Of the lines that may fail. The code has this place too, above `ERROR_BITS`.
    """

    facts: set[Hashable] = attrs.field(factory=set)
    errors: list[Any] = attrs.field(factory=lambda: list(machine.ERRORS))
    places: dict[Place, int] = attrs.field(factory=dict)


class Writer:
    """
    Attributes:
        homes: The installed packages whose functions count as the user's.
        handler: Where an error goes from here.
        loops: How many loops and recursions are around this code.
        is_muted: This code is not run with today's data, so its obstacles do not count.
        inlined: The functions that this code is within, each with its `Recursion` if it has one.
        readers: For each generator that this code is within, its age and its inputs.
        held: The functions that have been made into words.
        unfinished: What can be written only when all else has been.
    """

    scope: Scope

    def __init__(self, world: World, lessons: Lessons, homes: frozenset[str], place: Place) -> None:
        self.world, self.lessons, self.homes, self.code = world, lessons, homes, Assembly()
        self.handler, self.place = self.code.block(), place
        self.loops, self.is_muted = 0, False
        self.inlined: dict[Hashable, Recursion | None] = {}
        self.readers: list[tuple[int, list[Input]]] = []
        self.held: list[Form] = []
        self.unfinished: list[Callable[[], None]] = []
        self.obstacles: list[Obstacle] = []
        self.callees: dict[Routine, None] = {}
        self.now = itertools.count().__next__
        self._exits: dict[tuple[Block, Place], Block] = {}

    @contextlib.contextmanager
    def having(self, **settings: Any) -> Iterator[None]:
        before = {name: getattr(self, name, None) for name in settings}
        vars(self).update(settings)
        yield
        vars(self).update(before)

    @property
    def is_reached(self) -> bool:
        return self.code.current.is_reached

    def load(self, slot: Slot) -> object:
        return self.code.load(slot) if isinstance(slot, str) else slot

    def move(self, target: str, source: Slot) -> None:
        self.code.store(target, self.load(source))

    def copy(self, source: Slot) -> str:
        self.move(target := self.code.slot(), source)
        return target

    def emit(self, function: Any, *operands: Slot) -> str:
        """Call a function of the runtime. Give the slot of its result."""
        routine = routine_of(function)
        self.callees[routine] = None
        signature = routine.signature
        loaded = [self.load(int(each) if isinstance(each, bool) else each) for each in operands]
        found = self.code.call(signature, loaded, self._exit() if signature.can_fail else None)
        self.code.store(result := self.code.slot(signature.result), found)
        return result

    def compute(self, operation: str, one: Slot, other: Slot) -> str:
        """One of LLVM's operations on two words, or one of its comparisons."""
        found = self.code.compute(f"{operation} i64 {self.load(one)}, {self.load(other)}")
        if operation.startswith("icmp"):
            found = self.code.compute(f"zext i1 {found} to i64")
        self.code.store(result := self.code.slot(), found)
        return result

    def equals(self, one: Slot, other: Slot) -> str:
        return self.compute("icmp eq", one, other)

    def negated(self, flag: Slot) -> Slot:
        return self.equals(flag, 0) if isinstance(flag, str) else int(not flag)

    def leave_unless(self, flag: Slot, target: Block) -> None:
        if isinstance(flag, str):
            self.code.leave_unless(self.load(flag), target)
        elif not flag:
            self.code.jump(target)

    def require(self, flag: Slot) -> None:
        """Otherwise, Python has to make this call."""
        self.code.store(self.code.error, machine.UNSURE)
        self.code.leave_unless(self.load(flag), self._exit(), is_rare=True)

    def fail(self, error: int = machine.UNSURE) -> Form:
        self.code.store(self.code.error, error)
        self.code.jump(self._exit())
        return NOTHING

    def refuse(self, reason: str, changed: str | int | None = None) -> Form:
        """Note an obstacle, and go on in order to find the others."""
        if self.is_reached and not self.is_muted:
            self.obstacles.append(Obstacle(self.place, reason, changed))
        self.require(0)
        return NOTHING

    def _exit(self) -> Block:
        """The way to the handler, on which an error learns its line."""
        code, places = self.code, self.lessons.places
        if (block := self._exits.get((self.handler, self.place))) is None:
            block = self._exits[self.handler, self.place] = code.block()
            line = places.setdefault(self.place, len(places)) << machine.ERROR_BITS
            with code.aside(block):
                code.store(code.error, code.compute(f"or i64 {code.load(code.error)}, {line}"))
                code.jump(self.handler)
        self.handler.is_reached |= self.is_reached
        return block

    def error_code(self) -> str:
        return self.compute("and", self.code.error, machine.ERROR_MASK)
