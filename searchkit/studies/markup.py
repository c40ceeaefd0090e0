"""A report's tables as text, Markdown, LaTeX and HTML. In each, names stay text."""

import html
import math
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

_LATEX = {
    **{mark: f"\\{mark}" for mark in "&%$#_{}"},
    **{mark: f"{{{mark}}}" for mark in "[]*"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
}
_STYLE = """
:root { color-scheme: light dark }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 75rem; margin: 2rem auto; padding: 0 1rem }
div { overflow-x: auto }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .3rem .7rem; text-align: left; border-bottom: 1px solid #8884 }
th { vertical-align: bottom } td { white-space: nowrap }
.failure { border-left: 4px solid #d55e00; padding: .2rem .8rem; background: #d55e0018 }
img { width: 36rem; max-width: 100%; margin: .5rem .5rem 0 0; border-radius: 6px }
"""


class Table(NamedTuple):
    """The first `names` columns are text, and the others are figures."""

    title: str
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    names: int
    note: str


def figure(value: Any, digits: int = 3) -> str:
    """
    >>> [figure(value) for value in (1234567.8, 12.345, 0.00012345, math.nan)]
    ['1,234,568', '12.3', '0.000123', '-']
    """
    if value is None or math.isnan(value):
        return "-"
    return f"{value:,.0f}" if abs(value) >= 10 ** (digits - 1) else f"{value:.{digits}g}"


def one_line(text: str) -> str:
    return re.sub(r"[\x00-\x1f\x7f]+", " ", text)


def in_spreadsheet(value: Any) -> Any:
    """A leading quote keeps a spreadsheet from taking text for a formula."""
    return f"'{value}" if isinstance(value, str) and re.match(r"\s*[-+=@]|[\t\r]", value) else value


def as_text(failures: Sequence[str], tables: Iterable[Table]) -> str:
    parts = ["\n".join(f"! {one_line(failure)}" for failure in failures)] if failures else []
    for table in tables:
        headings = [heading.replace(", ", ",\n") for heading in table.headings]
        parts.append(f"{_laid_out(table, 'simple', one_line, headings)}\n{table.note}")
    return "\n\n".join(parts)


def as_markdown(failures: Sequence[str], tables: Iterable[Table]) -> str:
    def escaped(text: str) -> str:
        return re.sub(r"([\\`*_\[\]|<>&$~#])", r"\\\1", one_line(text))

    parts = (
        ["## Failures", "\n".join(f"- {escaped(text)}" for text in failures)] if failures else []
    )
    for table in tables:
        parts += [f"## {table.title}", _laid_out(table, "pipe", escaped), escaped(table.note)]
    return "\n\n".join(parts) + "\n"


def as_latex(failures: Sequence[str], table: Table) -> str:
    """Tabulate's own booktabs format would escape the headings' commands, and not | [ or *."""

    def escaped(text: str) -> str:
        return one_line(text).translate(str.maketrans(_LATEX))

    headings = [
        r"\shortstack[r]{" + text.replace(", ", r"\\ ") + "}" if ", " in text else text
        for text in map(escaped, table.headings)
    ]
    body = _laid_out(table, "latex_raw", escaped, headings)
    for rule in r"\toprule", r"\midrule", r"\bottomrule":
        body = body.replace(r"\hline", rule, 1)
    comments = [
        *(f"Failure: {text}" for text in failures),
        table.note,
        r"Needs \usepackage{booktabs}.",
    ]
    return "".join(f"% {one_line(text)}\n" for text in comments) + body + "\n"


def as_html(failures: Sequence[str], tables: Iterable[Table]) -> str:
    """A fragment, as a notebook shows it."""
    parts = ["<h2>Failures</h2>"] * bool(failures)
    parts += [f'<p class="failure">{html.escape(text)}</p>' for text in failures]
    for table in tables:
        body = _laid_out(table, "html", one_line)  # this format escapes its cells
        parts.append(f"<h2>{table.title}</h2><div>{body}</div><p>{html.escape(table.note)}</p>")
    return "\n".join(parts)


def _laid_out(
    table: Table, form: str, escaped: Callable[[str], str], headings: Sequence[str] = ()
) -> str:
    from tabulate import tabulate

    # With no row, tabulate would lose the columns.
    rows = [list(map(escaped, row)) for row in table.rows] or [[""] * len(table.headings)]
    sides = ["left"] * table.names + ["right"] * (len(table.headings) - table.names)
    headings = headings or list(map(escaped, table.headings))
    return tabulate(rows, headings, form, disable_numparse=True, colalign=sides)


def as_page(body: str) -> str:
    return (
        '<!doctype html>\n<html lang="en"><meta charset="utf-8"><title>Study</title>\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<style>{_STYLE}</style>\n<h1>Study</h1>\n{body}\n</html>\n"
    )
