"""Attributes and methods. Of a word, each class that it may have is tried in turn."""

from __future__ import annotations

import enum
import functools
import inspect
import types
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np

from searchkit.compiler.ordinary import classes, world
from searchkit.compiler.ordinary.front import calls, holding, joining, records, replacing, specials
from searchkit.compiler.ordinary.front.forms import *
from searchkit.compiler.ordinary.front.writer import Writer
from searchkit.compiler.ordinary.library import index
from searchkit.compiler.ordinary.runtime import arrays, converting, indexing, iterating, values
from searchkit.compiler.ordinary.world import Known, Missing

_OF_DATA = {"real": indexing.real_part, "imag": indexing.imaginary_part, "shape": arrays.shape}
_DEEPEST_OPERATOR = 2
_FUNCTIONS = types.FunctionType, type(functools.cache(print))


def attribute(w: Writer, form: Form, name: str, is_called: bool = True) -> Form:
    """One that is not called, and is a record's field, is not taken for a built-in's method."""
    if name == "__class__":
        return specials.type_of(w, form)
    match form:
        case Nothing():
            return form
        case Choice():
            return joining.for_each(w, form, lambda each: attribute(w, each, name, is_called))
        case Known(value) if not form.is_data:
            if isinstance(value, types.ModuleType):
                return _stored(w, form, name)
            return _bound(w, w.world.reach(form, world.stored, name), form, name)
        case Super(owner, after):
            return _inherited(w, owner, after, name)
        case Row(items, cls) if cls is not tuple:
            if name in (fields := classes.layout_of(cls).fields):
                return items[fields.index(name)]
            return _of_class(w, form, cls, name)
        case Word():
            cases, otherwise = list(_cases(w, form, name)), partial(_of_data, w, form, name)
            is_field = cases and not is_called and name not in _OF_DATA
            return joining.first_of(w, cases, w.fail if is_field else otherwise)
    return _of_data(w, form, name)


def _stored(w: Writer, owner: Form, name: str) -> Form:
    if not isinstance(owner, Known):
        return w.fail()
    found = w.world.reach(owner, world.attribute, name)
    if found.value is Missing:
        return w.refuse(f"{classes.described(owner.value)} has no attribute '{name}'")
    return found


def is_of_class(w: Writer, form: Word, cls: type) -> Slot:
    return w.equals(w.emit(values.header_of, form.slot), holding.header_of(w, cls))


def _cases(w: Writer, form: Word, name: str) -> Iterator[Case]:
    if any(name in names for names in w.world.fields.values()):
        place = w.world.place_of(name)
        yield partial(w.emit, indexing.has_field, form.slot, place), partial(_item, w, form, place)
    for cls in list(w.world.classes):
        fields, test = classes.layout_of(cls).fields, partial(is_of_class, w, form, cls)
        if name in fields:
            yield test, partial(_item, w, form, fields.index(name))
        elif _is_own(world.member(cls, (name, None))) and name not in classes.slots_of(cls):
            yield test, partial(_of_class, w, form, cls, name)


def _item(w: Writer, form: Word, place: int) -> Form:
    return Word(w.emit(iterating.item_at, form.slot, place))


def _is_own(member: object) -> bool:
    """And not that of a built-in base, such as a named tuple's `index`."""
    return (member is not Missing and not hasattr(member, "__objclass__")) or isinstance(
        member, enum.Enum
    )


def _of_class(w: Writer, owner: Form, cls: type, name: str, after: type | None = None) -> Form:
    member = w.world.reach(w.world.fixed(cls), world.member, (name, after))
    is_usual = not inspect.isfunction(member.value) or classes.is_generated(member.value)
    if issubclass(cls, enum.Flag) and name in index.OF_FLAGS and is_usual:
        return Partial(w.world.fixed(index.OF_FLAGS[name]), (w.world.fixed(cls), owner))
    return _bound(w, member, owner, name)


def _inherited(w: Writer, owner: Form, after: type, name: str) -> Form:
    if isinstance(owner, Known):
        cls = owner.value if isinstance(owner.value, type) else type(owner.value)
        return _of_class(w, owner, cls, name, after)
    if isinstance(owner, Row):
        return _of_class(w, owner, owner.cls, name, after)
    held = Word(holding.word(w, owner))
    cases = [
        (partial(is_of_class, w, held, cls), partial(_of_class, w, held, cls, name, after))
        for cls in w.world.classes
        if issubclass(cls, after)
    ]
    return joining.first_of(w, cases, w.fail)


