"""Notice a member whose name is nearly one that searchkit looks for."""

import difflib
import functools
from collections.abc import Mapping
from typing import Any

from searchkit.errors import warn
from searchkit.model.abilities import Ability
from searchkit.model.assignments import attributes_read_by

_ALIKE = 0.8
_SHORT = 6  # a value's name of so few letters is near too many plain words, as `starts` to `stats`


class Speller:
    """Warns of a near miss that has the right shape, and that the object's code never reads."""

    def __init__(self, members: Mapping[str, Ability], base: type) -> None:
        self._members, self._base = members, base
        self._misses = functools.lru_cache(maxsize=1024)(self._find_misses)

    def check(self, instance: object) -> None:
        kind: Any = type(instance)
        for name, meant in self._misses(kind, tuple(getattr(instance, "__dict__", ()))):
            member, ability = getattr(instance, name, None), self._members[meant]
            if callable(member) == ability.is_method and ability.fits(member):
                warn(
                    f"{kind.__name__}.{name} is not used: did you mean {meant!r}? If not, begin "
                    "its name with an underscore"
                )

    def _find_misses(self, kind: type, fields: tuple[str, ...]) -> list[tuple[str, str]]:
        classes = [cls for cls in kind.__mro__ if cls not in self._base.__mro__]
        misses = [
            (name, meant)
            for names in (fields, *map(vars, classes))
            for name in names
            if name[0] != "_" and name not in self._members and not hasattr(self._base, name)
            for meant in self._members
            if meant not in names and self._is_near(name, meant)
        ]
        read = {name for cls in classes for name in attributes_read_by(cls)} if misses else ()
        return [(name, meant) for name, meant in misses if name not in read]

    def _is_near(self, name: str, meant: str) -> bool:
        one, other = (text.lower().replace("_", "") for text in (name, meant))
        if len(meant) <= _SHORT and not self._members[meant].is_method:
            return sorted(one) == sorted(other)
        return difflib.SequenceMatcher(None, one, other).ratio() >= _ALIKE
