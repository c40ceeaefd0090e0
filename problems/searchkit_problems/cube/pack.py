"""Cubes on the command line."""

import re
from collections.abc import Sequence

import attrs
import click

import searchkit as sk
from searchkit.cli import Instance, Pack, Plan, Run
from searchkit_problems.cube.puzzle import Cube, random_cubes
from searchkit_problems.cube.text import letters_in
from searchkit_problems.cube.turns import METRICS

_PROBE = 2_000_000  # expansions with the small tables, to see whether Korf's are needed


@attrs.frozen(kw_only=True)
class CubePack(Pack):
    """Rubik's cube, in the fewest turns.

    INPUT is a scramble such as "R U2 F'"; the 54 or 24 facelets of U, R, F, D, L and B, in any six
    letters; or random:COUNT.

    Heuristics: korf (173 MB of tables), corners, small.
    """

    options = (
        click.Option(
            ["--size"], type=int, metavar="[2|3]", help="Of a scrambled cube; by default 3."
        ),
        click.Option(["--metric"], type=click.Choice(METRICS), default="half", show_default=True),
        click.Option(["--turns"], default=12, show_default=True, help="Of random scrambles."),
    )

    size: int | None
    metric: str
    turns: int

    def read(self, source: str) -> Sequence[Instance]:
        # A long run of letters is no scramble, unless it has a 2 or a prime.
        letters = letters_in(source)
        is_plain = letters.isalnum() and not (set(letters) <= {*"URFDLB2"} and "2" in letters)
        is_run = re.search(r"\w{3}", source) or not set(letters) <= {*"URFDLB"}
        if not (is_plain and is_run and len(letters) >= 20):
            return [Instance(source, Cube.from_scramble(source, self._size, self.metric))]
        cube = Cube.from_facelets(source, self.metric)
        if self.size not in (None, cube.size):
            raise sk.InputError(f"--size is {self.size}, and the facelets are of size {cube.size}")
        return [Instance(source, cube)]

    def random(self, count: int, seed: int) -> Sequence[sk.Problem]:
        return random_cubes(count, self.turns, self._size, self.metric, seed=seed)

    @property
    def _size(self) -> int:
        return 3 if self.size is None else self.size

    def plan(self, instances: Sequence[Instance]) -> Plan:
        left = _PROBE
        for instance in instances:
            result = sk.ida_star(instance.problem, "small", max_expanded=left)
            if result.cost is None:
                return Plan("ida-star")
            left -= result.stats.expanded
        return Plan("ida-star", "small")

    def algorithm(self, instances: Sequence[Instance]) -> str:
        return "ida-star"

    def show(self, run: Run) -> str:
        return " ".join(run.result.actions or ())

    show_in_row = show
