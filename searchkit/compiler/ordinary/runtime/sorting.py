"""A stable merge sort of a list, by itself or by a list of keys."""

from searchkit.compiler.ordinary.runtime.comparing import is_before
from searchkit.compiler.ordinary.runtime.machine import *
from searchkit.compiler.ordinary.runtime.sequences import copy_words, turn_round
from searchkit.compiler.ordinary.runtime.values import *

_SHORT_RUN = 16


def sort(target: Value, keys: Value, is_reversed: bool) -> None:
    """The keys, which may be the target itself, are sorted too."""
    require(is_object_of(target, LIST) and keys[COUNT] == target[COUNT])
    require_local(target)
    if is_reversed:  # before and after, so that equal items keep their order
        turn_round(target[ITEMS], target[COUNT])
        turn_round(keys[ITEMS], 0 if keys == target else target[COUNT])
    sort_words(keys[ITEMS], target[ITEMS], target[COUNT])
    if is_reversed:
        turn_round(target[ITEMS], target[COUNT])


def sort_words(keys: Word, items: Word, count: int) -> None:
    if count <= _SHORT_RUN:
        for last in range(1, count):
            key, item, place = keys[last], items[last], last
            while place and is_before(key, keys[place - 1]):
                keys[place], items[place] = keys[place - 1], items[place - 1]
                place -= 1
            keys[place], items[place] = key, item
        return
    half = count >> 1
    sort_words(keys, items, half)
    sort_words(keys + 8 * half, items + 8 * half, count - half)
    left_keys, left_items, left, right = allocate(half), allocate(half), 0, half
    copy_words(left_keys, keys, half)
    copy_words(left_items, items, half)
    while left < half:
        place = left + right - half
        if right < count and is_before(keys[right], left_keys[left]):
            keys[place], items[place] = keys[right], items[right]
            right += 1
        else:
            keys[place], items[place] = left_keys[left], left_items[left]
            left += 1
