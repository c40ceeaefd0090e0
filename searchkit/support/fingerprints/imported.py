"""What a walk met in users' modules, by name, to compare with another process's imports."""

import inspect
import zipimport
from collections.abc import Mapping
from importlib.machinery import SourceFileLoader, SourcelessFileLoader
from typing import Any

from searchkit.support.fingerprints.digests import is_constant, text_of_constant

# Not an import hook's, such as pytest's, which rewrites code in one process and not in another.
_PLAIN_LOADERS = (SourceFileLoader, SourcelessFileLoader, zipimport.zipimporter)


class Imported:
    """
    Attributes:
        definitions: Code and constants, which the same files give alike. Lambdas share a name.
        objects: Everything else, which a running program may change.
    """

    def __init__(self) -> None:
        self.definitions: dict[str, set[str]] = {}
        self.objects: list[tuple[str, Any]] = []

    def note(self, scope: Mapping[str, Any], values: Mapping[Any, Any], owner: str = "") -> None:
        """Values of the module with this scope, or of the class or function `owner` in it."""
        if type(scope.get("__loader__")) not in _PLAIN_LOADERS:
            return
        for key, value in values.items():
            name = ".".join(filter(None, [scope["__name__"], owner, str(key)]))
            if is_constant(value) and value is not None:  # None often waits for a table
                self._define(name, text_of_constant(value))
            else:
                self.objects.append((name, value))
            if inspect.isfunction(value):
                self._define(name, value.__code__.co_qualname)

    def note_function(self, function: Any, digest: str) -> None:
        for value in function, digest:
            self.note(function.__globals__, {function.__code__.co_qualname: value})

    def _define(self, name: str, text: str) -> None:
        self.definitions.setdefault(name, set()).add(text)
