"""The hash of code sees every edit that matters and no other, or says that it cannot."""

import importlib
import pickle
import random
import shutil
import sys

import pytest

import released
import searchkit as sk
from searchkit.support import cache
from searchkit.support.fingerprints import Fingerprints
from searchkit.support.fingerprints.released import ReleasedFingerprints
from sources import ROOT, python

PRELUDE = """
import abc, attrs, contextlib, dataclasses, enum, functools, re, threading, typing
import numpy as np, searchkit as sk
from searchkit.toolkit import native
"""
HELPER = "def gap(): return {0}\nLIMIT = {0}"

# Each defines `it`. An edit changes the number after the `@@`, or else `kit/deep.py`.
EDITS = {
    "import a.b": "def it():\n import kit.deep\n return kit.deep.gap()",
    "import as": "def it():\n import kit.deep as d\n return d.LIMIT",
    "from import as": "def it():\n from kit.deep import LIMIT as a, gap as b\n return b()",
    "from a package": "def it():\n from kit import deep\n return deep.gap()",
    "relative": "def it():\n from .deep import gap\n return gap()",
    "relative module": "def it():\n from . import deep\n return lambda: deep.gap()",
    "nested import": "class it:\n def m(self):\n  def f():\n   from kit.deep import gap",
    "import to a global": "def it():\n global deep\n from kit import deep",
    "module handed on": "from kit import deep\nit = lambda: print(deep)",
    "module in a field": "from kit import deep\nit = sk.Scratch.__new__, {'rules': deep}",
    "literal getattr": "from kit import deep\nit = lambda: getattr(deep, 'gap')()",
    "attribute": "def it(): pass\nit.table = [@@1]",
    "attribute of a cache": "it = functools.cache(lambda: 0)\nit.table = @@1",
    "attribute of a wrapper": "f = np.vectorize(abs)\nf.t = [@@1]\nit = lambda: f.t",
    "default": "def it(a=@@1): pass",
    "keyword default": "def it(*, a=@@1): pass",
    "parameter": "def it(a@@1): pass",
    "long integer": "it = 10**5000 + @@1",
    "private global": "__a = @@1\nit = lambda: __a",
    "special global": "__a__ = [@@1]\nit = lambda: __a__",
    "special in a class": "class it:\n __a__ = {'b': @@1}",
    "special in a module": "from kit import deep\ndeep.__a__ = @@1\nit = lambda: deep.__a__",
    "special attribute": "def it(): pass\nit.__a__ = @@1",
    "metadata": "@attrs.define\nclass it:\n x = attrs.field(metadata={'a': @@1})",
    "ufunc": "it = np.frompyfunc(lambda x: @@1, 1, 1)",
    "partial": "it = functools.partial(sk.beam, width=@@1)",
    "dressed partial": "it = functools.wraps(max)(functools.partial(max, @@1))",
    "bound method": "class A:\n def m(self): return @@1\nit = A().m",
    "method of a dict": "it = {0: @@1}.get",
    "staticmethod": "class it:\n @staticmethod\n def __new__(cls): return @@1",
    "classmethod": "class it:\n @classmethod\n def m(cls): return @@1",
    "setter": "class it:\n x = property(None, lambda self, x: @@1)",
    "cached method": "class it:\n @functools.cache\n def __call__(self): return @@1",
    "cached in slots": "@attrs.frozen\nclass it:\n x = functools.cached_property(lambda _: @@1)",
    "class attribute": "class A:\n _members = @@1\nclass it(A): pass",
    "metaclass": "class M(type):\n size = @@1\nclass it(metaclass=M): pass",
    "made class": "it = type('A', (sk.Problem,), {'start': @@1})",
    "converter": "@attrs.frozen\nclass it:\n x = attrs.field(converter=lambda x: @@1)",
    "field": "@dataclasses.dataclass\nclass it:\n x: int = dataclasses.field(compare=@@1 > 1)",
    "named tuple": "class it(typing.NamedTuple):\n x: int = @@1",
    "enum": "class A(enum.Enum):\n X = 0\n Y = @@1\nit = A.X",
    "slots": "class A:\n __slots__ = 'x',\nit = A()\nit.x = @@1",
    "set subclass": "class A(set): pass\nit = A({'a', 'b', 'c', @@1})",
    "decorator": "def d(f): return functools.wraps(f)(lambda: f() + @@1)\nit = d(lambda: 0)",
    "decorating class": (
        "class D:\n def __init__(self, f): functools.update_wrapper(self, f)\n"
        " def __call__(self): return @@1\nit = D(abs)"
    ),
    "library's decorator": "it = contextlib.contextmanager(lambda: (yield @@1))",
    "singledispatch": "it = functools.singledispatch(lambda x: 0)\nit.register(int, lambda x: @@1)",
    "our decorator": "it = native(lambda: @@1)",
    "our closure": "it = sk.problem(0, print, goal=@@1).is_goal",
    "empty cell": "def f():\n g = lambda: (x, @@1)\n return g\n x = 0\nit = f()",
    "recursion": "def it(): return g()\ndef g(): return it() + @@1",
    "cycle": "a, b, c = [0], [0], [0]\na += [b]; b += [c]; c += [[a, b][@@1 - 1]]\nit = a",
    "pattern": "it = re.compile('a@@1')",
    "beside a lock": "it = threading.Lock(), @@1",
    "masked array": "it = np.ma.array([1, 2], mask=[0, @@1 - 1])",
}  # fmt: skip
SAME = {
    "comments": ("def it():\n return 1", "\n# a remark\ndef it():\n\n # more\n return 1"),
    "local names": ("def it():\n a = 1\n return a", "def it():\n b = 1\n return b"),
    "a global like an attribute": ("it = lambda r: r.cost", "it = lambda r: r.cost\ncost = 1"),
    "a cache": ("it = functools.cache(abs)", "it = functools.cache(abs)\nit(1)"),
    "dispatch": ("it = functools.singledispatch(abs)", "(it := functools.singledispatch(abs))(1)"),
    "random numbers": ("it = np.random.rand", "it = np.random.rand\nit()"),
    "the rest of a module": (
        "from kit import deep\nit = lambda: deep.gap()",
        "from kit import deep\nit = lambda: deep.gap()\ndeep.LIMIT = 9",
    ),
    "a cached property": (
        "class A:\n x = functools.cached_property(lambda _: 1)\nit = A()",
        "class A:\n x = functools.cached_property(lambda _: 1)\nit = A()\nit.x",
    ),
}  # fmt: skip


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Import a source as a module of the package `kit`, anew, and give its `it`."""

    def forget():
        for name in [name for name in sys.modules if name.partition(".")[0] == "kit"]:
            del sys.modules[name]

    def load(source, number=1):
        forget()
        (tmp_path / "kit/deep.py").write_text(HELPER.format(1 if "@@" in source else number))
        (tmp_path / "kit/main.py").write_text(PRELUDE + source.replace("@@1", str(number)))
        importlib.invalidate_caches()
        return importlib.import_module("kit.main").it

    (tmp_path / "kit").mkdir()
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    yield load
    forget()


def seen(value):
    prints = Fingerprints()
    fingerprint = prints.of(value)
    assert prints.unseen == []
    return fingerprint


@pytest.mark.parametrize("source", EDITS.values(), ids=EDITS)
def test_an_edit_is_seen(source, load):
    assert seen(load(source)) == seen(load(source)) != seen(load(source, 2))


@pytest.mark.parametrize(("one", "other"), SAME.values(), ids=SAME)
def test_what_is_no_change(one, other, load):
    assert seen(load(one)) == seen(load(other))


def test_the_exception_table_counts(load):
    function = load("def it():\n try: return int('a')\n except ValueError: return 1")
    before = seen(function)
    function.__code__ = function.__code__.replace(co_exceptiontable=b"")
    assert seen(function) != before


def test_functions_of_one_name_in_two_libraries_differ(load):
    assert seen(load("from math import sqrt as it")) != seen(load("from cmath import sqrt as it"))


def test_hashes_are_equal_in_any_process_and_after_pickling(tmp_path):
    """What is in `__main__` is sent to a worker by value, and its classes are made anew there."""
    (tmp_path / "kit").mkdir()
    (tmp_path / "kit/deep.py").write_text(HELPER.format(1))
    unsent = "relative", "relative module", "beside a lock", "singledispatch", "cached method"
    unsent += "attribute of a cache", "our decorator", "masked array", "ufunc"
    unsent += ("special in a module",)
    sources = {name: text.replace("@@", "") for name, text in EDITS.items() if name not in unsent}
    common = "import pickle, cloudpickle\nfrom searchkit.support.fingerprints import Fingerprints\n"
    sender = f"""
