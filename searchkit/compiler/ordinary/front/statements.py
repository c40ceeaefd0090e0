"""Statements."""

from __future__ import annotations

import ast
import importlib
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from searchkit.compiler.ordinary.assembly import Block
from searchkit.compiler.ordinary.front import (
    attributes,
    calls,
    expressions,
    holding,
    joining,
    matching,
    scopes,
    streams,
    targets,
)
from searchkit.compiler.ordinary.front.forms import *
from searchkit.compiler.ordinary.front.writer import Writer
from searchkit.compiler.ordinary.runtime import iterating, machine
from searchkit.compiler.ordinary.world import Known, Missing

_REFUSED = {
    ast.With: "`with` is not compiled; do that before the search",
    ast.ClassDef: "a class inside a function is not compiled; move it to the module",
    ast.Try: "a `yield` before `finally` is not compiled; move it out of the `try`",
}


def run(w: Writer, statements: Sequence[ast.stmt]) -> None:
    for statement in statements:
        if w.is_reached:
            with expressions.at(w, statement):
                _execute(w, statement)


def _execute(w: Writer, statement: ast.stmt) -> None:
    match statement:
        case (
            ast.Expr(ast.Constant())
            | ast.Pass()
            | ast.Global()
            | ast.Nonlocal()
            | ast.AnnAssign(value=None)
        ):
            pass
        case ast.Expr(node):
            expressions.value(w, node)
        case ast.Assign(assigned, node):
            form = expressions.value(w, node)
            for target in assigned:
                targets.assign(w, target, form)
        case ast.AnnAssign(target, _, source):
            targets.assign(w, target, expressions.value(w, source))
        case ast.AugAssign():
            targets.update(w, statement)
        case ast.Delete(deleted):
            for target in deleted:
                targets.delete(w, target)
        case ast.Return(result):
            w.scope.leave(expressions.value(w, result))
        case ast.If():
            _if(w, statement)
        case ast.While() | ast.For():
            _loop(w, statement)
        case ast.Break() | ast.Continue():
            w.code.jump(w.scope.loops[-1][isinstance(statement, ast.Break)])
        case ast.FunctionDef(name, decorator_list=decorators):
            form = expressions.closure(w, statement)
            for decorator in reversed(decorators):
                form = calls.call(w, expressions.value(w, decorator), form)
            scopes.assign(w, name, form)
        case ast.Assert(condition):
            if __debug__:
                w.require(expressions.test(w, condition))
        case ast.Raise(raised):
            _raise(w, raised)
        case ast.Try(finalbody=[]):
            _try(w, statement)
        case ast.Try() if not scopes.yields(statement):
            _try_finally(w, statement)
        case ast.Match():
            matching.match(w, statement)
        case ast.Import() | ast.ImportFrom():
            _import(w, statement)
        case _:
            w.refuse(_REFUSED.get(type(statement), "this kind of statement is not compiled"))
            for target in [each.optional_vars for each in getattr(statement, "items", ())]:
                if target:
                    targets.assign(w, target, NOTHING)
            if isinstance(statement, ast.ClassDef):
                scopes.assign(w, statement.name, NOTHING)
            else:
                run(w, getattr(statement, "body", ()))


class Ways:
    """Alternatives that meet again. A variable is assigned there if it is on every way."""

    def __init__(self, w: Writer) -> None:
        self.w, self._end, self._before = w, w.code.block(), set(w.scope.assigned)
        self._assigned: list[set[str]] = []

    def go_on_at(self, block: Block) -> None:
        """End one way, and begin the next."""
        scope = self.w.scope
        self._assigned += [scope.assigned] * self.w.is_reached
        self.w.code.jump(self._end)
        self.w.code.current, scope.assigned = block, set(self._before)

    def close(self) -> None:
        self.go_on_at(self._end)
        if self._assigned:
            self.w.scope.assigned = set.intersection(*self._assigned)


def _if(w: Writer, statement: ast.If) -> None:
    if isinstance(statement.test, ast.Name | ast.Attribute):
        form = expressions.value(w, statement.test)
        is_off = isinstance(form, Known) and (form.value is None or form.value is False)
        is_true = holding.truth(w, form)
    else:
        is_off, is_true = False, expressions.test(w, statement.test)
    ways = Ways(w)
    w.leave_unless(is_true, otherwise := w.code.block())
    with w.having(is_muted=w.is_muted or is_off):  # as with `if self.verbose: print(...)`
        run(w, statement.body)
    ways.go_on_at(otherwise)
    run(w, statement.orelse)
    ways.close()


