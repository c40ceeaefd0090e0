"""The `searchkit` command: its verbs, and how every failure becomes one line and a status."""

import sys
import warnings
from collections.abc import Sequence
from typing import Any

import click

from searchkit.cli import own_code
from searchkit.cli.advice import advising
from searchkit.cli.audit import audit
from searchkit.cli.caching import cache
from searchkit.cli.compare import compare
from searchkit.cli.output import Exit
from searchkit.cli.paths import paths
from searchkit.cli.solve import solve
from searchkit.cli.study import study
from searchkit.cli.trace import trace
from searchkit.cli.view import view
from searchkit.errors import CompileError, InputError, SearchWarning


@click.group(
    commands=[solve, paths, compare, audit, trace, view, study, cache],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog='Try: searchkit solve tiles "8 6 7/2 5 4/3 0 1"',
)
@click.version_option(package_name="searchkit-statespace")
@click.option("--traceback", is_flag=True, help="Show Python's traceback for an error.")
@click.pass_obj
def _searchkit(settings: dict[str, bool], traceback: bool) -> None:
    """State-space search: solve problems, and compare searches and heuristics."""
    settings["traceback"] = traceback


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and give its exit status."""
    settings = {"traceback": False}
    with warnings.catch_warnings(), advising():
        warnings.simplefilter("default", SearchWarning)
        warnings.showwarning = _show_warning
        try:
            status = _searchkit.main(arguments, "searchkit", standalone_mode=False, obj=settings)
            return int(status or Exit.OK)
        except click.exceptions.NoArgsIsHelpError as error:
            click.echo(error.format_message())
            return Exit.BAD_INPUT
        except click.Abort:
            click.echo("searchkit: interrupted", sys.stderr)
            return Exit.INTERRUPTED
        except Exception as error:
            message = _message_for(error)
            if message is None or settings["traceback"]:
                raise
            is_list = isinstance(error, CompileError)  # a line for each obstacle
            for line in message.splitlines() if is_list else [" ".join(message.splitlines())]:
                click.echo(f"searchkit: {line}", sys.stderr)
            return Exit.BAD_INPUT


def _message_for(error: Exception) -> str | None:
    """None for a fault of our own, whose traceback is the report."""
    if isinstance(error, click.ClickException):
        return error.format_message()
    return str(error) if isinstance(error, InputError) else own_code.blame(error)


def _show_warning(message: Warning | str, *details: Any, **more: Any) -> None:
    click.echo(f"searchkit: warning: {message}", sys.stderr)
