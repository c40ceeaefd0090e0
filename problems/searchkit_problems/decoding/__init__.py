"""The best sentences in a speech recogniser's word lattice. See `docs/sequences.md`."""

from searchkit_problems.decoding.lattice import Lattice, Sentence, random_lattices
from searchkit_problems.decoding.slf import read

__all__ = ["Lattice", "Sentence", "random_lattices", "read"]