made = {{}}
for name, source in {sources!r}.items():
    exec({PRELUDE!r} + source, scope := {{"__name__": "__main__"}})
    made[name] = Fingerprints().of(scope["it"]), cloudpickle.dumps(scope["it"])
open("sent", "wb").write(pickle.dumps(made))
"""
    receiver = """
made = pickle.loads(open("sent", "rb").read())
print([name for name, (old, it) in made.items() if Fingerprints().of(pickle.loads(it)) != old])
"""
    python(common + sender, cwd=tmp_path)
    assert python(common + receiver, cwd=tmp_path) == "[]"


class Town:
    def __init__(self, name):
        self.name, self.roads = name, set()


def test_it_does_not_matter_where_a_cycle_is_entered():
    towns, chance = [Town(number % 5) for number in range(40)], random.Random(0)
    for town in towns:
        town.roads.update(chance.sample(towns, 3))
    forward, backward = Fingerprints(), Fingerprints()
    expected = [forward.of(town) for town in towns]
    assert [backward.of(town) for town in reversed(towns)] == expected[::-1]
    towns[0].roads.pop()
    assert Fingerprints().of(towns[0]) != expected[0] and len(set(expected)) == 40


def test_the_packs_are_seen_whole_and_using_or_sending_them_is_no_change():
    for name, problem in released.packs().items():
        before = seen(problem)
        sk.astar(problem, "zero", engine="python", max_expanded=5)
        assert seen(problem) == seen(pickle.loads(pickle.dumps(problem))) == before, name


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("it = lambda: eval('1')", "eval in <lambda>"),
        ("def it(): exec('1')", "exec in it"),
        ("def it(name): return globals()[name]", "globals in it"),
        ("import sys\ndef it(name): return sys.modules[name]", "sys.modules in it"),
        ("from importlib import import_module as m\ndef it(): m('a')", "import_module in it"),
        ("def it():\n import importlib\n importlib.import_module('a')", "import_module in it"),
        ("from kit import deep\ndef it(n): getattr(deep, 'g' + n)", "getattr on the module kit"),
        ("def it():\n import kit.absent", "the import of kit.absent in it (ModuleNotFoundError"),
        ("def it(): return int.__subclasses__()", "__subclasses__ in it"),
        ("def it(): return it.__globals__['a']", "__globals__ in it"),
        ("import weakref\nit = weakref.WeakValueDictionary(a=sk.bfs)", "WeakValueDictionary holds"),
        ("it = (n for n in [1])", "an object of type generator"),
        ("import ctypes\nit = ctypes.CDLL(None)", "an object of type CDLL"),
    ],
)  # fmt: skip
def test_what_cannot_be_seen_into_is_named(source, words, load):
    prints = Fingerprints()
    prints.of(load(source))
    with pytest.warns(sk.SearchWarning) as warned:
        prints.warn_of_unseen("beware")
    assert words in str(warned[0].message)


@pytest.mark.parametrize(
    "name", ["special global", "special in a class", "special in a module", "metadata", "ufunc"]
)
def test_the_released_hash_knows_what_it_overlooks(name, load):
    value, prints, former = load(EDITS[name]), Fingerprints(), ReleasedFingerprints()
    assert prints.of(value) and former.of(value) and former.overlooked(prints)


def test_a_user_s_extension_module_is_named(load, tmp_path):
    extension = pytest.importorskip("markupsafe._speedups")
    shutil.copy(extension.__file__, tmp_path / "kit")
    prints = Fingerprints()
    prints.of(load("def it():\n from kit._speedups import _escape_inner"))
    assert set(prints.unseen) == {"the extension module kit._speedups"}


def test_a_library_that_a_function_imports_is_not_loaded():
    code = """
