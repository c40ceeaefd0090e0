"""What is checked in users' code, so that it does what Python does or else ends the run.

`internals.py` hands each step of a guarded function to its `Guard`. An `OverflowError` or a
`CompileError` that is raised here passes every `except`, and the search is run again another way.
"""

import functools
import itertools
import operator
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numba import types
from numba.extending import intrinsic

from searchkit.compiler.arithmetic import Arithmetic
from searchkit.compiler.classes import OPERATORS, Flow, is_number, of_result, of_sum, plain
from searchkit.compiler.internals import Step, cgutils, for_each
from searchkit.compiler.intrinsics import NATIVE, raise_if
from searchkit.compiler.ranges import InexactError, Number
from searchkit.errors import CompileError, at_line
from searchkit.support import bits

UNCAUGHT = OverflowError, CompileError
_KEEPING = "copy", "return", "yield", "build_tuple", "build_list", "build_set", "build_map"
_CHOOSING = min, max, range, operator.contains, NATIVE[bits.replaced]
_JOINING = "extend", "update", operator.add
_NUMBERS = types.Integer, types.Float, types.Boolean
_CONTAINERS = types.List, types.Set, types.DictType, types.BaseTuple


class Guard:
    """For one function, with the types that its variables have."""

    def __init__(self, function: Any, steps: Sequence[Step], kinds: Mapping[str, Any]) -> None:
        self._flow, self._kinds = Flow(function, steps, kinds), kinds
        self._checked: Any = ()  # the types between which a conversion has to keep the value

    def lower(
        self, context: Any, builder: Any, step: Step, load: Callable[[str], Any], usual: Any
    ) -> Any:
        """Write a step, and give its value. `usual` does so in Numba's way."""
        self._context, self._builder, self._load = context, builder, load
        self._arithmetic, self._checked = Arithmetic(context, builder), self._kept_by(step)
        try:
            if step.action == "setattr":
                raise InexactError("compiled methods cannot assign to attributes")
            if step.action in ("getitem", "setitem") and len(step.sources) > 1:
                self._check_index(*step.sources[:2])
            if step.action == "setitem" and isinstance(self._kinds[step.sources[0]], types.Array):
                self._check_truncation(step.sources[-1], self._kinds[step.sources[0]].dtype)
            if self._mixes(step):
                self._check_mixing(step)
            is_operator = step.action == "call" and step.detail in OPERATORS
            is_array = isinstance(self._kinds.get(step.target), types.Array)
            if is_array and (is_operator or step.action == "arrayexpr"):
                return self._of_arrays(step, usual)
            return self._call(step, usual) if step.action == "call" else usual()
        except InexactError as error:
            raise CompileError(at_line(*step.place, str(error))) from None
        finally:
            self._checked = ()

    def check_cast(self, value: Any, given: Any, kind: Any) -> None:
        """Numba comes here again with a literal's own type, and for each item of a tuple."""
        may_lose = given != kind and not isinstance(given, types.Boolean | types.Literal)
        if may_lose and isinstance(given, self._checked) and isinstance(kind, self._checked):
            self._arithmetic.check_conversion(value, given, types.unliteral(kind))

    def _kept_by(self, step: Step) -> Any:
        """Numba converts numbers wherever types meet. Python does so only in arithmetic."""
        kinds = [self._kinds[name] for name in step.sources]
        if step.action in ("getitem", "setitem", "method"):
            return _NUMBERS if isinstance(kinds[0], _CONTAINERS) else types.Integer
        if step.action != "call":
            return _NUMBERS if step.action in _KEEPING else ()
        if step.detail in _CHOOSING:
            return _NUMBERS
        if step.detail in OPERATORS or step.detail is divmod:
            return _NUMBERS if any(isinstance(x, _CONTAINERS) for x in kinds) else types.Integer
        return types.Integer if isinstance(step.detail, types.NumberClass) else ()

    def _check_mixing(self, step: Step) -> None:
        """These are Python functions of Numba's own, whose conversions the guard does not see."""
        context, builder, load = self._context, self._builder, self._load
        kinds = {name: self._kinds[name] for name in step.sources}
        items = {name: _items_of(kind) for name, kind in kinds.items()}
        if not all(is_number(kind) for each in items.values() for kind in each):
            return
        if step.action == "method" or step.detail is operator.add:
            (common,) = items[step.sources[0]]
        else:
            common = context.typing_context.unify_types(*itertools.chain(*items.values()))

        def check(kind: Any, value: Any) -> None:
            context.cast(builder, value, kind, plain(common))

        for name, kind in kinds.items():
            if is_number(kind):
                check(kind, load(name))
            elif set(items[name]) != {common} and isinstance(
                kind, types.IterableType | types.Tuple
            ):
                for_each(context, builder, kind, load(name), check)

    def _mixes(self, step: Step) -> bool:
        if step.action not in ("call", "method") or not step.sources:
            return False
        kinds = [self._kinds[name] for name in step.sources]
        if any(isinstance(kind, types.IteratorType | types.Array) for kind in kinds):
            return False  # the one could be read only once, and the other follows NumPy's rules
        if isinstance(kinds[0], types.List | types.Set) and step.detail in _JOINING:
            return True
        return step.detail in (min, max, operator.contains)

    def _check_index(self, owner: str, index: str) -> None:
        """Numba checks those of arrays, tuples and text."""
        context, builder, kind = self._context, self._builder, plain(self._kinds[owner])
        if isinstance(kind, types.List | types.NumpyFlatType) and is_number(self._kinds[index]):
            length = context.get_function(len, types.int64(kind))(
                builder, [self._number(owner).value]
            )
            place = context.cast(builder, self._load(index), self._kinds[index], types.int64)
            is_back = cgutils.is_neg_int(builder, place)
            if isinstance(kind, types.NumpyFlatType):
                raise_if(context, builder, is_back, CompileError, "'flat' has a negative index")
            place = builder.select(is_back, builder.add(place, length), place)
            is_outside = builder.icmp_unsigned(">=", place, length)
            raise_if(context, builder, is_outside, IndexError, "index out of range")

    def _check_truncation(self, name: str, kind: Any) -> None:
        if isinstance(plain(self._kinds[name]), types.Float) and isinstance(kind, types.Integer):
            self._arithmetic.check_truncation(self._number(name), kind)

    def _of_arrays(self, step: Step, usual: Any) -> Any:
        add = functools.partial(of_result, operator.add)
        classes = functools.reduce(add, map(self._flow.classes, step.sources))
        self._checked = ()
        value = usual()
        if not step.detail or self._kinds[step.target] != self._kinds[step.sources[0]]:  # not +=
            self._arithmetic.check_array(value, self._kinds[step.target], classes)
        return value

    def _number(self, name: str) -> Number:
        kind = self._kinds[name]
        value = self._context.cast(self._builder, self._load(name), kind, plain(kind))
        return Number(plain(kind), value, self._flow.classes(name))

    def _call(self, step: Step, usual: Any) -> Any:
        context, builder, arithmetic = self._context, self._builder, self._arithmetic
        function, kind, number = step.detail, step.result, self._number
        target = self._kinds[step.target]
        if kind is None or not step.sources:
            return usual()

        def unconverted() -> Any:
            value = usual()
            self._checked = ()
            return context.cast(builder, value, target, kind)

        if isinstance(function, types.NumberClass):
            self._check_truncation(step.sources[0], kind)
        if function is sum and isinstance(kind, types.Integer):
            value = arithmetic.total(kind, *map(number, step.sources))
        elif function is sum and isinstance(kind, types.Float):
            classes = of_sum(*map(self._flow.classes, step.sources))
            if np.float32 in classes:
                raise InexactError("Python would add in 32-bit reals here; use float() on each")
            arithmetic.check_whole(value := unconverted(), kind, classes)
        elif not all(is_number(self._kinds[name]) for name in step.sources):
            return usual()
        elif function is divmod or (function in OPERATORS and is_number(kind)):
            value = arithmetic.result(function, [*map(number, step.sources)], kind, unconverted)
        elif function is round or widens(function):
            value = arithmetic.of_library(function, [*map(number, step.sources)], kind, unconverted)
        else:
            return usual()
        self._checked = types.Integer, types.Float
        return context.cast(builder, value, kind, target)


