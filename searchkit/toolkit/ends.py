"""The arguments `start` and `starts`, or `goal` and `goals`, of a query."""

from collections.abc import Iterable
from typing import Any

from searchkit.errors import InputError, brief


def ends_of(
    role: str, one: Any, several: Iterable[Any] | None, default: Iterable[Any] = ()
) -> list[Any]:
    """Whichever of the two was given, as a list that is not empty."""
    if one is not None and several is not None:
        raise InputError(f"give {role} or {role}s, not both")
    if isinstance(several, str) or not isinstance(several, Iterable | None):
        raise InputError(f"{role}s is a list, not {brief(several)}")
    ends = [one] if one is not None else list(default if several is None else several)
    if not ends:
        raise InputError(f"give a {role}, or a list of {role}s")
    return ends
