"""What is called in the place of a built-in function, a method, or one of the standard library."""

from __future__ import annotations

import collections
import dataclasses
import enum
import functools
import inspect
import math
import types
from collections.abc import Callable, Mapping
from typing import Any

import attrs

from searchkit.compiler.ordinary import world
from searchkit.compiler.ordinary.front import (
    calls,
    formatting,
    holding,
    joining,
    operations,
    records,
    specials,
    targets,
)
from searchkit.compiler.ordinary.front.forms import *
from searchkit.compiler.ordinary.front.writer import Writer
from searchkit.compiler.ordinary.library import index, language, marks
from searchkit.compiler.ordinary.runtime import methods, texts, values
from searchkit.compiler.ordinary.world import Known, in_python_of

BUILT_IN = (
    str,
    bytes,
    int,
    float,
    tuple,
    list,
    dict,
    set,
    bytearray,
    collections.deque,
    collections.Counter,
)
_RUNTIME = methods.__name__.rpartition(".")[0]
_IMMUTABLE = str, bytes, int, float, complex
_PURE = {repr, ascii, hash, hex, oct, int.from_bytes, bytes.fromhex, str.maketrans}
_CHANGING = {
    "append", "appendleft", "extend", "insert", "pop", "popleft", "popitem", "remove", "add",
    "discard", "clear", "update", "setdefault", "sort", "reverse",
}  # fmt: skip


@functools.cache
def _special(write: Callable[..., Form]) -> Special:
    """From a function that takes the writer, and then forms as Python would take values."""
    signature = inspect.signature(functools.partial(write, None))

    def call(w: Writer, given: Arguments) -> Form:
        def body(bound: Mapping[str, Form]) -> Form:
            found = inspect.BoundArguments(signature, collections.OrderedDict(bound))
            for name, parameter in signature.parameters.items():
                if parameter.kind == parameter.VAR_KEYWORD:
                    found.arguments[name] = found.arguments[name].forms
                elif parameter.kind == parameter.VAR_POSITIONAL:
                    if not is_tuple(bound[name]):
                        return w.refuse("`*` is not compiled in this call; name the arguments")
                    found.arguments[name] = parts_of(bound[name])
            return write(w, *found.args, **found.kwargs)

        return calls.bind(w, signature, given, body)

    return Special(call)


@functools.cache
def _routine(function: Any) -> Special:
    signature = inspect.signature(function)

    def call(w: Writer, given: Arguments) -> Form:
        def body(bound: Mapping[str, Form]) -> Form:
            parameters = signature.parameters.items()
            return holding.run(
                w, function, *[bound.get(name, Const(p.default)) for name, p in parameters]
            )

        return calls.bind(w, signature, given, body)

    return Special(call)


@functools.cache
def _specials() -> dict[Any, Form]:
    written: dict[Any, Any] = {
        len: operations.length, range: specials.range_, iter: specials.iter_, next: specials.next_,
        enumerate: specials.enumerate_, bool: specials.bool_, abs: specials.abs_,
        getattr: specials.getattr_, hasattr: specials.hasattr_, super: specials.super_,
        type: specials.type_of, isinstance: specials.is_instance, str: formatting.text_of,
        format: formatting.formatted, functools.partial: specials.partial_,
        marks.zipped: specials.zipped, marks.is_stream: specials.is_stream,
        marks.is_spelled_out: specials.is_spelled_out, marks.as_dict: specials.as_dict,
        marks.gives_a_constant: specials.gives_a_constant, marks.is_function: specials.is_function,
        marks.has_own_order: specials.has_own_order,
        marks.in_python: _in_python,
    }  # fmt: skip
    made: dict[Any, Form] = {function: _special(write) for function, write in written.items()}
    made[dataclasses.replace] = Special(
        records.replacer("__dataclass_fields__", dataclasses.replace)
    )
    made[attrs.evolve] = Special(records.replacer("__attrs_attrs__", attrs.evolve))
    return made


def _in_python(w: Writer, function: Form, /, *listed: Form) -> Form:
    assert isinstance(function, Known | Const)
    return calls.call(w, w.world.fixed(in_python_of(function.value)), *listed)


def function_for(w: Writer, function: Any) -> Form | None:
    if not (inspect.isroutine(function) or isinstance(function, type)) or inspect.ismethod(
        function
    ):
        return None
    if special := _specials().get(function):
        return special
    if replacement := index.FUNCTIONS.get(function):
        return w.world.fixed(replacement)
    if str(getattr(function, "__module__", "")).startswith(_RUNTIME) and inspect.isfunction(
        function
    ):
        return _routine(function)
    if isinstance(function, types.MethodDescriptorType) and world.is_data_class(
        function.__objclass__
    ):
        return method_named(w, function.__name__)
    if function in _PURE or getattr(function, "__self__", None) is math:
        return w.world.fixed(in_python_of(function))
    return None


def method_named(w: Writer, name: str) -> Form | None:
    """Of the built-in types. It takes the object first."""
    if name in ("items", "format"):
        return _special(specials.items if name == "items" else formatting.format_method)
    if found := index.METHODS.get(name):
        function = w.world.fixed(found)
        return _changing(found) if name in _CHANGING else function
    if name in texts.METHODS:
        return Special(functools.partial(_text_method, name))
    if not name.startswith("_") and any(callable(getattr(cls, name, None)) for cls in _IMMUTABLE):
        return Special(functools.partial(_method_in_python, name))
    return None


@functools.cache
def _changing(method: Any) -> Special:
    def call(w: Writer, given: Arguments) -> Form:
        if given.listed and not targets.is_changeable(w, given.listed[0]):
            return NOTHING
        return calls.call_with(w, w.world.fixed(method), given)

    return Special(call)


def _text_method(name: str, w: Writer, given: Arguments) -> Form:
    """The runtime has the usual cases, and gives UNSET for the others."""
    routine = getattr(texts, name)
    held = tuple(Word(holding.word(w, form)) for form in given.listed)
    in_python = functools.partial(_method_in_python, name, w, given._replace(listed=held))
    if given.keywords or given.rest or len(held) > routine.__code__.co_argcount:
        return in_python()
    found = holding.word(w, _routine(routine).write(w, Arguments(held)))
    return joining.either(w, w.equals(found, values.UNSET), in_python, lambda: Word(found))


def _method_in_python(name: str, w: Writer, given: Arguments) -> Form:
    return calls.in_python(w, w.world.fixed(in_python_of(name)), given)


def member_by_value(w: Writer, cls: Known) -> Form:
    members = w.world.reach(cls, world.by_value, None)
    has_own_answer = Const(cls.value._missing_.__func__ is not enum.Enum._missing_.__func__)  # type: ignore[attr-defined]
    return Partial(w.world.fixed(language.member), (members, has_own_answer))