def _loop(w: Writer, statement: ast.While | ast.For) -> None:
    code, scope = w.code, w.scope
    onward, done, end = code.block(), code.block(), code.block()
    again: Callable[[], None]
    source = isinstance(statement, ast.For) and streams.stream_of(
        w, expressions.for_reading(w, statement.iter)
    )
    with scope.perhaps(), w.having(loops=w.loops + 1):
        if isinstance(statement, ast.While):
            code.enter(head := code.block())
            w.leave_unless(expressions.test(w, statement.test), done)
            again = partial(code.jump, head)
        elif source:
            item, again = streams.tap(w, source, done)
            targets.assign(w, statement.target, item)
        scope.loops.append((onward, end))
        run(w, statement.body)
        scope.loops.pop()
    code.enter(onward)
    again()
    code.current = done
    with scope.perhaps():
        run(w, statement.orelse)
    code.enter(end)


def _raise(w: Writer, raised: ast.expr | None) -> None:
    """Only the class is kept. If the error gets out, Python makes the call again."""
    if raised is None and w.scope.caught:
        w.move(w.code.error, w.scope.caught[-1])
        w.code.jump(w.handler)
        return
    form = expressions.value(w, raised.func if isinstance(raised, ast.Call) else raised)
    errors = w.lessons.errors
    if (
        not isinstance(form, Known)
        or not isinstance(form.value, type)
        or len(errors) >= 1 << machine.ERROR_BITS
    ):
        w.fail()
        return
    errors += [form.value] * (form.value not in errors)
    w.fail(errors.index(form.value))


def _try(w: Writer, statement: ast.Try) -> None:
    code, ways = w.code, Ways(w)
    with w.having(handler=(failed := code.block())):
        run(w, statement.body)
    run(w, statement.orelse)
    ways.go_on_at(failed)
    error, number = w.copy(code.error), w.error_code()
    for handler in statement.handlers:
        caught = (
            _classes_of(w, expressions.value(w, handler.type)) if handler.type else BaseException
        )
        codes = [
            place
            for place, cls in enumerate(w.lessons.errors)
            if machine.is_catchable(place) and issubclass(cls, caught)
        ]
        is_caught = joining.any_of(w, [partial(w.equals, number, each) for each in codes])
        w.leave_unless(is_caught, onward := code.block())
        if handler.name:
            scopes.assign(w, handler.name, Lazy(Writer.fail, ()))
        w.scope.caught.append(error)
        run(w, handler.body)
        w.scope.caught.pop()
        ways.go_on_at(onward)
    w.move(code.error, error)
    code.jump(w.handler)
    ways.close()


def _try_finally(w: Writer, statement: ast.Try) -> None:
    """The last block is written once for each way out."""
    code, scope, handler, failed = w.code, w.scope, w.handler, w.code.block()
    leave, loops, before = scope.leave, scope.loops, set(scope.assigned)
    results, exits = joining.Join(w), (code.block(), code.block())
    scope.leave, scope.loops = results.add, [exits]
    with w.having(handler=failed):
        _try(w, statement)
    scope.leave, scope.loops, end = leave, loops, code.current

    def finish(block: Block, onward: Callable[[], object]) -> None:
        code.current = block
        with scope.perhaps():
            scope.assigned = set(before)
            run(w, statement.finalbody)
            onward()

    def raise_again() -> None:
        w.move(code.error, error)
        code.jump(handler)

    result = results.close()
    finish(code.current, lambda: leave(result))
    for block, target in zip(exits, loops[-1] if loops else (), strict=False):
        finish(block, partial(code.jump, target))
    code.current = failed
    error = w.copy(code.error)
    code.leave_unless(w.load(w.emit(iterating.can_be_caught, error)), handler)
    finish(code.current, raise_again)
    code.current = end
    run(w, statement.finalbody)


def _classes_of(w: Writer, form: Form) -> Any:
    if isinstance(form, Row):
        return tuple(_classes_of(w, item) for item in form.items)
    if isinstance(form, Known) and isinstance(form.value, type):
        return form.value
    if form is not NOTHING:
        w.refuse("name the classes that `except` catches")
    return ()


def _import(w: Writer, statement: ast.Import | ast.ImportFrom) -> None:
    def module(name: str) -> Form:
        try:
            package = w.scope.function.value.__globals__.get("__package__")
            return w.world.fixed(importlib.import_module(name, package))
        except ImportError:
            return w.refuse(f"{name} cannot be imported")

    for each in statement.names:
        if isinstance(statement, ast.ImportFrom):
            name = "." * statement.level + (statement.module or "")
            source = module(name)
            is_there = getattr(getattr(source, "value", None), each.name, Missing) is not Missing
            found = (
                attributes.attribute(w, source, each.name)
                if is_there
                else module(f"{name}.{each.name}")
            )
            scopes.assign(w, each.asname or each.name, found)
        else:
            top, found = each.name.partition(".")[0], module(each.name)
            scopes.assign(w, each.asname or top, found if each.asname else module(top))
