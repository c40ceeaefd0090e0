"""Variables.

One that is assigned once, before all its uses, simply stands for the form that it was given. Any
other has a slot, which is UNSET until it is assigned.
"""

from __future__ import annotations

import ast
import collections
import contextlib
import functools
from collections.abc import Callable, Iterator

from searchkit.compiler.ordinary import world
from searchkit.compiler.ordinary.assembly import Block
from searchkit.compiler.ordinary.front import formatting, holding
from searchkit.compiler.ordinary.front.forms import *
from searchkit.compiler.ordinary.front.writer import Writer
from searchkit.compiler.ordinary.runtime import values
from searchkit.compiler.ordinary.source import Definition
from searchkit.compiler.ordinary.world import Known, Missing

Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
_PASSING = ast.Tuple, ast.Call, ast.Yield, ast.Return, ast.FormattedValue
_MANY, _DELETED = 2, 1 << 20


class Scope:
    """One use of a function or a comprehension.

    Attributes:
        function: The outermost one around it, which has the globals.
        assigned: The variables that are sure to have a value here.
        relied_on: The variables that a generator has read ahead of its time.
        loops: For each that is around this code, where `continue` and `break` go.
        caught: The slots of the errors whose handlers are around this code.
    """

    give: Callable[[Form], None]
    leave: Callable[[Form], None]

    def __init__(self, w: Writer, node: ast.AST, function: Known, outer: Scope | None) -> None:
        self.node, self.function, self.outer = node, function, outer
        self.age, self.loops_around = w.now(), w.loops
        self.is_library = is_library(function.value)
        self.counts = bindings_of(node)
        self.forms: dict[str, Form] = {}
        self.slots = {
            name: w.copy(values.UNSET)
            for name, count in self.counts.items()
            if count > 1 or (node, name) in w.lessons.facts
        }
        self.assigned: set[str] = set()
        self.relied_on: set[str] = set()
        self.loops: list[tuple[Block, Block]] = []
        self.caught: list[str] = []

    def owner_of(self, name: str) -> Scope | None:
        if name in self.counts:
            return self
        is_global = name in _declared(self.node, ast.Global)
        return None if is_global or self.outer is None else self.outer.owner_of(name)

    @contextlib.contextmanager
    def perhaps(self) -> Iterator[None]:
        """For code that may be skipped."""
        before = set(self.assigned)
        yield
        self.assigned = before

    def mangled(self, name: str) -> str:
        """An attribute's name, with that of the class if it is private."""
        *outer, _ = self.function.value.__code__.co_qualname.split(".")
        while outer and outer[-1] == "<locals>":
            del outer[-2:]
        is_private = name.startswith("__") and not name.endswith("__")
        return f"_{outer[-1].lstrip('_')}{name}" if outer and is_private else name


def is_library(function: object) -> bool:
    return str(getattr(function, "__module__", "")).startswith("searchkit.compiler.ordinary.")


def read(w: Writer, name: str) -> Form:
    scope = w.scope.owner_of(name)
    if scope is None:
        return _outside(w, name)
    if name in scope.slots:
        _note(w, scope, Variable(scope, name))
        if name not in scope.assigned:
            w.require(w.compute("icmp ne", scope.slots[name], values.UNSET))
        return Word(w.copy(scope.slots[name]))
    if name not in scope.assigned:
        w.lessons.facts.add((scope.node, name))
        return NOTHING
    _note(w, scope, scope.forms[name])
    return scope.forms[name]


def assign(w: Writer, name: str, form: Form) -> None:
    scope = w.scope.owner_of(name)
    if scope is None:
        w.refuse(f"it assigns to '{name}', which outlives the call; keep that in the state", name)
        return
    if name in scope.slots:
        _note(w, scope, None)
        if name in scope.relied_on:
            w.refuse(f"'{name}' changes while a stored generator reads it; make a list of that")
        w.move(scope.slots[name], holding.word(w, form))
    else:
        is_read = formatting.is_put_off(form) and not _is_only_passed_on(scope.node, name)
        scope.forms[name] = Word(holding.word(w, form)) if is_read else form
    if scope is w.scope and scope.counts[name] < _DELETED:
        scope.assigned.add(name)


