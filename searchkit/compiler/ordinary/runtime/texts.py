"""The common methods of strings. Each gives UNSET for a case that Python has to see to."""

from searchkit.compiler.ordinary.runtime import finding, integers, sequences
from searchkit.compiler.ordinary.runtime.machine import *
from searchkit.compiler.ordinary.runtime.values import *

METHODS = {
    "upper", "lower", "isupper", "islower", "isdigit", "isalpha", "isspace", "startswith",
    "endswith", "replace", "strip", "lstrip", "rstrip", "split", "splitlines", "rfind",
}  # fmt: skip
_CAPITAL, _SMALL, _DIGIT, _SPACE, _OTHER, _NOT_ASCII = (1 << bit for bit in range(6))
_A, _SMALL_A, _ZERO, _BLANK, _NEW_LINE = map(ord, "Aa0 \n")
_BLANKS = sum(1 << code for code in range(_BLANK + 1) if chr(code).isspace())


@inline
def _is_text(value: Value) -> bool:
    return value & 7 == SHORT_TEXT or is_object_of(value, TEXT)


@inline
def _sort_of(item: Value) -> int:
    code = item >> 8
    if code <= _BLANK:
        return _SPACE if _BLANKS >> code & 1 else _OTHER
    if is_below(code - _SMALL_A, 26) or is_below(code - _A, 26):
        return _SMALL if code >= _SMALL_A else _CAPITAL
    return _DIGIT if is_below(code - _ZERO, 10) else _OTHER if code < 128 else _NOT_ASCII


def _sorts_in(text: Value) -> int:
    if not _is_text(text):
        return _NOT_ASCII
    given, sorts = sequences.spread(text), 0
    for place in range(given[COUNT]):
        sorts |= _sort_of(given[ITEMS][place])
    return sorts


def _has_only(text: Value, wanted: int, others: int) -> Value:
    sorts = _sorts_in(text)
    return (
        UNSET if sorts & _NOT_ASCII else boolean(sorts & wanted and not sorts & ~(wanted | others))
    )


def isupper(text: Value) -> Value:
    return _has_only(text, _CAPITAL, ~_SMALL)


def islower(text: Value) -> Value:
    return _has_only(text, _SMALL, ~_CAPITAL)


def isdigit(text: Value) -> Value:
    return _has_only(text, _DIGIT, 0)


def isalpha(text: Value) -> Value:
    return _has_only(text, _CAPITAL | _SMALL, 0)


def isspace(text: Value) -> Value:
    return _has_only(text, _SPACE, 0)


def _shifted(text: Value, sort: int, by: int) -> Value:
    if not _is_text(text):
        return UNSET
    given = sequences.spread(text)
    made = sequence(TEXT, given[COUNT])
    for place in range(given[COUNT]):
        item = given[ITEMS][place]
        if _sort_of(item) == _NOT_ASCII:
            return UNSET
        made[ITEMS][place] = item + (by << 8) if _sort_of(item) == sort else item
    return sequences.settled(made)


def upper(text: Value) -> Value:
    return _shifted(text, _SMALL, _A - _SMALL_A)


def lower(text: Value) -> Value:
    return _shifted(text, _CAPITAL, _SMALL_A - _A)


def _is_at(given: Items, run: Items, first: int) -> bool:
    end = first + run[COUNT]
    return first >= 0 and end <= given[COUNT] and finding.place_of_run(given, run, first, end) >= 0


def startswith(text: Value, prefix: Value, start: Value = 0) -> Value:
    if not (_is_text(text) and _is_text(prefix) and start & 1 and start > 0):
        return UNSET
    return boolean(_is_at(sequences.spread(text), sequences.spread(prefix), start >> 1))


def endswith(text: Value, suffix: Value) -> Value:
    if not (_is_text(text) and _is_text(suffix)):
        return UNSET
    given, run = sequences.spread(text), sequences.spread(suffix)
    return boolean(_is_at(given, run, given[COUNT] - run[COUNT]))


