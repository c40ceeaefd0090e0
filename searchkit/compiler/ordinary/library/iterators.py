"""`itertools`, under its own names."""

from collections.abc import Iterable, Iterator
from typing import Any

from searchkit.compiler.ordinary.library.marks import is_spelled_out
from searchkit.compiler.ordinary.runtime import converting, iterating, values

_GAP: Any = object()


def count(start: Any = 0, step: Any = 1) -> Iterator[Any]:
    while True:
        yield start
        start = start + step


def cycle(iterable: Iterable[Any], /) -> Iterator[Any]:
    seen = []
    for item in iterable:
        seen.append(item)
        yield item
    while seen:
        yield from seen


def repeat(object: Any, times: Any = ...) -> Iterator[Any]:
    for _ in count() if times is ... else range(times):
        yield object


def accumulate(iterable: Iterable[Any], func: Any = None, *, initial: Any = None) -> Iterator[Any]:
    total, is_first = initial, initial is None
    if not is_first:
        yield total
    for item in iterable:
        total = item if is_first else total + item if func is None else func(total, item)
        is_first = False
        yield total


def chain(*iterables: Iterable[Any]) -> Iterator[Any]:
    return from_iterable(iterables)


def from_iterable(iterables: Iterable[Iterable[Any]], /) -> Iterator[Any]:
    for each in iterables:
        yield from each


def compress(data: Iterable[Any], selectors: Iterable[Any]) -> Iterator[Any]:
    return (item for item, is_taken in zip(data, selectors) if is_taken)


def dropwhile(predicate: Any, iterable: Iterable[Any], /) -> Iterator[Any]:
    is_dropping = True
    for item in iterable:
        is_dropping = is_dropping and bool(predicate(item))
        if not is_dropping:
            yield item


def takewhile(predicate: Any, iterable: Iterable[Any], /) -> Iterator[Any]:
    for item in iterable:
        if not predicate(item):
            return
        yield item


def filterfalse(predicate: Any, iterable: Iterable[Any], /) -> Iterator[Any]:
    return (item for item in iterable if not (item if predicate is None else predicate(item)))


def starmap(function: Any, iterable: Iterable[Any], /) -> Iterator[Any]:
    return (function(*items) for items in iterable)


def pairwise(iterable: Iterable[Any], /) -> Iterator[Any]:
    before, is_first = None, True
    for item in iterable:
        if not is_first:
            yield before, item
        before, is_first = item, False


def batched(iterable: Iterable[Any], n: int) -> Iterator[Any]:
    if n < 1:
        raise ValueError
    return _batches(iter(iterable), n)


def _batches(items: Iterator[Any], size: int) -> Iterator[Any]:
    while batch := tuple(islice(items, size)):
        yield batch


def groupby(iterable: Iterable[Any], key: Any = None) -> Iterator[Any]:
    """A group is read to its end before it is given. As in Python, it lasts until the next."""
    group: list[Any] = []
    name = None
    for item in iterable:
        own = item if key is None else key(item)
        if group and own not in (name,):
            yield name, converting.retagged(values.ITERATOR, group)
            iterating.spend(group)
            group = []
        name = name if group else own
        group.append(item)
    if group:
        yield name, converting.retagged(values.ITERATOR, group)
        iterating.spend(group)


def islice(
    iterable: Iterable[Any], one: Any, stop: Any = ..., step: Any = None, /
) -> Iterator[Any]:
    first = 0 if stop is ... or one is None else one
    end, stride = one if stop is ... else stop, 1 if step is None else step
    if first < 0 or stride < 1 or (end is not None and end < 0):
        raise ValueError
    return _sliced(iter(iterable), first, end, stride)


def _sliced(items: Iterator[Any], first: int, end: int | None, stride: int) -> Iterator[Any]:
    place = 0
    while end is None or place < end or place < first:
        for item in items:
            if place >= first and (place - first) % stride == 0:
                yield item
            break
        else:
            return
        place += 1


def zip_longest(*iterables: Iterable[Any], fillvalue: Any = None) -> Iterator[Any]:
    for row in _with_gaps(*iterables):
        yield tuple(fillvalue if item is _GAP else item for item in row)


def zip_strictly(*iterables: Iterable[Any]) -> Iterator[Any]:
    for row in _with_gaps(*iterables):
        if any(item is _GAP for item in row):
            raise ValueError
        yield row


def _with_gaps(*iterables: Iterable[Any]) -> Iterator[Any]:
    if is_spelled_out(iterables):
        rows = zip(*_endless(*iterables))
    else:
        lists = [[*each] for each in iterables]
        return (
            tuple(each[n] if n < len(each) else _GAP for each in lists)
            for n in range(max(map(len, lists), default=0))
        )
    return takewhile(lambda row: any(item is not _GAP for item in row), rows)


def _endless(*iterables: Iterable[Any]) -> tuple[Any, ...]:
    return (chain(iterables[0], repeat(_GAP)), *_endless(*iterables[1:])) if iterables else ()


def product(*iterables: Iterable[Any], repeat: int = 1) -> Iterator[Any]:
    if repeat < 0:
        raise ValueError
    return _products([tuple(each) for each in iterables] * repeat)


def _products(pools: list[tuple[Any, ...]]) -> Iterator[Any]:
    places, turned = [0] * len(pools), 0 if all(pools) else -1
    while turned >= 0:
        yield tuple(pool[place] for pool, place in zip(pools, places))
        turned = len(pools) - 1
        while turned >= 0 and places[turned] == len(pools[turned]) - 1:
            places[turned] = 0
            turned -= 1
        if turned >= 0:
            places[turned] += 1


def combinations(iterable: Iterable[Any], r: int) -> Iterator[Any]:
    return _rising(tuple(iterable), _size(r), 1)


def combinations_with_replacement(iterable: Iterable[Any], r: int) -> Iterator[Any]:
    return _rising(tuple(iterable), _size(r), 0)


def _size(size: int) -> int:
    if size < 0:
        raise ValueError
    return size


def _rising(pool: tuple[Any, ...], size: int, gap: int) -> Iterator[Any]:
    """The choices in which each place is at least `gap` above the one before."""
    places = [gap * n for n in range(size)]
    slack = len(pool) - 1 - gap * (size - 1)
    turned = 0 if slack >= 0 or not size else -1
    while turned >= 0:
        yield iterating.picked(pool, places, size)
        turned = size - 1
        while turned >= 0 and places[turned] == slack + gap * turned:
            turned -= 1
        if turned >= 0:
            places[turned] += 1
            for later in range(turned + 1, size):
                places[later] = places[later - 1] + gap


def permutations(iterable: Iterable[Any], r: int | None = None) -> Iterator[Any]:
    pool = tuple(iterable)
    return _arranged(pool, len(pool) if r is None else _size(r))


def _arranged(pool: tuple[Any, ...], size: int) -> Iterator[Any]:
    """With the places that are not taken turned round, the next whole order has the next head."""
    places = list(range(len(pool)))
    turned = 0 if size <= len(pool) else -1
    while turned >= 0:
        yield iterating.picked(pool, places, size)
        iterating.turn_from(places, size)
        turned = len(places) - 2
        while turned >= 0 and places[turned] > places[turned + 1]:
            turned -= 1
        if turned >= 0:
            above = len(places) - 1
            while places[above] < places[turned]:
                above -= 1
            places[turned], places[above] = places[above], places[turned]
            iterating.turn_from(places, turned + 1)
