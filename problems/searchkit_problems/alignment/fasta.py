"""FASTA files, through Biopython."""

import io
import re
from collections.abc import Mapping
from os import PathLike
from typing import Any

from searchkit import InputError
from searchkit.toolkit import brief, located, read_text, replacing, require
from searchkit_problems.alignment.problem import Alignment

MOST_BYTES = 20_000_000


def read(path: str | PathLike[str], matrix: Any = None, gap: float = 8) -> Alignment:
    """The problem of aligning a file's sequences. Text above the first is passed over."""
    text = re.sub(r"(?m)^[ \t]+", "", read_text(path, MOST_BYTES))
    sequences: dict[str, str] = {}
    with located(str(path)):
        if not (first := re.search("(?m)^>", text)):
            raise InputError("this is not FASTA: no line begins with >")
        body = re.sub("(?m)^;.*", "", text[first.start() :])
        parser = require("Bio.SeqIO.FastaIO", "FASTA").SimpleFastaParser
        for name, sequence in parser(io.StringIO(body)):
            if name.strip() in sequences:
                raise InputError(f"two sequences are called {brief(name)}")
            sequences[name.strip()] = sequence.removesuffix("*")
        return Alignment(sequences, matrix, gap)


def write(path: str | PathLike[str], rows: Mapping[str, str]) -> None:
    """Write what `Alignment.rows` gives."""
    library, kind = require("Bio.SeqIO", "FASTA"), require("Bio.Seq", "FASTA").Seq
    records = [library.SeqRecord(kind(row), name, description="") for name, row in rows.items()]
    with replacing(path) as draft, draft.open("w", encoding="utf-8") as file:
        library.write(records, file, "fasta")
