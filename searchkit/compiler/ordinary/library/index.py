"""Which function of the library, or of the runtime, stands for which of Python's."""

import bisect
import builtins
import collections
import copy
import functools
import heapq
import inspect
import itertools
import math
import operator
from types import ModuleType
from typing import Any

from searchkit.compiler.ordinary.library import (
    built_in,
    containers,
    flags,
    functional,
    iterators,
    mathematics,
    ordering,
)
from searchkit.compiler.ordinary.runtime import arrays, converting, integers, methods, reals
from searchkit.model import costs
from searchkit.support import bits


def _written_in(module: ModuleType) -> dict[str, Any]:
    return {
        name.removesuffix("_"): function
        for name, function in inspect.getmembers(module, inspect.isfunction)
        if function.__module__ == module.__name__ and not name.startswith("_")
    }


def _namesakes(ours: ModuleType, *pythons: ModuleType) -> dict[Any, Any]:
    return {
        getattr(module, name): function
        for name, function in _written_in(ours).items()
        for module in pythons
        if hasattr(module, name)
    }


FUNCTIONS = {
    **_namesakes(built_in, builtins, collections),
    **_namesakes(iterators, itertools),
    **_namesakes(mathematics, math),
    **_namesakes(ordering, heapq, bisect),
    **_namesakes(functional, operator, functools, copy),
    **mathematics.AS_IN_C,
    **functional.OPERATORS,
    costs.checked: functional.checked,
    costs.extended: functional.extended,
    bits.word: integers.low_bits,
    bits.word_product: integers.low_bits_of_product,
    bits.count_bits: integers.bits_in_word,
    ord: converting.code_of,
    chr: converting.letter_of,
    dict.fromkeys: built_in.fromkeys,
    collections.Counter: containers._counter,
    itertools.chain.from_iterable: iterators.from_iterable,
    math.sqrt: reals.square_root,
    math.floor: reals.floor,
    math.ceil: reals.ceil,
    math.trunc: reals.truncate,
    math.fabs: reals.absolute_real,
    math.copysign: reals.with_sign,
}
METHODS = {
    **_written_in(methods),
    **_written_in(containers),
    "get": methods.get_or,
    "tolist": arrays.tolist,
    "item": arrays.as_in_python,
    "sum": arrays.total,
    "min": lambda array: min(arrays.flat(array)),
    "max": lambda array: max(arrays.flat(array)),
    "any": lambda array: arrays.narrow_integer(any(arrays.flat(array)), 0, 1),
    "all": lambda array: arrays.narrow_integer(all(arrays.flat(array)), 0, 1),
    "sort": built_in.sort,
    "bit_count": integers.bit_count,
    "bit_length": integers.bit_length,
}
OF_FLAGS = {f"__{name}__": function for name, function in _written_in(flags).items()}
OF_FLAGS |= {f"__r{name}__": OF_FLAGS[f"__{name}__"] for name in ("or", "and", "xor")}
