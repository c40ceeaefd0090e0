"""Translate one function of the search's interface, with all that it calls."""

from __future__ import annotations

import sys
from typing import Any, NamedTuple

from searchkit.compiler.ordinary.assembly import WORD, Signature
from searchkit.compiler.ordinary.front import calls, holding
from searchkit.compiler.ordinary.front.forms import Word
from searchkit.compiler.ordinary.front.writer import Lessons, Obstacle, Place, Writer
from searchkit.compiler.ordinary.linking import OWN
from searchkit.compiler.ordinary.wordwise import Routine
from searchkit.compiler.ordinary.world import World

_FRAMES = 10_000  # of Python's, for the deepest nesting that is allowed


class Translation(NamedTuple):
    text: str
    callees: list[Routine]
    obstacles: list[Obstacle]


def translate(function: Any, world: World, lessons: Lessons, homes: frozenset[str]) -> Translation:
    """The function takes the world's origin and two values. The assembly takes those two."""
    w = Writer(
        world,
        lessons,
        homes,
        Place(function.__code__.co_filename, function.__code__.co_firstlineno),
    )
    code, signature = w.code, Signature(OWN + function.__name__, (WORD, WORD), WORD, can_fail=True)
    arguments = [code.slot(), code.slot()]
    for place, slot in enumerate(arguments):
        code.store(slot, f"%a{place}")
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(limit + _FRAMES)
    try:
        found = calls.call(w, world.fixed(function), world.origin, *map(Word, arguments))
        code.give(signature, w.load(holding.word(w, found)))
    finally:
        sys.setrecursionlimit(limit)
    code.current = w.handler
    code.give(signature, "undef", code.load(code.error))
    for finish in w.unfinished:
        finish()
    return Translation(code.text(signature), list(w.callees), w.obstacles)
