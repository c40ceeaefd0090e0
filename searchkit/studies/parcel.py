"""What a worker is sent before its first run."""

import inspect
import io
import os
import pickle
import pkgutil
import sys
from typing import Any, Self

import attrs

from searchkit.errors import InputError
from searchkit.studies.design import Design, Limits
from searchkit.studies.manifest import Manifest
from searchkit.support.extras import require
from searchkit.support.fingerprints.owners import address_of, is_users


@attrs.frozen
class Parcel:
    """Where to import from, the pickled design, and what the worker must find in it."""

    paths: list[str]
    design: bytes = attrs.field(repr=False)
    manifest: Manifest = attrs.field(repr=False)
    limits: Limits

    @classmethod
    def of(cls, design: Design, manifest: Manifest) -> Self:
        return cls(list(map(os.path.abspath, sys.path)), _pickled(design), manifest, design.limits)


def _pickled(design: Design) -> bytes:
    class Pickler(require("cloudpickle", "a study").Pickler):  # type: ignore[misc]
        def reducer_override(self, value: Any) -> Any:
            """`random.choice` goes by name: no seed would reach a copy of its generator."""
            is_method = inspect.ismethod(value) or inspect.isbuiltin(value)
            if is_method and (address := address_of(value)) and not is_users(address[0]):
                return pkgutil.resolve_name, (":".join(address),)
            return super().reducer_override(value)

    try:
        Pickler(file := io.BytesIO()).dump(design)
    except (TypeError, AttributeError, pickle.PicklingError) as error:
        raise InputError(f"the study cannot be sent to a worker process: {error}") from None
    return file.getvalue()
