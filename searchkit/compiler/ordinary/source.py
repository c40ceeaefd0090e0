"""Find the syntax tree of a function, and make sure that it is the one that Python runs."""

import ast
import functools
import linecache
import sys
import warnings
from types import CodeType, FunctionType

from searchkit.support.fingerprints.bytecode import code_objects

Definition = ast.FunctionDef | ast.Lambda
NO_SOURCE = (
    "cannot be read, or has changed since it was imported; define it in a file or a notebook's cell"
)
_FUTURE_FLAGS = 0x1000000  # `from __future__ import annotations`


def definition_of(code: CodeType) -> Definition | None:
    """None if there is no source, or the file has been edited since it was imported."""
    for _ in range(2):
        if found := _found_in("".join(linecache.getlines(code.co_filename)), code):
            return found
        linecache.checkcache(code.co_filename)
    is_command = code.co_filename == "<string>" and sys.argv[:1] == ["-c"]
    return _found_in(sys.orig_argv[-len(sys.argv)], code) if is_command else None


@functools.lru_cache(maxsize=4096)
def _found_in(text: str, code: CodeType) -> Definition | None:
    module = _parsed(text)
    candidates = [
        (statement, node)
        for statement in module.body
        if _first_line(statement) <= code.co_firstlineno <= (statement.end_lineno or 0)
        for node in ast.walk(statement)
        if isinstance(node, Definition) and _is_at(node, code)
    ]
    if not candidates:
        return None
    statement, node = candidates[-1]  # of lambdas within lambdas, the innermost
    imports: list[ast.stmt] = [n for n in module.body if isinstance(n, ast.Import | ast.ImportFrom)]
    # What is imported beside it changes its bytecode. A notebook compiles each statement alone.
    for body in [*imports, statement], [statement], module.body:
        if _essence(code) in map(_essence, code_objects(_compiled(tuple(body), code.co_flags))):
            return node
    return node if _has_rewritten_asserts(node, code) else None


def _has_rewritten_asserts(node: Definition, code: CodeType) -> bool:
    """pytest does that to the code in a test's module. It names what it adds with an `@`."""
    names = {name for each in code_objects(code) for name in each.co_names}
    has_asserts = any(isinstance(each, ast.Assert) for each in ast.walk(node))
    return has_asserts and any(name.startswith("@py") for name in names)


@functools.lru_cache(maxsize=64)
def _parsed(text: str) -> ast.Module:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except (SyntaxError, ValueError):
        return ast.Module([], [])


@functools.lru_cache(maxsize=256)
def _compiled(body: tuple[ast.stmt, ...], flags: int) -> CodeType:
    flags = flags & _FUTURE_FLAGS | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    with warnings.catch_warnings(action="ignore"):
        code: CodeType = compile(ast.Module(list(body), []), "", "exec", flags, dont_inherit=True)
    return code


def _first_line(node: ast.stmt | ast.expr) -> int:
    return min(each.lineno for each in [node, *getattr(node, "decorator_list", ())])


def _is_at(node: Definition, code: CodeType) -> bool:
    if (
        _first_line(node) != code.co_firstlineno
        or getattr(node, "name", "<lambda>") != code.co_name
    ):
        return False
    if isinstance(node, ast.FunctionDef):
        return True
    body = node.body
    begin, end = (body.lineno, body.col_offset), (body.end_lineno or 0, body.end_col_offset or 0)
    spans = [
        ((line or 0, column or 0), (last or 0, stop))
        for line, last, column, stop in code.co_positions()
        if stop
    ]
    inside = [begin <= first and last <= end for first, last in spans]
    return any(inside) and all(
        is_in or span[0] < begin <= end <= span[1]
        for is_in, span in zip(inside, spans, strict=True)
    )


def _essence(code: CodeType) -> object:
    constants = [
        _essence(c) if isinstance(c, CodeType) else repr(_ordered(c)) for c in code.co_consts
    ]
    names = code.co_name, code.co_names, code.co_varnames, code.co_freevars
    return code.co_firstlineno, code.co_code, names, constants


def _ordered(constant: object) -> object:
    return sorted(map(repr, constant)) if isinstance(constant, frozenset) else constant


def is_constant_lambda(definition: Definition | None) -> bool:
    """Such as `lambda: math.inf`: it calls nothing but `float`, and makes at most a flat list."""
    if not isinstance(definition, ast.Lambda):
        return False
    inner = [node for child in ast.iter_child_nodes(definition.body) for node in ast.walk(child)]
    calls = [ast.unparse(node.func) for node in ast.walk(definition) if isinstance(node, ast.Call)]
    names = {node.id for node in ast.walk(definition) if isinstance(node, ast.Name)}
    is_flat = not any(
        isinstance(node, ast.List | ast.Dict | ast.Set | ast.comprehension) for node in inner
    )
    return (
        is_flat
        and names <= {"float", "math", "np", "inf", "INF", "INFINITY"}
        and set(calls) <= {"float"}
    )


def gives_a_constant(factory: object) -> bool:
    """Whether a default dict may copy one value in place of calling this."""
    if isinstance(factory, FunctionType):
        return is_constant_lambda(definition_of(factory.__code__))
    return any(factory is cls for cls in (int, float, bool, str, tuple, list, set, frozenset, dict))
