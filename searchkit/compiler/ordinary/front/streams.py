"""Iteration. A generator becomes blocks that its consumers jump into, so nothing is allocated."""

from __future__ import annotations

import enum
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from searchkit.compiler.ordinary import world
from searchkit.compiler.ordinary.assembly import Block, Switch
from searchkit.compiler.ordinary.front import attributes, holding, joining
from searchkit.compiler.ordinary.front.forms import *
from searchkit.compiler.ordinary.front.writer import Writer
from searchkit.compiler.ordinary.runtime import converting, iterating, sequences, values
from searchkit.compiler.ordinary.world import Known, Missing

Give = Callable[[Form], None]
_BEGUN, _ENDED, _BROKEN = range(3)  # a generator's states, before those of its yields
_NAME_IT = "give it a name that is assigned once, or make a list of it"


def iterable(w: Writer, form: Form) -> Form:
    """What is iterated over in its place, if it is an enum or has an `__iter__` of the user's."""
    if isinstance(form, Known) and isinstance(form.value, enum.EnumType):
        return w.world.reach(form, world.members, None)
    if isinstance(form, Choice) or not attributes.may_have(w, form, "__iter__"):
        return form
    plainly = partial(_stream_of, w)
    return attributes.by_method(w, "__iter__", form, (), partial(plainly, form), plainly)


def stream_of(w: Writer, form: Form) -> Stream:
    return _stream_of(w, iterable(w, form))


def _stream_of(w: Writer, form: Form) -> Stream:
    match form:
        case Stream():
            return form
        case Lazy(make, parts) if make in _LAZY:
            return _LAZY[make](w, *parts)
        case Row(items) if is_tuple(form) and constant_of(form) is Missing:
            return generator(w, lambda give: list(map(give, items)), [form])
        case Choice():
            return generator(w, partial(_give_chosen, w, form), [form])
        case Nothing():
            return generator(w, lambda give: give(form), [])
    source = holding.word(w, form)
    given, place = _places(w, source, iterating.items_of)
    return cursor(
        w, lambda done: Word(w.emit(iterating.item_at, given, place(done))), [Word(source)]
    )


def _give_chosen(w: Writer, choice: Choice, give: Give) -> None:
    joining.do_each(w, choice, lambda each: loop(w, each, give))


def cursor(w: Writer, step: Callable[[Block], Form], inputs: list[Any]) -> Stream:
    """A stream whose step is short, and is written wherever an item is taken."""

    def tap(done: Block) -> Tap:
        w.code.enter(head := w.code.block())
        return Tap(step(done), partial(w.code.jump, head))

    return Stream(tap, inputs, w.now())


def counter(w: Writer, first: Slot, step: Slot = 1) -> Callable[[], str]:
    """Each call writes code that takes the next number."""
    number = w.copy(first)

    def take() -> str:
        taken = w.copy(number)
        w.move(number, w.compute("add", number, step))
        return taken

    return take


def _places(w: Writer, source: Slot, items_of: Any) -> tuple[str, Callable[[Block], str]]:
    given, watched = w.emit(items_of, source), w.emit(iterating.watched, source)
    stamp, place = w.emit(iterating.stamp, watched), w.copy(0)

    def take(done: Block) -> str:
        w.emit(iterating.require_stamp, watched, stamp)
        taken = w.copy(place)
        w.move(place, _NEVER)  # a list that grows later does not bring it back to life
        w.leave_unless(w.emit(iterating.has_item, given, taken), done)
        w.move(place, w.compute("add", taken, 1))
        return taken

    return given, take


_NEVER = values.LARGEST


def range_object(w: Writer, first: Word, count: Word, step: Word) -> Form:
    """For a `Lazy`, whose parts are plain numbers and not values."""
    return Word(w.emit(sequences.range_of, first.slot, count.slot, step.slot))


def _over_range(w: Writer, first: Word, count: Word, step: Word) -> Stream:
    place, number = counter(w, 0), counter(w, first.slot, step.slot)

    def take(done: Block) -> Form:
        w.leave_unless(w.compute("icmp slt", place(), count.slot), done)
        return Word(w.emit(values.whole, number()))

    return cursor(w, take, [])


def items_view(w: Writer, table: Word) -> Form:
    return Word(w.emit(iterating.view, table.slot, iterating.PAIRS))


def _over_pairs(w: Writer, table: Word) -> Stream:
    given, place = _places(w, table.slot, iterating.keys_of)

    def take(done: Block) -> Form:
        at = place(done)
        return Row(
            tuple(Word(w.emit(read, given, at)) for read in (iterating.item_at, iterating.value_at))
        )

    return cursor(w, take, [table])


