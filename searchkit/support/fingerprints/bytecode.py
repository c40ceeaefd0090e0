"""What a code object does, and which names it uses."""

import dis
import functools
import inspect
import itertools
from collections.abc import Iterator
from types import CodeType
from typing import Any, NamedTuple, TypeAlias

import attrs

from searchkit.support.fingerprints.digests import digest_of, text_of_constant

Path: TypeAlias = tuple[str, ...]  # the attributes that are read in a row: b and c in a.b.c
Step: TypeAlias = tuple[str, Any]  # an instruction's name and argument

_STARS = inspect.CO_VARARGS | inspect.CO_VARKEYWORDS
_GLOBAL_LOADS = ("LOAD_GLOBAL", "LOAD_NAME", "LOAD_FROM_DICT_OR_GLOBALS")
_LOADS = (*_GLOBAL_LOADS, "LOAD_FAST", "LOAD_DEREF", "LOAD_CLASSDEREF", "LOAD_FROM_DICT_OR_DEREF")
_ATTRIBUTE_LOADS = ("LOAD_ATTR", "LOAD_METHOD")


def code_objects(code: CodeType) -> Iterator[CodeType]:
    """A function's code, and that of the functions and comprehensions inside it."""
    yield code
    for constant in code.co_consts:
        if inspect.iscode(constant):
            yield from code_objects(constant)


def digest_of_code(code: CodeType) -> str:
    """Comments, lines, the file and the names of local variables do not count."""
    constants = [
        digest_of_code(item) if inspect.iscode(item) else text_of_constant(item)
        for item in code.co_consts
    ]
    parameters = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    signature = parameters, code.co_argcount, code.co_posonlyargcount, code.co_flags & _STARS
    return digest_of(code.co_code, code.co_exceptiontable, code.co_names, constants, signature)


class Import(NamedTuple):
    """`variable` is given what `path` leads to, from what `__import__` returns."""

    module: str
    names: tuple[str, ...]
    level: int
    path: Path
    variable: str


@attrs.frozen
class Uses:
    """The names in a function, and in all that is defined inside it.

    Attributes:
        read: The globals and builtins that it reads.
        written: The globals that it assigns to.
        attributes: The attributes that it reads, of anything.
        paths: For each variable, the attributes that are read from it. An empty path stands for
            a use of the value itself.
        searched: The variables, with their paths, in which `getattr` looks up a computed name.
    """

    read: set[str] = attrs.Factory(set)
    written: set[str] = attrs.Factory(set)
    attributes: set[str] = attrs.Factory(set)
    paths: dict[str, set[Path]] = attrs.Factory(dict)
    searched: set[tuple[str, Path]] = attrs.Factory(set)
    imports: list[Import] = attrs.Factory(list)


@functools.lru_cache(maxsize=4096)
def uses_of(code: CodeType) -> Uses:
    uses = Uses()
    for part in code_objects(code):
        steps = list(_steps(part))
        uses.imports.extend(_imports(steps))
        for place, (operation, name) in enumerate(steps):
            if operation == "STORE_GLOBAL":
                uses.written.add(name)
            if operation in _GLOBAL_LOADS:
                uses.read.add(name)
            if operation in _ATTRIBUTE_LOADS:
                uses.attributes.add(name)
            if operation in _LOADS:
                end = next(n for n in itertools.count(place + 1) if not _is_attribute(steps[n]))
                path = tuple(attribute for _, attribute in steps[place + 1 : end])
                uses.paths.setdefault(name, set()).add(path)
                if steps[place - 1] == ("LOAD_GLOBAL", "getattr") and not _is_literal(steps, end):
                    uses.searched.add((name, path))
    return uses


def _is_attribute(step: Step) -> bool:
    return step[0] in _ATTRIBUTE_LOADS


def _is_literal(steps: list[Step], place: int) -> bool:
    """Whether the argument that begins here is a constant, and no more."""
    return steps[place][0] == "LOAD_CONST" and steps[place + 1][0].endswith(("CALL", "CONST"))


def _steps(code: CodeType) -> Iterator[Step]:
    """The instructions, in a form that is the same from one Python to the next."""
    cells = {*code.co_cellvars, *code.co_freevars}
    for step in dis.get_instructions(code):
        if "_FAST" in step.opname:  # it may be two instructions in one
            verbs = [word for word in step.opname.split("_") if word in ("LOAD", "STORE")]
            names = step.argval if isinstance(step.argval, tuple) else [step.argval]
            for verb, name in zip(verbs, names, strict=False):
                yield ("LOAD_CLOSURE" if verb == "LOAD" and name in cells else f"{verb}_FAST"), name
        elif step.opname not in ("EXTENDED_ARG", "PUSH_NULL", "NOP"):
            yield step.opname, step.argval


def _imports(steps: list[Step]) -> Iterator[Import]:
    path: Path | None = None  # to the imported value that is yet to be stored
    for place, (operation, name) in enumerate(steps):
        if operation == "IMPORT_NAME":
            (_, level), (_, names) = steps[place - 2 : place]
            module, path = name, ()
        elif operation == "IMPORT_FROM":
            path = (*(path or ()), name)
        elif operation.startswith("STORE_") and path is not None:
            yield Import(module, names or (), level, path, name)
            path = None
