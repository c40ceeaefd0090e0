"""The examples in the README and the docs run, and print what they show.

A page runs from top to bottom, in one namespace and in a folder that holds the samples.
- A `python` block is run, as a notebook's cell. If its first line is `# name.py`, it is also saved.
- A `pycon` block is a doctest.
- In a `console` block, each `$ searchkit` command must print what follows it, but for its times.
`...` stands for any text. Blocks of other kinds are not run.
"""

import doctest
import linecache
import re
import shlex
import shutil
import sys
import types

import pytest

from sources import ROOT, SAMPLES

PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").rglob("*.md"))]
FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE


def timeless(text):
    return re.sub(r"-{3,}", "---", re.sub(r"\b[\d.]+ (µs|ms|s)\b", "TIME", text))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples(page, cli, capsys, tmp_path, monkeypatch):
    shutil.copytree(SAMPLES, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setitem(sys.modules, "__main__", module := types.ModuleType("__main__"))
    blocks = re.findall(r"^```(\w+)\n(.*?)^```", page.read_text(), re.M | re.S)
    for number, (kind, block) in enumerate(blocks):
        if kind == "python":
            if name := re.match(r"# (\w+\.py)\n", block):
                (tmp_path / name[1]).write_text(block)
            file = name[1] if name else f"<{page.name}, block {number}>"
            monkeypatch.setitem(linecache.cache, file, (0, None, block.splitlines(True), file))
            exec(compile(block, file, "exec"), vars(module))
        elif kind == "pycon":
            test = doctest.DocTestParser().get_doctest(block, vars(module), page.name, None, 0)
            report = []
            runner = doctest.DocTestRunner(verbose=False, optionflags=FLAGS)
            runner.run(test, out=report.append, clear_globs=False)
            assert not report, "".join(report)
            vars(module).update(test.globs)
        elif kind == "console":
            for command, shown in re.findall(
                r"^\$ searchkit (.*)\n((?:(?!\$ ).*\n)*)", block, re.M
            ):
                capsys.readouterr()
                done = cli(*shlex.split(command, comments=True))
                printed = timeless(done.out + done.err)
                assert doctest.OutputChecker().check_output(timeless(shown), printed, FLAGS), (
                    printed
                )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_tutorial_shows_the_problem_that_the_benchmark_times():
    sample = (SAMPLES / "jugs.py").read_text()
    assert sample in (ROOT / "docs/tutorial.md").read_text()
