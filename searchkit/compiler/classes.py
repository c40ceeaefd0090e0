"""Work out which classes a compiled number would have in Python.

Numba's types do not tell. It gives `table[i] + 1` 64 bits where NumPy keeps the table's 8, and it
has one type for `math.inf if closed else 3`. A field or an argument is taken to be what its type
says, with Python's own class for 64 bits.
"""

import itertools
import operator
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
from numba import types

from searchkit.compiler.internals import Step

Classes: TypeAlias = frozenset[type]
_Leaf: TypeAlias = tuple[tuple[int, ...], type]  # places in nested tuples, and a class found there
_OWN = {types.int64: int, types.float64: float, types.boolean: bool}
_RESULTS: dict[Any, type] = {int: int, float: float, bool: bool}
_SAME = "copy", "build_list", "build_set", "iternext", "pair_first", "exhaust_iter", "return"
_ADDERS = "append", "add", "insert", "extend"
_CHOOSERS = min, max, sorted, list, reversed
_returned: dict[tuple[Any, Any], set[_Leaf]] = {}  # by a function's dispatcher and result's type


class Flow:
    """The classes of one function's variables. A list or an iterator has those of its items."""

    def __init__(self, function: Any, steps: Sequence[Step], kinds: Mapping[str, Any]) -> None:
        self._kinds = kinds
        self._leaves: dict[str, set[_Leaf]] = {name: set() for name in kinds}
        size = None
        while size != (size := sum(map(len, self._leaves.values()))):
            for step in steps:
                self._follow(step)
        for step in steps:
            if step.action in ("return", "yield"):
                known = _returned.setdefault((function, step.detail), set())
                known |= self._leaves[step.sources[0]]

    def classes(self, name: str) -> Classes:
        """Of a number, or of all the numbers in a container."""
        return frozenset(cls for _, cls in self._leaves[name] or _declared(self._kinds[name]))

    def _follow(self, step: Step) -> None:
        if step.action == "setitem" or (step.action == "method" and step.detail in _ADDERS):
            if not isinstance(self._kinds[step.sources[0]], types.Array):
                self._leaves[step.sources[0]] |= self._leaves[step.sources[-1]]
        elif step.target:
            found = self._result(step)
            self._leaves[step.target].update(
                _declared(self._kinds[step.target]) if found is None else found
            )

    def _result(self, step: Step) -> Iterable[_Leaf] | None:
        action, detail, kind = step.action, step.detail, self._kinds[step.target]
        given = [self._leaves[name] for name in step.sources]
        kinds = [self._kinds[name] for name in step.sources]
        if action in _SAME:
            return itertools.chain(*given)
        if action == "constant":
            return _classes_in(detail)
        if action == "build_tuple":
            return [((n, *place), cls) for n, item in enumerate(given) for place, cls in item]
        if action in ("getiter", "getitem") and isinstance(kinds[0], types.BaseTuple):
            is_slice = action == "getitem" and isinstance(kinds[-1], types.SliceType)
            if is_slice or isinstance(detail, slice):
                return None
            place = None if detail is None else detail % len(kinds[0])
            return _items(given[0], place)
        if action in ("getiter", "getitem") and isinstance(kinds[0], _FLAT):
            return given[0].copy()
        if action == "getattr" and detail in getattr(kinds[0], "fields", ()):
            is_named = isinstance(kinds[0], types.BaseTuple)
            return _items(given[0], kinds[0].fields.index(detail)) if is_named else None
        if action in ("getattr", "method"):
            members = getattr(kinds[0], "getters" if action == "getattr" else "methods", {})
            return _returned.get((getattr(members.get(detail), "py_func", None), kind))
        return self._of_call(detail, kind, kinds, given) if action == "call" else None

    def _of_call(
        self, function: Any, kind: Any, kinds: list[Any], given: list[set[_Leaf]]
    ) -> Iterable[_Leaf] | None:
        if (function, kind) in _returned:
            return _returned[function, kind]
        if function in _RESULTS:
            return [((), _RESULTS[function])]
        if isinstance(function, types.NumberClass):
            return [((), np.dtype(str(function.dtype)).type)]
        if function in _CHOOSERS and given:
            is_tuple = len(given) == 1 and isinstance(kinds[0], types.BaseTuple)
            return _items(given[0], None) if is_tuple else list(itertools.chain(*given))
        classes = [frozenset(cls for _, cls in leaves) for leaves in given]
        if function is sum:
            return [((), cls) for cls in of_sum(*classes)]
        if function not in OPERATORS:
            return None
        if isinstance(kind, types.List):
            lists = [x for x, each in zip(given, kinds, strict=True) if isinstance(each, _FLAT)]
            return list(itertools.chain(*lists))
        if all(map(is_number, (kind, *kinds))):
            return [((), cls) for cls in of_result(function, *classes)]
        return None


_FLAT = types.List, types.Set, types.Array, types.IteratorType
COMPARISONS = operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge
_NAMES = "add sub mul truediv floordiv mod pow lshift rshift and_ or_ xor neg pos invert"
OPERATORS = {*(getattr(operator, name) for name in _NAMES.split()), *COMPARISONS, abs, pow}


def of_result(operation: Any, *operands: Classes) -> Classes:
    """Ask Python. There is none for operands that it does not accept."""
    found = set()
    for classes in itertools.product(*operands):
        if (operation, classes) not in _asked:
            _asked[operation, classes] = _ask(operation, classes)
        found |= _asked[operation, classes]
    return frozenset(found)


_asked: dict[tuple[Any, tuple[type, ...]], set[type]] = {}


def _ask(operation: Any, classes: tuple[type, ...]) -> set[type]:
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        try:
            return {type(operation(*(cls(1) for cls in classes)))}
        except TypeError:
            return set()


def of_sum(items: Classes, start: Classes = frozenset([int])) -> Classes:
    return of_result(operator.add, start, items)


def plain(kind: Any) -> Any:
    """The type of the number in a literal, an optional value or a member of an IntEnum."""
    kind = types.unliteral(kind.type if isinstance(kind, types.Optional) else kind)
    return kind.dtype if isinstance(kind, types.IntEnumMember) else kind


def is_number(kind: Any) -> bool:
    return isinstance(plain(kind), types.Integer | types.Float | types.Boolean)


def _items(leaves: set[_Leaf], place: int | None) -> list[_Leaf]:
    return [(way[1:], cls) for way, cls in leaves if way and place in (None, way[0])]


def _classes_in(constant: Any) -> Iterable[_Leaf] | None:
    if isinstance(constant, tuple):
        items = enumerate(map(_classes_in, constant))
        return [((n, *place), cls) for n, item in items for place, cls in item or ()] or None
    is_plain = type(constant) in _RESULTS or isinstance(constant, np.number | np.bool_)
    return [((), type(constant))] if is_plain else None


def _declared(kind: Any, is_numpy: bool = False) -> Iterator[_Leaf]:
    kind = plain(kind)
    if is_number(kind):
        yield (), (None if is_numpy else _OWN.get(kind)) or np.dtype(str(kind)).type
    elif isinstance(kind, types.BaseTuple):
        for n, item in enumerate(kind):
            yield from (((n, *place), cls) for place, cls in _declared(item))
    elif isinstance(kind, types.Array):
        yield from _declared(kind.dtype, is_numpy=True)
    elif isinstance(kind, types.IterableType) and kind != types.unicode_type:
        yield from _declared(kind.iterator_type.yield_type)
