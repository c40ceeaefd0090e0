"""Refuse at once, from its bytecode and its snapshot, code that Numba would refuse after a wait."""

import dis
import itertools
import types
from collections.abc import Iterator, Sequence
from typing import Any

from searchkit.compiler.explain import VARYING_TUPLE, foreseen, line_of
from searchkit.compiler.nodes import Code, Constant, Instance, Namespace, Node, Withheld
from searchkit.errors import at_line
from searchkit.support.fingerprints.bytecode import code_objects

_LIBRARIES = "itertools", "collections", "dataclasses", "copy", "bisect"
_METHODS = "_replace", "bit_count", "bit_length"
_MAKES_LIST = "list", "sorted", "BUILD_LIST"
_FORMS = {
    "UNPACK_EX": "starred unpacking",
    "IMPORT_NAME": "an import inside a function",
    "STORE_GLOBAL": "assigning to a global",
    "MATCH_SEQUENCE": "'match' on a sequence",
    "MATCH_CLASS": "'match' on a class",
    "DICT_MERGE": "'**' in a call",
    "FORMAT_WITH_SPEC": "a format in an f-string",
    "<setcomp>": "a set comprehension",
}


def obstacle(calls: Sequence[tuple[Any, str]]) -> str | None:
    """The first in all that these methods, each given with its object, are sure to reach."""
    waiting = [
        (owner.methods[name], owner)
        for owner, name in calls
        if isinstance(owner, Instance) and name in owner.methods
    ]
    for function, owner in waiting:
        if function.guarded and (found := foreseen(function)):
            return found
        for code in code_objects(function.code):
            for step, found in _look(function, owner, code):
                if isinstance(found, str) and function.guarded:
                    return at_line(code.co_filename, line_of(step, code), found)
                if not isinstance(found, str) and found not in waiting:
                    waiting.append(found)
    return None


def _look(function: Code, owner: Any, code: types.CodeType) -> Iterator[tuple[Any, Any]]:
    """Instructions, each with an objection, or with a function that it names and its object."""
    steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
    parameters = function.code.co_varnames[: function.code.co_argcount]
    names = {step.argval if step.opname == "LOAD_GLOBAL" else step.opname for step in steps}
    node: Node | None = None
    for step, following in itertools.pairwise(steps):
        name, holder = step.argval[-1] if "_LOAD_FAST" in step.opname else step.argval, node
        node, what = None, _FORMS.get(_form_of(step))
        if step.opname in ("LOAD_ATTR", "LOAD_METHOD"):
            node = _member(holder, name)
            what = f"'{name}' of a number or a tuple" if not holder and name in _METHODS else None
        elif step.opname == "LOAD_GLOBAL" and name in function.scope:
            node = function.scope[name]
        elif step.opname == "LOAD_GLOBAL" and name == "frozenset":
            what = "'frozenset'"
        elif step.opname == "LOAD_GLOBAL" and name == "tuple":
            if not names.isdisjoint(_MAKES_LIST) and following.argval not in parameters:
                yield step, VARYING_TUPLE
        elif "LOAD_FAST" in step.opname or step.opname == "LOAD_DEREF":
            node = owner if name in parameters[:1] else None
        if isinstance(node, Constant) and _library_of(node.value) in _LIBRARIES:
            what = f"'{name}'"
        if what:
            yield step, f"{what} is not supported in compiled code"
        elif isinstance(node, Withheld):
            yield step, f"'{name}' is {node.what}"
        elif isinstance(node, Code):
            is_method = isinstance(holder, Instance) and name not in holder.constants
            yield step, (node, holder if is_method else None)
        elif isinstance(node, Constant) and _decides_branch(following):
            return  # Numba drops the branch that is not taken, whatever is in it


def _form_of(step: dis.Instruction) -> str:
    if step.opname == "FORMAT_VALUE" and step.argval[1]:  # before Python 3.13
        return "FORMAT_WITH_SPEC"
    return getattr(step.argval, "co_name", step.opname)


def _decides_branch(following: dis.Instruction) -> bool:
    return any(word in following.opname for word in ("JUMP", "TO_BOOL", "UNARY_NOT"))


def _member(holder: Node | None, name: str) -> Node | None:
    if isinstance(holder, Instance):
        return {**holder.constants, **holder.getters, **holder.methods, **holder.fields}.get(name)
    return holder.parts.get(name) if isinstance(holder, Namespace) else None


def _library_of(value: Any) -> str | None:
    if isinstance(value, types.ModuleType):
        return value.__name__
    is_named_tuple = hasattr(value, "_fields")
    return None if is_named_tuple else getattr(value, "__module__", None)
