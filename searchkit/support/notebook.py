"""How results display themselves in a notebook."""

import html
from collections.abc import Iterable

_CELL = 'style="text-align: left; vertical-align: top; white-space: pre-wrap"'


def html_table(rows: Iterable[tuple[str, object]]) -> str:
    cells = (
        f"<tr><th {_CELL}>{html.escape(name)}</th><td {_CELL}>{html.escape(str(value))}</td></tr>"
        for name, value in rows
    )
    return f"<table>{''.join(cells)}</table>"
