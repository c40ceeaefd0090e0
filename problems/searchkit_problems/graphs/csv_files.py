"""CSV files of edges, of nodes and of queries. The columns of GMNS are among those known."""

import contextlib
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import Any

import numpy as np

from searchkit import InputError
from searchkit.toolkit import DelimitedText, brief, located, warn
from searchkit_problems.graphs.edges import Edges

_ENDS = {
    "from": [
        "from", "source", "fromnodeid", "fromnode", "fromid", "sourceid", "sourcenode", "src", "u",
        "tail", "start", "origin", "node1", "anode",
    ],
    "to": [
        "to", "target", "tonodeid", "tonode", "toid", "targetid", "targetnode", "dst", "dest", "v",
        "head", "end", "goal", "destination", "node2", "bnode",
    ],
}  # fmt: skip
_COSTS = [
    "cost", "weight", "length", "distance", "dist", "time", "traveltime", "duration", "km", "miles",
    "minutes",
]  # fmt: skip
_LONGITUDE, _LATITUDE = ["longitude", "lon", "lng", "long"], ["latitude", "lat"]
_NODE = {
    "node": ["nodeid", "id", "node", "osmid", "name", "city", "label"],
    "x": [*_LONGITUDE, "xcoord", "x", "easting"],
    "y": [*_LATITUDE, "ycoord", "y", "northing"],
}
_TRUTH = dict.fromkeys(["1", "1.0", "true", "yes"], True) | dict.fromkeys(
    ["0", "0.0", "false", "no"], False
)
_TITLE_LINES = 30


class _Table:
    """The rows under the header. With no header, the columns are the roles in their order."""

    def __init__(
        self, text: str, roles: Mapping[str, Sequence[str]], widths: Sequence[int]
    ) -> None:
        self.text = DelimitedText(text)
        rows = self.text.rows()
        top = list(islice(rows, _TITLE_LINES))
        self.titles: list[str] = []
        for place, (_, cells) in enumerate(top):
            keys = list(map(_key, cells))
            found = {
                role: [keys.index(k) for k in known if k in keys] for role, known in roles.items()
            }
            if all(found.values()):
                self.titles, self.rows = cells, chain(top[place + 1 :], rows)
                self.columns = {role: places[0] for role, places in found.items()}
                return
        while top and len(_filled(top[0][1])) < min(widths):
            del top[0]
        first = _filled(top[0][1]) if top else []
        if (
            len(first) not in widths
            or not all(map(self._is_number, first[2:]))
            or self._is_header(top)
        ):
            wanted = " and ".join(f"'{known[0]}'" for known in roles.values())
            raise InputError(f"no row names the columns; begin with a header that has {wanted}")
        self.rows, self.columns = chain(top, rows), {role: n for n, role in enumerate(roles)}

    def _is_number(self, cell: str) -> bool:
        with contextlib.suppress(InputError):
            self.text.number(cell)
            return True
        return False

    def _is_header(self, top: Sequence[tuple[int, list[str]]]) -> bool:
        numeric = [all(map(self._is_number, _filled(cells))) for _, cells in top]
        return len(top) > 2 and not numeric[0] and all(numeric[1:])

    def find(self, keys: Sequence[str]) -> list[int]:
        return [n for key in keys for n, title in enumerate(self.titles) if _key(title) == key]

    def records(self, **more: int | None) -> Iterator[tuple[int, dict[str, str]]]:
        """Each line's number and its cells by role. Only those in `more` may be empty."""
        columns = self.columns | {role: n for role, n in more.items() if n is not None}
        width = len(self.titles) or max(columns.values()) + 1
        for line, cells in self.rows:
            if any(cells[width:]):
                raise InputError(
                    f"line {line} has {len(cells)} cells, not {width}; quote a name or a number "
                    f"that has {self.text.separator!r} in it"
                )
            if cells != self.titles:  # files that were joined repeat their header
                cells += [""] * (width - len(cells))
                for role, column in self.columns.items():
                    if not cells[column]:
                        raise InputError(f"line {line}: the cell for {role!r} is empty")
                yield line, {role: cells[column] for role, column in columns.items()}

    def number(self, line: int, cell: str) -> Any:
        try:
            return self.text.number(cell) if cell else None
        except InputError as error:
            raise InputError(f"line {line}: {error}") from None


