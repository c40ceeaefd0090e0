"""Problems in ordinary Python: compiled, on the Python engine, and packed by hand."""

import compileall
import importlib
import os
import statistics
import tempfile

from harness import HERE, ROOT, Figure, benchmark, in_new_process, interleaved
from samples import NAMES, sample

ONE_CALL = """
import time
from samples import sample

search, instance, _ = sample({name!r})
problem, began = instance(), time.perf_counter()
search(problem, engine="compiled", max_expanded=1)
print(time.perf_counter() - began)
"""
ONE_SEARCH = """
from samples import sample

search, instance, _ = sample({name!r})
search(problem := instance(), engine={engine!r}, max_expanded=10)
open("/proc/self/clear_refs", "w").write("5")  # the peak begins anew
search(problem, engine={engine!r}, max_expanded=10)  # and has the copy of the problem's data
before = peak()
stored = search(problem, engine={engine!r}).stats.stored
print((peak() - before) / stored)
"""


def _timed(search, instance, engine):
    """Each search has a new instance, so that none finds the last one's values in a cache."""
    return lambda: search(instance(), engine=engine).stats.seconds


@benchmark
def ordinary():
    ratios = []
    for name in NAMES:
        search, instance, _ = sample(name)
        packed = importlib.import_module(f"packed.{name}").packed
        ours = _timed(search, instance, "compiled")
        by_hand = _timed(search, lambda: packed(instance()), "compiled")  # noqa: B023
        ours(), by_hand()
        ratio, times = interleaved(_timed(search, instance, "python"), ours, 3)
        detail = f"{times}; by hand, {interleaved(ours, by_hand, 3)[0]:.2g}× as fast again"
        ratios.append(ratio)
        yield Figure(f"`{name}`", ratio, "× the Python engine's speed", detail, least=3)
    yield Figure("Their geometric mean", statistics.geometric_mean(ratios), "×", least=15)


@benchmark
def ordinary_first_call():
    compileall.compile_dir(ROOT / "searchkit", quiet=1)  # as pip does
    cold, warm = [], []
    for name in NAMES:
        with tempfile.TemporaryDirectory() as cache:
            settings = {"cwd": HERE, "env": os.environ | {"SEARCHKIT_CACHE": cache}}
            for times in cold, warm:
                times += in_new_process(ONE_CALL.format(name=name), **settings)
    longest = f"the longest is {max(cold):.2g} s"
    yield Figure(
        "The first call, from an empty cache: the median",
        statistics.median(cold),
        " s",
        longest,
        most=8,
    )
    middle = f"the median is {statistics.median(warm):.2g} s"
    yield Figure("From the disk cache: the longest", max(warm), " s", middle, most=1)


@benchmark
def ordinary_memory():
    shares = {}
    for name in set(NAMES) - {"pancakes"}:  # IDA* keeps no states
        ours, pythons = (
            in_new_process(ONE_SEARCH.format(name=name, engine=engine), cwd=HERE)[0]
            for engine in ("compiled", "python")
        )
        shares[ours / pythons] = f"`{name}`, {ours:.0f} against {pythons:.0f} bytes"
    for which, share in ("median", statistics.median_low(shares)), ("worst", max(shares)):
        work = f"Peak memory for each state: the {which}"
        yield Figure(work, share, "× the Python engine's", shares[share], most=0.333)
