"""Expressions."""

from __future__ import annotations

import ast
import contextlib
import inspect
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from searchkit.compiler.ordinary.front import (
    attributes,
    calls,
    formatting,
    holding,
    inlining,
    joining,
    operations,
    scopes,
    streams,
    targets,
)
from searchkit.compiler.ordinary.front.forms import *
from searchkit.compiler.ordinary.front.writer import Place, Writer
from searchkit.compiler.ordinary.runtime import (
    arrays,
    converting,
    hashing,
    sequences,
    tables,
    values,
)
from searchkit.compiler.ordinary.source import Definition
from searchkit.compiler.ordinary.world import Known


@contextlib.contextmanager
def at(w: Writer, node: ast.expr | ast.stmt) -> Iterator[None]:
    """Meanwhile, obstacles and errors belong to this node's line, if it is the user's."""
    before, code = w.place, w.scope.function.value.__code__
    if not w.scope.function.value.__globals__.get("__name__", "").startswith("searchkit."):
        named = node.func if isinstance(node, ast.Call) else node
        line = named.end_lineno if isinstance(named, ast.Attribute) else node.lineno
        w.place = Place(code.co_filename, line or node.lineno)
    yield
    w.place = before


def value(w: Writer, node: ast.expr | None) -> Form:
    if node is None:
        return NONE
    if not w.is_reached:
        return NOTHING
    with at(w, node):
        return _value(w, node)


def _value(w: Writer, node: ast.expr) -> Form:
    match node:
        case ast.Constant(constant) if constant is not ... or w.scope.is_library:
            return Const(constant)
        case ast.Name(name):
            return scopes.read(w, name)
        case ast.Attribute():
            return _attribute(w, node, is_called=False)
        case ast.NamedExpr(target, source):
            scopes.assign(w, target.id, form := value(w, source))
            return form
        case ast.BinOp(left, symbol, right):
            return operations.binary(w, symbol, value(w, left), value(w, right))
        case ast.UnaryOp(ast.Not(), operand):
            return flag(w.negated(test(w, operand)))
        case ast.UnaryOp(unary, operand):
            return operations.unary(w, unary, value(w, operand))
        case ast.BoolOp(connective, operands):
            return _connected(
                w, isinstance(connective, ast.Or), [partial(value, w, each) for each in operands]
            )
        case ast.Compare(left, symbols, rights):
            return _compared(w, value(w, left), symbols, rights)
        case ast.IfExp(condition, then, otherwise):
            return joining.either(
                w, test(w, condition), *(partial(_perhaps, w, each) for each in (then, otherwise))
            )
        case ast.Subscript(container, ast.Slice(start, stop, step)):
            return operations.part(w, *(value(w, each) for each in (container, start, stop, step)))
        case ast.Subscript(container, ast.Tuple(keys)) if ast.Slice in map(type, keys):
            return _of_array(w, value(w, container), keys)
        case ast.Subscript(container, key):
            return operations.item(w, value(w, container), value(w, key))
        case ast.Call(function, listed, keywords):
            is_method = isinstance(function, ast.Attribute)
            called = _attribute(w, function, is_called=True) if is_method else value(w, function)
            return calls.call_with(w, called, _arguments(w, listed, keywords))
        case ast.Tuple(items) | ast.List(items) | ast.Set(items):
            return _display(w, type(node), _arguments(w, items, []))
        case ast.Dict(keys, items):
            return _dict(w, keys, items)
        case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
            return _comprehension(w, node)
        case ast.JoinedStr():
            return formatting.f_string(w, node)
        case ast.Lambda():
            return closure(w, node)
        case ast.Yield(item):
            w.scope.give(value(w, item))
            return NONE
        case ast.YieldFrom(source):
            streams.loop(w, for_reading(w, source), w.scope.give)
            return NONE
    return w.refuse("this kind of expression is not compiled")


def _attribute(w: Writer, node: Any, is_called: bool) -> Form:
    owner = value(w, node.value)
    if w.scope.is_library and isinstance(owner, Known) and inspect.ismodule(owner.value):
        return scopes.constant(w, getattr(owner.value, node.attr))
    return attributes.attribute(w, owner, w.scope.mangled(node.attr), is_called)


def _of_array(w: Writer, array: Form, keys: list[ast.expr]) -> Form:
    """A subscript with slices on several axes."""
    axis = 0
    for key in keys:
        if isinstance(key, ast.Slice):
            bounds = [value(w, each) for each in (key.lower, key.upper, key.step)]
            array, axis = holding.run(w, arrays.sliced, array, Const(axis), *bounds), axis + 1
        else:
            array = holding.run(w, arrays.indexed, array, Const(axis), value(w, key))
    return array


def _perhaps(w: Writer, node: ast.expr) -> Form:
    with w.scope.perhaps():
        return value(w, node)


def test(w: Writer, node: ast.expr) -> Slot:
    if isinstance(node, ast.BoolOp):
        operands = [lambda each=each: flag(test(w, each)) for each in node.values]
        return holding.truth(w, _connected(w, isinstance(node.op, ast.Or), operands))
    form = value(w, node)
    with at(w, node):
        return holding.truth(w, form)


