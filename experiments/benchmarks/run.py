"""Run the benchmarks, or those that are named, and print a table: `python run.py [NAME ...]`."""

import importlib
import sys

from harness import BENCHMARKS, HERE, MissingError

for module in sorted(HERE.glob("bench_*.py")):
    importlib.import_module(module.stem)
if unknown := set(sys.argv[1:]) - set(BENCHMARKS):
    sys.exit(f"no benchmark {', '.join(unknown)}; choose from {', '.join(BENCHMARKS)}")

print("| Work | Measured | Target | Times |\n|---|---|---|---|")
for name in sys.argv[1:] or BENCHMARKS:
    try:
        for figure in BENCHMARKS[name]():
            print(figure.row(), flush=True)
    except MissingError as error:
        print(f"{name} is skipped: {error}", file=sys.stderr)