_LAZY: dict[Any, Callable[..., Stream]] = {range_object: _over_range, items_view: _over_pairs}


def tap(w: Writer, stream: Stream, done: Block) -> Tap:
    if stream.has_run_ahead:
        w.refuse(f"this iterator is both stored and used; {_NAME_IT}")
    stream.taps += 1
    return stream.tap(done)


def loop(w: Writer, form: Form, body: Callable[[Form], object]) -> None:
    taken = tap(w, stream_of(w, form), done := w.code.block())
    with w.having(loops=w.loops + 1):
        body(taken.item)
    taken.again()
    w.code.current = done


def generator(w: Writer, body: Callable[[Give], object], inputs: list[Any]) -> Stream:
    """The body is written now, and is given a function that writes a `yield`."""
    code, age, join = w.code, w.now(), joining.Join(w)
    state, consumer, failed = w.copy(_BEGUN), code.slot(), code.block()
    to_item, to_end, to_handler = (Switch(code, consumer) for _ in range(3))
    resumes = [code.block(w.is_reached), to_end.block, code.block(True)]

    def give(form: Form) -> None:
        form = _detached(w, form, age)
        w.move(state, len(resumes))
        resumes.append(code.block(w.is_reached))
        join.add(form)
        code.current = resumes[-1]

    with code.aside(resumes[_BEGUN]), w.having(handler=failed, readers=[*w.readers, (age, inputs)]):
        body(give)
        w.move(state, _ENDED)
        code.jump(to_end.block)
        item = join.close()
        has_items = w.is_reached
        code.jump(to_item.block)
        code.current = resumes[_BROKEN]
        w.fail()
        code.current = failed
        w.move(state, _BROKEN)
        w.move(code.error, w.emit(iterating.error_of_generator, code.error))
        code.jump(to_handler.block)

    def take(done: Block) -> Tap:
        number = to_item.add(got := code.block(w.is_reached and has_items))
        for switch, target in (to_end, done), (to_handler, w.handler):
            switch.add(target)
            target.is_reached |= w.is_reached

        def ask() -> None:  # written anew each time, so that LLVM can tell the state
            w.move(consumer, number)
            switch = Switch(code, state)
            for resume in resumes:
                switch.add(resume)
            code.jump(switch.block)

        ask()
        code.current = got
        return Tap(joining.pinned(w, item), ask)

    return Stream(take, inputs, age)


def _detached(w: Writer, form: Form, age: int) -> Form:
    """A value that a generator can yield: one that does not change when that goes on."""
    match form:
        case Stream(age=made) | Closure(scope=object(age=made)) if made > age:
            return Word(holding.word(w, form))
        case Choice():
            return joining.for_each(w, form, lambda each: _detached(w, each, age))
    return mapped(form, lambda part: _detached(w, part, age))


def run_ahead(w: Writer, stream: Stream) -> Slot:
    """An iterator as a word. That takes all its items now, so it must make no difference when."""
    made = without_catching(w, partial(holding.items, w, stream))
    require_settled(w, [stream])
    return w.emit(converting.retagged, values.ITERATOR, made)


def without_catching(w: Writer, write: Callable[[], Slot]) -> Slot:
    """Python may never have come to an error in this code, or have met it in another `try`."""
    with w.having(handler=(failed := w.code.block())):
        found = write()
    with w.code.aside(failed):
        w.move(w.code.error, w.emit(iterating.uncatchable, w.code.error))
        w.code.jump(w.handler)
    return found


def require_settled(w: Writer, inputs: Sequence[Input]) -> None:
    for form in dict.fromkeys(each for each in inputs if not isinstance(each, Known)):
        match form:
            case Variable(scope, name) if w.loops == scope.loops_around:
                scope.relied_on.add(name)
                w.emit(iterating.require_settled, scope.slots[name])
            case Variable() | None:
                w.refuse(f"a generator is stored while its variables change; {_NAME_IT}")
            case Word(slot):
                w.emit(iterating.require_settled, slot)
            case Choice():
                joining.do_each(w, form, lambda each: require_settled(w, [each]))
            case Stream(taps=taps) if taps > 1:
                w.refuse(f"this iterator is both stored and used; {_NAME_IT}")
            case Stream():
                form.has_run_ahead = True
                require_settled(w, form.inputs)
            case Row() | Partial():
                require_settled(w, parts_of(form))
            case Lazy(make, parts) if make is not range_object:
                require_settled(w, parts)
