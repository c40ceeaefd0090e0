"""Find the machine code for a call: in memory, on disk, or by compiling it."""

import contextlib
import enum
import functools
import inspect
import os
import pickle
import sys
import threading
import types
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
import numpy as np
from numba.core import compiler, compiler_lock, serialize
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys

from searchkit.compiler import translate
from searchkit.compiler.memory import SlotsType
from searchkit.compiler.nodes import Code, Field, Instance, Withheld
from searchkit.compiler.reach import LONGEST_TUPLE, Snapshot
from searchkit.compiler.slots import Slots
from searchkit.errors import CompileError
from searchkit.model import costs
from searchkit.support import bits, cache
from searchkit.support.fingerprints.digests import digest_of
from searchkit.support.marking import is_compilable
from searchkit.support.progress import setting_up

_lock = threading.RLock()
_programs: dict[object, "Program"] = {}  # by function and the shapes of the arguments
_products: dict[tuple[str, str], Any] = {}  # by digest and purpose
_fields_read: dict[Callable[..., Any], dict[type, tuple[str, ...]]] = {}


class Program:
    """A function, for arguments of certain types and with the code that it reached then."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.checked = False  # whether a search has been compared between the engines

    @functools.cached_property
    def entry(self) -> Callable[..., Any]:
        """The machine code. It trusts its arguments to be of the types it was found for."""
        entry: Callable[..., Any] = self.product("code", self._compile, _load)
        return entry

    def argument_types(self) -> tuple[Any, ...]:
        for node in self.snapshot.arguments:
            if not isinstance(node, Field | Instance):
                what = node.what if isinstance(node, Withheld) else "a function"
                raise CompileError(f"cannot compile a call whose argument is {what}")
        return tuple(map(translate.type_of, self.snapshot.arguments))  # type: ignore[arg-type]

    def product(
        self,
        purpose: str,
        make: Callable[[], tuple[Any, bytes | None]],
        load: Callable[[memoryview], Any],
    ) -> Any:
        """Something that depends only on the snapshot. `make` gives it, and its bytes to keep."""
        known = self.snapshot.digest, purpose
        if known not in _products:
            with setting_up, _lock, compiler_lock.global_compiler_lock:
                try:
                    _products[known] = self._read_or_make(purpose, make, load)
                except CompileError as error:
                    _products[known] = error
        if isinstance(product := _products[known], CompileError):
            raise CompileError(*product.args) from product.__cause__
        return product

    def _read_or_make(self, purpose: str, make: Any, load: Any) -> Any:
        key = digest_of(_environment(), self.snapshot.digest, purpose)
        path = cache.path_of("code", self._function.code.co_name.strip("_<>"), key)
        with contextlib.suppress(OSError, cache.DamagedFileError):
            return load(cache.read(path, key))
        product, kept = make()
        if kept is not None:
            with contextlib.suppress(OSError):  # with no writable cache, each process compiles
                cache.write(path, key, memoryview(kept))
        return product

    @property
    def _function(self) -> Code:
        assert isinstance(self.snapshot.function, Code)
        return self.snapshot.function

    def _compile(self) -> tuple[Any, bytes | None]:
        dispatcher = translate.entry_point(self._function, self.snapshot.digest)
        arguments = self.argument_types()
        entry = dispatcher.compile(arguments)
        compiled = dispatcher.overloads[arguments]
        if compiled.library.has_dynamic_globals:  # it holds addresses of this process
            return entry, None
        return entry, serialize.dumps(compiled._reduce())


def _load(kept: memoryview) -> Any:
    rtsys.initialize(cpu_target.target_context)
    return compiler.CompileResult._rebuild(
        cpu_target.target_context, *pickle.loads(kept)
    ).entry_point


@functools.cache
def _environment() -> str:
    """All that shapes machine code besides the snapshot."""
    sources = [
        *sorted(Path(__file__).parent.glob("*.py")),
        Path(bits.__file__),
        Path(costs.__file__),
    ]
    return digest_of(
        [source.read_bytes() for source in sources],
        (sys.version, np.__version__, numba.__version__),
        cpu_target.target_context.codegen().magic_tuple(),
        sorted(item for item in os.environ.items() if item[0].startswith("NUMBA_")),
    )


def program(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Program:
    """The program for this call. Asking again takes microseconds, and notices any edit."""
    found = _programs.get(_key(function, arguments))
    if found is not None and found.snapshot.watch.unchanged():
        return found
    with _lock:
        snapshot = Snapshot(function, arguments, _type_of)
        read = _fields_read.setdefault(function, {})
        for cls, names in snapshot.fields_read.items():
            read[cls] = tuple(sorted(names.union(read.get(cls, ()))))
        made = _programs[_key(function, arguments)] = Program(snapshot)
        return made


def link(function: Callable[..., Any], *arguments: Any) -> Callable[..., Any]:
    """The machine code of a function, for arguments of these types and no others."""
    return program(function, arguments).entry


def _key(function: Callable[..., Any], arguments: tuple[Any, ...]) -> object:
    read = _fields_read.get(function, {})
    return function, *[_shape(argument, read) for argument in arguments]


def _shape(value: Any, read: dict[type, tuple[str, ...]]) -> object:
    """A key that is quick to make, and equal only for values that compile alike."""
    kind = type(value)
    if kind is int:
        return -(2**63) <= value < 2**63
    if kind is float or kind is bool:
        return kind
    if kind is Slots:
        return kind, value.form
    if kind in read:
        shapes = [_shape(getattr(value, name, _shape), read) for name in read[kind]]
        return kind, *shapes, *getattr(value, "__dict__", ())
    if isinstance(value, np.ndarray):
        flags = value.flags
        layout = flags.c_contiguous, flags.f_contiguous, flags.writeable, flags.aligned
        return kind, value.dtype, value.ndim, layout
    if isinstance(value, tuple) and len(value) <= LONGEST_TUPLE:
        return kind, *[_shape(item, read) for item in value]
    if kind is types.FunctionType:
        return value if is_compilable(value) else value.__code__
    return (kind, *getattr(value, "__dict__", ())) if is_compilable(kind) else kind


def _type_of(value: Any) -> Any:
    """Numba's type for a field, or None if compiled code cannot be given such a value."""
    if isinstance(value, Slots):
        return SlotsType(value.sample)
    try:
        return numba.typeof(value) if _is_plain(value) else None
    except (ValueError, numba.NumbaError):
        return None


def _is_plain(value: Any) -> bool:
    if isinstance(value, tuple):
        return len(value) <= LONGEST_TUPLE and all(map(_is_plain, value))
    if isinstance(value, enum.Enum):
        return True
    if isinstance(value, int):
        return -(2**63) <= value < 2**63
    return not inspect.isclass(value) and isinstance(
        value, float | str | np.generic | np.ndarray | types.NoneType
    )
