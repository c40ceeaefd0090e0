"""What a pack needs beyond `searchkit` itself. See `docs/packs.md`."""

from searchkit.bits import count_bits, place_in, trailing_zeros, word
from searchkit.errors import brief, unknown, warn
from searchkit.extras import require
from searchkit.files import located, read_text, replacing
from searchkit.problem import NO_ACTION
from searchkit.progress import progress_bar
from searchkit.toolkit.ends import ends_of
from searchkit.toolkit.functions import native
from searchkit.toolkit.queries import optimal_costs
from searchkit.toolkit.sheets import Sheet
from searchkit.toolkit.tables import cached_table

__all__ = [
    "NO_ACTION",
    "Sheet",
    "brief",
    "cached_table",
    "count_bits",
    "ends_of",
    "located",
    "native",
    "optimal_costs",
    "place_in",
    "progress_bar",
    "read_text",
    "replacing",
    "require",
    "trailing_zeros",
    "unknown",
    "warn",
    "word",
]
