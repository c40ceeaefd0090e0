"""The built-in functions that act on forms, and so cannot be written in the library."""

from __future__ import annotations

import collections
import types
from collections.abc import Iterator
from functools import partial
from typing import Any

from searchkit.compiler.ordinary import source as definitions
from searchkit.compiler.ordinary import world
from searchkit.compiler.ordinary.assembly import Block
from searchkit.compiler.ordinary.front import attributes, holding, joining, scopes, streams
from searchkit.compiler.ordinary.front.forms import *
from searchkit.compiler.ordinary.front.writer import Writer
from searchkit.compiler.ordinary.runtime import (
    indexing,
    iterating,
    machine,
    operators,
    sequences,
    values,
)
from searchkit.compiler.ordinary.world import Known

_KINDS: dict[type, int] = {
    int: values.INT, tuple: values.TUPLE, str: values.TEXT, float: values.REAL, bool: values.BOOL,
    types.NoneType: values.NOTHING, list: values.LIST, frozenset: values.FROZENSET, set: values.SET,
    dict: values.DICT, bytes: values.BYTES, bytearray: values.BYTEARRAY, range: values.RANGE,
    complex: values.COMPLEX, collections.deque: values.DEQUE,
}  # fmt: skip
_ZERO, _ONE = Const(0), Const(1)


def range_(w: Writer, first: Form, end: Form = ABSENT, step: Form = _ONE, /) -> Form:
    bounds = (Const(0), first, step) if end is ABSENT else (first, end, step)
    start, stop, stride = (holding.integer(w, each) for each in bounds)
    count = w.emit(sequences.range_length, start, stop, stride)
    return Lazy(streams.range_object, (Word(start), Word(count), Word(stride)))


def items(w: Writer, table: Form, /) -> Form:
    return Lazy(streams.items_view, (Word(holding.word(w, table)),))


def iter_(w: Writer, source: Form, /) -> Form:
    return streams.stream_of(w, source)


def next_(w: Writer, source: Form, default: Form = ABSENT, /) -> Form:
    if isinstance(source, Choice):
        return joining.for_each(w, source, lambda each: next_(w, each, default))
    join, done = joining.Join(w), w.code.block()
    if isinstance(source, Stream):
        join.add(streams.tap(w, source, done).item)
    else:
        item = w.emit(iterating.next_of, holding.word(w, source))
        w.leave_unless(w.compute("icmp ne", item, values.UNSET), done)
        join.add(Word(item))
    w.code.current = done
    join.add(w.fail(machine.ERRORS.index(StopIteration)) if default is ABSENT else default)
    return join.close()


def zipped(w: Writer, *sources: Form) -> Form:
    inputs = [streams.stream_of(w, source) for source in sources]

    def step(done: Block) -> Form:
        w.leave_unless(len(inputs), done)
        return Row(tuple(streams.tap(w, each, done).item for each in inputs))

    return streams.cursor(w, step, inputs)


def enumerate_(w: Writer, iterable: Form, start: Form = _ZERO) -> Form:
    source, number = streams.stream_of(w, iterable), streams.counter(w, holding.integer(w, start))
    if not isinstance(start, Const):
        w.emit(sequences.require_modest, holding.integer(w, start))

    def step(done: Block) -> Form:
        item = streams.tap(w, source, done).item
        return Row((Word(w.emit(values.whole, number())), item))

    return streams.cursor(w, step, [source])


def bool_(w: Writer, form: Form = NONE, /) -> Form:
    return flag(holding.truth(w, form))


def abs_(w: Writer, form: Form, /) -> Form:
    return attributes.by_method(
        w, "__abs__", form, (), partial(holding.run, w, operators.absolute, form)
    )


def getattr_(w: Writer, owner: Form, name: Form, default: Form = ABSENT, /) -> Form:
    if not isinstance(text := constant_of(name), str):
        return w.refuse("getattr needs the name as a literal; keep such values in a dict")
    if default is ABSENT:
        return attributes.attribute(w, owner, text)
    is_there = holding.truth(w, hasattr_(w, owner, name))
    return joining.either(
        w, is_there, partial(attributes.attribute, w, owner, text), lambda: default
    )


