"""Text that is made only if it is read, as the name of an action seldom is."""

from __future__ import annotations

import ast
import string
from typing import Any

from searchkit.compiler.ordinary.front import calls, expressions, holding, joining
from searchkit.compiler.ordinary.front.forms import *
from searchkit.compiler.ordinary.front.writer import Writer
from searchkit.compiler.ordinary.library import language
from searchkit.compiler.ordinary.runtime import converting, methods, operators, values
from searchkit.compiler.ordinary.world import Missing, in_python_of

_CONVERSIONS = {"r": repr, "s": str, "a": ascii}
_EMPTY = Const("")


def _concatenated(w: Writer, *parts: Form) -> Form:
    if len(parts) == 2:
        return holding.run(w, operators.add, *parts, Const(False))
    return holding.run(w, methods.join, Const(""), Row(parts))


def _by_python(w: Writer, function: Form, *parts: Form) -> Form:
    listed = tuple(holding.run(w, converting.printable, part) for part in parts)
    return calls.in_python(w, function, Arguments(listed))


def _text(w: Writer, function: Form, part: Form) -> Form:
    held = Word(holding.word(w, part))
    found = w.emit(converting.simple_text, held.slot)
    is_other = w.equals(found, values.UNSET)
    return joining.either(w, is_other, lambda: _by_python(w, function, held), lambda: Word(found))


def is_put_off(form: Form) -> bool:
    return isinstance(form, Lazy) and form.make in (_concatenated, _by_python, _text)


def _kept(w: Writer, make: Any, *parts: Form) -> Form:
    """Text is put off only if that cannot change it. A list may be changed, so it is copied now."""
    return Lazy(make, tuple(_snapshot(w, part) for part in parts))


def _snapshot(w: Writer, form: Form) -> Form:
    if isinstance(form, Word | Choice):
        return holding.run(w, converting.snapshot, form)
    return (
        form
        if is_put_off(form) or not isinstance(form, Row)
        else mapped(form, lambda part: _snapshot(w, part))
    )


def joined(w: Writer, one: Form, other: Form) -> Form:
    return Lazy(_concatenated, (one, other))


def in_python(w: Writer, function: Any, *parts: Form) -> Form:
    return _kept(w, _by_python, _outside(w, function), *parts)


def _outside(w: Writer, function: Any) -> Form:
    return w.world.fixed(in_python_of(function))


def text_of(w: Writer, form: Form = _EMPTY) -> Form:
    """`str`."""
    return _kept(w, _text, _outside(w, str), form)


def formatted(w: Writer, form: Form, specification: Form = _EMPTY) -> Form:
    """`format`."""
    if constant_of(specification) == "":
        return _kept(w, _text, _outside(w, format), form)
    return in_python(w, format, form, specification)


def _field(w: Writer, form: Form, conversion: str | None, specification: Form) -> Form:
    converted = in_python(w, _CONVERSIONS[conversion], form) if conversion else form
    return formatted(w, converted, specification)


def f_string(w: Writer, node: ast.JoinedStr) -> Form:
    parts: list[Form] = []
    for each in node.values:
        if isinstance(each, ast.FormattedValue):
            form = expressions.value(w, each.value)
            specification = (
                expressions.value(w, each.format_spec) if each.format_spec else Const("")
            )
            conversion = chr(each.conversion) if each.conversion > 0 else None
            parts.append(_field(w, form, conversion, specification))
        else:
            parts.append(expressions.value(w, each))
    return _whole(parts)


def _whole(parts: list[Form]) -> Form:
    return Lazy(_concatenated, tuple(parts)) if parts[1:] else parts[0] if parts else Const("")


def format_method(w: Writer, template: Form, *listed: Form, **keywords: Form) -> Form:
    """`str.format`. A constant template with plain fields becomes an f-string."""
    if (fields := _plain_fields(constant_of(template), len(listed), keywords)) is None:
        return in_python(
            w, language.filled, template, Row(listed), Const(tuple(keywords)), *keywords.values()
        )
    parts: list[Form] = []
    for text, name, specification, conversion in fields:
        parts += [Const(text)] * bool(text)
        if name is not None:
            form = listed[name] if isinstance(name, int) else keywords[name]
            parts.append(_field(w, form, conversion, Const(specification)))
    return _whole(parts)


def _plain_fields(template: Any, count: int, keywords: Any) -> list[Any] | None:
    if template is Missing or not isinstance(template, str):
        return None
    try:
        parsed = list(string.Formatter().parse(template))
    except ValueError:
        return None
    names = [name for _, name, _, _ in parsed if name is not None]
    if "" in names and any(names):
        return None
    fields, places = [], iter(range(len(parsed)))
    for text, written, specification, conversion in parsed:
        name = (
            next(places)
            if written == ""
            else int(written)
            if written and written.isdecimal()
            else written
        )
        is_given = name is None or name in keywords or name in range(count)
        if not is_given or "{" in (specification or "") or conversion not in (None, *_CONVERSIONS):
            return None
        fields.append((text, name, specification, conversion))
    return fields
