"""Operators, comparisons and subscripts."""

from __future__ import annotations

import ast
import enum
import operator
from functools import partial
from typing import Any

from searchkit.compiler.ordinary import world
from searchkit.compiler.ordinary.front import (
    attributes,
    calls,
    formatting,
    holding,
    joining,
    streams,
)
from searchkit.compiler.ordinary.front.forms import *
from searchkit.compiler.ordinary.front.writer import Writer
from searchkit.compiler.ordinary.library import language
from searchkit.compiler.ordinary.runtime import comparing, indexing, operators, sequences
from searchkit.compiler.ordinary.world import Known

_BINARY: dict[type, tuple[str, Any]] = {
    ast.Add: ("add", operators.add), ast.Sub: ("sub", operators.subtract),
    ast.Mult: ("mul", operators.multiply), ast.Div: ("truediv", operators.divide),
    ast.FloorDiv: ("floordiv", operators.floor_divide), ast.Mod: ("mod", operators.modulo),
    ast.Pow: ("pow", operators.power), ast.LShift: ("lshift", operators.shift_left),
    ast.RShift: ("rshift", operators.shift_right), ast.BitAnd: ("and", operators.both),
    ast.BitOr: ("or", operators.either), ast.BitXor: ("xor", operators.differing),
}  # fmt: skip
_UNARY: dict[type, tuple[str, Any]] = {
    ast.USub: ("neg", operators.negative), ast.UAdd: ("pos", operators.positive),
    ast.Invert: ("invert", operators.inverted),
}  # fmt: skip
_ORDERS: dict[type, tuple[str, str, int]] = {  # its method, the reflected one, the runtime's name
    ast.Lt: ("lt", "gt", comparing.LESS), ast.LtE: ("le", "ge", comparing.LESS_OR_EQUAL),
    ast.Gt: ("gt", "lt", comparing.GREATER), ast.GtE: ("ge", "le", comparing.GREATER_OR_EQUAL),
}  # fmt: skip


def binary(
    w: Writer, symbol: ast.operator, one: Form, other: Form, is_in_place: bool = False
) -> Form:
    if type(symbol) not in _BINARY:
        return w.refuse("`@` is not compiled; write it as a loop")
    name, routine = _BINARY[type(symbol)]
    if name == "mod" and isinstance(constant_of(one), str | bytes):
        return formatting.in_python(w, operator.mod, one, other)
    if name == "add" and _is_plain_tuple(one) and _is_plain_tuple(other):
        return Row(parts_of(one) + parts_of(other))
    if (
        name == "add"
        and not is_in_place
        and (formatting.is_put_off(one) or formatting.is_put_off(other))
    ):
        return formatting.joined(w, one, other)
    if is_in_place and isinstance(other, Stream):
        other = Word(holding.items(w, other))
    plainly = partial(holding.run, w, routine, one, other, Const(is_in_place))
    reflected = partial(
        attributes.by_reflected_method, w, (f"__{name}__", f"__r{name}__"), one, other, plainly
    )
    usual = partial(attributes.by_method, w, f"__{name}__", one, [other], reflected)
    return attributes.by_method(w, f"__i{name}__", one, [other], usual) if is_in_place else usual()


def _is_plain_tuple(form: Form) -> bool:
    return isinstance(form, Row) and form.cls is tuple


def unary(w: Writer, symbol: ast.unaryop, form: Form) -> Form:
    if isinstance(symbol, ast.Not):
        return flag(w.negated(holding.truth(w, form)))
    name, routine = _UNARY[type(symbol)]
    if type(constant := constant_of(form)) is int or (
        name == "neg" and type(constant) in (float, complex)
    ):
        return Const(getattr(operator, name)(constant))
    return attributes.by_method(w, f"__{name}__", form, (), partial(holding.run, w, routine, form))


def compare(w: Writer, symbol: ast.cmpop, one: Form, other: Form) -> Form:
    match symbol:
        case ast.Eq():
            return equal(w, one, other)
        case ast.NotEq():
            unequal = lambda: unary(w, ast.Not(), equal(w, one, other))  # noqa: E731
            reflected = partial(attributes.by_method, w, "__ne__", other, [one], unequal)
            return attributes.by_method(w, "__ne__", one, [other], reflected)
        case ast.Is() | ast.IsNot() | ast.In() | ast.NotIn():
            is_about_identity = isinstance(symbol, ast.Is | ast.IsNot)
            found = is_same(w, one, other) if is_about_identity else contains(w, other, one)
            return flag(found if isinstance(symbol, ast.Is | ast.In) else w.negated(found))
    name, reflected_name, relation = _ORDERS[type(symbol)]
    if type(constant_of(one)) is type(constant_of(other)) is int:
        return Const(getattr(operator, name)(constant_of(one), constant_of(other)))
    plainly = partial(holding.run, w, comparing.compare, Const(relation), one, other)
    reflected = partial(
        attributes.by_reflected_method,
        w,
        (f"__{name}__", f"__{reflected_name}__"),
        one,
        other,
        plainly,
    )
    return attributes.by_method(w, f"__{name}__", one, [other], reflected)


