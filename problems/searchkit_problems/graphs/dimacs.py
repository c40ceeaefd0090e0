"""The `.gr` and `.co` files of the ninth DIMACS challenge."""

import contextlib
import io
import re
import warnings
from collections.abc import Callable
from itertools import islice
from typing import Any

import numpy as np

from searchkit import InputError
from searchkit.toolkit import brief
from searchkit_problems.graphs.edges import MOST_NODES, Edges

_FORMS = {"a": "a FROM TO COST", "v": "v NODE X Y"}


def parse_arcs(text: str) -> Edges:
    """Nodes count from 1, or from 0 in a file that has a node 0."""
    (tails, heads, costs), sizes, place = _records(text, "a")
    low, high = np.minimum(tails, heads), np.maximum(tails, heads)
    base = int(low.min() > 0) if len(low) else 1
    count = sizes[0] if sizes else min(int(high.max()) + 1 - base, MOST_NODES)
    if (is_bad := (low < 0) | (high >= count + base)).any():
        arc = int(is_bad.argmax())
        node = low[arc] if low[arc] < 0 else high[arc]
        raise InputError(f"{place(arc)}unknown node {node}; they are {base} to {count + base - 1}")
    if sizes[1:] and sizes[1] != len(tails):
        raise InputError(f"the 'p' line promises {sizes[1]:,} arcs, and there are {len(tails):,}")
    names = range(base, base + count)
    return Edges(names=names, tails=tails - base, heads=heads - base, costs=costs, place=place)


def parse_points(text: str, names: Any) -> tuple[Any, bool]:
    """The points, and whether they are geographic: the files hold millionths of a degree."""
    (nodes, *axes), _, place = _records(text, "v")
    if not isinstance(names, range):
        raise InputError("DIMACS coordinates are for a DIMACS graph")
    if (is_bad := (nodes < names.start) | (nodes >= names.stop)).any():
        raise InputError(f"{place(int(is_bad.argmax()))}unknown node {nodes[is_bad.argmax()]}")
    points = np.full((len(names), 2), np.nan)
    points[nodes - names.start] = np.stack(axes, axis=1)
    sizes = abs(points[nodes - names.start])
    sizes = sizes[np.isfinite(sizes).all(axis=1)]  # the graph refuses the others
    extent = np.ptp(sizes, axis=0).max() if len(sizes) else 0
    geographic = bool(len(sizes) and 2e6 < sizes.max() <= 180e6 and extent < 0.6 * sizes.max())
    return points / 1e6 if geographic else points, geographic


def _records(text: str, letter: str) -> tuple[list[Any], list[int], Callable[[int], str]]:
    """Three columns, the sizes on the `p` line, and what places a record."""
    begins = re.compile(rf"^[ \t]*{letter}[ \t]+[-\d]", re.MULTILINE | re.IGNORECASE)
    first = begins.search(text)
    offset = first.start() if first else len(text)
    problem = re.search(
        r"^[ \t]*p(?:[ \t]+[a-z]+)+((?:[ \t]+\d{1,18})+)\s*$", text[:offset], re.I | re.M
    )
    sizes = list(map(int, problem[1].split())) if problem else []
    if not first and not sizes:
        raise InputError(f"there is no line '{_FORMS[letter]}'")
    if sizes and sizes[0] > MOST_NODES:
        raise InputError(f"the 'p' line promises {sizes[0]:,} nodes; the limit is {MOST_NODES:,}")

    def place(record: int) -> str:
        start = next(islice(begins.finditer(text), record, None)).start()
        return f"line {text.count(chr(10), 0, start) + 1}: "

    for kind in np.int64, float:
        form = [
            ("letter", "S2"),
            ("0", np.int64),
            ("1", kind if letter == "v" else np.int64),
            ("2", kind),
        ]
        with contextlib.suppress(ValueError), warnings.catch_warnings(action="ignore"):
            body = io.StringIO(text[offset:].lower())
            table = np.loadtxt(body, form, comments="c", ndmin=1)
            if (table["letter"] == letter.encode()).all():
                return [table[column] for column in "012"], sizes, place
    raise _mistake(text, offset, letter)


def _mistake(text: str, offset: int, letter: str) -> InputError:
    real = r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?|inf|nan"
    second = real if letter == "v" else r"-?\d{1,18}"
    good = re.compile(
        rf"\s*({letter}\s+-?\d{{1,18}}\s+({second})\s+({real})\s*)?(c.*)?", re.A | re.I
    )
    for number, line in enumerate(text[offset:].split("\n"), text.count("\n", 0, offset) + 1):
        if not good.fullmatch(line):
            return InputError(f"line {number}: {brief(line.strip())} is not '{_FORMS[letter]}'")
    return InputError(f"some line is not '{_FORMS[letter]}'")
