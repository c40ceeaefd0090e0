"""Compile some functions of a search's objects, or find that this has been done."""

import threading
from collections.abc import Callable, Sequence
from typing import Any

from searchkit.compiler.ordinary import linking
from searchkit.compiler.ordinary.front.translation import Translation, translate
from searchkit.compiler.ordinary.front.writer import Lessons, Obstacle
from searchkit.compiler.ordinary.heap import Heap
from searchkit.compiler.ordinary.world import World
from searchkit.errors import CompileError, at_line
from searchkit.support.machine import collecting_seldom

Entry = Callable[[Any, Any, Any], Any]  # it takes the origin and two values
_KEPT = 32
_programs: list["Program"] = []
_lock = threading.RLock()


class NeedsFixedTypesError(CompileError):
    """Only Numba could compile this: it has no source, or the search needs more than keys."""


class ObstaclesError(CompileError):
    """All that cannot be compiled, a line for each, and the places of the entries that meet it."""

    def __init__(self, by_entry: Sequence[Sequence[Obstacle]]) -> None:
        self.entries = [place for place, obstacles in enumerate(by_entry) if obstacles]
        self.obstacles = [each for obstacles in by_entry for each in obstacles]
        told = sorted({(*each.place, each.reason) for each in self.obstacles})
        super().__init__("\n".join(at_line(*each) for each in told))

    def __reduce__(self) -> tuple[Any, ...]:
        return CompileError, self.args


class Program:
    """The entries in assembly, for any origin whose ways lead to the same shapes."""

    def __init__(self, entries: Sequence[Entry], origin: Any, homes: frozenset[str]) -> None:
        self.entries, self.world, self.lessons, self._homes = (
            entries,
            World(origin),
            Lessons(),
            homes,
        )
        self._translations: list[Translation] = []
        self._addresses: list[int] = []

    def write(self, states: list[Any]) -> Heap:
        """Code and data each show what the other needs, so they take turns until nothing is new."""
        world, lessons = self.world, self.lessons
        heap, frozen_for, written_for = Heap(world, [], states), (0, 0), None
        while written_for != (now := (world.variety, len(lessons.facts), len(lessons.errors))):
            self._translations = [
                translate(each, world, lessons, self._homes) for each in self.entries
            ]
            written_for = now
            if frozen_for != (needs := (len(world.roots), len(world.names))):
                heap, frozen_for = (
                    Heap(world, [world.values[way] for way in world.roots], states),
                    needs,
                )
        if any(obstacles := [made.obstacles for made in self._translations]):
            raise ObstaclesError(obstacles)
        self._variety = world.variety
        world.values.clear()  # the program outlives this search, and the data should not
        return heap

    def heap_for(self, origin: Any, states: list[Any]) -> Heap | None:
        """None if this origin needs other code."""
        if self.world.variety != self._variety or (roots := self.world.roots_from(origin)) is None:
            return None
        heap = Heap(self.world, roots, states)
        return heap if self.world.variety == self._variety else None

    def addresses(self, title: str) -> list[int]:
        """Of the entries' machine code. This is the step that takes seconds."""
        with _lock:
            if not self._addresses:
                texts = [made.text for made in self._translations]
                callees = [callee for made in self._translations for callee in made.callees]
                names = [entry.__name__ for entry in self.entries]
                self._addresses = linking.link(title, texts, callees, names)
        return self._addresses


def prepare(
    entries: Sequence[Entry], origin: Any, states: list[Any], homes: frozenset[str]
) -> tuple[Program, Heap]:
    """The states are samples. `homes` are the installed packages whose code is the user's."""
    with _lock, collecting_seldom():
        for program in reversed(_programs):
            if program.entries == entries and (heap := program.heap_for(origin, states)):
                return program, heap
        heap = (program := Program(entries, origin, homes)).write(states)
        _programs[:] = *_programs[1 - _KEPT :], program
        return program, heap
