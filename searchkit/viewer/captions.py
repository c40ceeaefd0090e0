"""A sentence for each step of a trace: what was taken, what was improved, and why."""

from collections.abc import Iterator, Sequence
from typing import Any

from searchkit.analysis.tracing import Node, Step, Trace
from searchkit.errors import brief
from searchkit.model.costs import INFINITY
from searchkit.model.problem import Cost, State

_MOST_OPEN, _MOST_NAMED = 12, 5
_REASONS = {
    "ucs": "its g = {g} is the least",
    "greedy": "its h = {h} is the least",
    "bfs": "it has waited longest",
    "iddfs": "it is next, depth first, within the limit",
    "ida-star": "it is next, depth first, and its f = {g} + {h} = {f} is within the bound",
    "beam": "its f = {g} + {h} = {f} is among the least of its depth",
    "focal-search": "it seems nearest to a goal, of those within the bound (g = {g}, h = {h})",
    "dps": "its potential is the highest (g = {g}, h = {h})",
    "ees": "it promises most, of those within the bound (g = {g}, h = {h})",
    "ibex": "it is next, depth first, and its f = {g} + {h} = {f} is within the bound",
    "branch-and-bound": "it is next, depth first, and its f = {g} + {h} = {f} may beat the best",
    "nbs": "it is in the pair that promises the cheapest path (g = {g}, h = {h})",
    "astar": "its f = {g} + {h} = {f} is the least",
}
_USUAL_REASON = "its priority, {priority}, is the least (g = {g}, h = {h})"


def label(state: State) -> str:
    return state[:100] if isinstance(state, str) else brief(state)


def captions(trace: Trace, algorithm: str, goals: Sequence[State]) -> list[dict[str, Any]]:
    """An entry for the beginning, and one for each expansion."""
    entries: list[dict[str, Any]] = []
    known: dict[object, Cost] = {}
    for step, (waiting, _) in zip(trace.steps, trace.lists(), strict=True):
        if step.node is None and algorithm != "ara-star":
            known.clear()
        text = " ".join(_sentences(step, known, _REASONS.get(algorithm, _USUAL_REASON), goals))
        rows = [[label(n.state), *map(_number, (n.g, n.h, n.f))] for n in waiting[:_MOST_OPEN]]
        entry = {"text": text, "open": rows, "more": len(waiting) - len(rows)}
        if step.node is None and entries:  # a new iteration is no step of its own
            entry["text"] = f"{entries.pop()['text']} {text}"
        entries.append(entry)
    return entries


def _sentences(
    step: Step, known: dict[object, Cost], reason: str, goals: Sequence[State]
) -> Iterator[str]:
    if (node := step.node) is None:
        bound = "" if step.bound in (None, INFINITY) else f" at {_number(step.bound)}"
        yield f"A round begins{bound}." if bound else "The search begins."
    else:
        figures = {name: _number(getattr(node, name)) for name in ("g", "h", "f", "priority")}
        taken = label(node.state) + ", backward" * node.is_backward
        yield f"Take {taken}: {reason.format(**figures)}."
        if not node.is_backward and node.state in goals:
            yield "It is the goal."
    opened, improved, skipped = [], [], []
    for child in step.opened:
        before, known[_key(child)] = known.get(_key(child)), child.g
        if before is None or before <= child.g:
            opened.append(f"{label(child.state)} (f = {_number(child.f)})")
        else:
            improved.append(
                f"{label(child.state)} (g from {_number(before)} to {_number(child.g)})"
            )
    for child in step.skipped:
        why = "beyond the bound" if child.h < INFINITY else "a dead end"
        if child.h < INFINITY and known.get(_key(child), INFINITY) <= child.g:
            why = f"g = {_number(child.g)} is no better than {_number(known[_key(child)])}"
        elif child.h < INFINITY and _key(child) in known:
            why = "not opened again"
        skipped.append(f"{label(child.state)} ({why})")
    forgotten = [label(each.state) for each in step.forgotten]
    verbs = {"Open": opened, "Improve": improved, "Skip": skipped, "Forget": forgotten}
    for verb, names in verbs.items():
        if names:
            more = f" and {len(names) - _MOST_NAMED} more" * (len(names) > _MOST_NAMED)
            yield f"{verb} {', '.join(names[:_MOST_NAMED])}{more}."


def _key(node: Node) -> object:
    return node.state, node.is_backward


def _number(cost: Cost) -> str:
    return "∞" if cost == INFINITY else f"{round(float(cost), 2):.10g}"
