"""A map, as an immutable snapshot."""

import functools
import hashlib
import math
import operator
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Self

import numpy as np

from searchkit import InputError
from searchkit.toolkit import brief, checked_pairs, ends_of, optimal_costs, settings, unknown
from searchkit_problems.grids import costs, drawing, sight, text
from searchkit_problems.grids.clusters import Clusters, built, sides_for
from searchkit_problems.grids.flow import FlowField
from searchkit_problems.grids.heuristics import METRICS
from searchkit_problems.grids.jumps import jumping
from searchkit_problems.grids.problem import GridProblem
from searchkit_problems.grids.terrain import Cell, Rules, Terrain, masks_of

ROOT_TWO = math.sqrt(2)


class Grid:
    """A rectangle of cells, and the rules for moving on it. Make one with `from_rows` or `read`.

    Nothing changes a grid, so threads can share it. Equal grids have the same `version`.

    Attributes:
        starts: The cells that its text marked with S.
        goals: Those marked with G.

    Examples:
        >>> import searchkit as sk
        >>> grid = Grid.from_rows(["S#G", "..."])
        >>> sk.astar(grid.problem()).actions
        ('down', 'right', 'right', 'up')
    """

    def __init__(self, terrain: Terrain, starts: tuple[Cell, ...], goals: tuple[Cell, ...]) -> None:
        self._terrain, self.starts, self.goals = terrain, starts, goals
        self._entry = terrain.square(terrain.costs)[1:-1, 1:-1]
        # By their sides: the clusters, and the states that have changed since they were built.
        self._clusters: dict[tuple[int, ...], tuple[Clusters, tuple[int, ...]]] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._terrain, self.starts, self.goals)

    @classmethod
    def from_rows(
        cls,
        rows: Any,
        moves: int = 4,
        *,
        corners: str = "avoid",
        diagonal_cost: float = ROOT_TWO,
        zero: str | None = None,
    ) -> Self:
        """A grid from strings, nested lists of entry costs, or a NumPy array. They are copied.

        Args:
            moves: 4 or 8.
            corners: A diagonal may pass no wall ("avoid"), one ("cut") or two ("squeeze").
            diagonal_cost: What a diagonal multiplies the entry cost by.
            zero: What 0 means, if it occurs: "wall", "free" (and the other value is a wall), or
                "cost". In a boolean mask False is a wall, unless this is "free".
        """
        return cls._of(_drawn(rows, zero), Rules.of(moves, corners, diagonal_cost))

    @classmethod
    def _of(cls, drawn: text.Drawn, rules: Rules) -> Self:
        bordered = np.ascontiguousarray(np.pad(drawn.costs, 1, constant_values=costs.WALL))
        terrain = Terrain(bordered, np.pad(masks_of(bordered, rules), 1), rules)
        return cls(terrain, drawn.starts, drawn.goals)

    @property
    def shape(self) -> tuple[int, int]:
        """The rows and the columns."""
        return self._entry.shape  # type: ignore[no-any-return]

    @property
    def moves(self) -> int:
        return self._terrain.rules.moves

    @property
    def corners(self) -> str:
        return self._terrain.rules.corners

    @property
    def diagonal_cost(self) -> float:
        return self._terrain.rules.diagonal_cost

    @property
    def costs(self) -> Any:
        """A new array of the entry costs, with infinity for a wall."""
        return np.where(self._entry < 0, np.inf, self._entry)

    @property
    def walls(self) -> Any:
        """A new boolean array."""
        return self._entry < 0

    @functools.cached_property
    def version(self) -> str:
        """A hash of the cells and the rules."""
        terrain = self._terrain
        about = self.shape, terrain.costs.dtype.str, self.moves, self.corners, self.diagonal_cost
        digest = hashlib.sha256(repr(about).encode())
        digest.update(terrain.costs)
        return digest.hexdigest()[:16]

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Grid) and self.version == other.version)

    def __hash__(self) -> int:
        return hash(self.version)

    def __repr__(self) -> str:
        return f"<Grid of {self.shape[0]} x {self.shape[1]}, {self.moves} moves>"

    def with_cells(self, changes: Mapping[Cell, float | str | None]) -> Self:
        """A new grid, with other entry costs in some cells. Infinity, None or "#" is a wall."""
        terrain = self._terrain
        if not changes:
            return self
        cells = [self._inside(cell, "cell") for cell in changes]
        given = [costs.number_of(v, *cell) for cell, v in zip(cells, changes.values(), strict=True)]
        new = costs.from_numbers(
            np.array([given]), "cost", lambda _, n: costs.cell_place(*cells[n])
        )
        entry = terrain.square(terrain.costs).astype(np.result_type(terrain.costs, new))
        rows, columns = np.array(cells).T + 1
        entry[rows, columns] = new[0]
        masks = terrain.square(terrain.masks).copy()
        top, left = max(rows.min() - 1, 1), max(columns.min() - 1, 1)
        near = entry[top - 1 : rows.max() + 3, left - 1 : columns.max() + 3]
        patch = masks_of(near, terrain.rules)
        masks[top : top + patch.shape[0], left : left + patch.shape[1]] = patch
        entry = entry if entry.dtype == np.int8 else costs.narrowest(entry)
        grid = type(self)(Terrain(entry, masks, terrain.rules), self.starts, self.goals)
        for sides, (clusters, changed) in list(self._clusters.items()):
            grid._clusters[sides] = clusters, (*changed, *map(terrain.state, cells))
        return grid

    def problem(
        self,
        start: Cell | None = None,
        goal: Cell | None = None,
        *,
        starts: Iterable[Cell] | None = None,
        goals: Iterable[Cell] | None = None,
        snap: bool = False,
    ) -> GridProblem:
        """A query between cells (row, column), by default those marked S and G.

        An end that is blocked or outside is an error. `snap` moves it to the nearest free cell.
        """
        first = ends_of("start", start, starts, self.starts)
        last = ends_of("goal", goal, goals, self.goals)
        return self._problem(
            [self._end(cell, "start", snap) for cell in first],
            [self._end(cell, "goal", snap) for cell in last],
        )

    def flow_field(self, goals: Cell | Iterable[Cell], *, snap: bool = False) -> FlowField:
        """Every cell's distance to the nearest of these cells, and its next step."""
        listed: list[Any] = list(goals)
        cells = [listed] if listed and not isinstance(listed[0], Iterable) else listed
        states = [self._end(cell, "goal", snap) for cell in ends_of("goal", None, cells)]
        return FlowField(self._problem(states, states))

    def distances(
        self,
        pairs: Iterable[tuple[Cell, Cell]],
        algorithm: str = "astar",
        *,
        snap: bool = False,
        threads: int = 1,
        progress: bool = False,
    ) -> Any:
        """The optimal cost for each (start, goal), as an array. Infinity means no path.

        `algorithm` is "astar", "jps" or "ucs". No path is made or replayed.
        """
        if algorithm not in ("astar", "jps", "ucs"):
            raise unknown("algorithm", algorithm, ("astar", "jps", "ucs"))
        states = checked_pairs(pairs, lambda cell, role: self._end(cell, role, snap))

        def make(start: int, goal: int) -> tuple[GridProblem, Any, Callable[[int], Any]]:
            first = self._problem([start], [goal])
            metric = METRICS[first.default_heuristic].bind(first)
            first = jumping(first) if algorithm == "jps" else first

            def aim(goal: int) -> tuple[GridProblem, Any]:
                return first._toward(goal), "zero" if algorithm == "ucs" else metric.toward(goal)

            return *aim(goal), aim

        with settings({"threads": threads, "progress": progress}):
            return optimal_costs(states, make)

    def sees(self, cell: Cell, other: Cell) -> bool:
        """Whether the straight line between two cells' centres is free, by the corner policy."""
        first, last = (self._terrain.state(self._inside(end, "cell")) for end in (cell, other))
        lines = sight.Sight.of(self._terrain)
        return not lines.is_wall(first) and lines.is_clear(first, last)

    def smooth(self, path: Iterable[Cell]) -> sight.Waypoints:
        """Some of a path's cells, joined by straight lines. Free cells must all cost the same."""
        sight.require_even(self._terrain, "smoothing")
        states = [self._terrain.state(self._inside(cell, "cell")) for cell in path or ()]
        if not states:
            raise InputError("there is no path to smooth")
        return sight.pulled_tight(self._terrain, states)

    def clusters(
        self, size: int = 16, levels: int | None = None, *, threads: int = 1, progress: bool = False
    ) -> Clusters:
        """Prepare for `hpa_star`, once. After `with_cells`, only what was touched is built again.

        Args:
            size: The side of a cluster, in cells. Each further level's is four times as long.
            levels: By default up to three, as the map's size suggests.
        """
        sides = sides_for(self.shape, size, levels)
        clusters, changed = self._clusters.get(sides, (None, ()))
        if clusters is None or changed:
            with settings({"threads": threads, "progress": progress}):
                clusters = built(self._terrain, sides, clusters, changed)
            self._clusters[sides] = clusters, ()
        return clusters

    def draw(self, axes: Any) -> None:
        """Draw the map on Matplotlib's axes, with columns as x and rows as y."""
        drawing.draw_map(self._terrain, axes)

    def _problem(self, starts: Iterable[int], goals: Iterable[int]) -> GridProblem:
        return GridProblem(self, tuple(starts), np.array(sorted(set(goals))), self._terrain)

    def _inside(self, given: Any, role: str) -> Cell:
        row, column = _cell(given, role)
        height, width = self.shape
        if not (0 <= row < height and 0 <= column < width):
            hint = "; cells are (row, column)" * (0 <= column < height and 0 <= row < width)
            raise InputError(f"{role} {row, column} is outside the {height} x {width} grid{hint}")
        return row, column

    def _end(self, given: Any, role: str, snap: bool) -> int:
        cell = self._nearest_free(_cell(given, role)) if snap else self._inside(given, role)
        if self._entry[cell] < 0:
            raise InputError(f"{role} {cell} is blocked; snap moves it to the nearest free cell")
        return self._terrain.state(cell)

    def _nearest_free(self, cell: Cell) -> Cell:
        """Look in ever larger squares, until no cell outside one could be nearer."""
        centre = np.clip(np.array(cell, float), 0, np.array(self.shape) - 1).astype(int)
        away, radius = (centre - np.array(cell, float)).clip(-1e9, 1e9), 0
        while True:
            top, left = corner = np.maximum(centre - radius, 0)
            near = self._entry[top : centre[0] + radius + 1, left : centre[1] + radius + 1]
            steps = np.argwhere(near >= 0) + corner - centre
            excess = (steps * (steps + 2 * away)).sum(axis=1)  # in squared distance, over centre's
            is_all = radius >= max(self.shape)
            if len(steps) and (is_all or excess.min() < (radius + 1) ** 2):
                return tuple((centre + steps[excess.argmin()]).tolist())
            if is_all:
                raise InputError("the grid has no free cell")
            radius = 2 * radius + 1