def _is_only_passed_on(node: ast.AST, name: str) -> bool:
    """Whether it is read at most once, to go into a call or a tuple."""
    readers = [
        parent
        for parent in ast.walk(node)
        for child in ast.iter_child_nodes(parent)
        if isinstance(child, ast.Name) and child.id == name and isinstance(child.ctx, ast.Load)
    ]
    return not readers[1:] and all(isinstance(each, _PASSING) for each in readers)


def _note(w: Writer, scope: Scope, form: Input) -> None:
    for age, inputs in w.readers:
        if scope.age < age:
            inputs.append(form)


def _outside(w: Writer, name: str) -> Form:
    function = w.scope.function
    if w.scope.is_library:
        return constant(w, world.global_named(function.value, name))
    is_cell = name in function.value.__code__.co_freevars
    found = w.world.reach(function, world.cell if is_cell else world.global_named, name)
    if found.value is NotImplemented:
        return w.fail()
    return w.refuse(f"name '{name}' is not defined") if found.value is Missing else found


def constant(w: Writer, value: object) -> Form:
    """An object that is the same for every search."""
    return Const(value) if world.is_constant(value) else w.world.fixed(value)


def _scopes_read_by(closure: Closure) -> list[Scope]:
    names = {node.id for node in ast.walk(closure.definition) if isinstance(node, ast.Name)}
    outside = names - bindings_of(closure.definition).keys()
    return list(filter(None, map(closure.scope.owner_of, outside)))


def reads_no_variable(closure: Closure) -> bool:
    return not _scopes_read_by(closure)


def is_lasting(closure: Closure) -> bool:
    """Whether the variables that it reads belong to a call that is made at most once."""
    return not any(scope.loops_around for scope in _scopes_read_by(closure))


def own_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """Those inside it, but for the insides of other functions and of comprehensions."""
    waiting = [*ast.iter_child_nodes(node)]
    for each in waiting:
        yield each
        if isinstance(each, Definition):
            waiting += filter(None, [*each.args.defaults, *each.args.kw_defaults])
        elif not (
            isinstance(each, Comprehension | ast.ClassDef) or each is getattr(node, "args", None)
        ):
            waiting += ast.iter_child_nodes(each)
        elif isinstance(each, ast.arguments):
            waiting += [part for part in ast.iter_child_nodes(each) if isinstance(part, ast.arg)]


@functools.lru_cache(maxsize=4096)
def yields(node: ast.AST) -> bool:
    return any(isinstance(each, ast.Yield | ast.YieldFrom) for each in own_nodes(node))


@functools.lru_cache(maxsize=4096)
def _declared(node: ast.AST, kind: type[ast.Global | ast.Nonlocal]) -> set[str]:
    return {name for each in own_nodes(node) if isinstance(each, kind) for name in each.names}


@functools.lru_cache(maxsize=4096)
def bindings_of(node: ast.AST) -> dict[str, int]:
    """The variables of a function or a comprehension, each with how often it is assigned."""
    counts = collections.Counter[str]()
    if isinstance(node, Comprehension):
        targets = [each for clause in node.generators for each in ast.walk(clause.target)]
        return collections.Counter(each.id for each in targets if isinstance(each, ast.Name))
    for each in own_nodes(node):
        match each:
            case ast.Name(name, ast.Del()):
                counts[name] += _DELETED
            case ast.AugAssign(ast.Name(name)):
                counts[name] += _MANY
            case ast.alias(name, other_name):
                counts[other_name or name.partition(".")[0]] += 1
            case (
                ast.Name(name, ast.Store())
                | ast.arg(name)
                | ast.FunctionDef(name)
                | ast.ClassDef(name)
            ):
                counts[name] += 1
            case (
                ast.MatchAs(name=str(name))
                | ast.MatchStar(str(name))
                | ast.ExceptHandler(name=str(name))
            ):
                counts[name] += 1
            case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
                for inner in ast.walk(each):
                    if isinstance(inner, ast.NamedExpr):
                        counts[inner.target.id] += _MANY
    for each in ast.walk(node):
        for name in each.names if isinstance(each, ast.Nonlocal) else ():
            counts[name] += _MANY * (name in counts)
    outside = _declared(node, ast.Global) | _declared(node, ast.Nonlocal)
    return {name: count for name, count in counts.items() if count and name not in outside}
