"""What the library asks of the translator."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any


def is_stream(iterable: Any) -> bool:
    """Whether a loop over it is better than having the runtime look at it."""


def is_spelled_out(starred: tuple[Any, ...]) -> bool:
    """Whether the count of these arguments is known while translating."""


def as_dict(keywords: dict[str, Any]) -> dict[str, Any] | None:
    """A `**` parameter as a value, or None if it is empty."""


def zipped(*iterables: Iterable[Any]) -> Iterator[tuple[Any, ...]]:
    """`zip`, for arguments that are spelled out."""


def in_python(function: Callable[..., Any] | str, /, *arguments: Any) -> Any:
    """Have Python call a function, or the first argument's method of this name."""


def gives_a_constant(factory: Any) -> bool:
    """See `source.gives_a_constant`."""


def has_own_order() -> bool:
    """Whether some class has a `__lt__` of the user's."""


def is_function(value: Any) -> bool:
    """Whether it is known to be one while translating."""
