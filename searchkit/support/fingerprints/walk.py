"""A hash of an object with all the data and users' code that it reaches, equal in any process.

Comments, line numbers and the names of files do not count. Installed libraries count by name:
their versions are stored beside the results.
"""

import enum
import functools
import gc
import inspect
import sys
import threading
import types
import weakref
from collections.abc import Iterable
from typing import Any

from searchkit.errors import warn
from searchkit.support.fingerprints import owners
from searchkit.support.fingerprints.bindings import Unbound, bindings_of
from searchkit.support.fingerprints.bytecode import digest_of_code
from searchkit.support.fingerprints.digests import Digests, digest_of_array, is_constant
from searchkit.support.fingerprints.imported import Imported
from searchkit.support.fingerprints.members import attributes_of, flat, members_of, pickled_parts
from searchkit.support.fingerprints.owners import library_of, module_of
from searchkit.support.fingerprints.variables import Variables

_VIEWS: tuple[type, ...] = (type({}.keys()), type({}.values()), type({}.items()))
_SEQUENCES = (tuple, list, set, frozenset, *_VIEWS)
_LOCKS = type(threading.Lock()), type(threading.RLock())
_WEAK = weakref.WeakKeyDictionary, weakref.WeakValueDictionary, weakref.WeakSet
_CACHED_FUNCTION = type(functools.cache(len))


