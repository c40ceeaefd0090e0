"""Run every experiment, or those that are named: `python reproduce.py [--quick] [NAME ...]`."""

import importlib
import sys

from lab import HERE, Lab, MissingDataError

EXPERIMENTS = sorted(
    path.stem for path in HERE.glob("*.py") if path.stem not in ("lab", "reproduce")
)

if __name__ == "__main__":
    for name in [word for word in sys.argv[1:] if word != "--quick"] or EXPERIMENTS:
        try:
            importlib.import_module(name).main(Lab())
        except MissingDataError as error:
            print(f"{name} is skipped: {error}", file=sys.stderr)