def rfind(text: Value, part: Value) -> Value:
    if not (_is_text(text) and _is_text(part)):
        return UNSET
    given, run = sequences.spread(text), sequences.spread(part)
    place = given[COUNT]
    while place >= 0 and not _is_at(given, run, place):
        place -= 1
    return whole(place)


@inline
def _part(given: Items, first: int, end: int) -> Items:
    made = sequence(TEXT, 0)
    made[COUNT], made[ITEMS] = end - first, given[ITEMS] + 8 * first
    return made


def replace(text: Value, old: Value, new: Value, count: Value = -1) -> Value:
    if not (_is_text(text) and _is_text(old) and _is_text(new)) or old == SHORT_TEXT:
        return UNSET
    given, run, other = sequences.spread(text), sequences.spread(old), sequences.spread(new)
    made, first, left = sequences.new_list(), 0, integers.index_of(count)
    sequences.reserve(made, given[COUNT])
    while left and (place := finding.place_of_run(given, run, first, given[COUNT])) >= 0:
        sequences.push_all(made, _part(given, first, place))
        sequences.push_all(made, other)
        first, left = place + run[COUNT], left - 1
    sequences.push_all(made, _part(given, first, given[COUNT]))
    made[HEADER] = TEXT
    return sequences.settled(made)


def _is_among(item: Value, letters: Value) -> bool:
    if letters == NONE:
        return _sort_of(item) == _SPACE
    given = sequences.spread(letters)
    return finding.place_of(given, item, 0, given[COUNT]) >= 0


def _stripped(text: Value, letters: Value, at_left: bool, at_right: bool) -> Value:
    if not (_is_text(text) and _is_text(letters)) and (
        letters != NONE or _sorts_in(text) & _NOT_ASCII
    ):
        return UNSET
    given = sequences.spread(text)
    first, end = 0, given[COUNT]
    while at_left and first < end and _is_among(given[ITEMS][first], letters):
        first += 1
    while at_right and first < end and _is_among(given[ITEMS][end - 1], letters):
        end -= 1
    return sequences.settled(_part(given, first, end))


def strip(text: Value, letters: Value = None) -> Value:
    return _stripped(text, letters, True, True)


def lstrip(text: Value, letters: Value = None) -> Value:
    return _stripped(text, letters, True, False)


def rstrip(text: Value, letters: Value = None) -> Value:
    return _stripped(text, letters, False, True)


def split(text: Value, separator: Value = None) -> Value:
    if separator == NONE and not _sorts_in(text) & _NOT_ASCII:
        return _words(sequences.spread(text))
    if not (_is_text(text) and _is_text(separator)) or separator == SHORT_TEXT:
        return UNSET
    given, run, made, first = (
        sequences.spread(text),
        sequences.spread(separator),
        sequences.new_list(),
        0,
    )
    while (place := finding.place_of_run(given, run, first, given[COUNT])) >= 0:
        sequences.push(made, sequences.settled(_part(given, first, place)))
        first = place + run[COUNT]
    sequences.push(made, sequences.settled(_part(given, first, given[COUNT])))
    return made


def _words(given: Items) -> Value:
    made, first = sequences.new_list(), 0
    for place in range(given[COUNT] + 1):
        if place == given[COUNT] or _sort_of(given[ITEMS][place]) == _SPACE:
            if first < place:
                sequences.push(made, sequences.settled(_part(given, first, place)))
            first = place + 1
    return made


def splitlines(text: Value) -> Value:
    if not _is_text(text):
        return UNSET
    given = sequences.spread(text)
    for place in range(given[COUNT]):
        code = given[ITEMS][place] >> 8
        if not _BLANK <= code < 128 and code != _NEW_LINE:
            return UNSET
    made = split(text, letter(_NEW_LINE))
    made[COUNT] -= made[ITEMS][made[COUNT] - 1] == SHORT_TEXT
    return made