def equal(w: Writer, one: Form, other: Form) -> Form:
    def plainly() -> Form:
        if isinstance(one, Const) and isinstance(other, Const):
            return Const(one.value == other.value)
        if _is_class(one) or _is_class(other):
            return flag(is_same(w, one, other))
        if (
            _is_plain_tuple(one)
            and _is_plain_tuple(other)
            and len(parts_of(one)) == len(parts_of(other))
        ):
            pairs = zip(parts_of(one), parts_of(other), strict=True)
            return flag(joining.all_of(w, [partial(_is_equal_item, w, *pair) for pair in pairs]))
        return holding.run(w, comparing.are_equal, one, other)

    return attributes.by_method(
        w, "__eq__", one, [other], partial(attributes.by_method, w, "__eq__", other, [one], plainly)
    )


def _is_equal_item(w: Writer, one: Form, other: Form) -> Slot:
    return w.emit(comparing.equal, holding.word(w, one), holding.word(w, other))


def _is_class(form: Form) -> bool:
    return isinstance(form, Known) and isinstance(form.value, type)


def is_same(w: Writer, one: Form, other: Form) -> Slot:
    if isinstance(other, Choice) or (_is_singleton(other) and not isinstance(one, Choice)):
        one, other = other, one
    if isinstance(one, Choice):
        return holding.truth(
            w, joining.for_each(w, one, lambda each: flag(is_same(w, each, other)))
        )
    if ... in (constant_of(one), constant_of(other)):
        return int(are_same(one, other))
    if not _is_singleton(one):
        return w.emit(comparing.is_same, holding.word(w, one), holding.word(w, other))
    if isinstance(other, Word | Flag | Nothing) or (
        isinstance(other, Known) and not other.is_thing
    ):
        return w.equals(holding.word(w, one), holding.word(w, other))
    return int(are_same(one, other))


def _is_singleton(form: Form) -> bool:
    """Whether it is held as one word that no other value has."""
    if isinstance(form, Known):
        return isinstance(form.value, enum.Enum | type) or type(form.value) is object
    return isinstance(form, Const) and isinstance(form.value, bool | None)


def contains(w: Writer, container: Form, item: Form) -> Slot:
    def plainly() -> Form:
        match (
            source := container if isinstance(container, Word) else streams.iterable(w, container)
        ):
            case Row(items) if is_tuple(source):
                if any(map(_is_class, items)):
                    return flag(
                        joining.any_of(w, [partial(is_same, w, item, each) for each in items])
                    )
                held = Word(holding.word(w, item))
                return flag(
                    joining.any_of(w, [partial(_is_equal_item, w, held, each) for each in items])
                )
            case Lazy(streams.range_object, parts):
                numbers = [holding.word(w, part) for part in parts]
                return Flag(w.emit(sequences.is_in_range, holding.word(w, item), *numbers))
            case Stream() | Choice():
                if isinstance(source, Choice):
                    return joining.for_each(w, source, lambda each: flag(contains(w, each, item)))
                return calls.call_library(w, language.is_among, source, item)
        return holding.run(w, indexing.contains, source, item)

    return holding.truth(w, attributes.by_method(w, "__contains__", container, [item], plainly))


def item(w: Writer, container: Form, key: Form) -> Form:
    def plainly() -> Form:
        place, items = constant_of(key), parts_of(container)
        if is_tuple(container) and type(place) is int and -len(items) <= place < len(items):
            return items[place]
        if isinstance(container, Known) and isinstance(container.value, enum.EnumType):
            return item(w, w.world.reach(container, world.attribute, "__members__"), key)
        return NOTHING if container is NOTHING else holding.run(w, indexing.item, container, key)

    return attributes.by_method(w, "__getitem__", container, [key], plainly)


def part(w: Writer, container: Form, start: Form, stop: Form, step: Form) -> Form:
    """A slice."""
    bounds = [constant_of(each) for each in (start, stop, step)]
    if (
        is_tuple(container)
        and all(each is None or type(each) is int for each in bounds)
        and bounds[2] != 0
    ):
        return Row(parts_of(container)[slice(*bounds)])
    if bounds[2] is None:
        return holding.run(w, sequences.sliced, container, start, stop)
    return holding.run(w, sequences.stepped, container, start, stop, step)


def length(w: Writer, form: Form) -> Form:
    def plainly() -> Form:
        if is_tuple(form):
            return Const(len(parts_of(form)))
        is_enum = isinstance(form, Known) and isinstance(form.value, enum.EnumType)
        return holding.run(w, indexing.length, streams.iterable(w, form) if is_enum else form)

    return attributes.by_method(w, "__len__", form, (), plainly)
