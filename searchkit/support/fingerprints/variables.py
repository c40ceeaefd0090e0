"""What the variables of a user's function lead to, through modules and through its imports."""

import inspect
from collections.abc import Callable, Iterator
from typing import Any

from searchkit.support.fingerprints.bindings import Bindings, Unbound
from searchkit.support.fingerprints.bytecode import Import, Path, uses_of
from searchkit.support.fingerprints.members import is_bookkeeping
from searchkit.support.fingerprints.owners import is_extension, module_of

# What finds or runs code that no name in the function leads to.
_INDIRECT = (
    "builtins.eval.", "builtins.exec.", "builtins.globals.", "builtins.__import__.",
    "ctypes.CDLL.", "ctypes.cdll.", "importlib.import_module.", "importlib.__import__.",
    "importlib.reload.", "importlib.util.module_from_spec.", "pkgutil.resolve_name.", "runpy.",
    "inspect.getmodule.", "sys.modules.",
)  # fmt: skip
_INDIRECT_ATTRIBUTES = frozenset({"__globals__", "__subclasses__", "f_globals", "f_locals"})


class Variables:
    """Of a user's module, only the members that the function names count. If the module itself is
    handed on, all do.

    Attributes:
        values: Each value that is reached, under a label.
        held: Those that a module holds, with the module's scope and their names there.
        unseen: What cannot be followed, in words.
    """

    def __init__(self, function: Any, bindings: Bindings, is_users: Callable[[str], bool]) -> None:
        self.values: list[tuple[str, Any]] = []
        self.held: list[tuple[dict[str, Any], str, Any]] = []
        self.unseen: list[str] = []
        self._uses, self._scope = uses_of(bindings.code), function.__globals__
        self._is_users, self._where = is_users, f"in {function.__qualname__}"
        for statement in self._uses.imports:  # first, since they add members to packages
            self._import(statement)
        for name in sorted(_INDIRECT_ATTRIBUTES & self._uses.attributes):
            self.unseen.append(f"{name} {self._where}")
        for name in sorted(self._uses.read):
            if name not in bindings.scope:
                self._check(f"builtins.{name}")
            elif not is_bookkeeping(name):
                self._follow(name, name, bindings.scope[name])
                if name not in self._uses.written:
                    self.held.append((self._scope, name, bindings.scope[name]))
        for name, value in bindings.cells.items():
            self._follow("cell", name, value)

    def _import(self, statement: Import) -> None:
        module, names, level, path, variable = statement
        if not level and not self._is_users(module):  # a library is not loaded for its name's sake
            root = module if names else module.partition(".")[0]
            for rest in self._paths(variable):
                self._check(".".join([root, *path, *rest]))
            return
        try:
            value = __import__(module, self._scope, None, names, level)
            for name in path:
                value = self._member(value, name)
        except (Exception, SystemExit) as error:
            cause = f"{type(error).__name__}: {error}"
            self.unseen.append(f"the import of {'.' * level}{module} {self._where} ({cause})")
        else:
            self._follow("import", variable, value)

    def _paths(self, variable: str) -> list[Path]:
        return sorted(self._uses.paths.get(variable, {()}))

    def _follow(self, label: str, variable: str, root: Any) -> None:
        for path in self._paths(variable):
            value, rest = root, list(path)
            while rest and self._is_users_module(value):
                try:
                    value = self._member(value, rest.pop(0))
                except AttributeError:
                    value = Unbound
            if self._is_users_module(value) and (variable, path) in self._uses.searched:
                self.unseen.append(f"getattr on the module {value.__name__} {self._where}")
            self.values += [(label, each) for each in self._ends(value, rest)]

    def _ends(self, value: Any, rest: list[str]) -> Iterator[Any]:
        yield value
        if inspect.ismodule(value):
            self._check(".".join([value.__name__, *rest]))
        elif inspect.isroutine(value) or inspect.isclass(value):
            self._check(f"{module_of(value)}.{getattr(value, '__name__', '')}")
        # Among the attributes of a library's wrapper, only their use tells the user's apart.
        members = getattr(value, "__dict__", {}) if callable(value) else {}
        if rest and "__wrapped__" in members and rest[0] in members:
            yield members[rest[0]]

    def _member(self, module: Any, name: str) -> Any:
        if is_bookkeeping(name):
            return Unbound
        if is_extension(module_of(module)):
            self.unseen.append(f"the extension module {module.__name__}")
        value = module if name == "__dict__" else getattr(module, name)
        self.held.append((vars(module), name, value))
        return value

    def _is_users_module(self, value: Any) -> bool:
        return inspect.ismodule(value) and self._is_users(value.__name__)

    def _check(self, dotted: str) -> None:
        for name in _INDIRECT:
            if f"{dotted}.".startswith(name):
                self.unseen.append(f"{name[:-1].removeprefix('builtins.')} {self._where}")
