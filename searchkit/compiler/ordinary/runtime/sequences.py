"""Tuples, lists, strings, bytes, deques and ranges. All have one word for each item."""

from searchkit.compiler.ordinary.runtime import arrays, integers
from searchkit.compiler.ordinary.runtime.machine import *
from searchkit.compiler.ordinary.runtime.values import *

_FEW = 8  # items that are copied sooner than a call would be made


@inline
def copy_words(target: Word, source: Word, count: int) -> None:
    if count > _FEW:
        move_bytes(target, source, 8 * count)
    elif count >= 4:  # the two halves overlap
        move_bytes(target, source, 32)
        move_bytes(target + 8 * count - 32, source + 8 * count - 32, 32)
    elif count:
        target[0], target[count >> 1], target[count - 1] = (
            source[0],
            source[count >> 1],
            source[count - 1],
        )


@inline
def spread(value: Value) -> Items:
    """A sequence as an object, even if it fits a word."""
    return value if likely(is_object(value)) else _spread_word(value)


def _spread_word(short: Value) -> Items:
    if short & 7 == PAIR:
        return two_items(first_of(short), second_of(short))
    require(short & 7 == SHORT_TEXT)
    made = sequence(TEXT, LONGEST_SHORT)
    items, made[COUNT] = made[ITEMS], short_length(short)
    items[0], items[1], items[2] = short_item(short, 0), _letter_at(short, 1), _letter_at(short, 2)
    items[3], items[4] = _letter_at(short, 3), _letter_at(short, 4)
    items[5], items[6] = _letter_at(short, 5), _letter_at(short, 6)
    return made


@inline
def short_item(short: Value, place: int) -> Value:
    return short if short & WIDE_LETTER else _letter_at(short, place)


@inline
def _letter_at(short: Value, place: int) -> Value:
    return letter(short >> 8 * place + 8 & 255)


@inline
def settled(made: Items) -> Value:
    """The value of a sequence that has just been filled: a word, if it fits one."""
    may_fit = made[COUNT] <= LONGEST_SHORT if made[HEADER] == TEXT else made[COUNT] == 2
    return _settled(made) if may_fit else made


def _settled(made: Items) -> Value:
    count, items = made[COUNT], made[ITEMS]
    if made[HEADER] == TUPLE and count == 2:
        return pair(items[0], items[1])
    if made[HEADER] != TEXT or count > LONGEST_SHORT:
        return made
    short = count << 3 | SHORT_TEXT
    for place in range(count):
        if items[place] & WIDE_LETTER:
            return items[0] if count == 1 else made
        short |= items[place] >> 8 << 8 * place + 8
    return short


def copied_as(kind: int, given: Items) -> Value:
    made = sequence(kind, given[COUNT])
    copy_words(made[ITEMS], given[ITEMS], given[COUNT])
    return settled(made)


def joined(one: Value, other: Value) -> Value:
    kind = kind_of(one)
    require(kind == kind_of(other) and kind < RANGE)
    one, other = spread(one), spread(other)
    made = sequence(kind, one[COUNT] + other[COUNT])
    copy_words(made[ITEMS], one[ITEMS], one[COUNT])
    copy_words(made[ITEMS] + 8 * one[COUNT], other[ITEMS], other[COUNT])
    return settled(made)


@inline
def are_joined_short(one: Value, other: Value) -> bool:
    is_text = one & (WIDE_LETTER | 7) == SHORT_TEXT and other & (WIDE_LETTER | 7) == SHORT_TEXT
    return is_text and short_length(one) + short_length(other) <= LONGEST_SHORT


@inline
def joined_short(one: Value, other: Value) -> Value:
    return one + (other & 56) | (other & ~255) << 8 * short_length(one)


def repeated(value: Value, times: int) -> Value:
    kind, given = kind_of(value), spread(value)
    count, times = given[COUNT], times if times > 0 else 0
    require(kind < RANGE and times < 1 << 30 and count < 1 << 30)
    made = sequence(kind, count * times)
    for place in range(times if count == 1 else 0):
        made[ITEMS][place] = given[ITEMS][0]
    for turn in range(times if count > 1 else 0):
        copy_words(made[ITEMS] + 8 * count * turn, given[ITEMS], count)
    return settled(made)


@inline
def clamped(bound: Value, count: int, default: int, least: int) -> int:
    """A slice's bound, from `least` up to `count + least`."""
    if bound == NONE:
        return default
    place = integers.index_of(bound)
    place += count if place < 0 else 0
    return least if place < 0 else count + least if place >= count else place


@inline
def place_for(key: Value, count: int) -> int:
    place = integers.index_of(key)
    place += count if place < 0 else 0
    if not is_below(place, count):
        raise IndexError
    return place


def first_of_slice(start: Value, count: int, step: int) -> int:
    return clamped(start, count, 0, 0) if step > 0 else clamped(start, count, count - 1, -1)


def end_of_slice(stop: Value, count: int, step: int) -> int:
    return clamped(stop, count, count, 0) if step > 0 else clamped(stop, count, -1, -1)


@inline
def sliced(value: Value, start: Value, stop: Value) -> Value:
    if value & (WIDE_LETTER | 7) != SHORT_TEXT:
        return _sliced(value, start, stop)
    count = short_length(value)
    first, end = clamped(start, count, 0, 0), clamped(stop, count, count, 0)
    count = end - first if end > first else 0
    return (value >> 8 >> 8 * first & (1 << 8 * count) - 1) << 8 | count << 3 | SHORT_TEXT


