"""Read a function under `@search`: its parts, its options, and how compiled code calls it."""

import ast
import dis
import functools
import inspect
import numbers
import types
import typing
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import attrs

from searchkit.compiler.primitives import lent
from searchkit.errors import CompileError, InputError, unknown
from searchkit.kit.parts import Part, Prover
from searchkit.model.options import SearchOptions
from searchkit.support.compilable import compilable

_entries: dict[tuple[Any, ...], Callable[..., Any]] = {}


@attrs.frozen(kw_only=True)
class Definition:
    """
    Attributes:
        parts: For each positional parameter, its name, its class and that class's parameters.
        options: The keyword parameters.
    """

    function: Callable[..., Any]
    title: str
    parts: tuple[tuple[str, type[Part], tuple[Any, ...]], ...]
    options: tuple[tuple[str, Any, bool], ...]  # the name, the default, and whether it is real
    kinds: tuple[type[Part], ...]
    is_blind: bool
    is_anytime: bool
    lists: bool

    @classmethod
    def of(cls, function: Any, title: str | None, is_blind: bool, lists: bool) -> "Definition":
        if not inspect.isfunction(function):
            raise InputError("@search is for a function whose parameters are parts, such as Tree")
        parts, options = [], []
        for name, parameter in inspect.signature(function, eval_str=True).parameters.items():
            where, kind = f"{function.__name__}'s parameter {name!r}", parameter.annotation
            base = typing.get_origin(kind) or kind
            if parameter.kind is parameter.KEYWORD_ONLY:
                if name in (*SearchOptions.__annotations__, "problem", "heuristic"):
                    raise InputError(f"{where} is one that every search has; rename it")
                is_real = kind is float or (
                    kind is parameter.empty and type(parameter.default) is float
                )
                options.append((name, parameter.default, is_real))
            elif inspect.isclass(base) and issubclass(base, Part):
                parts.append((name, base, typing.get_args(kind)))
            else:
                raise InputError(
                    f"{where} needs a part for its annotation, as in `tree: Tree`; "
                    "an option comes after a `*`"
                )
        if not any(issubclass(kind, Prover) for _, kind, _ in parts):
            raise InputError(f"{function.__name__} needs a Tree or a Path among its parameters")
        if lists and not inspect.isgeneratorfunction(function):
            raise InputError(f"{function.__name__} lists its goals, so it must yield them")
        return cls(
            function=function,
            title=title or function.__name__,
            parts=tuple(parts),
            options=tuple(options),
            kinds=tuple(kind for _, kind, _ in parts),
            is_blind=is_blind,
            is_anytime=inspect.isgeneratorfunction(function),
            lists=lists,
        )

    def split(self, given: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
        """The values of its own options, and the rest: the common options, and its parts'."""
        own, common = {}, dict(given)
        for name, default, is_real in self.options:
            value = common.pop(name, default)
            if value is inspect.Parameter.empty:
                raise InputError(f"{self.title} needs the option {name}")
            own[name] = float(value) if is_real and isinstance(value, numbers.Real) else value
        for name in common.keys() - SearchOptions.__annotations__.keys():
            for_parts = [each for each, kind, _ in self.parts if kind.takes_option]
            if name not in for_parts:
                raise unknown("option", name, [*own, *for_parts, *SearchOptions.__annotations__])
        return own, common


@compilable(guard=False)
class OwnOptions:
    """The values of a search's own options, as fields, so that a new value compiles nothing."""

    def __init__(self, values: Mapping[str, Any]) -> None:
        for name, value in values.items():
            setattr(self, name, marked(value) if inspect.isfunction(value) else value)


@functools.lru_cache(maxsize=256)
def marked(function: Callable[..., Any]) -> Callable[..., Any]:
    """What a part or an option holds in place of a plain function, for compiled code to call."""

    @compilable
    def call(*arguments: Any) -> Any:
        return function(*arguments)

    return call


@functools.lru_cache(maxsize=256)
def may_read(function: Callable[..., Any], field: str) -> bool:
    """Whether a search, or a function that it can reach by name, may read a node's field."""
    waiting, seen = [function], {function}
    for each in waiting:
        names = _names_in(each.__code__)
        if field in names:
            return True
        values = [each.__globals__.get(name) for name in names]
        values += inspect.getclosurevars(each).nonlocals.values()
        modules = [vars(value) for value in values if inspect.ismodule(value)]
        values += [scope.get(name) for scope in modules for name in names]
        fresh = set(filter(inspect.isfunction, values)) - seen
        seen |= fresh
        waiting += fresh
    return False


def _names_in(code: types.CodeType) -> set[str]:
    return set(code.co_names).union(*map(_names_in, filter(inspect.iscode, code.co_consts)))


def entry_of(
    definition: Definition, parts: Sequence[Part], passed: Sequence[Part], prover: Prover
) -> Callable[..., Any]:
    """What runs the search, given all the parts, the meter first, and then the `OwnOptions`."""
    key = definition.function, *map(type, parts)
    if key not in _entries:
        places = {id(part): place for place, part in enumerate(parts)}
        loans = [
            (place, name, places[id(value)])
            for place, part in enumerate(parts)
            for name, value in vars(part).items()
            if id(value) in places
        ]
        arguments = [f"p{places[id(part)]}" for part in passed]
        arguments += [f"options.{name}" for name, _, _ in definition.options]  # by place, for Numba
        call = f"search({', '.join(arguments)})"
        _entries[key] = _entry(definition.function, call, len(parts), loans, places[id(prover)])
    return _entries[key]


def _entry(
    search: Any, call: str, count: int, loans: Sequence[tuple[int, str, int]], prover: int
) -> Callable[..., Any]:
    code, names = search.__code__, [f"p{place}" for place in range(count)]
    if handlers := [s.offset for s in dis.get_instructions(code) if s.opname == "PUSH_EXC_INFO"]:
        line = next(line for start, _, line in code.co_lines() if start > handlers[0] and line)
        raise CompileError(
            f"{code.co_filename}, line {line}: cannot compile {search.__name__}: in compiled code, "
            "`try` would catch its limits and Ctrl-C"
        )
    lines = [f"p{place} = lent(p{place}, {name!r}, p{lender})" for place, name, lender in loans]
    if inspect.isgeneratorfunction(search):
        publish = "".join(f"{name}.publish(); " for name in names)
        lines.append(f"for goal in {call}: p{prover}.finish(goal); {publish}p0.tell()")
    else:
        lines.append(f"p{prover}.finish({call})")
    tree = ast.parse(
        "\n    ".join(
            [f"def run_{search.__name__.strip('<>')}({', '.join(names)}, options):", *lines]
        )
    )
    for node in ast.walk(tree):  # so that a mistake in the call is placed at the search
        vars(node).update(lineno=code.co_firstlineno, end_lineno=code.co_firstlineno)
        vars(node).update(col_offset=0, end_col_offset=0)
    made: dict[str, Any] = {}
    exec(compile(tree, code.co_filename, "exec"), {"lent": lent, "search": search}, made)
    return compilable(guard=False)(made.popitem()[1])  # type: ignore[no-any-return]