def for_reading(w: Writer, node: ast.expr) -> Form:
    """A value that is only iterated over, so that a tuple will do for a list."""
    is_list = isinstance(node, ast.List)
    return value(w, ast.copy_location(ast.Tuple(node.elts), node) if is_list else node)  # type: ignore[attr-defined]


def _connected(w: Writer, is_or: bool, operands: Sequence[Thunk]) -> Form:
    first = operands[0]()
    if len(operands) == 1:
        return first

    def the_rest() -> Form:
        with w.scope.perhaps():
            return _connected(w, is_or, operands[1:])

    is_true = holding.truth(w, first)
    return joining.either(w, is_true if is_or else w.negated(is_true), lambda: first, the_rest)


def _compared(w: Writer, left: Form, symbols: list[ast.cmpop], rights: list[ast.expr]) -> Form:
    node = rights[0]
    if (
        isinstance(symbols[0], ast.In | ast.NotIn)
        and isinstance(node, ast.List | ast.Set)
        and not rights[1:]
    ):
        node = ast.copy_location(ast.Tuple(node.elts), node)
    right = value(w, node)
    if node is not rights[0] and isinstance(rights[0], ast.Set) and not isinstance(left, Const):
        holding.run(w, hashing.hash_of, left := Word(holding.word(w, left)))  # it may have none
    first = partial(operations.compare, w, symbols[0], left, right)
    return _connected(
        w, False, [first, partial(_compared, w, right, symbols[1:], rights[1:])][: len(symbols)]
    )


def _arguments(w: Writer, listed: list[ast.expr], keywords: list[ast.keyword]) -> Arguments:
    forms: list[Form] = []
    rest: str | None = None
    for node in listed:
        form = (
            for_reading(w, node.value) if isinstance(node, ast.Starred) else Row((value(w, node),))
        )
        if rest is None and is_tuple(form):
            forms += parts_of(form)
            continue
        rest = rest or w.emit(sequences.new_list)
        if is_tuple(form):
            for item in parts_of(form):
                w.emit(sequences.push, rest, holding.word(w, item))
        else:
            w.emit(sequences.push_all, rest, holding.items(w, form))
    named: dict[str, Form] = {}
    for keyword in keywords:
        form = value(w, keyword.value)
        form = Keywords({keyword.arg: form}) if keyword.arg else form
        if isinstance(form, Keywords):
            if named.keys() & form.forms.keys():
                w.fail()
            named |= form.forms
        elif form is not NOTHING:
            w.refuse("`**` with a dict is not compiled; name the arguments")
    return Arguments(tuple(forms), named, Word(rest) if rest else None)


def _display(w: Writer, kind: type, given: Arguments) -> Form:
    if kind is ast.Tuple and not given.rest:
        return Row(given.listed)
    if kind is ast.Set:
        made: Slot = w.emit(tables.new_table, values.SET)
        for item in given.listed:
            w.emit(tables.add_member, made, holding.word(w, item))
        if given.rest:
            w.emit(tables.add_members, made, given.rest.slot)
    elif not given.listed:
        made = given.rest.slot if given.rest else w.emit(sequences.new_list)
    else:
        made = holding.sequence(w, values.LIST, given.listed)
        if given.rest:
            w.emit(sequences.push_all, made, given.rest.slot)
    return Word(w.emit(converting.retagged, values.TUPLE, made) if kind is ast.Tuple else made)


def _dict(w: Writer, keys: list[ast.expr | None], items: list[ast.expr]) -> Form:
    made = Word(w.emit(tables.new_table, values.DICT))
    for key, item in zip(keys, items, strict=True):
        if key is None:
            holding.run(w, tables.store_all, made, value(w, item))
        else:
            holding.run(w, tables.store, made, value(w, key), value(w, item))
    return made


def _comprehension(w: Writer, node: scopes.Comprehension) -> Form:
    source = streams.stream_of(w, for_reading(w, node.generators[0].iter))

    def each_item(take: Callable[..., object]) -> None:
        parts = [node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt]
        with w.having(scope=scopes.Scope(w, node, w.scope.function, w.scope)):
            _clauses(w, source, node.generators, lambda: take(*[value(w, part) for part in parts]))

    if isinstance(node, ast.GeneratorExp):
        return streams.generator(w, each_item, [source])
    if isinstance(node, ast.ListComp):
        made, add = Word(w.emit(sequences.new_list)), sequences.push
    else:
        is_set = isinstance(node, ast.SetComp)
        made = Word(w.emit(tables.new_table, values.SET if is_set else values.DICT))
        add = tables.add_member if is_set else tables.store  # type: ignore[assignment]
    each_item(partial(holding.run, w, add, made))
    return made


def _clauses(
    w: Writer, source: Form, clauses: list[ast.comprehension], take: Callable[[], object]
) -> None:
    def body(item: Form) -> None:
        skipped = w.code.block()
        with w.scope.perhaps():
            targets.assign(w, clauses[0].target, item)
            for condition in clauses[0].ifs:
                w.leave_unless(test(w, condition), skipped)
            if clauses[1:]:
                _clauses(w, for_reading(w, clauses[1].iter), clauses[1:], take)
            else:
                take()
        w.code.enter(skipped)

    streams.loop(w, source, body)


def closure(w: Writer, definition: Definition) -> Form:
    defaults = {name: value(w, node) for name, node in inlining.defaults_of(definition).items()}
    return Closure(definition, w.scope, defaults)
