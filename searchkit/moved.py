"""Keep the first release's module paths working, in imports and in users' pickles."""

import importlib
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType

_SUPPORT = "bits cache extras files fingerprints machine notebook progress scratch"
_MODEL = "backward combining costs heuristic problem replay result"
_ENGINES = "base compiled dense frontiers log python queue table tally"
_CORE = {
    **{name: f"support.{name}" for name in _SUPPORT.split()},
    **{name: f"model.{name}" for name in _MODEL.split()},
    **{f"engine.{name}": f"engines.{name}" for name in _ENGINES.split()},
    "engine": "engines",
    "engine.moves": "model.moves",
    "engine.options": "model.options",
    "marking": "support.compilable",
    "toolkit.sheets": "toolkit.delimited",
    "workers": "support.threads",
}
_PACKS = {"graphs.sheets": "graphs.csv_files", "pancakes.words": "pancakes.packing"}
MOVED = {
    f"{package}.{old}": f"{package}.{new}"
    for package, moves in {"searchkit": _CORE, "searchkit_problems": _PACKS}.items()
    for old, new in moves.items()
}


class _Finder:
    def find_spec(self, name: str, *where: object) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in MOVED else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        pass

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = importlib.import_module(MOVED[module.__name__])


def install() -> None:
    sys.meta_path.insert(0, _Finder())
    # Importing this one later would put the module in the place of the function `sk.problem`.
    sys.modules["searchkit.problem"] = importlib.import_module(MOVED["searchkit.problem"])
