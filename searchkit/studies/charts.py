"""A study's plots."""

from collections.abc import Sequence
from typing import Any

from searchkit.errors import InputError, unknown
from searchkit.studies.markup import one_line
from searchkit.studies.measures import solved
from searchkit.support.extras import require

KINDS = ("cactus", "scatter", "depth")
_COLOURS = (
    "#0072b2",
    "#d55e00",
    "#009e73",
    "#cc79a7",
    "#e69f00",
    "#56b4e9",
    "#555555",
)  # Okabe, Ito
_MARKERS = "osD^vP<X"


def plot(frame: Any, kind: str, measure: str, methods: Sequence[str] | None) -> Any:
    if kind not in KINDS:
        raise unknown("plot", kind, KINDS)
    table = solved(frame, measure).astype(float).clip(lower=1e-6 if measure == "seconds" else 1)
    for method in methods or ():
        if method not in table:
            raise unknown("method", method, table.columns)
    table = table[list(methods)] if methods else table
    figure = require("matplotlib.figure", "a plot").Figure((6.4, 4.6), layout="constrained")
    axes = figure.add_subplot()
    axes.grid(color="#e4e4e4")
    axes.set_axisbelow(True)
    axes.spines[["top", "right"]].set_visible(False)
    if kind == "scatter":
        _scatter(axes, table, measure)
        return figure
    for number, method in enumerate(table):
        style = {"color": _COLOURS[number % 7], "marker": _MARKERS[number % 8], "markersize": 4}
        if kind == "cactus":
            values = sorted(table[method].dropna())
            axes.plot(range(1, len(values) + 1), values, markevery=len(values) // 12 + 1, **style)
        else:
            depths = solved(frame, "steps").min(axis=1).round()
            width = max(1, (depths.max() - depths.min()) // 30 if depths.notna().any() else 1)
            groups = table[method].groupby(depths // width * width)
            means = groups.mean().where(groups.count() == groups.size())
            axes.plot(means.index, means, **style)
    axes.set(xlabel="instances solved" if kind == "cactus" else "steps in the solution")
    axes.set(ylabel=measure if kind == "cactus" else f"mean {measure}, where all were solved")
    if any(line.get_ydata().size and max(line.get_ydata() > 0) for line in axes.lines):
        axes.set_yscale("log")
    axes.locator_params("x", integer=True)
    axes.legend(axes.lines, [_text(f" {method}") for method in table], frameon=False)
    return figure


def _scatter(axes: Any, table: Any, measure: str) -> None:
    if len(table.columns) < 2:
        raise InputError("a scatter plot needs two methods")
    pair = table.iloc[:, :2]
    known = pair.stack().dropna()
    low, high = (known.min() / 1.5, known.max() * 1.5) if len(known) else (1, 10)
    edge = high * (high / low) ** 0.06
    is_solved = pair.notna().all(axis=1)
    axes.plot([low, edge], [low, edge], color="#999999", linewidth=1)
    axes.scatter(*pair[is_solved].T.values, 16, _COLOURS[0], alpha=0.6, linewidths=0)
    if not is_solved.all():
        points = pair[~is_solved].fillna(edge).T.values
        axes.scatter(
            *points, 30, _COLOURS[1], marker="x", clip_on=False, label="unsolved, on the edge"
        )
        axes.legend(frameon=False, loc="lower right")
    axes.spines[["top", "right"]].set(visible=True, color="#bbbbbb")
    axes.set(xscale="log", yscale="log", xlim=(low, edge), ylim=(low, edge), aspect=1)
    axes.set(
        xlabel=_text(f"{measure}: {pair.columns[0]}"), ylabel=_text(f"{measure}: {pair.columns[1]}")
    )


def _text(name: str) -> str:
    return one_line(name).replace("$", r"\$")
