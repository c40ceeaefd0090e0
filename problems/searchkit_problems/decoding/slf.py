"""HTK's Standard Lattice Format (The HTK Book, "HTK Standard Lattice Format")."""

import math
import re
from os import PathLike
from typing import Any

from searchkit import InputError
from searchkit.toolkit import brief, located, read_text
from searchkit_problems.decoding.lattice import Lattice

MOST_BYTES = 500_000_000
_FIELD = re.compile(
    r"""(\w+)=("(?:\\.|[^\\"])*"(?!\S)|'(?:\\.|[^\\'])*'(?!\S)|(?:\\.|\S)*)|(\S+)"""
)
_SHORT = {
    "NODES": "N", "LINKS": "L", "START": "S", "END": "E", "WORD": "W", "SUBLAT": "S",
    "acoustic": "a", "language": "l", "ngram": "n",
}  # fmt: skip
Fields = dict[str, str]


def read(
    path: str | PathLike[str],
    *,
    lm_scale: float | None = None,
    word_penalty: float | None = None,
    acoustic_scale: float | None = None,
) -> Lattice:
    """A link scores `acoustic_scale * a + lm_scale * l`, and `word_penalty` more if it has a word.

    Each is by default the header's. Scores are natural logarithms, whatever the file's base.
    """
    text, number = read_text(path, MOST_BYTES), 0
    header: Fields = {}
    nodes: dict[int, Fields] = {}
    links: dict[int, tuple[int, Fields]] = {}
    with located(str(path)):
        with located(lambda: f"line {number}"):
            for number, line in enumerate(text.splitlines(), 1):
                is_title = not (nodes or links) and "=" not in line
                fields = {} if is_title or line.lstrip().startswith("#") else _fields(line)
                if "J" in fields:
                    _add(links, "J", fields, (number, fields))
                elif "I" in fields:
                    _add(nodes, "I", fields, fields)
                elif fields and (nodes or links):
                    raise InputError("this is neither a node (I=) nor a link (J=)")
                else:
                    header |= fields
                if ("L" if "I" in fields else "S") in fields and "J" not in fields:
                    raise InputError("sub-lattices are not supported")
        if not links:
            raise InputError("there is no link, such as J=0 S=0 E=1 W=word a=-10.5")
        for key, found, noun in ("L", links, "links"), ("N", nodes, "nodes"):
            if found and key in header and _whole(header, key) != len(found):
                raise InputError(f"the header says {key}={header[key]}, for {len(found)} {noun}")
        if header.get("dir", "f") != "f":
            raise InputError("backward lattices are not supported")
        scoring = _Scoring(header, lm_scale, word_penalty, acoustic_scale)
        rows = []
        with located(lambda: f"line {number}"):
            for number, fields in links.values():  # noqa: B007
                tail, head = _whole(fields, "S"), _whole(fields, "E")
                if nodes and not {tail, head} <= nodes.keys():
                    raise InputError(f"there is no node {head if tail in nodes else tail}")
                rows.append((tail, head, *scoring.of(nodes.get(head, {}) | fields)))
        start, end = (_whole(header, key) if key in header else None for key in ("start", "end"))
        lattice = Lattice(rows, start, end)
        word, score = scoring.of(nodes.get(first := lattice.start, {}))
        if word is not None:  # no link enters the start, so its own word gets one
            start = 1 + max(max(row[:2]) for row in rows)
            lattice = Lattice([(start, first, word, score), *rows], start, lattice._end)
        return lattice


class _Scoring:
    def __init__(self, header: Fields, lm: float | None, word: float | None, sound: float | None):
        self.base = _real(header, "base", math.e)
        if self.base < 0 or self.base == 1:
            raise InputError(f"base={header['base']} is no base of a logarithm")
        self.unit = math.log(self.base or math.e)
        self.penalty = self.unit * _real(header, "wdpenalty", 0) if word is None else word
        self.scales = {
            "a": _real(header, "acscale", 1) if sound is None else sound,
            "l": _real(header, "lmscale", 1) if lm is None else lm,
            "r": _real(header, "prscale", 1),
        }

    def of(self, fields: Fields) -> tuple[str | None, float]:
        word = None if fields.get("W", "!NULL").upper() in ("!NULL", "") else fields["W"]
        fields = {"l": fields["n"]} | fields if "n" in fields else fields
        scores = (self.scales[key] * self._log(fields, key) for key in "alr" if key in fields)
        return word, sum(scores) + self.penalty * (word is not None)

    def _log(self, fields: Fields, key: str) -> float:
        value = _real(fields, key, 0)
        if not self.base and value <= 0:
            raise InputError(f"with base=0, {key}={fields[key]} must be a positive likelihood")
        return self.unit * value if self.base else math.log(value)


def _fields(line: str) -> Fields:
    fields = {}
    for name, value, stray in _FIELD.findall(line):
        if stray:
            raise InputError(f"{brief(stray)} is not a field such as W=word")
        if len(value) > 1 and value[0] == value[-1] and value[0] in "\"'":
            value = value[1:-1]
        if "\\" in value:  # HTK writes other bytes than ASCII's in octal
            plain = re.sub(rb"\\([0-3][0-7][0-7]|.)", _unescaped, value.encode())
            value = plain.decode(errors="backslashreplace")
        fields[_SHORT.get(name, name)] = value
    return fields


def _unescaped(found: re.Match[bytes]) -> bytes:
    return bytes([int(found[1], 8)]) if len(found[1]) == 3 else found[1]


def _add(items: dict[int, Any], key: str, fields: Fields, item: Any) -> None:
    if items.setdefault(_whole(fields, key), item) is not item:
        raise InputError(f"{key}={fields[key]} is there twice")


def _whole(fields: Fields, key: str) -> int:
    if not re.fullmatch("[0-9]{1,9}", fields.get(key, "")):
        found = f"is {brief(fields[key])}, not a whole number" if key in fields else "is missing"
        raise InputError(f"{key}= {found}")
    return int(fields[key])


def _real(fields: Fields, key: str, default: float) -> float:
    try:
        if abs(value := float(fields.get(key, default))) < 1e15:
            return value
    except ValueError:
        pass
    raise InputError(f"{key}= is {brief(fields[key])}, not a finite number")
