"""Guarded code gives what Python gives, or an error after which the search is run another way."""

import math

import numpy as np
import pytest

from searchkit import CompileError
from searchkit.compiler.program import link

LEAST, ODD = -(2**63), 2**53 + 1  # the second is the least integer that is no real
BYTES, SMALL = np.array([200, 100, 3], np.uint8), np.array([-128, 5], np.int8)
WORDS, FLAGS = np.array([2**63 + 5, 7], np.uint64), np.array([True, False])
SINGLES, DOUBLES = np.array([0.1, 0.7], np.float32), np.array([0.1, 0.0])


def toll(x):
    return math.inf if x < 0 else x


def following(i):
    yield 0, BYTES[i] + 1


def function(source):
    """A function of `x`, from an expression or from statements with ` | ` between them."""
    body = source.replace(" | ", "\n ") if "return" in source else f"return {source}"
    exec(f"def made(x):\n {body}", globals(), scope := {})
    return scope["made"]


def outcome(call, x):
    try:
        found = call(x)
    except (IndexError, UnboundLocalError) as error:
        return type(error)
    return found.item() if isinstance(found, np.generic) else found


@pytest.mark.parametrize(
    ("source", "exact", "stopped"),
    [
        ("(x > 0) << x", [62], [63, 64]),
        ("(x > 0) + x", [-1, 5], [2**63 - 1]),
        ("abs(x)", [-3, LEAST + 1], [LEAST]),
        ("-x", [0, LEAST + 1], [LEAST]),
        ("x // -1", [7], [LEAST]),
        ("divmod(x, -1)", [7], [LEAST]),
        ("pow(x, 3)", [-5, 2**20], [2**21]),
        ("x / 3", [2**53, 2**60], [ODD]),
        ("sum([x, x]) + sum((x, True))", [2**60], [2**62]),
        ("y = None | if x: y = x | return y * y", [3], [2**32]),
        ("sorted([2, x], key=lambda y: y * y)[0]", [1], [2**32]),
        ("int(x)", [-2.5, 1e18], [1e19, math.inf, math.nan]),
        ("round(x) + math.floor(x)", [2.5, -0.5], [1e19]),
        ("round(x), math.ceil(x)", [ODD], []),
        ("round(x, 1)", [0.25, 0.26], [0.15]),
        ("math.sqrt(x)", [2.0, math.inf], [-1.0]),
        ("x**0.5", [4.0], [-1.0]),
        ("x < float('inf'), x == 2.0**53", [2**53, ODD + 2, 2**63 - 1], [ODD]),
        ("toll(x)", [-1, 3, 10**18], [ODD]),
        ("toll(x) * toll(x)", [-1, 2**26 + 1], [2**27 + 1]),
        ("max(x, 0.5)", [2**53], [ODD]),
        ("x in (1.5, 2.0**53)", [2**53], [ODD]),
        ("y = [0] | y[0] += x | return y[0]", [2.0], [1.5]),
        ("y = [False] | y[0] += x | return y[0]", [1], [2]),
        ("y = [1, 2] | y[x] = 5 | return y[x - 1]", [1, -1, 2, -2], []),
        ("y = np.zeros(1, np.int8) | y[0] = x | return y[0]", [-2.5], [300.0, math.inf]),
        ("BYTES.flat[x]", [2, 3], [-1]),
        ("BYTES[x] + 1 + 100", [1], [0]),
        ("BYTES[2] - x", [3], [4, -1]),
        ("y = 0 | for z in BYTES[x:]: y += z | return y", [1], [0]),
        ("for a, y in following(x): pass | return a + 300, y * 2", [1], [0]),
        ("(BYTES[x:] + 100).max()", [1], [0]),
        ("~BYTES[x], int(BYTES[x]) - int(BYTES[0])", [2], []),
        ("abs(SMALL[x])", [1], [0]),
        ("WORDS[0] == x", [LEAST + 5, 2**63 - 1], []),
        ("WORDS[x] ^ 1", [1], [0]),
        ("FLAGS[0] + FLAGS[x]", [1], [0]),
        ("1 / DOUBLES[x]", [0], [1]),
        ("SINGLES[0] <= x, SINGLES[1] * x + 1", [0.1, 0.3], []),
        ("math.sqrt(SINGLES[x]), float(SINGLES[x]) * float(SINGLES[1])", [0], []),
        ("if x: y = 1 | y += 1 | return y", [0, 1], []),
        ("for y in range(x): pass | return y", [0, 2], []),
        ("try: return x * x // x | except Exception: return -1", [0, 3], [2**32]),
    ],
)
def test_a_result_is_exact_or_the_run_is_stopped_at_its_line(source, exact, stopped):
    python = function(source)
    compiled = link(python, exact[0])
    assert [outcome(compiled, x) for x in exact] == [outcome(python, x) for x in exact]
    for x in stopped:
        with pytest.raises((OverflowError, CompileError), match=r", line \d+: "):
            compiled(x)


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("~(x > 0)", "gives an integer"),
        ("FLAGS[0] - FLAGS[x]", "no such operation"),
        ("WORDS[x] + SMALL[x]", "gives a real"),
        ("SINGLES[x] % 0.3", "32-bit reals"),
        ("sum(SINGLES)", "32-bit reals"),
        ("(SINGLES * 0.1)[x]", "32-bit reals"),
        ("round(x, -1)", "round an integer"),
    ],
)
def test_types_for_which_no_code_is_exact_are_refused(source, reason):
    with pytest.raises(CompileError, match=f"line 2: .*{reason}"):
        link(function(source), 0)
