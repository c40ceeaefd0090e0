"""The command line, and what a pack writes to join it. See `docs/command-line.md`."""

from searchkit.cli.app import main
from searchkit.cli.packs import Instance, Pack, Plan, Run

__all__ = ["Instance", "Pack", "Plan", "Run", "main"]
