"""What the language itself needs."""

from collections.abc import Iterable, Mapping
from typing import Any

from searchkit.compiler.ordinary.runtime import comparing
from searchkit.compiler.ordinary.runtime.machine import UnsureError


def is_among(items: Iterable[Any], wanted: Any) -> bool:
    return any(comparing.equal(item, wanted) for item in items)


def member(members: Mapping[Any, Any], has_own_answer: bool, value: Any) -> Any:
    """An enum's, by its value."""
    if value in members:
        return members[value]
    if has_own_answer or value in members.values():
        raise UnsureError
    raise ValueError


def filled(template: str, listed: tuple[Any, ...], names: tuple[str, ...], *named: Any) -> str:
    """`str.format`. This one is run by Python."""
    return template.format(*listed, **dict(zip(names, named, strict=True)))
