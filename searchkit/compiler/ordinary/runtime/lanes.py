"""Eight words at once, in the processor's vector registers. Each word has a bit in a result.

All eight are read, whatever the count of items. So every arena has some words to spare at its end.
"""

from searchkit.compiler.ordinary.runtime.machine import *

LANES = 8
_WORDS, _BYTES = "<8 x i64>", "<8 x i8>"
_LOAD = f"%p = inttoptr i64 %a0 to ptr; %v = load {_WORDS}, ptr %p, align 8"
_BITS = "%m = bitcast <8 x i1> %f to i8; %r = zext i8 %m to i64; ret i64 %r"


def _spread(number: int) -> str:
    """An argument in every lane of %s1 or %s2."""
    one = f"%o{number} = insertelement {_WORDS} poison, i64 %a{number}, i64 0"
    each = f"shufflevector {_WORDS} %o{number}, {_WORDS} poison, <8 x i32> zeroinitializer"
    return f"{one}; %s{number} = {each}"


_BOTH = f"{_LOAD}; {_spread(1)}; {_spread(2)}"


@written(f"{_BOTH}; %w = and {_WORDS} %v, %s1; %f = icmp eq {_WORDS} %w, %s2; {_BITS}")
def matching(address: Word, mask: Word, wanted: Word) -> int: ...
@written(
    f"{_BOTH}; %w = sub {_WORDS} %v, %s1; %f = icmp ult {_WORDS} %w, %s2; {_BITS}",
)
def within(address: Word, least: Word, span: Word) -> int: ...
@written(
    f"{_BOTH}; %w = ashr {_WORDS} %v, %s1; %x = add {_WORDS} %w, %s2; "
    f"%b = trunc {_WORDS} %x to {_BYTES}; %r = bitcast {_BYTES} %b to i64; ret i64 %r"
)
def as_bytes(address: Word, shift: int, addend: int) -> Word: ...


@inline
def first_few(count: int) -> int:
    """The bits of so many lanes, or of all."""
    return (1 << count) - 1 if count < LANES else 255