def _sliced(value: Value, start: Value, stop: Value) -> Value:
    given = spread(value)
    kind, count = given[HEADER] & 255, given[COUNT]
    if kind == ARRAY:
        return arrays.sliced(value, 0, start, stop, NONE)
    require(kind <= RANGE and kind != DEQUE)
    first, end = clamped(start, count, 0, 0), clamped(stop, count, count, 0)
    made = sequence(kind, 0)
    made[COUNT], made[ITEMS] = end - first if end > first else 0, given[ITEMS] + 8 * first
    return copied_as(kind, made) if is_mutable(kind) else settled(made)


def stepped(value: Value, start: Value, stop: Value, stride: Value) -> Value:
    given, step = spread(value), 1 if stride == NONE else integers.index_of(stride)
    kind, count = given[HEADER] & 255, given[COUNT]
    if kind == ARRAY:
        return arrays.sliced(value, 0, start, stop, stride)
    require(kind <= RANGE and kind != DEQUE)
    first, end = first_of_slice(start, count, step), end_of_slice(stop, count, step)
    made = sequence(kind, range_length(first, end, step))
    for place in range(made[COUNT]):
        made[ITEMS][place] = given[ITEMS][first + place * step]
    return settled(made)


@inline
def range_length(first: int, end: int, step: int) -> int:
    if step == 0:
        raise ValueError
    span = end - first if step > 0 else first - end
    return (span - 1) // (step if step > 0 else -step) + 1 if span > 0 else 0


def range_of(first: int, count: int, step: int) -> Value:
    require(count < LARGEST)
    made = sequence(RANGE, count)
    for place in range(count):
        made[ITEMS][place] = whole(first + place * step)
    return made


@inline
def is_in_range(value: Value, first: int, count: int, step: int) -> bool:
    span = integers.index_of(value) - first
    if step == 1:
        return is_below(span, count)
    span, step = span if step > 0 else -span, step if step > 0 else -step
    return span >= 0 and span % step == 0 and span // step < count


@inline
def require_modest(first: int) -> None:
    """So that counting on from it cannot overflow."""
    require(first < 1 << 61)


@inline
def new_list() -> Value:
    made = sequence(LIST, 16)
    made[COUNT] = 0
    return made


def reserve(target: Value, count: int) -> None:
    if count > target[CAPACITY]:
        capacity = 4 * count if count < 256 else 2 * count
        items = allocate(capacity)
        copy_words(items, target[ITEMS], target[COUNT])
        target[ITEMS], target[CAPACITY] = items, capacity


@inline
def push(target: Value, item: Value) -> None:
    count = target[COUNT]
    if not likely(count < target[CAPACITY]):
        reserve(target, count + 1)
    target[ITEMS][count], target[COUNT] = item, count + 1


def splice(target: Value, first: int, end: int, given: Items) -> None:
    """Put the given items in the place of those from `first` up to `end`."""
    require_local(target)
    given = copied_as(LIST, given) if given == target else given
    count, after = given[COUNT], target[COUNT] - end
    reserve(target, first + count + after)
    if after:
        move_bytes(target[ITEMS] + 8 * (first + count), target[ITEMS] + 8 * end, 8 * after)
    copy_words(target[ITEMS] + 8 * first, given[ITEMS], count)
    target[COUNT] = first + count + after


def push_all(target: Value, given: Items) -> None:
    count, more = target[COUNT], given[COUNT]
    if count + more > target[CAPACITY]:
        reserve(target, count + more)
    copy_words(target[ITEMS] + 8 * count, given[ITEMS], more)
    target[COUNT] = count + more


def set_slice(target: Value, start: Value, stop: Value, given: Items) -> None:
    require(is_object_of(target, LIST))
    first, end = clamped(start, target[COUNT], 0, 0), clamped(stop, target[COUNT], target[COUNT], 0)
    splice(target, first, end if end > first else first, given)


def set_stepped(target: Value, start: Value, stop: Value, stride: Value, given: Items) -> None:
    if stride in (NONE, whole(1)):
        set_slice(target, start, stop, given)
        return
    places, given = _places_of(target, start, stop, stride), copied_as(LIST, given)
    if places[COUNT] != given[COUNT]:
        raise ValueError
    for place in range(given[COUNT]):
        target[ITEMS][places[ITEMS][place] >> 1] = given[ITEMS][place]


def delete_slice(target: Value, start: Value, stop: Value, stride: Value) -> None:
    places, kept = _places_of(target, start, stop, stride), 0
    for place in range(places[COUNT]):
        target[ITEMS][places[ITEMS][place] >> 1] = UNSET
    for place in range(target[COUNT]):
        target[ITEMS][kept] = target[ITEMS][place]
        kept += target[ITEMS][place] != UNSET
    target[COUNT] = kept


def _places_of(target: Value, start: Value, stop: Value, stride: Value) -> Items:
    require(is_object_of(target, LIST))
    require_local(target)
    return stepped(range_of(0, target[COUNT], 1), start, stop, stride)


def joined_with_tail(head: Value, given: Items, first: int) -> Value:
    """A tuple, and then the items from the place `first` on."""
    made = copied_as(LIST, spread(head))
    for place in range(first, given[COUNT]):
        push(made, given[ITEMS][place])
    made[HEADER] = TUPLE
    return settled(made)


def taken_at(target: Value, place: int) -> Value:
    require_local(target)
    place += target[COUNT] if place < 0 else 0
    if not is_below(place, target[COUNT]):
        raise IndexError
    items, item = target[ITEMS], target[ITEMS][place]
    target[COUNT] -= 1
    if place == 0:
        target[ITEMS], target[CAPACITY] = items + 8, target[CAPACITY] - 1
    elif place < target[COUNT]:
        move_bytes(items + 8 * place, items + 8 * place + 8, 8 * (target[COUNT] - place))
    return item


def turn_round(items: Word, count: int) -> None:
    for place in range(count >> 1):
        items[place], items[count - 1 - place] = items[count - 1 - place], items[place]
