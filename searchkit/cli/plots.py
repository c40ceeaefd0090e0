"""`--plot`: a panel for each search, on one colour scale."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from searchkit.cli.output import show_cost, show_status
from searchkit.cli.packs import Instance, Pack, Run
from searchkit.errors import InputError
from searchkit.support.extras import require
from searchkit.support.files import save_picture

COLOURS = "viridis"
_FORMATS = (".png", ".pdf", ".svg", ".jpg")
_PANEL = 5.5  # inches


def check(file: str | None, instances: Sequence[Instance]) -> None:
    """Refuse before the search what would fail after it."""
    if file is None:
        return
    require("matplotlib", "--plot")
    if len(instances) > 1:
        raise InputError(f"--plot draws one instance, and here there are {len(instances):,}")
    if Path(file).suffix.lower() not in _FORMATS:
        raise InputError(f"--plot needs a file that ends in {', '.join(_FORMATS)}")
    if not Path(file).parent.is_dir():
        raise InputError(f"--plot: there is no folder {Path(file).parent}")


def save(pack: Pack, runs: Sequence[Run], file: str) -> None:
    columns = len(runs) if len(runs) <= 3 else math.ceil(math.sqrt(len(runs)))
    rows = math.ceil(len(runs) / columns)
    figure = require("matplotlib.figure", "--plot").Figure(layout="compressed")
    panels = [figure.add_subplot(rows, columns, number + 1) for number in range(len(runs))]
    drawn = [pack.draw(run, axes) for run, axes in zip(runs, panels, strict=True)]
    for run, axes in zip(runs, panels, strict=True):
        result = run.result
        cost = (
            show_status(result.status)
            if result.cost is None
            else f"cost {show_cost(result.cost, 6)}"
        )
        title = f"{run.title}\n{cost}, {result.stats.expanded:,} expanded"
        axes.set_title(title, fontsize=11, parse_math=False)
    coloured = [artist for artist in drawn if artist is not None and artist.norm.scaled()]
    if coloured:
        low = min(artist.norm.vmin for artist in coloured)
        high = max(artist.norm.vmax for artist in coloured)
        for artist in coloured:
            artist.set_clim(low, high if high > low * (1 + 1e-6) else low + 1)
        figure.colorbar(coloured[0], ax=panels, label="f = g + h of the expanded", shrink=0.8)
    panels[0].apply_aspect()
    box = panels[0].get_position().transformed(figure.transFigure)
    tallness = min(max(box.height / box.width, 0.3), 1.5)
    figure.set_size_inches(_PANEL * columns + 1.2, (_PANEL * tallness + 0.9) * rows)
    save_picture(figure, file, bbox_inches="tight")


def draw_route(axes: Any, path: Sequence[Any], starts: Sequence[Any], goals: Sequence[Any]) -> None:
    """A path and its ends, as points (x, y), in colours that stand out from viridis."""
    if path:
        for colour, width in ("white", 3.6), ("#d7191c", 1.8):
            axes.plot(*zip(*path, strict=True), color=colour, linewidth=width, zorder=3)
    for points, marker, size in (starts, "o", 70), (goals, "*", 190):
        style = {"facecolor": "white", "edgecolor": "black", "zorder": 4, "clip_on": False}
        axes.scatter(*zip(*points, strict=True), s=size, marker=marker, **style)
