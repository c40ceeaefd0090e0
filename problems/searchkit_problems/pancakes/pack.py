"""Pancakes on the command line."""

from collections.abc import Sequence

import attrs
import click

import searchkit as sk
from searchkit.cli import Instance, Pack, Run
from searchkit_problems.pancakes.heavy import HeavyPancakes
from searchkit_problems.pancakes.stack import Pancakes, random_stacks


@attrs.frozen(kw_only=True)
class PancakePack(Pack):
    """Sort a stack by flipping its top.

    INPUT is the sizes from the top, such as "3 1 2", or random:COUNT. A negative size has its
    burnt side up; write -- before a stack that begins with one.

    Heuristics: gap, pdb, pdb-max, and with --heavy, heavy-gap.
    """

    options = (
        click.Option(["--burnt"], is_flag=True, help="Each pancake has a side that must end down."),
        click.Option(["--size"], default=10, show_default=True, help="Of random stacks."),
        click.Option(["--heavy"], is_flag=True, help="A flip costs the larger of its two ends."),
    )

    burnt: bool
    size: int
    heavy: bool = False

    def read(self, source: str) -> Sequence[Instance]:
        return [Instance(source, self._weighed(Pancakes.from_stack(source, self.burnt)))]

    def random(self, count: int, seed: int) -> Sequence[sk.Problem]:
        return [*map(self._weighed, random_stacks(count, self.size, burnt=self.burnt, seed=seed))]

    def _weighed(self, stack: Pancakes) -> Pancakes:
        return HeavyPancakes.like(stack) if self.heavy else stack

    def algorithm(self, instances: Sequence[Instance]) -> str:
        return "ida-star"

    def show(self, run: Run) -> str:
        path, counts = run.result.path or (), run.result.actions or ()
        titles = ["start", *(f"flip {count}" for count in counts)]
        steps = zip(titles, path, strict=False)
        return "\n".join(f"{title:>8}: {' '.join(map(str, stack))}" for title, stack in steps)

    def show_in_row(self, run: Run) -> str:
        return " ".join(map(str, run.result.actions or ()))
