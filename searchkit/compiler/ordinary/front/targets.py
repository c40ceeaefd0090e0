"""What stands on the left of `=`, and after `del`."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from typing import Any

from searchkit.compiler.ordinary.front import (
    expressions,
    holding,
    joining,
    operations,
    scopes,
    streams,
)
from searchkit.compiler.ordinary.front.forms import *
from searchkit.compiler.ordinary.front.writer import Writer
from searchkit.compiler.ordinary.runtime import indexing, iterating, sequences, values
from searchkit.compiler.ordinary.world import Known

KEEP_IN_STATE = "keep that in the state, or use functools.cache"


def assign(w: Writer, target: ast.expr, form: Form) -> None:
    match target:
        case ast.Name(name):
            scopes.assign(w, name, form)
        case ast.Tuple(parts) | ast.List(parts):
            star = next((n for n, part in enumerate(parts) if isinstance(part, ast.Starred)), None)
            for part, item in zip(parts, unpacked(w, form, len(parts), star), strict=True):
                assign(w, part.value if isinstance(part, ast.Starred) else part, item)
        case ast.Subscript(container, ast.Slice(start, stop, step)):
            changed, *bounds = (
                expressions.value(w, each) for each in (container, start, stop, step)
            )
            if is_changeable(w, changed) and step:
                holding.run(w, sequences.set_stepped, changed, *bounds, form)
            else:
                holding.run(w, sequences.set_slice, changed, *bounds[:2], form)
        case ast.Subscript(container, key):
            _set_item(w, expressions.value(w, container), expressions.value(w, key), form)
        case _:
            _refuse_attribute(w, target)


def _refuse_attribute(w: Writer, target: Any) -> None:
    if expressions.value(w, target.value) is not NOTHING:
        reason = f"compiled methods cannot assign to attributes; {KEEP_IN_STATE}"
        w.refuse(reason, w.scope.mangled(target.attr))


def is_changeable(w: Writer, container: Form) -> bool:
    if isinstance(container, Known):
        w.refuse(f"it changes a field or a global; {KEEP_IN_STATE}", id(container.value))
    return not isinstance(container, Known)


def _set_item(w: Writer, container: Form, key: Form, form: Form) -> None:
    if is_changeable(w, container):
        holding.run(w, indexing.set_item, container, key, form)


def update(w: Writer, node: ast.AugAssign) -> None:
    def changed(old: Form) -> Form:
        return operations.binary(
            w, node.op, old, expressions.value(w, node.value), is_in_place=True
        )

    match target := node.target:
        case ast.Name(name):
            scopes.assign(w, name, changed(scopes.read(w, name)))
        case ast.Subscript(container, key) if not isinstance(key, ast.Slice):
            owner, place = expressions.value(w, container), expressions.value(w, key)
            _set_item(w, owner, place, changed(operations.item(w, owner, place)))
        case ast.Subscript():
            w.refuse("an operator that assigns to a slice is not compiled; write `a[i:j] = ...`")
        case _:
            _refuse_attribute(w, target)


def delete(w: Writer, target: ast.expr) -> None:
    match target:
        case ast.Name(name):
            scopes.read(w, name)
            scopes.assign(w, name, Word(values.UNSET))
        case ast.Tuple(parts) | ast.List(parts):
            for part in parts:
                delete(w, part)
        case ast.Subscript(container, key):
            is_changeable(w, changed := expressions.value(w, container))
            if isinstance(key, ast.Slice):
                bounds = [expressions.value(w, each) for each in (key.lower, key.upper, key.step)]
                holding.run(w, sequences.delete_slice, changed, *bounds)
            else:
                holding.run(w, indexing.delete_item, changed, expressions.value(w, key))
        case _:
            _refuse_attribute(w, target)


def unpacked(w: Writer, form: Form, count: int, star: int | None = None) -> Sequence[Form]:
    """The values for so many names, of which the one at the place `star` takes a list."""
    if isinstance(form, Choice):
        form = joining.for_each(w, form, lambda each: Row(tuple(unpacked(w, each, count, star))))
        return parts_of(form) or [NOTHING] * count
    form = streams.iterable(w, form)
    if form is NOTHING:
        return [NOTHING] * count
    items = parts_of(form)
    if star is not None:
        after = count - star - 1
        if is_tuple(form) and len(items) >= count - 1:
            middle = Word(holding.sequence(w, values.LIST, items[star : len(items) - after]))
            return *items[:star], middle, *items[len(items) - after :]
        rest = w.emit(iterating.at_least, holding.items(w, form), count - 1)
        first = [Word(w.emit(sequences.taken_at, rest, 0)) for _ in range(star)]
        last = [Word(w.emit(sequences.taken_at, rest, -1)) for _ in range(after)]
        return *first, Word(rest), *reversed(last)
    if is_tuple(form) and len(items) == count:
        return items
    source = holding.items(w, form) if isinstance(form, Stream | Choice) else holding.word(w, form)
    if count == 2:
        two = w.emit(iterating.two_of, source)
        return [Word(w.emit(iterating.half_of, two, place)) for place in range(2)]
    given = w.emit(iterating.exactly, source, count)
    return [Word(w.emit(iterating.item_at, given, place)) for place in range(count)]