import sys, searchkit as sk
from searchkit.support.fingerprints import Fingerprints
def h():
    import numpy.linalg
    from numba import njit
prints = Fingerprints()
print(prints.of(h) and prints.unseen, {"numpy", "numba"} & set(sys.modules))
"""
    assert python(code, cwd=ROOT) == "[] set()"


LINE = """
class it(sk.Problem):
    start, goal = 0, 1
    def is_goal(self, state): return state == 1
    def successors(self, state): return [(0, 1)] * (state == 0)
    def predecessors(self, state): return [(0, 0)] * (state == 1)
    def cost(self, state, action, child):
        from kit.deep import gap
        return {}
"""


def test_no_table_answers_for_edited_code(load, tmp_path, monkeypatch):
    def estimate(cost, number):
        line = load(LINE.format(cost), number)()
        return sk.PatternDatabase(line, int).bind(line).estimate(0)

    monkeypatch.setenv("SEARCHKIT_CACHE", str(tmp_path / "cache"))
    assert [estimate("gap()", number) for number in (3, 1, 3)] == [3, 1, 3]
    with pytest.warns(
        sk.SearchWarning, match="cannot see into eval in it.cost, so it-pdb is built"
    ):
        assert [estimate("eval('gap()')", number) for number in (3, 1)] == [3, 1]
    assert len(list((cache.folder() / "tables").glob("it-pdb*"))) == 2