def hasattr_(w: Writer, owner: Form, name: Form, /) -> Form:
    if (
        not isinstance(text := constant_of(name), str)
        or not isinstance(owner, Known)
        or owner.is_data
    ):
        return w.refuse("only a field's or a global's attributes can be asked for; use isinstance")
    steps = world.stored, world.attribute
    return Const(any(w.world.reach(owner, step, text).value is not world.Missing for step in steps))


def super_(w: Writer, cls: Form = ABSENT, owner: Form = ABSENT, /) -> Form:
    if cls is ABSENT:
        parameters = w.scope.function.value.__code__.co_varnames
        cls, owner = scopes.read(w, "__class__"), scopes.read(w, parameters[0])
    return Super(owner, cls.value) if isinstance(cls, Known) else w.fail()


def partial_(w: Writer, function: Form, /, *listed: Form, **keywords: Form) -> Form:
    return Partial(function, listed, keywords)


def _class_of(form: Form) -> type | None:
    match form:
        case Known(value) if not form.is_data:
            return type(value)
        case Row(cls=cls):
            return cls
        case Const(value):
            return type(value)
    return None


def type_of(w: Writer, form: Form, /) -> Form:
    if cls := _class_of(form):
        return w.world.fixed(cls)
    held = Word(holding.word(w, form))

    def cases() -> Iterator[Case]:
        for cls in w.world.classes:
            yield partial(attributes.is_of_class, w, held, cls), partial(w.world.fixed, cls)
        kind = w.emit(indexing.builtin_kind, held.slot, True)
        for cls, number in _KINDS.items():
            yield partial(w.equals, kind, number), partial(w.world.fixed, cls)

    return joining.first_of(w, cases(), w.fail)


def is_instance(w: Writer, form: Form, classes: Form, /) -> Form:
    if (wanted := _classes_in(w, classes)) is None:
        return w.refuse("isinstance needs classes that are named, or a tuple of them")
    if cls := _class_of(form):
        return Const(issubclass(cls, wanted))
    held = Word(holding.word(w, form))
    cases = [
        (partial(attributes.is_of_class, w, held, cls), partial(Const, issubclass(cls, wanted)))
        for cls in w.world.classes
    ]

    def by_kind() -> Form:
        kinds = sum(1 << kind for cls, kind in _KINDS.items() if issubclass(cls, wanted))
        return Flag(w.emit(indexing.is_of_kinds, held.slot, kinds))

    return joining.first_of(w, cases, by_kind)


def _classes_in(w: Writer, form: Form) -> Any:
    if isinstance(form, Row):
        found = tuple(_classes_in(w, item) for item in form.items)
        return None if None in found else found
    if constant_of(form) is None:
        return types.NoneType
    return (
        form.value
        if isinstance(form, Known) and isinstance(form.value, type | types.UnionType)
        else None
    )


def is_stream(w: Writer, form: Form, /) -> Form:
    is_plain = isinstance(form, Const | Word) or (isinstance(form, Known) and form.is_data)
    return Const(not is_plain or attributes.may_have(w, form, "__iter__"))


def is_spelled_out(w: Writer, form: Form, /) -> Form:
    return Const(is_tuple(form))


def as_dict(w: Writer, form: Form, /) -> Form:
    assert isinstance(form, Keywords)
    return holding.dict_of(w, form.forms) if form.forms else NONE


def gives_a_constant(w: Writer, form: Form, /) -> Form:
    if isinstance(form, Closure):
        return Const(
            definitions.is_constant_lambda(form.definition) and scopes.reads_no_variable(form)
        )
    return Const(isinstance(form, Known) and definitions.gives_a_constant(form.value))


def has_own_order(w: Writer) -> Form:
    return Const(attributes.may_have(w, Word(0), "__lt__"))


def is_function(w: Writer, form: Form, /) -> Form:
    return Const(isinstance(form, Closure | Partial) or (isinstance(form, Known) and form.is_thing))
