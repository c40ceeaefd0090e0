"""The values that a function is bound to: globals, cells and defaults."""

from collections.abc import Mapping
from types import CellType, CodeType
from typing import Any, NamedTuple

from searchkit.support.fingerprints.bytecode import uses_of


class Unbound:
    """Stands for a variable that has no value."""


class Reader:
    """Every binding is read through this, so that a subclass can keep watch on it."""

    def item(self, scope: Mapping[str, Any], name: str) -> Any:
        return scope[name]

    def has(self, scope: Mapping[str, Any], name: str) -> bool:
        return name in scope

    def attribute(self, owner: object, name: str) -> Any:
        return getattr(owner, name)

    def cell(self, cell: CellType) -> Any:
        try:
            return cell.cell_contents
        except ValueError:
            return Unbound


class Bindings(NamedTuple):
    code: CodeType
    scope: dict[str, Any]
    cells: dict[str, Any]
    defaults: tuple[Any, ...]
    keyword_defaults: dict[str, Any]


def bindings_of(function: Any, reader: Reader | None = None) -> Bindings:
    reader = reader or Reader()
    code, scope = reader.attribute(function, "__code__"), function.__globals__
    keywords = reader.attribute(function, "__kwdefaults__") if code.co_kwonlyargcount else None
    names = [name for name in sorted(uses_of(code).read) if reader.has(scope, name)]
    return Bindings(
        code,
        {name: reader.item(scope, name) for name in names},
        dict(zip(code.co_freevars, map(reader.cell, function.__closure__ or ()), strict=True)),
        reader.attribute(function, "__defaults__") or (),
        {name: reader.item(keywords or {}, name) for name in sorted(keywords or ())},
    )