def _items_of(kind: Any) -> list[Any]:
    if isinstance(kind, types.BaseTuple):
        return list(map(plain, kind))
    is_iterable = isinstance(kind, types.IterableType)
    return [plain(kind.iterator_type.yield_type if is_iterable else kind)]


def widens(function: Any) -> bool:
    """Whether Python's function works in 64 bits, where Numba's keeps its argument's type."""
    return function in (int, float) or getattr(function, "__module__", None) == "math"


@intrinsic(prefer_literal=True)  # for float("inf")
def widened(typing: Any, value: Any) -> Any:
    """Is called on each argument of such a function."""
    kind = plain(value) if is_number(value) else value
    if isinstance(kind, types.Float):
        kind = types.float64
    elif isinstance(kind, types.Integer) and kind.bitwidth < 64:
        kind = types.int64

    def lower(context: Any, builder: Any, call: Any, args: Any) -> Any:
        context.nrt.incref(builder, kind, args[0])
        return args[0]

    return kind(kind), lower


@intrinsic
def require_value(typing: Any, has_value: Any) -> Any:
    """Is called before each use of a variable that some path leaves unset."""

    def lower(context: Any, builder: Any, call: Any, args: Any) -> Any:
        message = "a local variable is used before it has a value"
        raise_if(context, builder, builder.not_(args[0]), UnboundLocalError, message)
        return context.get_dummy_value()

    return types.none(types.boolean), lower