def _bound(w: Writer, member: Known, owner: Form, name: str) -> Form:
    """What Python's descriptors make of a class's member."""
    value, part = member.value, partial(w.world.reach, member, world.attribute)
    is_class = isinstance(owner, Known) and isinstance(owner.value, type)
    if (generated := records.GENERATED.get(name)) and classes.is_generated(value):
        return Partial(Special(generated), (owner,))
    if isinstance(value, staticmethod):
        return part("__func__")
    if isinstance(value, classmethod):
        return Partial(part("__func__"), (owner if is_class else specials.type_of(w, owner),))
    if isinstance(value, _FUNCTIONS):
        return member if is_class else Partial(member, (owner,))
    if isinstance(value, property) and not is_class:
        return calls.call(w, part("fget"), owner)
    if isinstance(value, functools.cached_property) and not isinstance(owner, Known):
        return calls.call(w, part("func"), owner)
    if isinstance(value, types.MethodDescriptorType) and not is_class:
        return _of_data(w, owner, name)
    if value is Missing or (hasattr(type(value), "__get__") and not isinstance(value, enum.Enum)):
        return _stored(w, owner, name)
    return member


def _of_data(w: Writer, form: Form, name: str) -> Form:
    if name in _OF_DATA:
        return holding.run(w, _OF_DATA[name], form)
    if method := replacing.method_named(w, name):
        return Partial(method, (form,))
    is_array = isinstance(form, Known) and isinstance(form.value, np.ndarray)
    owners = [np.ndarray] if is_array else replacing.BUILT_IN
    owner = next((cls for cls in owners if hasattr(cls, name)), None)
    is_the_users = any(
        hasattr(cls, name) or name in w.world.fields.get(cls, ()) for cls in w.world.classes
    )
    if owner is None or is_the_users:
        return w.fail()
    return w.refuse(f"{owner.__name__}.{name} is not compiled; write it as a loop")


def may_have(w: Writer, form: Form, name: str) -> bool:
    """Whether its class may have this special method, in the user's own Python."""
    if isinstance(form, Known | Row):
        cls = form.cls if isinstance(form, Row) else type(form.value)
        return classes.is_written(cls, name) and not world.is_data_class(cls)
    if isinstance(form, Choice):
        return any(may_have(w, each, name) for each in form.forms)
    return isinstance(form, Word) and any(classes.is_written(cls, name) for cls in w.world.classes)


def by_reflected_method(
    w: Writer, names: tuple[str, str], one: Form, other: Form, plainly: Thunk
) -> Form:
    """`by_method` of the right operand. Python first tries a method that the left one inherits."""
    usual, reflected = names
    for cls in w.world.classes if may_have(w, other, reflected) else ():
        if classes.is_written(cls, reflected) and _is_inherited(cls, usual):
            is_alike = w.emit(converting.is_kind, holding.word(w, one), classes.layout_of(cls).kind)
            is_its = is_of_class(w, Word(holding.word(w, other)), cls)
            w.require(w.negated(w.compute("and", is_alike, is_its)))
    return by_method(w, reflected, other, [one], plainly)


def _is_inherited(cls: type, name: str) -> bool:
    """From a built-in base, or generated. `object`'s own methods only decline."""
    member = world.member(cls, (name, None))
    return member not in (Missing, vars(object).get(name)) and not classes.is_written(cls, name)


def by_method(
    w: Writer,
    name: str,
    subject: Form,
    others: Sequence[Form],
    plainly: Thunk,
    then: Callable[[Form], Form] = lambda found: found,
) -> Form:
    """An operation, by the special method of this name if the subject's class has its own."""

    def by(cls: type, owner: Form) -> Form:
        return then(calls.call(w, _of_class(w, owner, cls, name), *others))

    def by_unless_within(cls: type) -> Form:
        """The `+` within `__add__` is one of numbers. If not, Python sees to it.

        Each operator within may be any class's too, so the code would grow out of all bounds.
        """
        depth = sum(isinstance(each, tuple) for each in w.inlined)
        if (cls, name) in w.inlined or depth >= (1 if w.scope.is_library else _DEEPEST_OPERATOR):
            return w.fail()
        with w.having(inlined=w.inlined | {(cls, name): None}):
            return by(cls, held)

    if not may_have(w, subject, name):
        return plainly()
    if isinstance(subject, Known | Row):
        return by(subject.cls if isinstance(subject, Row) else type(subject.value), subject)
    held = Word(holding.word(w, subject))
    cases = [
        (partial(is_of_class, w, held, cls), partial(by_unless_within, cls))
        for cls in w.world.classes
        if classes.is_written(cls, name)
    ]
    return joining.first_of(w, cases, plainly)
