"""What the names of a study stand for, and a worker's check that it has loaded the same."""

import contextlib
import hashlib
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self, TypeAlias

import attrs

from searchkit.errors import InputError
from searchkit.studies.design import Design, Part, described
from searchkit.support.fingerprints import Fingerprints
from searchkit.support.fingerprints.owners import is_users

Parts: TypeAlias = Mapping[Part, str]  # a fingerprint for each


def fingerprints_of(design: Design, prints: Fingerprints) -> Parts:
    try:
        return {part: prints.of(value) for part, value in design.parts().items()}
    except RecursionError:
        raise InputError("a part of the study is nested too deeply to be stored") from None


@attrs.frozen
class Manifest:
    """
    Attributes:
        definitions: Of the users' modules, as in `Imported`.
        objects: The name and the fingerprint of each other thing that is reached in them.
        sources: A hash of the file of each user's module that is loaded.
    """

    parts: Parts
    definitions: Mapping[str, set[str]]
    objects: set[tuple[str, str]]
    sources: Mapping[str, bytes]

    @classmethod
    def of(cls, design: Design, prints: Fingerprints) -> Self:
        parts, imported = fingerprints_of(design, prints), prints.imported
        objects = {(name, prints.of(value)) for name, value in imported.objects.copy()}
        return cls(parts, imported.definitions, objects, _sources())

    def check(self, design: Design) -> dict[Part, str]:
        """Refuse a design that has other code or constants than were recorded.

        A module's variables may differ with no edit, as a memo does that only the client has
        filled. So the parts that differ only in those are given back, each with a warning.
        """
        loaded = self.of(design, Fingerprints())
        differing = [part for part in self.parts if loaded.parts[part] != self.parts[part]]
        edited = [
            name
            for name, texts in loaded.definitions.items()
            if not texts <= self.definitions.get(name, texts)
        ]
        edited += [
            name for name, text in loaded.sources.items() if self.sources.get(name, text) != text
        ]
        if differing and edited:
            raise InputError(
                f"{described(differing)} is not what the study recorded, since "
                f"{edited[0]} is different when it is imported; "
                "undo the change, or start the program again"
            )
        if loaded.objects <= self.objects:  # pickling alone can change the form of an object
            return {}
        advice = "a worker imports modules anew, without what the program has put into them"
        return {part: f"{described([part])} differs in the worker: {advice}" for part in differing}


def _sources() -> dict[str, bytes]:
    sources = {}
    for name, module in list(sys.modules.items()):
        file: Any = is_users(name) and getattr(module, "__dict__", {}).get("__file__")
        if file:
            with contextlib.suppress(OSError):
                sources[name] = hashlib.sha256(Path(file).read_bytes()).digest()
    return sources
