"""Find out, from the compiler, what a problem's actions, costs and memos are made of."""

import pickle
from typing import Any

import numba
from numba import types

from searchkit.compiler.explain import at_result
from searchkit.compiler.internals import call_type
from searchkit.compiler.memory import fits
from searchkit.compiler.nodes import Instance
from searchkit.compiler.program import Program, program
from searchkit.compiler.screening import obstacle
from searchkit.compiler.structs import Struct
from searchkit.errors import CompileError
from searchkit.model.costs import INFINITY, checked
from searchkit.support.compilable import compilable

_HINT = "; name actions in decode_action"
_SAMPLES = ((types.Boolean, False), (types.Integer, 0), (types.Float, 0.0), (types.NoneType, None))


@compilable(guard=False)
def interface(moves: Any, heuristic: Any, state: Any) -> Any:
    """Never run: it names what every search calls, so that a snapshot reaches that."""
    return probe, moves.problem.heuristic  # the parts name it too, or it would be compiled again


@compilable(guard=False)
def probe(
    moves: Any,
    heuristic: Any,
    state: Any,
    arrival: Any,
    is_root: bool,
    first: int,
    own: Any,
    steps: Any,
    values: Any,
) -> tuple[bool, int]:
    """Ask what a search asks about a state. Give whether it is a goal, and the count of steps.

    Its estimate and memo go into `own`. From the `first` on, and while there is room, its
    successors go into `steps`, and their costs and estimates into `values`. What is passed on is
    read back from these lists, so that it has the types that it has in a search.
    """
    problem, count = moves.problem, -first
    own[0] = heuristic.begin(state)
    h, memo = own[0]
    is_goal = bool(problem.is_goal(state))
    if not is_goal and h != INFINITY:
        for step in moves.after(state, arrival):
            if count == len(steps):
                break
            steps[max(count, 0)] = step
            action, child = steps[max(count, 0)]
            if not is_root and moves.skips(action, arrival):
                continue
            if count >= 0:
                cost = checked(problem.cost(state, action, child))
                values[count] = cost, 0
                if cost != INFINITY:
                    estimate, _ = heuristic.update(checked(h), memo, state, action, child)
                    values[count] = cost, estimate
            count += 1
    return is_goal, max(count, 0)


def samples(moves: Any, heuristic: Any, state: Any) -> tuple[Program, tuple[Any, ...]]:
    """The program that stands for the user's code, and a sample action, cost, h and memo."""
    found = program(interface, (moves, heuristic, state))

    def make() -> tuple[tuple[Any, ...], bytes]:
        _screen(found, moves, state)
        made = _infer(*found.argument_types())
        return made, pickle.dumps(made)

    return found, found.product("layout", make, pickle.loads)


def _screen(found: Program, moves: Any, state: Any) -> None:
    """Refuse, before any type is inferred, what is sure to be refused."""
    mover, heuristic, _ = found.snapshot.arguments
    if not (found.snapshot.is_guarded and isinstance(mover, Instance)):
        return
    problem: Any = mover.fields.get("problem")
    calls = [(mover, "after"), (problem, "is_goal"), (problem, "cost")]
    if reason := obstacle([*calls, (heuristic, "begin"), (heuristic, "update")]):
        raise CompileError(reason)
    try:
        action, _ = next(iter(moves.problem.successors(state)))
    except Exception:  # the search says what is wrong
        return
    if any(isinstance(part, str) for part in (action if type(action) is tuple else [action])):
        reason = "an action must be a number or a plain tuple of numbers, not text"
        raise CompileError(at_result(moves.problem.successors.__code__, reason + _HINT))


def _infer(moves: Struct, heuristic: Struct, state: Any) -> tuple[Any, ...]:
    problem = moves.fields["problem"]
    successors = _Method(problem, "successors_after", "successors")
    given = successors.result(state, *[types.int64] * (successors.name == "successors_after"))
    pair = given.iterator_type.yield_type if isinstance(given, types.IterableType) else None
    if pair is None or not isinstance(pair, types.BaseTuple) or len(pair) != 2:
        raise successors.error("successors must give pairs (action, next state)")
    action = successors.sample(pair[0], "an action", _HINT)
    if not fits(pair[1], state):
        raise successors.error(f"the state changes type, from {state} to {pair[1]}")
    arguments = state, numba.typeof(action), state
    _Method(problem, "is_goal").result(state)
    step = _Method(problem, "cost").number(*arguments)

    own = _Method(heuristic, "estimate")
    if heuristic.name.startswith("Own_"):
        own = _Method(problem, "heuristic")
    if own.is_written:
        own.number(state)
    begin, update = _Method(heuristic, "begin"), _Method(heuristic, "update")
    carried = begin.estimate_and_memo(state)
    while True:  # a child's estimate may be real where its parent's was whole
        updated = update.estimate_and_memo(*map(numba.typeof, carried), *arguments)
        if fits(numba.typeof(updated), numba.typeof(carried)):
            return action, step, *carried
        if not fits(numba.typeof(carried), numba.typeof(updated)):
            raise update.error("the memo is not of the type that begin gives")
        carried = updated


class _Method:
    def __init__(self, struct: Struct, *names: str) -> None:
        self.struct = struct
        self.name = next((name for name in names if name in struct.methods), names[-1])
        self.dispatcher = struct.methods.get(self.name)
        self.is_written = self.dispatcher is not None and self.dispatcher.py_func.snapshot.guarded

    def result(self, *arguments: Any) -> Any:
        if self.dispatcher is None:
            owner = self.struct.name.rpartition("_")[0]
            raise CompileError(f"cannot compile {owner}: {self.name} must be a method of the class")
        return call_type(self.dispatcher, (self.struct, *arguments), {}).return_type

    def number(self, *arguments: Any) -> Any:
        kind = self.result(*arguments)
        if not fits(kind, types.float64):
            raise self.error(f"{self.name} must return a number on every path, not {kind}")
        return 0.0 if isinstance(kind, types.Float) else 0

    def estimate_and_memo(self, *arguments: Any) -> tuple[Any, Any]:
        kind = self.result(*arguments)
        if (
            not isinstance(kind, types.BaseTuple)
            or len(kind) != 2
            or not fits(kind[0], types.float64)
        ):
            raise self.error(f"{self.name} must return a pair (estimate, memo), not {kind}")
        return 0.0 if isinstance(kind[0], types.Float) else 0, self.sample(kind[1], "a memo")

    def sample(self, kind: Any, what: str, hint: str = "") -> Any:
        if isinstance(kind, types.UniTuple | types.Tuple):
            return tuple(self.sample(item, what, hint) for item in kind)
        for family, sample in (*_SAMPLES, (types.IntEnumMember, 0)):
            if isinstance(types.unliteral(kind), family):
                return sample
        shown = "text" if types.unliteral(kind) == types.unicode_type else kind
        raise self.error(f"{what} must be a number or a plain tuple of numbers, not {shown}{hint}")

    def error(self, reason: str) -> CompileError:
        assert self.dispatcher is not None
        return CompileError(at_result(self.dispatcher.py_func.__code__, reason))


def at_class(cls: type, reason: str) -> str:
    """Place a reason that concerns a whole problem, at its `successors`."""
    code = cls.successors.__code__  # type: ignore[attr-defined]
    return (
        f"{code.co_filename}, line {code.co_firstlineno}: cannot compile {cls.__name__}: {reason}"
    )
