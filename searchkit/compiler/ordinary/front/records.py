"""Make named tuples, frozen dataclasses and attrs classes."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from searchkit.compiler.ordinary import classes
from searchkit.compiler.ordinary.front import attributes, calls, holding, joining, scopes
from searchkit.compiler.ordinary.front.forms import *
from searchkit.compiler.ordinary.front.writer import Writer
from searchkit.compiler.ordinary.runtime import iterating
from searchkit.compiler.ordinary.world import Known, in_python_of


def make(w: Writer, cls: type, given: Arguments) -> Form:
    """Python is called for a class that does more than store its fields and check them."""
    if (fields := classes.fields_given(cls)) is None:
        w.world.number_of(cls)
        return calls.in_python(w, w.world.fixed(in_python_of(cls)), given)
    signature = inspect.signature(cls)

    def body(bound: Mapping[str, Form]) -> Form:
        def value_of(field: classes.Field) -> Form:
            if field.parameter in bound:
                return bound[field.parameter]
            if field.factory:
                return calls.call(w, w.world.fixed(field.factory))
            return scopes.constant(w, signature.parameters[field.parameter].default)

        w.world.number_of(cls)
        items = [
            calls.call(w, w.world.fixed(each.converter), value_of(each))
            if each.converter
            else value_of(each)
            for each in fields
        ]
        made = Row(tuple(items), cls)
        for name in classes.CHECKS:
            if hasattr(cls, name) and not issubclass(cls, tuple):
                calls.call(w, attributes.attribute(w, made, name))
        return made

    return calls.bind(w, signature, given, body)


def _opened(
    w: Writer, form: Form, fits: Callable[[type], bool], act: Callable[[Row], Form]
) -> Form:
    """Act on a record's fields, whichever of the fitting classes it has."""
    if isinstance(form, Row):
        return act(form) if form.cls is not tuple and fits(form.cls) else w.fail()
    held = Word(holding.word(w, form))

    def as_row(cls: type) -> Form:
        places = range(len(classes.layout_of(cls).fields))
        return act(Row(tuple(Word(w.emit(iterating.item_at, held.slot, n)) for n in places), cls))

    cases = [
        (partial(attributes.is_of_class, w, held, cls), partial(as_row, cls))
        for cls in w.world.classes
        if classes.layout_of(cls).fields and fits(cls)
    ]
    return joining.first_of(w, cases, w.fail)


def replacer(mark: str, original: Any = None) -> Callable[[Writer, Arguments], Form]:
    """`_replace`, `dataclasses.replace` or `attrs.evolve`, for classes with this member."""

    def replace(w: Writer, given: Arguments) -> Form:
        def names_of(cls: type) -> Any:
            fields = classes.fields_given(cls)
            return (
                [field.parameter for field in fields] if fields else classes.layout_of(cls).fields
            )

        def fits(cls: type) -> bool:
            return hasattr(cls, mark) and set(names_of(cls)) >= given.keywords.keys()

        def changed(row: Row) -> Form:
            whole = dict(zip(names_of(row.cls), row.items, strict=True)) | dict(given.keywords)
            if is_tuple(row):
                return Row(tuple(whole.values()), row.cls)
            if classes.fields_given(row.cls) is None:
                return calls.in_python(
                    w, w.world.fixed(in_python_of(original)), given._replace(listed=(row,))
                )
            return make(w, row.cls, Arguments((), whole))

        return _opened(w, given.listed[0], fits, changed) if len(given.listed) == 1 else w.fail()

    return replace


def _as_dict(w: Writer, given: Arguments) -> Form:
    def listed(row: Row) -> Form:
        return holding.dict_of(
            w, dict(zip(classes.layout_of(row.cls).fields, row.items, strict=True))
        )

    return _opened(w, given.listed[0], lambda cls: issubclass(cls, tuple), listed)


def _from_items(w: Writer, given: Arguments) -> Form:
    match given.listed:
        case (Known(cls), source) if isinstance(cls, type):
            items, count = holding.items(w, source), len(classes.layout_of(cls).fields)
            w.require(w.equals(w.emit(iterating.count_of, items), count))
            w.world.number_of(cls)
            return Row(tuple(Word(w.emit(iterating.item_at, items, n)) for n in range(count)), cls)
    return w.fail()


GENERATED = {"_replace": replacer("_fields"), "_asdict": _as_dict, "_make": _from_items}
