"""Seeded random functions in ordinary Python, to compare compiled code with the interpreter.

The functions are well typed and pure. They never depend on the order of a set, on hashes, or on
the identity of anything but None, booleans and enum members. Each is tried on its arguments, and
is replaced if it runs long or makes large values, so the source may vary with Python's version.

To cover more, add a template to `random_scalars`, `random_containers` or `random_statements`.
A template is Python with holes in backticks. `random_types` describes the types.

    `seq[T]`         an expression of that type; T is one type throughout the template
    `U with x: T`    an expression that may use $x, which the template binds to a T
    `=T`             a variable, a field of one or a constant: it cannot raise, and has no effect
    `@list[T]`       a variable in scope, the same one wherever the hole is repeated
    `!int`           likewise, and one that the statement may assign to
    `new x: T`       $x, which later statements may use
    `block`, `loop`  statements; those of a loop may break and continue
    `body U`         the statements of a nested function that returns a U
    `returned`       an expression of the type that the function returns
    `errors`         what an `except` clause catches
    $x               a fresh name
"""

import math
import random
import sys
from pathlib import Path

from ordinary import random_prelude
from ordinary import random_types as types
from ordinary.random_writer import Writer

ARGUMENTS = 6
MOST_LINES = 400
LARGEST = 300
RAISED = (IndexError, KeyError, ZeroDivisionError, ValueError, UnboundLocalError)
FILENAME = "<random function>"


class UnfitError(Exception):
    """A call runs long, or makes a value that is large or not finite."""


def module_source(seed, count):
    """The source of a module whose `CASES` lists `count` pairs (function, arguments).

    A function takes one argument, and is to be called with each of its arguments, which are of
    one type. It returns a hashable value or raises one of `RAISED`. A case depends on the seed and
    on its position, and not on `count`.
    """
    sections = [Path(random_prelude.__file__).read_text(encoding="utf-8") + "\nCASES = []"]
    for number in range(count):
        name = f"case_{number}"
        function, arguments = _case(random.Random(f"{seed} {number}"), name)
        sections += [function, f"CASES.append(({name}, {arguments}))"]
    return "\n\n\n".join(sections) + "\n"


def _case(rng, name):
    """The sources of a function and of its list of arguments."""
    kind = types.NONE if rng.random() < 0.01 else types.random_type(rng, rng.choice([1, 2, 2, 3]))
    wide = 0.3 if rng.random() < 0.15 else 0.0
    # A few functions may be dull, which keeps those that always raise.
    may_be_dull = rng.random() < 0.1
    while True:
        drawn = dict.fromkeys(types.literal(rng, kind, wide) for _ in range(3 * ARGUMENTS))
        arguments = f"[{', '.join(list(drawn)[:ARGUMENTS])}]"
        function = Writer(rng, wide / 3).function(name, kind)
        namespace = dict(vars(random_prelude))
        exec(compile(function, FILENAME, "exec"), namespace)
        try:
            outcomes = [_try(namespace[name], state) for state in eval(arguments, namespace)]
        except (UnfitError, OverflowError, RuntimeError):  # the last: a dict changed in its loop
            if rng.random() < 0.1:  # the arguments may be what is too large
                kind = types.random_type(rng, 1)
            continue
        varies = len(set(outcomes)) > 1 or len(outcomes) == 1
        mostly_returns = 2 * sum(outcome in RAISED for outcome in outcomes) <= len(outcomes)
        if may_be_dull or (varies and mostly_returns):
            return function, arguments


def _try(function, state):
    """The result of a call, or the class of its error.

    Lines in comprehensions and lambdas do not count: how many run may depend on a set's order.
    Those of `push` do, since it can lengthen the list that a comprehension is reading.
    """
    lines = 0

    def trace(frame, event, _):
        nonlocal lines
        code = frame.f_code
        is_statement = code.co_filename == FILENAME and not code.co_name.startswith("<")
        if not is_statement and code is not random_prelude.push.__code__:
            return None
        lines += event == "line"
        if lines > MOST_LINES or any(_size(value) > LARGEST for value in frame.f_locals.values()):
            raise UnfitError
        return trace

    previous = sys.gettrace()
    sys.settrace(trace)
    try:
        result = function(state)
    except RAISED as error:
        return next(kind for kind in RAISED if isinstance(error, kind))
    finally:
        sys.settrace(previous)
    if _size(result) > LARGEST:
        raise UnfitError
    return result


def _size(value):
    match value:
        case int():
            return 1 + value.bit_length() // 16 if value.bit_length() <= 256 else math.inf
        case float():
            return 1 if math.isfinite(value) else math.inf
        case str() | bytes():
            return 1 + len(value) // 2
        case tuple() | list() | set() | frozenset():
            return 1 + sum(map(_size, value))
        case dict():
            return _size(list(value.items()))
        case random_prelude.Box(corner, label, items):
            return _size((corner, label, items))
        case random_prelude.Token(colour, weight, owner):
            return _size((colour, weight, owner))
    return 1
