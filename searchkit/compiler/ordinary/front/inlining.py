"""Write a function's body in the place of its call."""

from __future__ import annotations

import ast
import functools
import inspect
import sys
import sysconfig
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import partial
from typing import Any

from searchkit.compiler.ordinary import classes, world
from searchkit.compiler.ordinary.front import (
    calls,
    expressions,
    joining,
    recursion,
    scopes,
    statements,
    streams,
)
from searchkit.compiler.ordinary.front.forms import *
from searchkit.compiler.ordinary.front.writer import Place, Writer
from searchkit.compiler.ordinary.source import NO_SOURCE, Definition, definition_of
from searchkit.compiler.ordinary.world import Known

MOST_BLOCKS = 200_000
DEEPEST_CALL = 40
_INSTALLED = sysconfig.get_path("purelib"), sysconfig.get_path("platlib")
_OURS = tuple(
    f"searchkit.{name}"
    for name in ("model", "patterns", "support", "bitsets", "compiler", "toolkit")
)
_Parameter = inspect.Parameter


def call_function(w: Writer, function: Known, given: Arguments) -> Form:
    value = function.value
    if _is_foreign(w, value):
        return w.refuse(classes.why_not_called(value))
    if (definition := definition_of(value.__code__)) is None:
        with w.having(place=Place(value.__code__.co_filename, value.__code__.co_firstlineno)):
            return w.refuse(f"the source of {value.__qualname__} {NO_SOURCE}")

    def default(name: str) -> Form:
        positional = [each.arg for each in (*definition.args.posonlyargs, *definition.args.args)]
        holder, key = "__kwdefaults__", name
        if name in positional:
            holder, key = "__defaults__", positional.index(name) - len(positional)  # type: ignore[assignment]
        if scopes.is_library(value):
            return scopes.constant(w, getattr(value, holder)[key])
        return w.world.reach(w.world.reach(function, world.attribute, holder), world.item, key)

    identity = None if scopes.is_library(value) else id(value)
    return _call(w, Callee(definition, function, None, identity), given, default)


def call_closure(w: Writer, closure: Closure, given: Arguments) -> Form:
    scope = closure.scope
    callee = Callee(
        closure.definition, scope.function, scope, None if scope.is_library else closure
    )
    return _call(w, callee, given, closure.defaults.__getitem__)


def _is_foreign(w: Writer, function: Any) -> bool:
    """Whether it is a library's, whose obstacles the user could do nothing about."""
    package = function.__globals__.get("__name__", "").partition(".")[0]
    file = function.__code__.co_filename
    is_standard = package in sys.stdlib_module_names and file.startswith(
        (sysconfig.get_path("stdlib"), "<frozen")
    )
    if package == "searchkit":
        return not function.__module__.startswith(_OURS)
    return is_standard or (file.startswith(_INSTALLED) and package not in w.homes)


class Callee:
    """
    Attributes:
        identity: By which a call of itself is known. The library makes none.
    """

    def __init__(
        self,
        definition: Definition,
        function: Known,
        outer: scopes.Scope | None,
        identity: Hashable,
    ) -> None:
        self.definition, self.function, self.outer, self.identity = (
            definition,
            function,
            outer,
            identity,
        )
        self.is_generator = scopes.yields(definition)

    def write(self, w: Writer, bound: Mapping[str, Form], give: streams.Give | None = None) -> Form:
        scope, join = scopes.Scope(w, self.definition, self.function, self.outer), joining.Join(w)
        at_exits: list[set[str]] = []

        def leave(form: Form) -> None:
            at_exits.extend([set(scope.assigned)] * w.is_reached)
            join.add(form)

        scope.leave = leave
        if give:
            scope.give = give
        with w.having(scope=scope, place=w.place):
            for name, form in bound.items():
                scopes.assign(w, name, form)
            if isinstance(self.definition, ast.Lambda):
                leave(expressions.value(w, self.definition.body))
            else:
                statements.run(w, self.definition.body)
                leave(NONE)
        scope.assigned.intersection_update(*at_exits)
        return join.close()


def _call(w: Writer, callee: Callee, given: Arguments, default: Callable[[str], Form]) -> Form:
    signature = _signature_of(callee.definition)

    def body(bound: Mapping[str, Form]) -> Form:
        whole = {
            name: bound[name] if name in bound else default(name) for name in signature.parameters
        }
        if len(w.code.blocks) > MOST_BLOCKS or len(w.inlined) > DEEPEST_CALL:
            return w.refuse("with all its calls written out, the code is too large; simplify it")
        if callee.identity in w.inlined:
            return recursion.call_again(w, callee, whole)
        if callee.definition in w.lessons.facts:
            return recursion.call_first(w, callee, whole)
        with w.having(
            inlined=w.inlined | {callee.identity: None} if callee.identity else w.inlined
        ):
            if callee.is_generator:
                return streams.generator(w, partial(callee.write, w, whole), list(whole.values()))
            return callee.write(w, whole)

    return calls.bind(w, signature, given, body)


def defaults_of(definition: Definition) -> dict[str, ast.expr]:
    given = definition.args
    positional = [*given.posonlyargs, *given.args][-len(given.defaults) :]
    pairs = (
        *zip(positional, given.defaults, strict=False),
        *zip(given.kwonlyargs, given.kw_defaults, strict=True),
    )
    return {each.arg: default for each, default in pairs if default}


@functools.lru_cache(maxsize=4096)
def _signature_of(definition: Definition) -> inspect.Signature:
    given, defaults = definition.args, defaults_of(definition)
    groups: dict[Any, Sequence[ast.arg | None]] = {
        _Parameter.POSITIONAL_ONLY: given.posonlyargs,
        _Parameter.POSITIONAL_OR_KEYWORD: given.args,
        _Parameter.VAR_POSITIONAL: [given.vararg],
        _Parameter.KEYWORD_ONLY: given.kwonlyargs,
        _Parameter.VAR_KEYWORD: [given.kwarg],
    }
    return inspect.Signature(
        [
            _Parameter(each.arg, kind, default=defaults.get(each.arg, _Parameter.empty))
            for kind, group in groups.items()
            for each in group
            if each
        ]
    )
