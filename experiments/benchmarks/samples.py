"""The sample problems in ordinary Python. Each file's first line gives its search and optimum."""

import importlib.util
import re
import sys
from pathlib import Path

import searchkit as sk

FOLDER = Path(__file__).parents[2] / "problems" / "samples" / "ordinary"
NAMES = sorted(path.stem for path in FOLDER.glob("*.py"))


def sample(name):
    """The search, a function that makes the problem, and the optimal cost."""
    path = FOLDER / f"{name}.py"
    specification = importlib.util.spec_from_file_location(f"sample_{name}", path)
    module = sys.modules[specification.name] = importlib.util.module_from_spec(specification)
    specification.loader.exec_module(module)
    heading = re.match(r"# search: sk\.(\w+).*cost: (\S+)", path.read_text(encoding="utf-8"))
    return getattr(sk, heading[1]), module.instance, float(heading[2])
