"""What a pack needs beyond `searchkit` itself. See `docs/packs.md`."""

from searchkit.bits import count_bits, trailing_zeros, word
from searchkit.errors import brief, unknown
from searchkit.files import located, read_text
from searchkit.problem import NO_ACTION
from searchkit.progress import progress_bar
from searchkit.toolkit.functions import native
from searchkit.toolkit.tables import cached_table

__all__ = [
    "NO_ACTION",
    "brief",
    "cached_table",
    "count_bits",
    "located",
    "native",
    "progress_bar",
    "read_text",
    "trailing_zeros",
    "unknown",
    "word",
]
