"""`searchkit cache`."""

import click

from searchkit.support.cache import KINDS, files, folder
from searchkit.support.files import located
from searchkit.support.machine import show_bytes


@click.group()
def cache() -> None:
    """List or clear the stored tables and compiled code."""


@cache.command("list")
def _list() -> None:
    """Show the folder, each table, and how much compiled code there is."""
    click.echo(folder())
    for path in files("tables"):
        click.echo(f"{show_bytes(path.stat().st_size):>9}  {path.name}")
    sizes = [path.stat().st_size for path in files("code")]
    click.echo(f"{show_bytes(sum(sizes)):>9}  compiled code in {len(sizes)} files")


@cache.command("clear")
@click.argument("kind", type=click.Choice(KINDS), required=False)
def _clear(kind: str | None) -> None:
    """Remove the tables, the code, or both. They are made again when they are needed."""
    paths = [path for each in ([kind] if kind else KINDS) for path in files(each)]
    size = sum(path.stat().st_size for path in paths)
    for path in paths:
        with located(str(path)):
            path.unlink(missing_ok=True)
    click.echo(f"removed {len(paths)} files, {show_bytes(size)}")
