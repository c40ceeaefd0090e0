"""Word lattices on the command line."""

from collections.abc import Sequence

import attrs
import click

import searchkit as sk
from searchkit.cli import Instance, Pack, Run
from searchkit_problems.decoding import slf
from searchkit_problems.decoding.lattice import MOST_SENTENCES, Lattice, Sentence, random_lattices


@attrs.frozen(kw_only=True)
class DecodingPack(Pack):
    """The best sentences in a word lattice.

    INPUT is a file in HTK's Standard Lattice Format, or random:COUNT.

    Heuristics: completion.
    """

    options = (
        click.Option(["--best"], type=click.IntRange(1, MOST_SENTENCES), help="List so many."),
        click.Option(["--lm-scale"], type=float, help="By default the header's lmscale, or 1."),
        click.Option(["--word-penalty"], type=float, help="By default wdpenalty, or 0."),
        click.Option(["--acoustic-scale"], type=float, help="By default acscale, or 1."),
        click.Option(["--length"], default=50, show_default=True, help="Of random ones, in nodes."),
    )

    best: int | None
    lm_scale: float | None
    word_penalty: float | None
    acoustic_scale: float | None
    length: int

    def read(self, source: str) -> Sequence[Instance]:
        scales = {"lm_scale": self.lm_scale, "acoustic_scale": self.acoustic_scale}
        return [Instance(source, slf.read(source, word_penalty=self.word_penalty, **scales))]

    def random(self, count: int, seed: int) -> Sequence[sk.Problem]:
        return random_lattices(count, self.length, seed=seed)

    def show(self, run: Run) -> str:
        return "\n".join(f"{score:12.3f}  {' '.join(words)}" for words, score in self._listed(run))

    def show_in_row(self, run: Run) -> str:
        return " | ".join(" ".join(words) for words, _ in self._listed(run))

    def details(self, run: Run) -> dict[str, object]:
        return {"sentences": [sentence._asdict() for sentence in self._listed(run)]}

    def _listed(self, run: Run) -> list[Sentence]:
        assert isinstance(run.problem, Lattice)
        if run.result.cost is None:
            return []
        if self.best:
            return run.problem.best(self.best, engine=run.result.engine)
        return [run.problem.sentence(run.result)]
