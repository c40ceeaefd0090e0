"""The options by which a pack is asked to write a solution to a file."""

import click

from searchkit.cli.packs import Pack
from searchkit.errors import InputError


def refuse_files(pack: Pack, verb: str) -> None:
    """For a verb that has no runs to give to `Pack.finish`."""
    given = click.get_current_context().params
    for option in pack.options:
        is_written = isinstance(option.type, click.Path) and option.type.writable
        if is_written and given.get(str(option.name)) not in (None, (), option.default):
            raise InputError(f"{option.opts[0]} is not for {verb}, which keeps no path; use solve")
