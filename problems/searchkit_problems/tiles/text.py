"""Boards as text: read as people type them, and drawn so that they can be read back."""

import re
from collections.abc import Iterator, Sequence

from searchkit import InputError
from searchkit.toolkit import brief, located
from searchkit_problems.tiles.boards import Board, Shape, board_of

_TILE = re.compile(r"[0-9]{1,10}|[0-9_]{1,10}|[.*xX-]")
_WORD = re.compile(r"[^\s,;|\[({\"']+")
_RULE = re.compile(r"[-+=|\s]*")
_ROW_END = re.compile(r"[/\\\])}]")
_SPACED = re.compile(r"\w[ ,\t]+\w")
_BRACKETED = re.compile(r"\[[^\[\]]*\]")


def parse_board(text: str, shape: Shape | None = None) -> Board:
    """The one board that a text holds."""
    return _board([row for _, row in _rows(text)], shape)


def parse_boards(text: str, shape: Shape | None = None) -> Iterator[tuple[int, Board]]:
    """Each board, with its first line. A row begins a new board if most of its tiles are taken."""
    rows: list[list[int]] = []
    taken: set[int] = set()
    first = 1
    for line, row in _rows(text):
        is_whole = len(taken) > max(taken, default=0)
        if 2 * len(taken.intersection(row)) > len(row) or (is_whole and len(row) != len(rows[0])):
            yield first, _placed_board(first, rows, shape)
            rows, taken = [], set()
        first = first if rows else line
        rows.append(row)
        taken.update(row)
    yield first, _placed_board(first, rows, shape)


def _placed_board(line: int, rows: Sequence[list[int]], shape: Shape | None) -> Board:
    with located(f"line {line}"):
        return _board(rows, shape)


def _board(rows: Sequence[list[int]], shape: Shape | None) -> Board:
    if not rows:
        raise InputError("there is no board")
    return board_of(rows[0] if len(rows) == 1 else rows, shape)


def _rows(text: str) -> Iterator[tuple[int, list[int]]]:
    """Each row with its line. Comments, rules and any titles before the first row are passed."""
    has_begun = False
    for number, line in enumerate(_BRACKETED.sub(_joined, text).splitlines(), 1):
        line = line.partition("#")[0]
        if _RULE.fullmatch(line):
            continue
        if _SPACED.search(line):  # semicolons are between rows only if something else parts tiles
            line = line.replace(";", "/")
        parts = [words for part in _ROW_END.split(line) if (words := _WORD.findall(part))]
        strange = [word for words in parts for word in words if not _TILE.fullmatch(word)]
        if strange and (has_begun or 2 * len(strange) < sum(map(len, parts))):
            place = f"line {number}: " if "\n" in text else ""
            raise InputError(f"{place}{brief(strange[0])} is not a tile; the blank is 0 or _")
        for words in [] if strange else parts:
            has_begun = True
            for row in words if _are_digit_rows(words) else [words]:
                yield number, [int(tile) if tile.isdigit() else 0 for tile in row]


def _joined(bracketed: re.Match[str]) -> str:
    """A row in brackets on one line, with its line ends moved behind it."""
    text = bracketed[0]
    is_one_row = all(len(_WORD.findall(line)) < 2 for line in text.splitlines())
    return text.replace("\n", " ") + "\n" * text.count("\n") if is_one_row else text


def _are_digit_rows(words: Sequence[str]) -> bool:
    """Whether these are like `867254301` or `867 254 301`, with no space between tiles."""
    return sum(map(len, words)) <= 10 and (len(words) == 1 or min(map(len, words)) >= 3)


def draw(tiles: Sequence[int], columns: int) -> list[str]:
    """The lines of a board."""
    width = len(str(len(tiles) - 1))
    words = [f"{tile or '_':>{width}}" for tile in tiles]
    return [" ".join(words[first : first + columns]) for first in range(0, len(words), columns)]
