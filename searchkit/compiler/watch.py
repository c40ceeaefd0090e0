"""Notice when a snapshot is out of date."""

import functools
import operator
from collections.abc import Callable, Mapping
from types import CellType
from typing import Any

import numpy as np

from searchkit.support.fingerprints.bindings import Reader, Unbound
from searchkit.support.fingerprints.digests import digest_of_bytes


class Watch(Reader):
    """The bindings that a snapshot was taken from, in a form that is quick to check again."""

    def __init__(self) -> None:
        self._readers: list[Callable[[Any], Any]] = []
        self._names: list[str] = []
        self._values: list[Any] = []
        self._mutables: list[tuple[Any, object]] = []

    def item(self, scope: Mapping[str, Any], name: str) -> Any:
        return self._note(scope.get, name)

    def has(self, scope: Mapping[str, Any], name: str) -> bool:
        """A global that is bound later takes the place of a builtin, or of an error."""
        return name in scope or bool(self._note(scope.__contains__, name))

    def attribute(self, owner: object, name: str) -> Any:
        return self._note(functools.partial(getattr, owner), name)

    def cell(self, cell: CellType) -> Any:
        read = super().cell
        if read(cell) is Unbound:
            return self._note(lambda _: read(cell), "")
        return self.attribute(cell, "cell_contents")

    def contents(self, value: list[Any] | np.ndarray[Any, Any]) -> None:
        self._mutables.append((value, _contents_of(value)))

    def unchanged(self) -> bool:
        now = map(operator.call, self._readers, self._names)
        try:
            return all(map(operator.is_, now, self._values)) and all(
                _contents_of(value) == before for value, before in self._mutables
            )
        except ValueError:  # a cell has been emptied
            return False

    def _note(self, reader: Callable[[str], Any], name: str) -> Any:
        self._readers.append(reader)
        self._names.append(name)
        self._values.append(value := reader(name))
        return value


def _contents_of(value: list[Any] | np.ndarray[Any, Any]) -> object:
    if isinstance(value, list):
        return [(id(item), id(type(item))) for item in value], repr(value)
    return value.dtype, value.shape, digest_of_bytes(value)
