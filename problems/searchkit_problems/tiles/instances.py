"""Where boards come from: files, Korf's hundred, and chance."""

import functools
import random
from collections.abc import Iterable
from importlib import resources
from os import PathLike
from typing import Any

from searchkit import InputError, Space, explore
from searchkit.toolkit import NO_ACTION, brief, located, read_text
from searchkit_problems.tiles.boards import Board, Shape, can_reach, checked_shape, usual_goal
from searchkit_problems.tiles.puzzle import SlidingPuzzle
from searchkit_problems.tiles.text import parse_boards

LARGEST_FILE = 100_000_000
MOST_BOARDS = MOST_STEPS = 1_000_000
_MOST_CELLS_FOR_DEPTH = 9


def read(
    path: str | PathLike[str], goal: str | Iterable[Any] | None = None, shape: Shape | None = None
) -> list[SlidingPuzzle]:
    """The boards in a text file. `shape` is for boards that are neither square nor in rows."""
    text = read_text(path, LARGEST_FILE)
    with located(str(path)):
        return [SlidingPuzzle._of(board, goal) for _, board in parse_boards(text, shape)]


def korf(number: int) -> SlidingPuzzle:
    """One of the 100 fifteen-puzzles of Korf (1985), counted from 1. The goal is 0, 1, ..., 15."""
    if number not in range(1, 101):
        raise InputError(f"Korf's instances are 1 to 100, not {brief(number)}")
    return SlidingPuzzle._of(_korf_boards()[int(number) - 1], range(16))


@functools.cache
def _korf_boards() -> list[Board]:
    text = resources.files(__package__).joinpath("korf.txt").read_text(encoding="utf-8")
    return [board for _, board in parse_boards(text)]


def random_boards(
    count: int,
    shape: Shape = (3, 3),
    *,
    seed: int = 0,
    walk: int | None = None,
    depth: int | None = None,
    goal: str | Iterable[Any] | None = None,
) -> list[SlidingPuzzle]:
    """Solvable boards, drawn independently. The same seed gives the same boards.

    They are uniform among all solvable boards, unless one of these is given:

    Args:
        walk: Make this many random moves from the goal, never straight back.
        depth: Draw uniformly from the boards exactly this far from the goal, for up to 9 cells.
    """
    for name, value, most in ("count", count, MOST_BOARDS), ("walk", walk or 0, MOST_STEPS):
        if value not in range(most + 1):
            raise InputError(f"{name} must be a whole number from 0 to {most}, not {brief(value)}")
    if walk is not None and depth is not None:
        raise InputError("give walk or depth, not both")
    template = SlidingPuzzle._of(Board(checked_shape(shape), usual_goal(shape)), goal)
    solved = SlidingPuzzle(template.goal, template.goal, template._frame)
    chance = random.Random(seed)
    if depth is not None:
        starts = chance.choices(_at_depth(solved, depth), k=count)
    elif walk is not None:
        starts = [_walked(solved, walk, chance) for _ in range(count)]
    else:
        starts = [_shuffled(solved, chance) for _ in range(count)]
    return [SlidingPuzzle(start, solved.goal, solved._frame) for start in starts]


def _shuffled(solved: SlidingPuzzle, chance: random.Random) -> Any:
    goal = solved.decode(solved.goal)
    if min(solved.shape) == 1:
        tiles = [tile for tile in goal if tile]
        tiles.insert(chance.randrange(len(goal)), 0)
        return solved.encode(tiles)
    while not can_reach(solved.shape, tiles := chance.sample(goal, len(goal)), goal):
        pass
    return solved.encode(tiles)


def _walked(solved: SlidingPuzzle, steps: int, chance: random.Random) -> Any:
    action, state = NO_ACTION, solved.goal
    for _ in range(steps):
        onward = list(solved.successors_after(state, action)) or list(solved.successors(state))
        action, state = chance.choice(onward)
    return state


def _at_depth(solved: SlidingPuzzle, depth: int) -> list[Any]:
    if len(solved.decode(solved.goal)) > _MOST_CELLS_FOR_DEPTH:
        raise InputError(f"an exact depth is for up to {_MOST_CELLS_FOR_DEPTH} cells; use walk")
    space = _space(solved)
    if depth not in space.counts:
        raise InputError(f"depths are 0 to {max(space.counts)} for this goal, not {brief(depth)}")
    states, depths, _ = space.arrays()
    return sorted(states[depths == depth].tolist())


@functools.lru_cache(maxsize=4)
def _space(solved: SlidingPuzzle) -> Space:
    return explore(solved)
