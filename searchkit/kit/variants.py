"""Choose the class that serves for a part, by the problem, the engine and the other parts."""

from searchkit.errors import InputError
from searchkit.kit.frontier import Frontier, Queue
from searchkit.kit.interpreted import InterpretedFrontier, InterpretedQueue, InterpretedTree
from searchkit.kit.meeting import BackwardTree, ForwardTree
from searchkit.kit.parts import Part, Setting
from searchkit.kit.shortcuts import LazyShortcutTree, ShortcutTree
from searchkit.kit.tree import Tree
from searchkit.model.abilities import doubt_about, held, offered
from searchkit.model.backward import require_predecessors

_INTERPRETED: dict[type[Part], type[Part]] = {
    Tree: InterpretedTree,
    Frontier: InterpretedFrontier,
    Queue: InterpretedQueue,
}


def variant_of(kind: type[Part], setting: Setting) -> type[Part]:
    problem = setting.task.moves.problem
    if BackwardTree in setting.kinds:
        return ForwardTree if kind is Tree else kind
    if kind is Tree and Frontier in setting.kinds and held(problem, "has_shortcut"):
        if not offered(problem, "shortcut_cost"):
            raise InputError(f"{type(problem).__name__} has has_shortcut, and needs shortcut_cost")
        if not held(problem, "lazy_shortcuts"):
            return ShortcutTree
        require_predecessors(problem, "lazy_shortcuts")
        return ShortcutTree if doubt_about(problem, "predecessors") else LazyShortcutTree
    if setting.engine.name == "python" and not setting.task.recording:
        return _INTERPRETED.get(kind, kind)
    return kind
