"""Turn what the compiler says into one sentence, with the user's file and line."""

import dis
import re
import types
from typing import Any

from searchkit.compiler.nodes import Code, Withheld
from searchkit.compiler.structs import REASON
from searchkit.errors import at_line
from searchkit.support.fingerprints.bytecode import code_objects

_COLOURS = re.compile(r"\x1b\[[0-9;]*m")
_PLACE = re.compile(r'File "(?P<file>[^"]+)", line (?P<line>\d+)')
VARYING_TUPLE = "a tuple's length is fixed when compiling; use sk.replaced or sk.flipped"
_REASONS = {
    r"getitem\((?:Uni)?Tuple.*slice|>>> tuple\(": VARYING_TUPLE,
    r"getitem\(Tuple\(": "a tuple whose items differ in type needs a constant index",
    r"Can't unify (?:yield|return) type": "it gives values of different types on different lines",
    r"Cannot unify (.+) and (.+) for '(\w+)": r"'\3' is \1 in one place and \2 in another",
    r"Untyped global name '(\w+)'": r"'\1' is not supported in compiled code",
    r"NameError: (name '\w+' is not defined)": r"\1",
    r"Unknown attribute '(\w+)' of type (?:Module\(<module ')?(\w+)": (
        r"'\1' of \2 is not supported in compiled code"
    ),
    r"Type of variable '\$.*cannot be determined": "':=' is not supported; assign on its own line",
    r"Int value is too large": "an integer is beyond 64 bits",
    r">>> (.+)": r"\1 is not supported in compiled code",
}


def at_result(code: types.CodeType, reason: str) -> str:
    """Place a reason where a function first yields or returns."""
    steps = list(dis.get_instructions(code))
    for name in ("YIELD_VALUE", "RETURN_VALUE", "RETURN_CONST"):
        for step in steps:
            if step.opname == name:
                return at_line(code.co_filename, line_of(step, code), reason)
    return at_line(code.co_filename, code.co_firstlineno, reason)


def foreseen(function: Code) -> str | None:
    """Explain what Numba would explain badly, before it tries."""
    names = dict(function.scope) | dict(zip(function.code.co_freevars, function.cells, strict=True))
    for code in code_objects(function.code):
        for step in dis.get_instructions(code):
            if reason := _objection(step, names):
                return at_line(code.co_filename, line_of(step, code), reason)
    return None


def _objection(step: dis.Instruction, names: dict[str, Any]) -> str | None:
    if step.opname == "SEND":
        return "'yield from' is not supported; yield in a for loop"
    if getattr(step.argval, "co_name", None) == "<genexpr>":
        return "generator expressions are not supported; use a for loop or a list comprehension"
    if step.opname in ("LOAD_GLOBAL", "LOAD_DEREF"):
        if step.argval == "super":
            return "super() is not supported; call Base.method(self, ...)"
        if isinstance(node := names.get(step.argval), Withheld):
            return f"'{step.argval}' is {node.what}"
    return None


def line_of(step: dis.Instruction, code: types.CodeType) -> int:
    return (step.positions and step.positions.lineno) or code.co_firstlineno


def reason_of(error: Exception) -> str:
    """The heart of one of Numba's errors, which run to seventy lines."""
    text = _COLOURS.sub("", str(error))
    if ours := re.search(f"^ *{REASON}(.*)", text, re.MULTILINE):
        return ours[1]
    for pattern, reason in _REASONS.items():
        if found := re.search(pattern, text):
            return found.expand(reason)
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    told = next((line for line in lines if not line.startswith("Failed in")), type(error).__name__)
    return told[0].lower() + told[1:].rstrip(".")


def explained(error: Exception, code: types.CodeType) -> str:
    """The sentence for an error that came up while compiling this code."""
    lines = {line for part in code_objects(code) for _, _, line in part.co_lines()}
    place = getattr(error, "loc", None)
    named = [(place.filename, place.line)] if place else []
    named += [(m["file"], int(m["line"])) for m in reversed(list(_PLACE.finditer(str(error))))]
    for file, line in named:
        if code.co_filename.endswith(file.lstrip("./\\")) and line in lines:
            return at_line(code.co_filename, line, reason_of(error))
    return at_result(code, reason_of(error))
