"""A report's tables as text, Markdown, LaTeX and HTML. In each, names stay text."""

import html
import math
import re
from collections.abc import Iterable, Sequence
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
th, td { padding: .3rem .7rem; text-align: right; border-bottom: 1px solid #8884 }
th { vertical-align: bottom } td { white-space: nowrap } .name { text-align: left }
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
    from tabulate import tabulate

    parts = ["\n".join(f"! {one_line(failure)}" for failure in failures)] if failures else []
    for table in tables:
        rows = [list(map(one_line, row)) for row in table.rows]
        sides = ["left"] * table.names + ["right"] * (len(table.headings) - table.names)
        headings = [heading.replace(", ", ",\n") for heading in table.headings]
        parts.append(
            tabulate(rows, headings, disable_numparse=True, colalign=sides) + f"\n{table.note}"
        )
    return "\n\n".join(parts)


def as_markdown(failures: Sequence[str], tables: Iterable[Table]) -> str:
    def escaped(text: str) -> str:
        return re.sub(r"([\\`*_\[\]|<>&$~#])", r"\\\1", one_line(text))

    def line(cells: Iterable[str]) -> str:
        return f"| {' | '.join(map(escaped, cells))} |"

    parts = (
        ["## Failures", "\n".join(f"- {escaped(text)}" for text in failures)] if failures else []
    )
    for table in tables:
        rule = "|---" * table.names + "|--:" * (len(table.headings) - table.names) + "|"
        body = "\n".join([line(table.headings), rule, *map(line, table.rows)])
        parts += [f"## {table.title}", body, escaped(table.note)]
    return "\n\n".join(parts) + "\n"


def as_latex(failures: Sequence[str], table: Table) -> str:
    def line(cells: Iterable[str]) -> str:
        return " & ".join(one_line(cell).translate(str.maketrans(_LATEX)) for cell in cells)

    headings = [line([heading]) for heading in table.headings]
    stacked = [
        rf"\shortstack[r]{{{text.replace(', ', chr(92) * 2 + ' ')}}}" if ", " in text else text
        for text in headings
    ]
    columns = "l" * table.names + "r" * (len(table.headings) - table.names)
    lines = [
        *(f"% Failure: {one_line(text)}" for text in failures),
        f"% {one_line(table.note)}",
        r"% Needs \usepackage{booktabs}.",
        rf"\begin{{tabular}}{{{columns}}}",
        r"\toprule",
        " & ".join(stacked) + r" \\",
        r"\midrule",
        *(line(row) + r" \\" for row in table.rows),
        r"\bottomrule",
        r"\end{tabular}",
    ]
    return "\n".join(lines) + "\n"


def as_html(failures: Sequence[str], tables: Iterable[Table]) -> str:
    """A fragment, as a notebook shows it."""

    def row(tag: str, cells: Sequence[str], names: int) -> str:
        classes = [' class="name"' * (place < names) for place in range(len(cells))]
        inner = (
            f"<{tag}{kind}>{html.escape(cell)}</{tag}>"
            for kind, cell in zip(classes, cells, strict=True)
        )
        return f"<tr>{''.join(inner)}</tr>"

    parts = ["<h2>Failures</h2>"] * bool(failures)
    parts += [f'<p class="failure">{html.escape(text)}</p>' for text in failures]
    for table in tables:
        rows = [
            row("th", table.headings, table.names),
            *(row("td", each, table.names) for each in table.rows),
        ]
        parts += [
            f"<h2>{table.title}</h2><div><table>",
            *rows,
            f"</table></div><p>{html.escape(table.note)}</p>",
        ]
    return "\n".join(parts)


def as_page(body: str) -> str:
    return (
        '<!doctype html>\n<html lang="en"><meta charset="utf-8"><title>Study</title>\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<style>{_STYLE}</style>\n<h1>Study</h1>\n{body}\n</html>\n"
    )
