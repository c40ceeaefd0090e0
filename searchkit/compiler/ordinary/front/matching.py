"""The `match` statement."""

from __future__ import annotations

import ast

from searchkit.compiler.ordinary.assembly import Block
from searchkit.compiler.ordinary.front import (
    attributes,
    expressions,
    holding,
    operations,
    scopes,
    specials,
    statements,
    targets,
)
from searchkit.compiler.ordinary.front.forms import *
from searchkit.compiler.ordinary.front.writer import Writer
from searchkit.compiler.ordinary.runtime import indexing
from searchkit.compiler.ordinary.world import Known


def match(w: Writer, statement: ast.Match) -> None:
    subject = expressions.value(w, statement.subject)
    ways = statements.Ways(w)
    for case in statement.cases:
        _try(w, case.pattern, subject, onward := w.code.block())
        if case.guard:
            w.leave_unless(expressions.test(w, case.guard), onward)
        statements.run(w, case.body)
        ways.go_on_at(onward)
    ways.close()


def _try(w: Writer, pattern: ast.pattern, subject: Form, failed: Block) -> None:
    match pattern:
        case ast.MatchValue(node):
            w.leave_unless(
                holding.truth(w, operations.equal(w, subject, expressions.value(w, node))), failed
            )
        case ast.MatchSingleton(constant):
            w.leave_unless(operations.is_same(w, subject, Const(constant)), failed)
        case ast.MatchAs(inner, name):
            if inner:
                _try(w, inner, subject, failed)
            if name:
                scopes.assign(w, name, subject)
        case ast.MatchStar(name):
            _try(w, ast.MatchAs(None, name), subject, failed)
        case ast.MatchOr(patterns):
            ways = statements.Ways(w)
            for each in patterns:
                _try(w, each, subject, onward := w.code.block())
                ways.go_on_at(onward)
            w.code.jump(failed)
            ways.close()
        case ast.MatchSequence(patterns):
            star = next(
                (n for n, each in enumerate(patterns) if isinstance(each, ast.MatchStar)), None
            )
            count = len(patterns)
            fits = w.emit(
                indexing.is_sequence_for, holding.word(w, subject), count, star is not None
            )
            w.leave_unless(fits, failed)
            for each, item in zip(patterns, targets.unpacked(w, subject, count, star), strict=True):
                _try(w, each, item, failed)
        case ast.MatchClass(node, patterns, names, named):
            cls = expressions.value(w, node)
            w.leave_unless(holding.truth(w, specials.is_instance(w, subject, cls)), failed)
            fields = getattr(cls.value if isinstance(cls, Known) else None, "__match_args__", [""])
            if len(patterns) > len(fields):
                w.fail()
            for name, each in *zip(fields, patterns, strict=False), *zip(names, named, strict=True):
                _try(w, each, attributes.attribute(w, subject, name) if name else subject, failed)
        case _:
            w.refuse("a pattern for a dict is not compiled; test its keys with `in`")
