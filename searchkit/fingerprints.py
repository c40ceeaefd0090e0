"""A hash of an object with all the data and users' code that it reaches, equal in any process.

Comments, line numbers and the names of files do not count. Installed libraries count by name:
their versions are stored beside the results.
"""

import functools
import hashlib
import inspect
import site
import sys
import sysconfig
import types
from collections.abc import Iterable, Mapping
from typing import Any

_SCALARS = (bool, int, float, complex, str, bytes, type(None), range, type(...))
_LIBRARIES = (sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages())
_OURS = ("searchkit", "searchkit_problems")


class Fingerprints:
    """What several objects share, such as a map, is hashed once.

    The code of `package` counts as a user's even if it is installed, unless it is searchkit's.
    """

    def __init__(self, package: str | None = None) -> None:
        self._package = package
        self._known: dict[int, tuple[Any, str]] = {}

    def of(self, value: Any) -> str:
        if type(value) in _SCALARS:
            return repr(value)
        if id(value) not in self._known:
            self._known[id(value)] = value, "itself"
            text = repr([type(value).__name__, *self._parts(value)])
            self._known[id(value)] = value, hashlib.sha256(text.encode()).hexdigest()[:24]
        return self._known[id(value)][1]

    def _parts(self, value: Any) -> Iterable[Any]:
        if inspect.isclass(value) or inspect.ismodule(value) or inspect.isfunction(value):
            if not self._is_users(value):
                cells = self._cells(value) if inspect.isfunction(value) else []
                return [getattr(value, "__qualname__", value.__name__), *cells]
            if inspect.isfunction(value):
                return self._function(value)
            return self._class(value) if inspect.isclass(value) else [value.__name__]
        if type(value) in (tuple, list):
            return map(self.of, value)
        if type(value) in (set, frozenset):
            return sorted(map(self.of, value))
        if type(value) in (dict, types.MappingProxyType):
            return [(self.of(key), self.of(item)) for key, item in value.items()]
        if inspect.iscode(value):
            return [
                value.co_code,
                value.co_names,
                value.co_argcount,
                *map(self.of, value.co_consts),
            ]
        if type(value).__name__ in ("ndarray", "memmap") and not value.dtype.hasobject:
            return [str(value.dtype), value.shape, hashlib.sha256(value.tobytes()).hexdigest()]
        if isinstance(value, property | functools.cached_property):
            return [self.of(value.fget if isinstance(value, property) else value.func)]
        if hasattr(type(value), "__call__") or isinstance(value, classmethod):  # noqa: B004
            for name in ("py_func", "__wrapped__"):
                if hasattr(value, name):
                    return [self.of(getattr(value, name))]
        return self._instance(value)

    def _function(self, function: Any) -> Iterable[Any]:
        names = sorted(_names_in(function.__code__))
        yield self.of((function.__code__, function.__defaults__, function.__kwdefaults__))
        yield from self._cells(function)
        yield from self._scope(function.__globals__, names, ())

    def _scope(
        self, scope: Mapping[str, Any], names: list[str], outer: tuple[Any, ...]
    ) -> Iterable[Any]:
        for name in filter(scope.__contains__, names):
            value = scope[name]
            if inspect.ismodule(value) and self._is_users(value) and value not in outer:
                yield from self._scope(vars(value), names, (*outer, value))
            elif not name.startswith("__"):
                yield name, self.of(value)

    def _cells(self, function: Any) -> list[str]:
        return [self.of(cell.cell_contents) for cell in function.__closure__ or ()]

    def _class(self, cls: type) -> Iterable[Any]:
        yield from map(self.of, cls.__bases__)
        for name, member in sorted(vars(cls).items()):
            file = getattr(getattr(member, "__code__", None), "co_filename", "")
            is_written = (
                inspect.isfunction(member) and "generated" not in file and file != "<string>"
            )
            is_plain = not name.startswith(("__", "_abc_", "_member", "_value2", "_hashable"))
            if (is_written and self._is_users(member)) or (
                is_plain and not inspect.ismemberdescriptor(member)
            ):
                yield name, self.of(member)

    def _instance(self, value: Any) -> Iterable[Any]:
        """What pickling would keep, but for cached properties."""
        try:
            reduced = value.__reduce_ex__(4)
        except Exception:  # a lock, a file or the like
            return []
        if isinstance(reduced, str):
            return [reduced]
        make, arguments, state, items, pairs = [*reduced, None, None, None][:5]
        if isinstance(state, dict):
            members = {name: getattr(type(value), str(name), None) for name in state}
            state = {
                k: v
                for k, v in state.items()
                if not isinstance(members[k], functools.cached_property)
            }
        return map(self.of, (make, arguments, state or None, list(items or ()), list(pairs or ())))

    def _is_users(self, value: Any) -> bool:
        """Whether a module, class or function is not from an installed library."""
        name = value.__name__ if inspect.ismodule(value) else value.__module__ or ""
        file, package = getattr(sys.modules.get(name), "__file__", None), name.partition(".")[0]
        if package in (*_OURS, *sys.builtin_module_names):
            return False
        return file is None or package == self._package or not file.startswith(_LIBRARIES)


def _names_in(code: types.CodeType) -> set[str]:
    return set(code.co_names).union(*map(_names_in, filter(inspect.iscode, code.co_consts)))
