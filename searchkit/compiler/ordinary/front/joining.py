"""Where ways part and meet again."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial

from searchkit.compiler.ordinary.assembly import Block
from searchkit.compiler.ordinary.front import holding
from searchkit.compiler.ordinary.front.forms import *
from searchkit.compiler.ordinary.front.writer import Writer
from searchkit.compiler.ordinary.world import Known


class Join:
    """Several ways, each with a value. The joint value keeps what their forms have in common."""

    def __init__(self, w: Writer) -> None:
        self.w = w
        self._blocks: list[Block] = []
        self._forms: list[Form] = []

    def add(self, form: Form) -> None:
        """End the way that is being written."""
        code = self.w.code
        if self.w.is_reached:
            self._blocks.append(code.current)
            self._forms.append(form)
        code.current = code.block()

    def close(self) -> Form:
        code = self.w.code
        form, end = self._merged(self._forms), code.block()
        for code.current in self._blocks:
            code.jump(end)
        code.current = end
        return form

    def _merged(self, forms: list[Form]) -> Form:
        first, *others = [form for form in forms if form is not NOTHING] or [NOTHING]
        if all(are_same(first, other) for other in others):
            return first
        if isinstance(first, Row) and all(_is_like(first, other) for other in forms):
            columns = zip(*map(parts_of, forms), strict=True)
            return Row(tuple(self._merged(list(column)) for column in columns), first.cls)
        if all(isinstance(form, Flag) or type(constant_of(form)) is bool for form in forms):
            return Flag(self._filled(partial(holding.truth, self.w, form) for form in forms))
        if all(map(_is_plain, forms)):
            return Word(self._filled(partial(holding.word, self.w, form) for form in forms))
        return Choice(
            self._filled(partial(int, place) for place in range(len(forms))), tuple(forms)
        )

    def _filled(self, sources: Iterable[Callable[[], Slot]]) -> str:
        code = self.w.code
        slot = code.slot()
        for place, source in enumerate(sources):
            code.current = self._blocks[place]
            self.w.move(slot, source())
            self._blocks[place] = code.current
        return slot


def _is_like(row: Row, other: Form) -> bool:
    return isinstance(other, Row) and (other.cls, len(other.items)) == (row.cls, len(row.items))


def _is_plain(form: Form) -> bool:
    """Whether nothing is lost by making a word of it."""
    if isinstance(form, Row):
        return all(map(_is_plain, form.items))
    if isinstance(form, Known):
        return not form.is_thing
    return isinstance(form, Word | Flag | Const | Nothing)


def first_of(w: Writer, cases: Iterable[Case], otherwise: Thunk) -> Form:
    """The value of the first case whose test holds."""
    join = Join(w)
    for test, value in cases:
        if w.is_reached:
            w.leave_unless(test(), onward := w.code.block())
            join.add(value() if w.is_reached else NOTHING)
            w.code.current = onward
    join.add(otherwise() if w.is_reached else NOTHING)
    return join.close()


def either(w: Writer, test: Slot, then: Thunk, otherwise: Thunk) -> Form:
    if isinstance(test, int):
        return then() if test else otherwise()
    return first_of(w, [(lambda: test, then)], otherwise)


def for_each(w: Writer, choice: Choice, act: Callable[[Form], Form]) -> Form:
    *forms, last = choice.forms
    cases = [
        (partial(w.equals, choice.slot, n), partial(act, form)) for n, form in enumerate(forms)
    ]
    return first_of(w, cases, partial(act, last))


def do_each(w: Writer, choice: Choice, act: Callable[[Form], None]) -> None:
    def value(form: Form) -> Form:
        act(form)
        return NONE

    for_each(w, choice, value)


def all_of(w: Writer, tests: Iterable[Callable[[], Slot]]) -> Slot:
    """Each test is written only if those before it may hold."""
    return w.negated(any_of(w, [partial(_fails, w, test) for test in tests]))


def _fails(w: Writer, test: Callable[[], Slot]) -> Slot:
    return w.negated(test())


def any_of(w: Writer, tests: Iterable[Callable[[], Slot]]) -> Slot:
    cases = [(test, partial(Const, True)) for test in tests]
    return holding.truth(w, first_of(w, cases, partial(Const, False)))


def pinned(w: Writer, form: Form) -> Form:
    """The same value in slots of its own, for when the code that made it may run again."""
    match form:
        case Word(slot) | Flag(slot):
            return type(form)(w.copy(slot))
        case Choice(slot, forms):
            return Choice(w.copy(slot), tuple(pinned(w, each) for each in forms))
    return mapped(form, partial(pinned, w))
