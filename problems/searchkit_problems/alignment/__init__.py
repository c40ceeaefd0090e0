"""Optimal multiple sequence alignment. See `docs/sequences.md`."""

from searchkit_problems.alignment.fasta import read, write
from searchkit_problems.alignment.problem import Alignment, random_families

__all__ = ["Alignment", "random_families", "read", "write"]
