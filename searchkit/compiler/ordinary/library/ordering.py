"""`heapq` and `bisect`. They make the comparisons that Python's make, so ties fall alike."""

from typing import Any


def _rise(heap: list[Any], place: int, top: int, item: Any) -> None:
    while place > top and item < heap[place - 1 >> 1]:
        heap[place] = heap[place - 1 >> 1]
        place = place - 1 >> 1
    heap[place] = item


def _sink(heap: list[Any], top: int, item: Any) -> None:
    """The hole goes all the way down, and the item rises from there."""
    hole = top
    while (child := 2 * hole + 1) < len(heap):
        if child + 1 < len(heap) and not heap[child] < heap[child + 1]:
            child += 1
        heap[hole], hole = heap[child], child
    _rise(heap, hole, top, item)


def heappush(heap: list[Any], item: Any, /) -> None:
    heap.append(item)
    _rise(heap, len(heap) - 1, 0, item)


def heappop(heap: list[Any], /) -> Any:
    last = heap.pop()
    return heapreplace(heap, last) if heap else last


def heapreplace(heap: list[Any], item: Any, /) -> Any:
    least = heap[0]
    _sink(heap, 0, item)
    return least


def heappushpop(heap: list[Any], item: Any, /) -> Any:
    return heapreplace(heap, item) if heap and heap[0] < item else item


def heapify(heap: list[Any], /) -> None:
    for top in range(len(heap) // 2 - 1, -1, -1):
        _sink(heap, top, heap[top])


def nsmallest(n: int, iterable: Any, key: Any = None) -> Any:
    return sorted(iterable, key=key)[: max(n, 0)]


def nlargest(n: int, iterable: Any, key: Any = None) -> Any:
    return sorted(iterable, key=key, reverse=True)[: max(n, 0)]


def _boundary(items: Any, low: int, high: int | None, key: Any, is_before: Any) -> int:
    if low < 0:
        raise ValueError
    end = len(items) if high is None else high
    while low < end:
        middle = (low + end) // 2
        if is_before(items[middle] if key is None else key(items[middle])):
            low = middle + 1
        else:
            end = middle
    return low


def bisect_left(a: Any, x: Any, lo: int = 0, hi: int | None = None, *, key: Any = None) -> int:
    return _boundary(a, lo, hi, key, lambda item: item < x)


def bisect_right(a: Any, x: Any, lo: int = 0, hi: int | None = None, *, key: Any = None) -> int:
    return _boundary(a, lo, hi, key, lambda item: not x < item)


def insort_right(a: Any, x: Any, lo: int = 0, hi: int | None = None, *, key: Any = None) -> None:
    a.insert(bisect_right(a, x if key is None else key(x), lo, hi, key=key), x)
