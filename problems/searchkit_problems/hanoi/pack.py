"""The Towers of Hanoi on the command line."""

import re
from collections.abc import Sequence

import attrs
import click

import searchkit as sk
from searchkit.cli import Instance, Pack, Run
from searchkit.toolkit import brief
from searchkit_problems.hanoi.towers import Hanoi, PatternDatabase, random_towers


@attrs.frozen(kw_only=True)
class HanoiPack(Pack):
    """Move every disc to the last peg, never onto a smaller one.

    INPUT is the number of discs on the first peg; the discs of each peg from the bottom, such as
    "3 1/2//"; or random:COUNT.

    Heuristics: pdb, or pdb:SIZE for groups of so many discs.
    """

    options = (
        click.Option(["--pegs"], type=int, metavar="[3|4]", help="By default 3."),
        click.Option(["--discs"], default=8, show_default=True, help="Of random positions."),
    )

    pegs: int | None
    discs: int

    def read(self, source: str) -> Sequence[Instance]:
        if re.fullmatch(r"\s*\d{1,4}\s*", source):
            return [Instance(source, Hanoi.tower(int(source), self._pegs))]
        if not re.fullmatch(r"(\d{1,4}\b|[\s,/|])+", source):
            raise sk.InputError(
                f'write a number of discs, or pegs as "3 1/2/", not {brief(source)}'
            )
        piles = [list(map(int, re.findall(r"\d+", peg))) for peg in re.split("[/|]", source)]
        if self.pegs not in (None, len(piles)):
            raise sk.InputError(f"--pegs is {self.pegs}, and the position has {len(piles)}")
        return [Instance(source, Hanoi.from_pegs(piles))]

    def random(self, count: int, seed: int) -> Sequence[sk.Problem]:
        return random_towers(count, self.discs, self._pegs, seed=seed)

    @property
    def _pegs(self) -> int:
        return 3 if self.pegs is None else self.pegs

    def heuristic(self, name: str) -> sk.Heuristic | str:
        found = re.fullmatch(r"pdb[:-](\d{1,4})", name.lower())
        return PatternDatabase(int(found[1])) if found else name

    def show(self, run: Run) -> str:
        return click.wrap_text(" ".join(run.result.actions or ()), 100)
