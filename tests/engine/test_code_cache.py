"""Compiled code is kept on disk, and is never stale."""

import enum
import os
import subprocess
import sys
import types

import numba
import numpy as np
import pytest

from searchkit import CompileError, compilable
from searchkit.compiler.program import program
from searchkit.toolkit import native
from sources import python


def module(**contents):
    made = types.ModuleType("theirs")
    vars(made).update(contents)
    return made


@pytest.mark.parametrize(
    ("expression", "make"),
    [
        ("VALUE", lambda n: n),
        ("VALUE", np.int16),
        ("VALUE[0]", lambda n: [n]),
        ("VALUE[0]", lambda n: bytes([n])),
        ("VALUE[1][2000]", lambda n: (0, np.eye(1, 5000, 2000)[0] * n)),
        ("VALUE.A.value", lambda n: enum.IntEnum("Kind", {"A": n})),
        ("VALUE.inner.CONSTANT", lambda n: module(inner=module(CONSTANT=n))),
        ("VALUE.CONSTANT", lambda n: type("Settings", (), {"CONSTANT": n})),
        ("VALUE()", lambda n: lambda: n),
        ("VALUE()", lambda n: lambda given=n: given),
        ("VALUE()", lambda n: numba.njit(lambda: n)),
        ("VALUE.helper()", lambda n: module(helper=eval(f"lambda: {n}"))),
    ],
)
def test_rebinding_anything_that_code_reaches_is_noticed(expression, make):
    scope = {}
    function = native(eval(f"lambda: {expression}", scope))
    for number in 1, 2, 1:
        scope["VALUE"] = make(number)
        assert function() == number


def test_a_global_that_is_bound_later_is_noticed():
    scope = {}
    function = native(eval("lambda: round(2.5)", scope))
    assert function() == 2
    scope["round"] = lambda real: int(real + 0.5)
    assert function() == 3


def test_a_name_that_is_read_only_as_a_field_is_not_part_of_the_code():
    def digest(tolls):
        scope = {"tolls": tolls, "data": module(tolls=tolls, size=3)}
        return program(eval("lambda problem: problem.tolls[data.size]", scope), ()).snapshot.digest

    assert digest(np.zeros(4)) == digest(np.ones(4))


def test_changes_in_place_and_patched_classes_are_noticed():
    table = np.array([1])

    @compilable
    class Box:
        BONUS = 10

        def value(self):
            return table[0] + self.BONUS

    read = native(lambda box: box.value())
    assert read(Box()) == 11
    table[0] = 2
    assert read(Box()) == 12
    Box.BONUS = 20
    assert read(Box()) == 22
    Box.value = lambda self: -1
    assert read(Box()) == -1


def test_a_cell_is_watched_while_it_is_empty():
    function = native(lambda: later)  # noqa: F821
    with pytest.raises(CompileError, match="'later' is a variable that has no value"):
        function()
    later = 1
    assert function() == 1
    del later
    with pytest.raises(CompileError):
        function()


def test_imports_and_attributes_of_functions_are_refused_so_none_is_stale():
    def importing():
        from math import pi

        return pi

    def holder():
        pass

    holder.table = 1
    for function in importing, lambda: holder.table:
        with pytest.raises(CompileError):
            native(function)()


def test_arguments_of_another_type_get_other_code():
    last = native(lambda items: items[-1])
    arrays = np.array([1, 2]), np.array([0.5]), np.arange(9, dtype=np.int8)[::2]
    assert [last(array) for array in arrays] == [2, 0.5, 8]


PROGRAM = """
import helper
from searchkit.toolkit import native
print(native(lambda n: helper.step(n))(1))
"""


@pytest.fixture
def project(tmp_path):
    (tmp_path / "helper.py").write_text("def step(n): return n + 1")
    changed = {"SEARCHKIT_CACHE": str(tmp_path / "cache"), "PYTHONDONTWRITEBYTECODE": "1"}
    return {"cwd": tmp_path, "env": os.environ | changed}


def test_the_disk_cache_across_processes(project):
    rivals = [
        subprocess.Popen([sys.executable, "-c", PROGRAM], stdout=subprocess.PIPE, **project)
        for _ in range(2)
    ]
    assert [int(rival.communicate()[0]) for rival in rivals] == [2, 2]
    (file,) = (project["cwd"] / "cache/code").iterdir()
    written = file.stat().st_mtime_ns
    assert (python(PROGRAM, **project), file.stat().st_mtime_ns) == ("2", written)

    file.write_bytes(file.read_bytes()[:-100] + bytes(100))
    assert python(PROGRAM, **project) == "2"
    (project["cwd"] / "helper.py").write_text("def step(n): return n + 2")
    assert python(PROGRAM, **project) == "3"


def test_no_writable_cache_is_needed(project):
    (project["cwd"] / "cache").write_text("a file, where a folder should be")
    assert python(PROGRAM, **project) == "2"