class Fingerprints:
    """What several objects share, such as a map, is hashed once.

    The code of `package` counts as a user's even if it is installed, unless it is searchkit's.

    Attributes:
        unseen: What was met and could not be seen into, in words.
        functions: The users' functions that were met.
        imported: What was met in the users' modules.
    """

    def __init__(self, package: str | None = None) -> None:
        self.unseen: list[str] = []
        self.functions: list[types.FunctionType] = []
        self.imported = Imported()
        self._is_users = functools.cache(functools.partial(owners.is_users, package=package))
        self._digests = Digests(self._parts)

    def of(self, value: Any) -> str:
        return self._digests.of(value)

    def warn_of_unseen(self, consequence: str) -> None:
        if unseen := list(dict.fromkeys(self.unseen)):
            more = f", and {len(unseen) - 3:,} more" * (len(unseen) > 3)
            warn(f"cannot see into {', '.join(unseen[:3])}{more}, so {consequence}")

    def _parts(self, value: Any) -> Iterable[Any]:
        kind = type(value)
        if kind in _SEQUENCES:
            return [kind.__name__, *value]
        if kind in (dict, types.MappingProxyType):
            return ["dict", *flat(value)]
        if inspect.ismodule(value):
            return self._module(value)
        if callable(value) and (name := self._name(value)):
            return ["named", *name]
        if inspect.isfunction(value):
            is_users = self._is_users(module_of(value)) and not owners.is_generated(value)
            return self._function(value) if is_users else self._library_function(value)
        if inspect.isclass(value):
            return self._class(value)
        return [kind, *self._contents(value)]

    def _name(self, value: Any) -> tuple[str, str] | None:
        """The library and the name of a callable that is no user's, and holds nothing of theirs."""
        if name := owners.public_name(value):
            return name
        if address := owners.address_of(value):
            if not self._is_users(address[0]):
                return library_of(address[0]), address[1]
            if self._is_extension(address[0]):
                return address
        return None

    def _is_extension(self, module: str) -> bool:
        if is_extension := owners.is_extension(module):
            self.unseen.append(f"the extension module {module}")
        return is_extension

    def _module(self, module: types.ModuleType) -> list[Any]:
        name = module.__name__
        if not self._is_users(name) or self._is_extension(name):
            is_ours = name.partition(".")[0] in owners.OURS
            return ["library", name.rpartition(".")[2] if is_ours else name]
        members = attributes_of(module)
        self.imported.note(vars(module), members)
        return ["module", vars(module).get("__getattr__"), *flat(members)]

    def _function(self, function: types.FunctionType) -> list[Any]:
        bindings, attributes = bindings_of(function), attributes_of(function)
        variables, code = Variables(function, bindings, self._is_users), bindings.code
        self.functions.append(function)
        self.unseen += variables.unseen
        digest = digest_of_code(code)
        self.imported.note_function(function, digest)
        for scope, name, value in variables.held:
            self.imported.note(scope, {name: value})
        defaults = dict(enumerate(bindings.defaults)) | bindings.keyword_defaults
        self.imported.note(function.__globals__, defaults, code.co_qualname)
        return ["function", digest, defaults, attributes, variables.values]

    def _library_function(self, function: types.FunctionType) -> list[Any]:
        """One that a library made while the program ran, and which may hold a user's."""
        bindings, attributes = bindings_of(function), attributes_of(function)
        held = [*bindings.cells.values(), *bindings.defaults, *bindings.keyword_defaults.values()]
        if owners.is_generated(function):
            return ["generated", function.__name__, *held]
        library = library_of(module_of(function))
        if not hasattr(function, "__wrapped__"):
            return ["closure", library, function.__qualname__, attributes, *held]
        # The settings of a decorator count, but not its caches and its inner functions.
        settings = [each for each in held if not isinstance(each, dict | list | set)]
        settings = [each for each in settings if not self._is_inner(each)]
        attributes = {name: each for name, each in attributes.items() if not self._is_inner(each)}
        return ["wrapper", library, function.__wrapped__, attributes, *settings]

    def _is_inner(self, value: Any) -> bool:
        return _is_weak(value) or (
            inspect.isfunction(value)
            and "<locals>" in value.__qualname__
            and not self._is_users(value.__module__ or "")
        )

    def _class(self, cls: type) -> list[Any]:
        members = members_of(cls)
        if owners.address_of(cls):
            scope = vars(sys.modules[cls.__module__])
            self.imported.note(scope, {cls.__qualname__: cls})
            self.imported.note(scope, members, cls.__qualname__)
        return ["class", cls.__name__, type(cls), cls.__bases__, *flat(members)]

    def _contents(self, value: Any) -> list[Any]:
        kind = type(value)
        is_librarys = not self._is_users(kind.__module__)
        if isinstance(value, _LOCKS) or value is sys.stdout or value is sys.stderr:
            return []
        if isinstance(value, _WEAK):  # a registry or a cache, which the collector may empty
            if len(value):
                self.unseen.append(f"what a {kind.__name__} holds")
            return []
        if is_librarys and kind.__name__ == "ufunc" and (held := _functions_in(value)):
            return [value.nin, value.nout, value.identity, *held]
        if is_librarys and kind.__name__ in ("ndarray", "memmap") and not value.dtype.hasobject:
            return [digest_of_array(value)]
        if inspect.iscode(value):
            return [digest_of_code(value)]
        if inspect.ismethod(value):
            return [value.__func__, value.__self__]
        if isinstance(value, enum.Enum):
            own = {name: each for name, each in vars(value).items() if not name.endswith("_")}
            return [value._name_, value._value_, own]
        if isinstance(value, property):
            return [value.fget, value.fset, value.fdel, attributes_of(value)]
        if isinstance(value, functools.cached_property):
            return [value.func]
        if isinstance(value, staticmethod | classmethod):
            return [value.__func__]
        if isinstance(value, weakref.ref):
            return [value()]
        if isinstance(value, memoryview):
            return [value.format, value.shape, value.tobytes()]
        if is_librarys and callable(value) and (wrapped := _wrapped_by(value)) is not Unbound:
            return [wrapped, _settings_of(value)]
        if kind.__module__ != "ctypes" or not hasattr(value, "_handle"):  # not a loaded library
            try:
                parts = pickled_parts(value)
                is_decorator = kind is functools.singledispatchmethod
                return [part for part in parts if not (is_decorator and _is_weak(part))]
            except (RecursionError, MemoryError):
                raise
            except Exception:
                pass
        self.unseen.append(f"an object of type {kind.__name__}")
        return [] if is_librarys else [attributes_of(value)]


def _is_weak(value: Any) -> bool:
    """Whether this is a weak container, or a method of one."""
    return isinstance(value.__self__ if inspect.ismethod(value) else value, _WEAK)


def _functions_in(ufunc: Any) -> list[Any]:
    """What `np.frompyfunc` was given, to which no attribute leads."""
    return list(filter(callable, gc.get_referents(ufunc)))


def _wrapped_by(wrapper: Any) -> Any:
    if isinstance(wrapper, functools.partial):  # its arguments count, whatever it claims to wrap
        return Unbound
    return getattr(wrapper, "py_func", getattr(wrapper, "__wrapped__", Unbound))


def _settings_of(wrapper: Any) -> dict[str, Any]:
    """The attributes of a library's wrapper, without what it keeps for itself."""
    attributes = attributes_of(wrapper)
    if isinstance(wrapper, _CACHED_FUNCTION):
        return {name: each for name, each in attributes.items() if name != "cache_parameters"}
    return {name: each for name, each in attributes.items() if name[0] != "_" and is_constant(each)}
