"""Make words of the other forms, and hand them to the runtime."""

from __future__ import annotations

import enum
from collections.abc import Iterable, Mapping
from typing import Any

from searchkit.compiler.ordinary import classes
from searchkit.compiler.ordinary.front import attributes, joining, scopes, streams
from searchkit.compiler.ordinary.front.forms import *
from searchkit.compiler.ordinary.front.writer import Writer
from searchkit.compiler.ordinary.runtime import (
    comparing,
    indexing,
    integers,
    iterating,
    reals,
    sequences,
    tables,
    values,
)
from searchkit.compiler.ordinary.wordwise import routine_of
from searchkit.compiler.ordinary.world import Known, Missing

_SPECIALS = {None: values.NONE, False: values.FALSE, True: values.TRUE, ...: values.UNSET}


def word(w: Writer, form: Form) -> Slot:
    if (constant := constant_of(form)) is not Missing:
        return _immediate(constant) or word(w, w.world.fixed(constant))
    match form:
        case Word(slot):
            return slot
        case Flag(slot):
            return w.emit(values.boolean, slot)
        case Known(value) if form.is_data or classes.can_be_held(value):
            return w.emit(indexing.root_value, w.world.root_of(form))
        case Known(value):
            w.refuse(
                f"{classes.described(value)} cannot be a value in compiled code; {classes.INSTEAD}"
            )
        case Row((first, second), cls) if cls is tuple:
            return w.emit(values.pair, word(w, first), word(w, second))
        case Row(items, cls):
            return sequence(w, header_of(w, cls), items)
        case Lazy(make, parts):
            return word(w, make(w, *parts))
        case Choice():
            return word(w, joining.for_each(w, form, lambda each: Word(word(w, each))))
        case Stream():
            return streams.run_ahead(w, form)
        case Closure() | Partial() | Special() if _lasts(w, form):
            w.held += [form] * (form not in w.held)
            return held_word(w.held.index(form))
        case Closure() | Partial():
            w.refuse("a function that is made in a loop cannot be stored; store its arguments")
        case Keywords() | Super():
            w.refuse("`**` parameters and super() can only be passed on; name what you need")
    return values.NONE


def held_word(place: int) -> int:
    return values.CLOSURE + 8 * place


def _immediate(value: Any) -> int | None:
    """The word of a constant that needs no object."""
    if value is None or value is ... or isinstance(value, bool):
        return _SPECIALS[value]
    if type(value) is int and -(2**62) <= value < 2**62:
        return value << 1 | 1
    if type(value) is str and len(value) <= values.LONGEST_SHORT and value.isascii():
        return int.from_bytes(value.encode(), "little") << 8 | len(value) << 3 | values.SHORT_TEXT
    return None


def _lasts(w: Writer, form: Form) -> bool:
    """Whether the slots that a function reads will stay its own."""
    if isinstance(form, Closure):
        return scopes.is_lasting(form) and all(_lasts(w, each) for each in form.defaults.values())
    if isinstance(form, Word | Flag | Choice | Stream):
        return not w.loops
    return all(_lasts(w, part) for part in parts_of(form))


def header_of(w: Writer, cls: type) -> int:
    if cls is tuple:
        return values.TUPLE
    return classes.layout_of(cls).header | w.world.number_of(cls) << values.VARIANT_SHIFT


def sequence(w: Writer, header: int, items: Iterable[Form]) -> Slot:
    words = [word(w, item) for item in items]
    made = w.emit(values.sequence, header, len(words))
    for place, item in enumerate(words):
        w.emit(iterating.set_item_at, made, place, item)
    return made


def dict_of(w: Writer, forms: Mapping[str, Form]) -> Form:
    made = w.emit(tables.new_table, values.DICT)
    for name, form in forms.items():
        w.emit(tables.store, made, word(w, Const(name)), word(w, form))
    return Word(made)


def items(w: Writer, form: Form) -> Slot:
    """All that an iterable gives, as the runtime's `Items`."""
    if isinstance(form, Row) and is_tuple(form) and constant_of(form) is Missing:
        return sequence(w, values.TUPLE, form.items)
    form = streams.iterable(w, form)
    if not isinstance(form, Stream | Choice):
        return w.emit(iterating.items_of, word(w, form))
    made = w.emit(sequences.new_list)
    streams.loop(w, form, lambda item: w.emit(sequences.push, made, word(w, item)))
    return made


def truth(w: Writer, form: Form) -> Slot:
    match form:
        case Flag(slot):
            return slot
        case Const(value):
            return int(bool(value))
        case Row(parts) if form.cls is tuple:
            return int(bool(parts))
        case Choice():
            return truth(w, joining.for_each(w, form, lambda each: flag(truth(w, each))))
        case Stream() | Closure() | Partial() | Special():
            return 1

    def by_length() -> Form:
        return attributes.by_method(w, "__len__", form, (), plainly, is_true)

    def plainly() -> Form:
        if isinstance(form, Known) and form.is_thing and classes.can_be_held(form.value):
            return Const(True)
        return Flag(w.emit(comparing.truth, word(w, form)))

    def is_true(found: Form) -> Form:
        return Flag(w.emit(comparing.truth, word(w, found)))

    found = attributes.by_method(w, "__bool__", form, (), by_length, is_true)
    return w.copy(0) if found is NOTHING else truth(w, found)


def integer(w: Writer, form: Form) -> Slot:
    constant = constant_of(form)
    if isinstance(constant, int) and not isinstance(constant, enum.Enum) and abs(constant) < 2**62:
        return int(constant)
    return w.emit(integers.index_of, word(w, form))


def _real(w: Writer, form: Form) -> Slot:
    return w.emit(reals.real_of, word(w, form))


_GIVEN_AS = {"int": integer, "bool": truth, "float": _real, "Items": items}


def run(w: Writer, function: Any, *forms: Form) -> Form:
    """Call a function of the runtime, with each value in the shape that its annotation asks for."""
    *notes, result = routine_of(function).annotations
    pairs = zip(notes, forms, strict=True)
    found = w.emit(function, *[_GIVEN_AS.get(note, word)(w, form) for note, form in pairs])
    if result in ("int", "float"):
        return Word(w.emit(values.whole if result == "int" else values.real, found))
    return Flag(found) if result == "bool" else NONE if result == "None" else Word(found)