def _cell(given: Any, role: str) -> Cell:
    try:
        row, column = given
        return operator.index(row), operator.index(column)
    except (TypeError, ValueError):
        raise InputError(f"a {role} is two integers (row, column), not {brief(given)}") from None


def _drawn(rows: Any, zero: str | None) -> text.Drawn:
    if isinstance(rows, str):
        return text.parse_letters(text.numbered(rows), zero)
    if hasattr(rows, "__array__") and np.asarray(rows).dtype.kind not in "OU":
        if np.ma.is_masked(rows):
            rows = np.ma.filled(rows.astype(float), np.inf)
        return text.Drawn(costs.from_numbers(np.asarray(rows), zero))
    if not isinstance(rows, Iterable):
        raise InputError(f"a grid is a list of rows, not {brief(rows)}")
    rows = np.asarray(rows).tolist() if hasattr(rows, "__array__") else list(rows)
    if rows and all(map(_is_letters, rows)):
        lines = [(f"row {number}", "".join(row)) for number, row in enumerate(rows)]
        return text.parse_rows(lines, zero)
    return text.Drawn(costs.from_numbers(costs.from_lists(rows), zero))


def _is_letters(row: Any) -> bool:
    return isinstance(row, str) or (
        isinstance(row, Iterable) and all(isinstance(cell, str) and len(cell) == 1 for cell in row)
    )
