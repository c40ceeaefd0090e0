"""Alignment on the command line."""

from collections.abc import Sequence

import attrs
import click

import searchkit as sk
from searchkit.cli import Instance, Pack, Run
from searchkit_problems.alignment import fasta
from searchkit_problems.alignment.problem import Alignment, random_families

_LINE = 60


@attrs.frozen(kw_only=True)
class AlignmentPack(Pack):
    """Multiple sequence alignment, by the sum of pairs.

    INPUT is a FASTA file, or random:COUNT.

    Heuristics: pairwise.
    """

    options = (
        click.Option(["--matrix"], metavar="NAME", help="By default BLOSUM62, or NUC.4.4 for DNA."),
        click.Option(["--gap"], default=8.0, show_default=True, help="For each gap's position."),
        click.Option(
            ["--fasta", "output"],
            type=click.Path(writable=True),
            metavar="FILE",
            help="Write the alignment there.",
        ),
        click.Option(["--sequences"], default=3, show_default=True, help="Of random families."),
        click.Option(["--length"], default=40, show_default=True, help="Of random sequences."),
    )

    matrix: str | None
    gap: float
    output: str | None
    sequences: int
    length: int

    def read(self, source: str) -> Sequence[Instance]:
        return [Instance(source, fasta.read(source, self.matrix, self.gap))]

    def random(self, count: int, seed: int) -> Sequence[sk.Problem]:
        if self.output and count > 1:
            raise sk.InputError("--fasta is for a single family")
        scoring = {"matrix": self.matrix, "gap": self.gap}
        return random_families(count, self.sequences, self.length, seed=seed, **scoring)

    def show(self, run: Run) -> str:
        problem, result = run.problem, run.result
        assert isinstance(problem, Alignment)
        if result.actions is None:
            return ""
        rows = [(name[:30], row) for name, row in problem.rows(result).items()]
        width = max(len(name) for name, _ in rows)
        lines = [f"{self.show_in_row(run)}, by {problem.matrix} with gaps of {problem.gap:g}"]
        for first in range(0, len(result.actions), _LINE):
            lines += [f"{name:{width}}  {row[first : first + _LINE]}" for name, row in rows]
            lines.append("")
        return "\n".join(lines).rstrip()

    def show_in_row(self, run: Run) -> str:
        assert isinstance(run.problem, Alignment)
        return "" if run.result.cost is None else f"score {run.problem.score(run.result):.10g}"

    def details(self, run: Run) -> dict[str, object]:
        assert isinstance(run.problem, Alignment)
        if run.result.cost is None:
            return {}
        return {"score": run.problem.score(run.result), "rows": run.problem.rows(run.result)}

    def finish(self, runs: Sequence[Run]) -> None:
        solved = [run for run in runs if run.result.cost is not None]
        if self.output and solved:
            best = min(solved, key=lambda run: run.result.cost or 0)
            assert isinstance(best.problem, Alignment)
            fasta.write(self.output, best.problem.rows(best.result))
