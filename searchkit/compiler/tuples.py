"""Read and replace a tuple's item with no branch on the index, which a processor cannot predict."""

from typing import Any

from searchkit.compiler.internals import cgutils

_SHORT = 8  # up to this length, selecting each item is faster than going through memory


def item_at(context: Any, builder: Any, items: Any, index: Any) -> Any:
    place = _checked(context, builder, items, index)
    if len(items.type) > _SHORT:
        copy = cgutils.alloca_once_value(builder, items)
        return builder.load(cgutils.gep_inbounds(builder, copy, 0, place))
    found, *others = cgutils.unpack_tuple(builder, items)
    for number, item in enumerate(others, 1):
        found = _if_at(builder, place, number, item, found)
    return found


def with_item(context: Any, builder: Any, items: Any, index: Any, item: Any) -> Any:
    place = _checked(context, builder, items, index)
    if len(items.type) > _SHORT:
        copy = cgutils.alloca_once_value(builder, items)
        builder.store(item, cgutils.gep_inbounds(builder, copy, 0, place))
        return builder.load(copy)
    for number, old in enumerate(cgutils.unpack_tuple(builder, items)):
        items = builder.insert_value(items, _if_at(builder, place, number, item, old), number)
    return items


def select(builder: Any, condition: Any, then: Any, otherwise: Any) -> Any:
    """A choice that LLVM will not turn back into a branch."""
    chosen = builder.select(condition, then, otherwise)
    chosen.set_metadata("unpredictable", builder.module.add_metadata([]))
    return chosen


def _if_at(builder: Any, place: Any, number: int, then: Any, otherwise: Any) -> Any:
    return select(builder, builder.icmp_signed("==", place, place.type(number)), then, otherwise)


def _checked(context: Any, builder: Any, items: Any, index: Any) -> Any:
    length = index.type(len(items.type))
    place = builder.select(cgutils.is_neg_int(builder, index), builder.add(index, length), index)
    with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", place, length)):
        context.call_conv.return_user_exc(builder, IndexError, ("tuple index out of range",))
    return place
