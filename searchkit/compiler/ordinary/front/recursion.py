"""Functions that call themselves.

Such a function is still written in line, once. To call it again, the slots that will be needed
afterwards are saved in a frame, and a jump goes back to its beginning. A generator that calls
itself is run to its end at once.
"""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

from searchkit.compiler.ordinary.assembly import WORD, Block, Switch, live_at
from searchkit.compiler.ordinary.front import holding, streams
from searchkit.compiler.ordinary.front.forms import *
from searchkit.compiler.ordinary.front.writer import Writer
from searchkit.compiler.ordinary.runtime import converting, frames, iterating, sequences, values
from searchkit.compiler.ordinary.world import Known

if TYPE_CHECKING:
    from searchkit.compiler.ordinary.front.inlining import Callee


class Recursion:
    """
    Attributes:
        parameters: Words, but for the functions and objects that are the same in every call.
        calls: For each from within: the blocks that save, and that restore on each way back.
    """

    def __init__(self, w: Writer, callee: Callee, bound: Mapping[str, Form]) -> None:
        self.w, code = w, w.code
        self.frame, self.result = w.emit(frames.first_frame), code.slot()
        self._first_slot = len(code.slots)
        self.caller, self.entry = code.slot(), code.block(True)
        self.to_result, self.to_handler = Switch(code, self.caller), Switch(code, self.caller)
        self.parameters = {
            name: form
            if _is_constant(form) and (callee.definition, "varies", name) not in w.lessons.facts
            else Word(code.slot())
            for name, form in bound.items()
        }
        self.calls: list[tuple[Block, Block, Block]] = []

    def jump_in(self, bound: Mapping[str, Form], is_first: bool) -> Form:
        w, code = self.w, self.w.code
        moves = [
            (str(form.slot), w.copy(holding.word(w, bound[name])))
            for name, form in self.parameters.items()
            if isinstance(form, Word)
        ]
        saving, returned, failed = (code.block(True) for _ in range(3))
        code.enter(saving)
        code.enter(code.block())
        for target, source in moves:
            w.move(target, source)
        w.move(self.caller, self.to_result.add(returned))
        self.to_handler.add(failed)
        code.jump(self.entry)
        if not is_first:
            saving.targets += returned, failed  # for `live_at`, until it is filled
            self.calls.append((saving, returned, failed))
        code.current = failed
        code.jump(w.handler)
        code.current = returned
        code.enter(code.block())
        return Word(w.copy(self.result))

    def close(self) -> None:
        own, handler = list(self.w.code.slots)[self._first_slot :], self.w.handler
        self.w.unfinished.append(partial(self._fill, own, handler))

    def _fill(self, own: list[str], handler: Block) -> None:
        w, code = self.w, self.w.code
        live = live_at([block for _, *after in self.calls for block in after], code.blocks)
        kept = list(enumerate([s for s in own if s in live and code.slots[s] == WORD], frames.HEAD))
        for saving, *restoring in self.calls:
            with code.inserting(saving), w.having(handler=handler):
                w.move(self.frame, w.emit(frames.deeper, self.frame, len(kept)))
                for place, slot in kept:
                    code.write(code.load(self.frame), place, code.load(slot))
            for block in restoring:
                with code.inserting(block):
                    for place, slot in kept:
                        code.store(slot, code.read(code.load(self.frame), place))
                    code.store(self.frame, code.read(code.load(self.frame), frames.BELOW))


def _is_constant(form: Form) -> bool:
    if isinstance(form, Partial):
        return all(map(_is_constant, parts_of(form)))
    return isinstance(form, Closure | Special | Keywords) or (
        isinstance(form, Known) and form.is_thing
    )


def call_first(w: Writer, callee: Callee, bound: Mapping[str, Form]) -> Form:
    code, inputs = w.code, list[Any]()
    recursion, failed = Recursion(w, callee, bound), code.block()
    with (
        code.aside(recursion.entry),
        w.having(
            handler=failed, loops=w.loops + 1, inlined=w.inlined | {callee.identity: recursion}
        ),
    ):
        given = {
            name: Word(w.copy(form.slot)) if isinstance(form, Word) else form
            for name, form in recursion.parameters.items()
        }
        if callee.is_generator:
            with w.having(readers=[*w.readers, (w.now(), inputs)]):
                found = streams.without_catching(w, partial(_all_yielded, w, callee, given))
        else:
            found = holding.word(w, callee.write(w, given))
        w.move(recursion.result, found)
        code.jump(recursion.to_result.block)
        code.current = failed
        code.jump(recursion.to_handler.block)
    recursion.close()
    streams.require_settled(w, inputs)
    return recursion.jump_in(bound, is_first=True)


def _all_yielded(w: Writer, callee: Callee, given: Mapping[str, Form]) -> Slot:
    def give(form: Form) -> None:
        w.emit(iterating.require_settled, item := holding.word(w, form))
        w.emit(sequences.push, made, item)

    streams.require_settled(w, list(given.values()))
    made = w.emit(sequences.new_list)
    callee.write(w, given, give)
    return w.emit(converting.retagged, values.ITERATOR, made)


def call_again(w: Writer, callee: Callee, bound: Mapping[str, Form]) -> Form:
    if (recursion := w.inlined[callee.identity]) is None:
        w.lessons.facts.add(callee.definition)
        return NOTHING
    for name, form in recursion.parameters.items():
        if not isinstance(form, Word) and not are_same(form, bound[name]):
            w.lessons.facts.add((callee.definition, "varies", name))
    return recursion.jump_in(bound, is_first=False)
