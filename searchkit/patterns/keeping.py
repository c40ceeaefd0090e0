"""A table in memory, and whether its abstract problem has changed since it was built."""

from typing import Any

import attrs

from searchkit.model.problem import Problem
from searchkit.patterns.tables import table_of
from searchkit.support.fingerprints import Fingerprints
from searchkit.support.fingerprints.digests import SCALARS
from searchkit.support.fingerprints.members import fields_of
from searchkit.support.fingerprints.owners import OURS

_FROZEN: Any = attrs.make_class("Frozen", [], frozen=True)


class Built:
    """A problem that cannot change is not hashed again."""

    def __init__(self, abstract: Problem, name: str) -> None:
        self.table, self._abstract = table_of(abstract, name), abstract
        self._fingerprint = None if _is_fixed(abstract) else self._hashed()

    def is_current(self) -> bool:
        return self._fingerprint is None or self._fingerprint == self._hashed()

    def _hashed(self) -> str:
        return Fingerprints(_package_of(self._abstract)).of(self._abstract)


def _package_of(value: Any) -> str:
    return type(value).__module__.partition(".")[0]


def _is_fixed(value: Any) -> bool:
    """Whether it is frozen all through. Nothing writes to the arrays of our own frozen objects."""
    kind = type(value)
    if isinstance(value, tuple | frozenset):
        return all(map(_is_fixed, value))
    if not _is_frozen(kind):
        return kind in SCALARS
    fields = (getattr(value, field.name, None) for field in fields_of(kind))
    return _package_of(value) in OURS or all(map(_is_fixed, fields))


def _is_frozen(kind: Any) -> bool:
    """A plain subclass of a frozen class is not: it can have further attributes."""
    if settings := vars(kind).get("__dataclass_params__"):
        return bool(settings.frozen)
    return "__attrs_attrs__" in vars(kind) and kind.__setattr__ is _FROZEN.__setattr__
