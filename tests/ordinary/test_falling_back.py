"""What cannot be compiled, what Python answers instead, and what is compiled only once."""

import linecache
import operator
import random
import re
import statistics
import sys

import attrs
import pytest

import searchkit as sk
from searchkit.cli import advice
from searchkit.compiler.ordinary import linking


@sk.compilable
class Spell(sk.Problem):
    start = ""

    def __init__(self, goal, letters="abc"):
        self.goal, self.letters = goal, letters

    def is_goal(self, word):
        return word == self.goal

    def successors(self, word):
        for letter in self.letters:
            yield letter, word + letter


def lines_in(message):
    places = re.findall(r"^(.*), line (\d+): cannot compile", str(message), re.MULTILINE)
    return [linecache.getline(file, int(line)).partition("# ")[2].strip() for file, line in places]


@sk.compilable
class Awkward(Spell):
    def successors(self, word):
        self.calls = 1  # one
        print(word)  # two
        for letter in self.letters:
            yield (
                letter,
                self.longer(
                    word,
                    random.choice(letter),  # three
                ),
            )

    def longer(self, word, letter):
        with open(word):  # noqa: PTH123  # four
            return re.sub("$", letter, word)  # five

    def heuristic(self, word):
        return statistics.mean([0, unknown])  # noqa: F821  # six


def test_all_obstacles_are_listed_at_once_and_nothing_is_compiled(monkeypatch):
    monkeypatch.setattr(linking, "link", None)
    with pytest.raises(sk.CompileError) as caught:
        sk.astar(Awkward("ab"), engine="compiled")
    lines = [line.rpartition(" ")[2] for line in lines_in(caught.value)]
    assert lines == ["one", "two", "three", "four", "five", "six", "six"]
    assert "sub of re is not compiled; call it before the search" in str(caught.value)


@sk.compilable
class Outside(Spell):
    def __init__(self, goal):
        super().__init__(goal)
        self.known = {}

    def cost(self, word, letter, child):
        return len(re.findall(letter, child))  # cost

    def heuristic(self, word):
        self.known[word] = max(len(self.goal) - len(word), 0)  # heuristic
        return self.known[word]


def test_python_is_called_for_a_cost_or_a_heuristic():
    with pytest.warns(sk.SearchWarning, match="the rest is compiled") as caught:
        result = sk.astar(Outside("abca"))
    assert lines_in(caught[0].message) == ["cost", "heuristic"]
    assert result == attrs.evolve(sk.astar(Outside("abca"), engine="python"), engine="compiled")


@sk.compilable
class Learning(Spell):
    def heuristic(self, word):
        self.letters = "abc" if word else "c"
        return 0


def test_no_part_is_compiled_if_another_changes_what_it_reads():
    with pytest.warns(sk.SearchWarning, match="running in Python"):
        assert sk.astar(Learning("ca")).engine == "python"


def test_a_change_that_only_shows_while_running():
    seen = [set()]

    def steps(word):
        seen[0].add(word)
        return [(0, word + "a")]

    with pytest.raises(sk.CompileError, match=r"seen\[0\].add.*changes a field or a global"):
        sk.astar(sk.problem("", steps, goal="aa"), engine="compiled")


def powers(start, goal):
    return sk.problem(
        ("n", start), lambda s: [(0, ("n", s[1] ** 9 // s[1] ** 8 + 1))], goal=("n", goal)
    )


def test_python_redoes_the_calls_with_huge_integers_unless_they_are_most():
    assert sk.astar(powers(1, 15_000), engine="compiled").cost == 14_999
    with pytest.raises(sk.CompileError, match=r"s\[1\] \*\* 9.*redo most calls"):
        sk.astar(powers(10**6, 2 * 10**6), engine="compiled")


@pytest.mark.parametrize(
    ("steps", "error", "message"),
    [
        (lambda word: [(word[2], word)], IndexError, "string index out of range"),
        (lambda word: [word + "abc"], sk.InputError, "not a pair"),
    ],
)
def test_errors_are_pythons(steps, error, message):
    with pytest.raises(error, match=message):
        sk.astar(sk.problem("a", steps, goal=""), engine="compiled")


def test_a_difference_late_in_the_search_of_a_second_instance_is_seen():
    """Compiled code has a copy of the fields, and this one changes behind its back."""

    def meddle(word):
        if len(word) == 6:
            operator.setitem(problem.letters, 2, "d")
        return 0

    for goal in "a", "d" * 10:
        problem = Spell(goal, [*"abc"])
        with pytest.warns(sk.SearchWarning) as caught:
            result = sk.astar(problem, sk.compilable(meddle), max_expanded=5000)
    assert result.engine == "python" and "when compiled" in str(caught[-1].message)


LETTERS = "ab"


def by_global(word):
    return [(letter, word + letter) for letter in sorted(LETTERS)]


def test_new_data_compiles_nothing_and_new_code_is_noticed(monkeypatch):
    def cost_of(problem):
        return sk.astar(problem, engine="compiled", max_expanded=500).cost

    assert cost_of(Spell("ab")) == cost_of(sk.problem("", by_global, goal="ab")) == 2
    with monkeypatch.context() as patch:
        patch.setattr(linking, "link", None)
        patch.setattr(sys.modules[__name__], "LETTERS", {"xy", "z"})
        assert cost_of(Spell("λ" * 40, ["μ", "λ" * 20])) == 2
        assert cost_of(sk.problem("", by_global, goal="zxyz")) == 3
    monkeypatch.setattr(sys.modules[__name__], "sorted", lambda _: ["ab"], raising=False)
    assert cost_of(sk.problem("", by_global, goal="ab")) == 1


def test_a_notebooks_cell_and_code_with_no_source(monkeypatch):
    cell = "import math\nsteps = lambda word: [(0, word + 'a' * math.floor(2.5))]\n"
    scope = {"__name__": "__main__"}
    exec(compile(cell, "<cell 1>", "exec"), scope)
    problem = sk.problem("", scope["steps"], goal="aaaa")
    with pytest.raises(sk.CompileError, match="source of <lambda> cannot be read"):
        sk.astar(problem, engine="compiled")
    monkeypatch.setitem(linecache.cache, "<cell 1>", (0, None, cell.splitlines(True), "<cell 1>"))
    assert sk.astar(problem, engine="compiled").cost == 2


@pytest.mark.parametrize(("body", "count"), [("pass", 1), ("print(end='')", 0)])
def test_the_command_line_says_once_that_it_would_compile(body, count, cli, tmp_path, monkeypatch):
    monkeypatch.setattr(advice, "PATIENCE", 0.01)
    file = tmp_path / f"slow_{count}.py"
    file.write_text(
        f"import searchkit as sk\ndef steps(word):\n    {body}\n"
        "    return [(c, word + c) for c in 'ab']\nslow = sk.problem('', steps, goal='c')\n"
    )
    outcome = cli("solve", f"{file}:slow", "--max-expanded", 30_000)
    assert outcome.err.count("--engine compiled") == count


def test_a_line_says_that_it_is_compiling(capsys, tmp_path, monkeypatch):
    monkeypatch.setenv("SEARCHKIT_CACHE", str(tmp_path))
    problem = sk.problem("", lambda word: [("new", word + "q" * 7)], goal="")
    said = []
    for _ in range(2):
        sk.astar(problem, engine="compiled", progress=True)
        said.append("compiling" in capsys.readouterr().err)
    assert said == [True, False]
