"""Tables of text, as people and spreadsheets save them."""

import csv
import io
import re
from collections.abc import Iterator

from searchkit.errors import InputError, brief

_SEPARATORS = "\t;,|"
_SAMPLE_LINES = 50
_LONGEST_NUMBER = 300  # characters; a longer integer may not fit a float
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}([,.  \u202f'])\d{3}(\1\d{3})*(?!\1)([.,]\d+)?")
_QUOTED = re.compile(r'"[^"]*"')


class DelimitedText:
    """Rows of cells, parted by commas, semicolons, tabs, bars or spaces, whichever is used."""

    def __init__(self, text: str) -> None:
        self._text = text
        sample = [_QUOTED.sub("x", line) for line in text[: 1 << 20].split("\n")]
        sample = [line for line in sample if _is_content(line)][:_SAMPLE_LINES]
        # The separator is on the most lines. A tie, as in 1,5;2,5, goes against the comma.
        lines = {mark: sum(mark in line.strip() for line in sample) for mark in _SEPARATORS}
        mark = max(lines, key=lines.__getitem__)
        spaced = sum(len(line.split()) > 1 for line in sample)
        self.separator = mark if 2 * lines[mark] >= max(spaced, 1) else " "

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """Each row that is not empty, with its line's number. Cells are stripped."""
        lines = io.StringIO(self._text)
        reader = csv.reader(lines, delimiter=self.separator, skipinitialspace=True, strict=False)
        try:
            for row in reader:
                cells = list(map(str.strip, row))
                if any(cells) and _is_content(cells[0] or "x"):
                    yield reader.line_num, cells
        except csv.Error as error:
            raise InputError(f"line {reader.line_num}: {error}; is a quote left open?") from None

    def number(self, cell: str) -> int | float:
        """A cell's number, exact if it is whole. With semicolons, a comma is the decimal mark."""
        text = cell.replace("−", "-")
        if len(text) > _LONGEST_NUMBER:
            raise InputError(f"{brief(cell)} is too long for a number")
        if grouped := _GROUPED.fullmatch(text):
            mark, is_plain = grouped[1], grouped[2] or grouped[3] or grouped[1] not in ",."
            if is_plain:
                text = text.replace(mark, "")
            elif mark == "," and self.separator != ";":
                whole = text.replace(",", "")
                raise InputError(
                    f"{cell!r} is ambiguous; write {whole} or {text.replace(',', '.')}"
                )
        try:
            if "_" in text:
                raise ValueError
            return int(text) if text.lstrip("+-").isdigit() else float(text.replace(",", "."))
        except ValueError:
            raise InputError(f"{brief(cell)} is not a number") from None


class Sheet(DelimitedText):
    """Its first name. This is no alias, since stored fingerprints depend on a class's name."""


def _is_content(line: str) -> bool:
    return bool(line.strip()) and not line.lower().startswith(("sep=", "```"))
