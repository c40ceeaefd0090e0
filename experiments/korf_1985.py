"""Korf (1985): IDA* with Manhattan distance on his 100 fifteen-puzzles, node for node."""

import csv
import sys
from pathlib import Path

import searchkit as sk
from searchkit_problems import tiles

HERE = Path(__file__).parent

with (HERE / "reference/korf_1985.csv").open() as file:
    published = list(csv.DictReader(file))
wrong = 0
for number, row in enumerate(published, 1):
    result = sk.ida_star(tiles.korf(number), "manhattan")
    found = result.cost, result.stats.generated
    wrong += found != (int(row["length"]), int(row["generated_exact"]))
    print(number, *found, f"{result.stats.seconds:.2f}", flush=True)
sys.exit(f"{wrong} differ" if wrong else 0)
