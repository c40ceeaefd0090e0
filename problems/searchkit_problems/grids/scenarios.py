"""Moving AI scenario files."""

import re
from collections.abc import Callable
from os import PathLike
from typing import NamedTuple, TypeVar

from searchkit import InputError
from searchkit.toolkit import DelimitedText, located, read_text
from searchkit_problems.grids.terrain import Cell

Query = TypeVar("Query")
LARGEST_FILE = 200_000_000
_COLUMNS = "bucket, map, width, height, start x, start y, goal x, goal y, length"


class Scenario(NamedTuple):
    """A query, with cells as (row, column), and the length and map shape that its line states."""

    start: Cell
    goal: Cell
    length: float
    shape: tuple[int, int]
    line: int


def read_scenarios(path: str | PathLike[str]) -> list[Scenario]:
    """The queries of a `.scen` file."""
    return read_queries(path, LARGEST_FILE, _scenario, _COLUMNS)


def read_queries(
    path: str | PathLike[str],
    most_bytes: int,
    parse: Callable[[DelimitedText, int, list[str]], Query],
    columns: str,
) -> list[Query]:
    """What `parse` makes of each line, from the first that begins with a bucket's number."""
    table = DelimitedText(read_text(path, most_bytes))
    scenarios: list[Query] = []
    with located(str(path)):
        for line, row in table.rows():
            cells = " ".join(row).split()
            if scenarios or cells[0].isdigit():
                with located(f"line {line}"):
                    scenarios.append(parse(table, line, cells))
        if not scenarios:
            raise InputError(f"there is no scenario; a line has {columns}")
    return scenarios


def _scenario(table: DelimitedText, line: int, cells: list[str]) -> Scenario:
    if len(cells) < 9 or not all(re.fullmatch("[0-9]{1,10}", cell) for cell in cells[-7:-1]):
        raise InputError(f"a scenario has {_COLUMNS}")
    width, height, start_x, start_y, goal_x, goal_y = map(int, cells[-7:-1])
    if not (length := table.number(cells[-1])) >= 0:
        raise InputError(f"the length is {cells[-1]}")
    return Scenario((start_y, start_x), (goal_y, goal_x), length, (height, width), line)
