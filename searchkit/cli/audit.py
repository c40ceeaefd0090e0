"""`searchkit audit`."""

import json
import sys
from collections.abc import Sequence
from typing import Any

import attrs
import click

from searchkit.analysis.audit import PROPERTIES, audit_named
from searchkit.cli import output
from searchkit.cli.methods import ENGINE_OPTION, HEURISTIC_OPTION, heuristic_named
from searchkit.cli.output import Exit
from searchkit.cli.pack_files import refuse_files
from searchkit.cli.packs import Instance, Pack, Verb


def _audit(
    pack: Pack,
    instances: Sequence[Instance],
    heuristics: Sequence[str],
    as_json: bool,
    **options: Any,
) -> int:
    """Check heuristics (-H) against true distances, and the problem against itself."""
    refuse_files(pack, "audit")
    status = Exit.OK
    for instance in instances:
        chosen = (heuristic_named(name, pack, instance.problem) for name in heuristics or [""])
        named = {name or "default": heuristic for name, heuristic in chosen}
        report = audit_named(instance.problem, named, progress=sys.stderr.isatty(), **options)
        if as_json:
            names = "passed", "admissible", "consistent", "zero_at_goals"
            verdicts = {name: getattr(report, name) for name in names}
            fields = {"instance": instance.name, **verdicts, **attrs.asdict(report, recurse=False)}
            click.echo(json.dumps(output.plain(fields)))
        else:
            click.echo(f"{instance.name}: " * (len(instances) > 1) + str(report))
        status = status if report.passed else Exit.CHECK_FAILED
    return status


audit = Verb(
    _audit,
    [
        HEURISTIC_OPTION,
        click.Option(["--require"], type=click.Choice(PROPERTIES), help="Whatever is declared."),
        click.Option(["--max-states"], type=click.IntRange(1), help="With more, check a sample."),
        ENGINE_OPTION,
        output.JSON_OPTION,
    ],
)
