"""Time two things in turn, and hold the ratio against a target."""

import functools
import importlib
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
SCRATCH = tempfile.TemporaryDirectory(prefix="searchkit-bench-")
BENCHMARKS = {}


class MissingError(Exception):
    """A benchmark's data or peer is not there."""


@dataclass(frozen=True)
class Figure:
    work: str
    value: float
    unit: str
    detail: str = ""
    least: float | None = None
    most: float | None = None

    def row(self):
        if self.least is not None:
            target, is_met = f"≥ {self.least:g}", self.value >= self.least
        else:
            target, is_met = f"≤ {self.most:g}", self.value <= self.most
        target += "" if is_met else " (missed)"
        measured = f"{float(f'{self.value:.3g}'):g}{self.unit}"
        return f"| {self.work} | {measured} | {target} | {self.detail} |"


def benchmark(function):
    BENCHMARKS[function.__name__.replace("_", "-")] = function
    return function


def seconds(function, *arguments, **keywords):
    began = time.perf_counter()
    function(*arguments, **keywords)
    return time.perf_counter() - began


def interleaved(one, other, rounds=5):
    """Both give seconds. The median of one / other over rounds, and their median times in words."""
    pairs = [(one(), other()) for _ in range(rounds)]
    times = (_show(statistics.median(side)) for side in zip(*pairs, strict=True))
    return statistics.median(a / b for a, b in pairs), " against ".join(times)


def _show(time):
    for unit, scale in ("s", 1), ("ms", 1e3), ("µs", 1e6):
        if time * scale >= 1 or unit == "µs":
            return f"{float(f'{time * scale:.3g}'):g} {unit}"
    return None


@functools.cache
def _built(name):
    program = Path(SCRATCH.name, name)
    source = HERE / "baselines" / f"{name}.c"
    subprocess.run(["cc", "-O3", "-march=native", "-o", program, source], check=True)
    return program


def baseline(name, argument, lines):
    """Run a C baseline. Give the numbers on each line that it prints, and its standard error."""
    text = "".join(" ".join(map(str, line)) + "\n" for line in lines)
    done = subprocess.run(
        [_built(name), argument], input=text, capture_output=True, text=True, check=True
    )
    return [list(map(float, line.split())) for line in done.stdout.splitlines()], done.stderr


def in_new_process(code, **settings):
    """Run Python code, and give the numbers that it prints. It can call `peak()` for its bytes."""
    # Not `getrusage`, whose peak starts at that of the parent process.
    peak = 'int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]) * 1024'
    code = f"peak = lambda: {peak}\n{code}"
    output = subprocess.check_output([sys.executable, "-c", code], text=True, **settings)
    return list(map(float, output.split()))


def data(name):
    """A public benchmark file."""
    path = ROOT.parent / "shared" / "data" / name
    if not path.exists():
        raise MissingError(f"{name} is not in ../shared/data")
    return path


def peer(module):
    try:
        return importlib.import_module(module)
    except ImportError:
        raise MissingError(f"{module} is not installed") from None
