"""What an expression stands for while it is translated.

Any value can become a `Word`. The other forms put that off, so that a tuple which is only taken
apart again is never built, and a function that is only called is written in line.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import attrs

from searchkit.compiler.ordinary.assembly import Block
from searchkit.compiler.ordinary.source import Definition
from searchkit.compiler.ordinary.world import Known, Missing

if TYPE_CHECKING:
    from searchkit.compiler.ordinary.front.scopes import Scope

Slot: TypeAlias = str | int  # a slot's name, or a word that is known already
Form: TypeAlias = (
    "Word | Flag | Const | Known | Row | Lazy | Choice | Stream"
    " | Closure | Partial | Special | Super | Keywords | Nothing"
)
Thunk: TypeAlias = Callable[[], Form]  # it writes the code for a value, when it is called
Case: TypeAlias = tuple[Callable[[], Slot], Thunk]  # a test, and the value if it holds


@attrs.frozen(eq=False)
class Word:
    slot: Slot


@attrs.frozen(eq=False)
class Flag:
    """A boolean: true unless the slot holds zero."""

    slot: str


@attrs.frozen(eq=False)
class Const:
    """Data that is written in the source. The library uses `...` for an argument not given."""

    value: Any


@attrs.frozen(eq=False)
class Row:
    """A tuple or a record, of a known length."""

    items: tuple[Form, ...]
    cls: type = tuple


@attrs.frozen(eq=False)
class Lazy:
    """`make(writer, *parts)`, which has no effects, and is called only if the value is read."""

    make: Callable[..., Form]
    parts: tuple[Form, ...]


@attrs.frozen(eq=False)
class Choice:
    """The form whose place is in the slot."""

    slot: str
    forms: tuple[Form, ...]


class Variable(NamedTuple):
    """One that is assigned more than once."""

    scope: Scope
    name: str


Input: TypeAlias = "Form | Variable | None"  # what a generator reads; None if it assigns outside


class Tap(NamedTuple):
    """An item of a stream. `again` writes a jump back for the next one."""

    item: Form
    again: Callable[[], None]


@attrs.define(eq=False)
class Stream:
    """An iterator whose state is in slots.

    Attributes:
        tap: Writes code that takes an item, or else leaves for the given block.
        age: Tells what was made before it.
    """

    tap: Callable[[Block], Tap]
    inputs: list[Input]
    age: int
    taps: int = 0
    has_run_ahead: bool = False


@attrs.frozen(eq=False)
class Closure:
    """A `def` or a `lambda` inside compiled code."""

    definition: Definition
    scope: Scope
    defaults: Mapping[str, Form]


class Arguments(NamedTuple):
    """`rest` is a list of those that follow a `*` whose length is not known."""

    listed: tuple[Form, ...] = ()
    keywords: Mapping[str, Form] = {}
    rest: Word | None = None


@attrs.frozen(eq=False)
class Partial:
    """A function with its first arguments, such as a bound method."""

    function: Form
    listed: tuple[Form, ...]
    keywords: Mapping[str, Form] = attrs.field(factory=dict)


@attrs.frozen(eq=False)
class Special:
    """A function that the translator writes out itself: `write(writer, arguments)`."""

    write: Callable[[Any, Arguments], Form]


@attrs.frozen(eq=False)
class Super:
    owner: Form
    after: type


@attrs.frozen(eq=False)
class Keywords:
    """A `**` parameter."""

    forms: Mapping[str, Form]


class Nothing:
    """The value of what cannot be compiled or is never reached. It causes no further complaint."""


NOTHING, NONE, ABSENT = Nothing(), Const(None), Const(...)


def flag(slot: Slot) -> Form:
    return Flag(slot) if isinstance(slot, str) else Const(bool(slot))


def constant_of(form: Form) -> Any:
    """Its value if that is written in the source, or else `Missing`."""
    if isinstance(form, Row) and form.cls is tuple:
        items = tuple(map(constant_of, form.items))
        return Missing if Missing in items else items
    return form.value if isinstance(form, Const) else Missing


def is_tuple(form: Form) -> bool:
    return isinstance(form, Row) and issubclass(form.cls, tuple)


def are_same(one: Form, other: Form) -> bool:
    """Whether they are sure to be one value."""
    match one, other:
        case Known(way=way), Known(way=other_way):
            return way == other_way
        case Const(value), Const(other_value):
            return repr(value) == repr(other_value)
        case Partial(function, listed, keywords), Partial(other_function, other_listed, others):
            are_alike = len(listed) == len(other_listed) and not keywords and not others
            return are_alike and all(
                map(are_same, (function, *listed), (other_function, *other_listed))
            )
    return one is other


def parts_of(form: Form) -> tuple[Form, ...]:
    match form:
        case Row(parts) | Lazy(_, parts):
            return parts
        case Partial(function, listed, keywords):
            return function, *listed, *keywords.values()
    return ()


def mapped(form: Form, change: Callable[[Form], Form]) -> Form:
    """With each of its `parts_of` changed."""
    match form:
        case Row(items, cls):
            return Row(tuple(map(change, items)), cls)
        case Lazy(make, parts):
            return Lazy(make, tuple(map(change, parts)))
        case Partial(function, listed, keywords):
            changed = {name: change(each) for name, each in keywords.items()}
            return Partial(change(function), tuple(map(change, listed)), changed)
    return form