def _key(title: str) -> str:
    """`From_Node ID` and `Length (m)` are `fromnodeid` and `length`."""
    return re.sub(r"[(\[].*|_(m|km|s|min|ft|mi)$|[\W_]", "", title.lower())


def _filled(cells: list[str]) -> list[str]:
    return cells[: max(n for n, cell in enumerate(cells) if cell) + 1]


def parse_edges(
    text: str, weight: str | None, directed: bool | None, nodes: Sequence[str]
) -> Edges:
    """Names stay text. If `nodes` is not empty, no others may occur."""
    table = _Table(text, _ENDS, [3])
    flags = [] if directed is not None else table.find(["directed", "oneway"])
    lines, triples, both_ways, known = [], [], [], set(nodes)
    columns = {"cost": _cost_column(table, weight), "flag": next(iter(flags), None)}
    for line, cells in table.records(**columns):
        for name in cells["from"], cells["to"]:
            if known and name not in known:
                raise InputError(f"line {line}: unknown node {name}; the file of nodes lacks it")
        flag = cells.get("flag", "").lower()
        if flag and flag not in _TRUTH:
            raise InputError(
                f"line {line}: {table.titles[flags[0]]} is {brief(flag)}, not true or false"
            )
        lines.append(line)
        triples.append((cells["from"], cells["to"], table.number(line, cells["cost"])))
        both_ways.append(not _TRUTH.get(flag, directed is not False))
    if not triples:
        raise InputError("there is no edge")
    spellings: dict[str, str] = {}
    for name in dict.fromkeys(end for triple in triples for end in triple[:2]):
        if (other := spellings.setdefault(name.casefold(), name)) != name and len(name) > 2:
            warn(f"{other} and {name} differ only in letter case, and are taken as two nodes")
            break
    return Edges.named(
        triples, nodes, both_ways=np.array(both_ways), place=lambda n: f"line {lines[n]}: "
    )


def _cost_column(table: _Table, weight: str | None) -> int:
    if not table.titles:
        return 2
    others = [
        n for n, title in enumerate(table.titles) if title and n not in table.columns.values()
    ]
    if weight is not None:
        exact = [n for n in others if table.titles[n].lower() == weight.lower()]
        found = exact or table.find([_key(weight)])
    else:
        found = table.find(_COSTS[:2]) or table.find(_COSTS)
    if len(found) != 1:
        offered = ", ".join(table.titles[n] for n in found or others) or "none"
        fault = "several columns could be" if found else f"no column is {weight or 'known as'}"
        raise InputError(f"{fault} the cost; choose weight= (--weight-from) from: {offered}")
    return found[0]


def parse_nodes(text: str) -> tuple[dict[str, tuple[float, float]], bool]:
    """Each node's point, and whether they are geographic."""
    table = _Table(text, _NODE, [3])
    points: dict[str, tuple[float, float]] = {}
    for line, cells in table.records():
        point = table.number(line, cells["x"]), table.number(line, cells["y"])
        if points.setdefault(cells["node"], point) != point:
            raise InputError(f"line {line}: node {cells['node']} is already at another place")
    if not points:
        raise InputError("there is no node")
    title = _key(table.titles[table.columns["x"]]) if table.titles else ""
    values = np.array(list(points.values()), float)
    # GMNS leaves the units open. A small area far from the origin, within the range, is degrees.
    is_degrees = 5 * np.ptp(values, axis=0).max() < abs(values).max() <= 180 and (values % 1).any()
    return points, title in _LONGITUDE or (title == "xcoord" and bool(is_degrees))


def parse_pairs(text: str) -> Iterator[tuple[int, str, str, float | None]]:
    """Each query's line, its start, its goal, and the cost that it states, if any."""
    table = _Table(text, _ENDS, [2, 3])
    stated = next(iter(table.find(_COSTS)), None) if table.titles else 2
    for line, cells in table.records(cost=stated):
        with located(f"line {line}"):
            cost = table.text.number(cells["cost"]) if cells.get("cost") else None
        yield line, cells["from"], cells["to"], cost
