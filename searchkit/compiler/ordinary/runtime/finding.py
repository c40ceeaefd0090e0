"""Look for an item, or a run of them, in a sequence."""

from searchkit.compiler.ordinary.runtime import comparing, lanes
from searchkit.compiler.ordinary.runtime.machine import *
from searchkit.compiler.ordinary.runtime.values import *


@inline
def place_of(given: Items, item: Value, first: int, end: int) -> int:
    """The first place of an item from `first` up to `end`, or -1."""
    while first < end:
        address, suspects = given[ITEMS] + 8 * first, lanes.first_few(end - first)
        if item & 3:  # of such words, only the same one is equal to it
            suspects &= lanes.matching(address, -1, item) | lanes.matching(address, 3, 0)
        while suspects:
            if comparing.equal(address[trailing_zeros(suspects)], item):
                return first + trailing_zeros(suspects)
            suspects &= suspects - 1
        first += lanes.LANES
    return -1


def place_of_run(given: Items, run: Items, first: int, end: int) -> int:
    """The same for a string within a string, or bytes within bytes."""
    wanted, count = run[ITEMS], run[COUNT]
    if not count:
        return first if first <= end else -1
    while first + count <= end:
        address = given[ITEMS] + 8 * first
        suspects = lanes.matching(address, -1, wanted[0]) & lanes.first_few(end - count + 1 - first)
        while suspects:
            place, same = trailing_zeros(suspects), 1
            while same < count and address[place + same] == wanted[same]:
                same += 1
            if same == count:
                return first + place
            suspects &= suspects - 1
        first += lanes.LANES
    return -1
