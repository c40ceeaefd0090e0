"""Run functions of one value both compiled and in Python, and say where they differ.

`python -m ordinary.comparing FIRST LAST`, from `tests`, does so for the random ones of those seeds.
"""

import collections
import dataclasses
import importlib.util
import multiprocessing
import os
import sys
import tempfile
import warnings
from pathlib import Path

import attrs
import numpy as np

from ordinary.random_methods import module_source
from searchkit.compiler.ordinary import program, runner
from searchkit.compiler.ordinary.runtime import machine, searching

CASES_A_SEED = 10


def outcome(function, arguments, place):
    """The result is wrapped, so that any can be tested for truth."""
    return (function(arguments[place]),)


def entry(origin, place, _):
    return outcome(origin.function, origin.arguments, place)


class Case:
    def __init__(self, function, arguments):
        self.function, self.arguments = function, arguments


class Recorder(runner.Runner):
    def answer(self, entry, error, first, second):
        cls = self.program.lessons.errors[error & machine.ERROR_MASK]
        place = list(self.program.lessons.places)[error >> machine.ERROR_BITS]
        self.outcome = cls if machine.is_catchable(error & machine.ERROR_MASK) else place

    def compare(self, entry, found, first, second):
        self.outcome = found


def compiled_outcomes(function, arguments):
    """For each argument: a tuple of the result, an error's class, or the place left to Python."""
    case = Case(function, arguments)
    run = Recorder(*program.prepare([entry], case, [], frozenset()), case, "case")
    run.fit(2)
    for place in range(len(arguments)):
        run.entries[0, searching.DUE] = 0
        run.key_of(place)
        run.run(searching.test)
        yield run.outcome


def python_outcome(function, argument):
    try:
        with warnings.catch_warnings(action="ignore"):
            return (function(argument),)
    except Exception as error:
        return type(error)


def strict(value):
    """A form in which 1, 1.0 and True differ. A NumPy number is as good as Python's."""
    if isinstance(value, np.generic):
        return strict(value.item())
    if isinstance(value, frozenset | set):
        return type(value), frozenset(map(strict, value))
    if isinstance(value, tuple | list):
        return type(value), tuple(map(strict, value))
    if not isinstance(value, type) and (dataclasses.is_dataclass(value) or attrs.has(type(value))):
        return type(value), tuple(strict(getattr(value, name)) for name in value.__match_args__)
    return type(value), repr(value) if isinstance(value, float) else value


def differences(function, arguments, tally):
    for argument, found in zip(arguments, compiled_outcomes(function, arguments), strict=True):
        expected = python_outcome(function, argument)
        if hasattr(found, "line"):
            tally["left to Python"] += 1
        elif strict(found) == strict(expected):
            tally["same"] += 1
        else:
            yield f"{function.__name__}({argument!r}) is {expected}, and compiled {found}"


def random_cases(seed, folder):
    path = Path(folder, f"random_{seed}.py")
    path.write_text(module_source(seed, CASES_A_SEED), encoding="utf-8")
    specification = importlib.util.spec_from_file_location(path.stem, path)
    module = sys.modules[path.stem] = importlib.util.module_from_spec(specification)
    specification.loader.exec_module(module)
    return module.CASES


def tried(seed):
    """A few random functions are refused: they store a generator whose variables change."""
    tally = collections.Counter()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["SEARCHKIT_CACHE"] = folder
        for function, arguments in random_cases(seed, folder):
            tally["functions"] += 1
            try:
                for difference in differences(function, arguments, tally):
                    tally["different"] += 1
                    print(f"seed {seed}: {difference}", flush=True)
            except program.ObstaclesError:
                tally["refused"] += 1
    return tally


def main(first, last):
    with multiprocessing.Pool(maxtasksperchild=1) as pool:  # machine code is never unloaded
        tally = sum(pool.imap(tried, range(first, last + 1), chunksize=20), collections.Counter())
    print(dict(tally))
    return bool(tally["different"])


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
