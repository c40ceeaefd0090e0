"""Calls: find out what is called, and match the arguments to its parameters."""

from __future__ import annotations

import enum
import functools
import inspect
import operator
import types
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from searchkit.compiler.ordinary import classes, world
from searchkit.compiler.ordinary.front import (
    attributes,
    holding,
    inlining,
    joining,
    records,
    replacing,
    scopes,
)
from searchkit.compiler.ordinary.front.forms import *
from searchkit.compiler.ordinary.front.writer import Writer
from searchkit.compiler.ordinary.runtime import iterating, memo, python, sequences, values
from searchkit.compiler.ordinary.world import InPython, Known

Body = Callable[[Mapping[str, Form]], Form]
_CACHED = type(functools.cache(print))
_Parameter = inspect.Parameter


def call(w: Writer, function: Form, *listed: Form) -> Form:
    return call_with(w, function, Arguments(listed))


def call_library(w: Writer, function: Any, *listed: Form) -> Form:
    return call(w, w.world.fixed(function), *listed)


def call_with(w: Writer, function: Form, given: Arguments) -> Form:
    match function:
        case _ if function is NOTHING or not w.is_reached:
            return NOTHING
        case Choice():
            return joining.for_each(w, function, lambda each: call_with(w, each, given))
        case Partial(inner, listed, keywords):
            joined = Arguments((*listed, *given.listed), {**keywords, **given.keywords}, given.rest)
            return call_with(w, inner, joined)
        case Special(write):
            return write(w, given)
        case Closure():
            return inlining.call_closure(w, function, given)
        case Known() if not function.is_data:
            return _call_known(w, function, given)
        case Row(cls=cls) if classes.is_written(cls, "__call__"):
            return call_with(w, attributes.attribute(w, function, "__call__"), given)
        case Word():
            return _call_word(w, function, given)
    return w.fail()


def _call_known(w: Writer, function: Known, given: Arguments) -> Form:
    value, part = function.value, partial(w.world.reach, function, world.attribute)
    if replacement := replacing.function_for(w, value):
        return call_with(w, replacement, given)
    if isinstance(value, InPython):
        return in_python(w, function, given)
    if isinstance(value, types.FunctionType):
        return inlining.call_function(w, function, given)
    if isinstance(value, types.MethodType):
        return call_with(w, Partial(part("__func__"), (part("__self__"),)), given)
    if isinstance(value, types.BuiltinFunctionType) and world.is_method_of_data(value):
        return call_with(w, attributes.attribute(w, part("__self__"), value.__name__), given)
    if isinstance(value, partial):
        listed, keywords = _items(w, part("args")), _items(w, part("keywords"))
        return call_with(w, Partial(part("func"), tuple(listed.values()), keywords), given)
    if isinstance(value, operator.itemgetter | operator.attrgetter):
        cls, keys = w.world.reach(function, world.recipe, None).value
        return call_with(
            w, call(w, w.world.fixed(cls), *(scopes.constant(w, key) for key in keys)), given
        )
    if isinstance(value, _CACHED):
        return cached(w, part("__wrapped__"), given)
    if isinstance(value, enum.EnumType):
        return call_with(w, replacing.member_by_value(w, function), given)
    if isinstance(value, type) and classes.layout_of(value).kind in (values.TUPLE, values.RECORD):
        return records.make(w, value, given)
    if classes.is_written(type(value), "__call__"):
        return call_with(w, attributes.attribute(w, function, "__call__"), given)
    may_change_anything = any(value is each for each in (setattr, delattr, exec, vars, globals))
    return w.refuse(classes.why_not_called(value), "" if may_change_anything else None)


def _items(w: Writer, container: Known) -> dict[Any, Form]:
    keys = w.world.reach(container, world.keys, None).value
    return {key: w.world.reach(container, world.item, key) for key in keys}


def _call_word(w: Writer, function: Word, given: Arguments) -> Form:
    """It is one of the functions in the data, or one that compiled code has made."""
    variant = w.emit(values.variant_of, function.slot)
    cases: list[Case] = [
        (partial(w.equals, variant, ~place), partial(call_with, w, w.world.fixed(each), given))
        for place, each in enumerate(w.world.functions)
    ]
    cases += [
        (
            partial(w.equals, function.slot, holding.held_word(place)),
            partial(call_with, w, each, given),
        )
        for place, each in enumerate(w.held)
    ]
    if any(classes.is_written(cls, "__call__") for cls in w.world.classes):
        return joining.first_of(
            w, cases, lambda: call_with(w, attributes.attribute(w, function, "__call__"), given)
        )
    return joining.first_of(w, cases, w.fail)


def in_python(w: Writer, function: Form, given: Arguments) -> Form:
    """Call an `InPython`, with copies of the arguments."""
    head = function, Const(tuple(given.keywords)), *given.keywords.values(), *given.listed
    listed = holding.sequence(w, values.LIST, head)
    if given.rest:
        w.emit(sequences.push_all, listed, given.rest.slot)
    return Word(w.emit(python.call, listed))


def cached(w: Writer, function: Form, given: Arguments) -> Form:
    """A call under `functools.cache`."""
    if not isinstance(function, Known):
        return w.refuse(
            "a cache inside a function is not compiled; move it to the module or the class"
        )

    def name_of(form: Form) -> Form:
        return Const(f"\0{form.way}") if isinstance(form, Known) and form.is_thing else form

    head = Const((function.way, *given.keywords)), *given.keywords.values(), *given.listed
    rest = (
        [holding.run(w, sequences.copied_as, Const(values.TUPLE), given.rest)] if given.rest else []
    )
    key = holding.word(w, Row((*map(name_of, head), *rest)))

    def afresh() -> Form:
        return Word(w.emit(memo.remember, key, holding.word(w, call_with(w, function, given))))

    known = w.emit(memo.recall, key)
    return joining.either(w, w.equals(known, values.UNSET), afresh, partial(Word, known))


def bind(w: Writer, signature: inspect.Signature, given: Arguments, body: Body) -> Form:
    """Write the body for the parameters that are given. If they do not fit, Python says how."""
    kinds = {each.kind: name for name, each in signature.parameters.items()}
    starred, double_starred = (
        kinds.get(_Parameter.VAR_POSITIONAL),
        kinds.get(_Parameter.VAR_KEYWORD),
    )

    def with_count(count: int, has_more: bool = False) -> Form:
        taken = [Word(w.emit(iterating.item_at, rest, place)) for place in range(count)]
        try:
            bound: dict[str, Any] = signature.bind(
                *given.listed, *taken, **given.keywords
            ).arguments
        except TypeError:
            return w.fail()
        if double_starred:
            bound[double_starred] = Keywords(bound.get(double_starred, {}))
        if starred:
            bound[starred] = Row(bound.get(starred, ()))
        if starred and has_more:
            head = holding.word(w, bound[starred])
            bound[starred] = Word(w.emit(sequences.joined_with_tail, head, rest, count))
        return body(bound)

    if given.rest is None:
        return with_count(0)
    rest = given.rest.slot
    count = w.emit(iterating.count_of, rest)
    placed = [p for p in signature.parameters.values() if p.kind < _Parameter.VAR_POSITIONAL]
    free = [p for p in placed[len(given.listed) :] if p.name not in given.keywords]
    least = sum(p.default is p.empty for p in free)
    cases = [
        (partial(w.equals, count, n), partial(with_count, n))
        for n in range(least, len(free) + (not starred))
    ]
    if starred:
        cases.append(
            (partial(w.compute, "icmp sge", count, len(free)), partial(with_count, len(free), True))
        )
    return joining.first_of(w, cases, w.fail)
