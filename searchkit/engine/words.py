"""What the containers need from the machine. Each has a compiled version in `native/`."""

from typing import Any

from searchkit.problem import Cost, State


def scramble(state: State) -> int:
    """A hash below 2**32 whose high and low bits are both well mixed."""
    return hash(state) * 0x9E3779B97F4A7C15 >> 32 & 0xFFFFFFFF


def precedes(key: tuple[Cost, Cost, int], other: tuple[Cost, Cost, int]) -> bool:
    """`key < other` for numbers that are not negative, compiled without a branch."""
    return key < other


def choose(condition: bool, then: Any, otherwise: Any) -> Any:
    """`then if condition else otherwise`, for a condition that the processor cannot predict."""
    return then if condition else otherwise
