"""The types of random functions, and their literals.

A type is a tuple of a name and its parameters: `dict[str, int]` is `("dict", ("str",), ("int",))`.

- Values are hashable: the scalars, the prelude's records and enums, `none`, `opt[T]` (T or None),
  `seq[T]` (a tuple of any length), `pair[T, U]`, `triple[T, U, V]` and `frozen[T]`.
- `list[E]`, `set[T]` and `dict[T, E]` are local to a call.
- `iter[E]` is any iterable with a defined order, and `fn[T, U]` a function.
- The roles are narrow ranges of `int` or `str`, with which an operation tends to succeed.

In a pattern, T, U and V stand for values, O and P for values with a total order, and E for
values and local containers.
"""

import ast
import functools

INT, STR, NONE = ("int",), ("str",), ("none",)

WORDS = ["", "a", "b", "ab", "abc", "Ba", "a b", " a,b ", "12", "-7", "banana", "é", "λ", "aß"]
WORDS += ["abcdefg", "abcdefgh", "north-east", "the quick brown fox", "日本語", "naïve 🙂 text"]
SCALARS = {
    "int": [0, 0, 1, 1, 1, 2, 2, 3, 3, 4, 5, 7, 10, 12, 97, 255, 256, 1000, -1, -1, -2, -3, -8],
    "float": [0.0, -0.0, 1.0, 0.5, 1.5, 2.5, -2.5, 0.1, 0.3, -1.0, 3.75, 1e-9, 12345.678],
    "bool": [False, True],
    "str": WORDS,
    "bytes": [b"", b"a", b"ab", b"abc", b"a b", b"\x00", b"\xff\x00\x80", b"abcdefghijk"],
    "none": [None],
}
ROLES = {
    "small": [0, 1, 1, 2, 2, 3, 4],
    "index": [0, 0, 0, 0, -1, -1, -1, 1, -2, 2],
    "bound": [0, 1, 1, 2, 3, 9, -1, -1, -2, -9],
    "step": [1, 2, 3, -1, -1, -2],
    "divisor": [1, 2, 2, 3, 5, 7, 10, -1, -2, -3],
    "char": list("aaabbn ,-1λ"),
}
WIDE_INTS = [
    sign * 2**bits + nudge
    for bits in (31, 53, 62, 62, 63, 63, 64)
    for sign in (1, -1)
    for nudge in (-1, 0, 1)
]
ENUMS = {"Colour": ["RED", "GREEN", "BLUE"], "Level": ["LOW", "MIDDLE", "HIGH"]}
RECORDS = {
    "Point": {"x": "int", "y": "int"},
    "Box": {"corner": "Point", "label": "str", "items": "seq[int]"},
    "Token": {"colour": "Colour", "weight": "float", "owner": "opt[int]"},
}
VIEWS = {
    **{name: {"len(%s)": "int"} for name in ("str", "bytes", "seq", "frozen", "list", "set")},
    "int": {"(%s / 4)": "float", "str(%s)": "str", "(%s > 1)": "bool"},
    "float": {"(%s < 1)": "bool"},
    "bool": {"int(%s)": "int"},
    "Colour": {"%s.value": "str"},
    "Level": {"%s.value": "int", "%s.name": "str"},
}
FIXED = ("pair", "triple")
CONTAINERS = ("list", "set", "dict")
ORDERED = {"int", "float", "bool", "str", "bytes", "Level", "Point", "seq", *FIXED}
VALUES = {*SCALARS, *ENUMS, *RECORDS, *FIXED, "opt", "seq", "frozen"}
VARIABLES = {
    **dict.fromkeys("TUV", VALUES),
    **dict.fromkeys("OP", ORDERED),
    "E": {*VALUES, *CONTAINERS},
}
SIMPLE = ["int"] * 8 + ["str"] * 4 + ["float", "float", "bool", "bytes", *ENUMS, *RECORDS]
NESTED = ["seq[T]"] * 4 + ["pair[T, U]", "frozen[T]"] * 2 + ["triple[T, U, V]", "opt[T]"]


@functools.cache
def parse(text):
    def convert(node):
        if isinstance(node, ast.Name):
            return (node.id,)
        parameters = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
        return (node.value.id, *map(convert, parameters))

    return convert(ast.parse(text.strip(), mode="eval").body)


def parts(kind):
    """A type, and every type within it."""
    yield kind
    for parameter in kind[1:]:
        yield from parts(parameter)


def fits(variable, kind):
    return all(part[0] in VARIABLES[variable] for part in parts(kind))


def unify(pattern, kind, bound):
    """Whether `kind` matches `pattern`. The pattern's variables are entered in `bound`."""
    if pattern[0] in VARIABLES:
        return fits(pattern[0], kind) and bound.setdefault(pattern[0], kind) == kind
    return pattern[0] == kind[0] and all(
        unify(*pair, bound) for pair in zip(pattern[1:], kind[1:], strict=True)
    )


def random_type(rng, depth, variable="T"):
    """A type of value, nested at most `depth` deep, for which `variable` may stand."""
    while True:
        if depth and rng.random() < 0.45:
            name, *parameters = parse(rng.choice(NESTED))
            kind = (name, *(random_type(rng, depth - 1) for _ in parameters))
        else:
            kind = (rng.choice(SIMPLE),)
        if fits(variable, kind):
            return kind


def places(source, kind):
    """The pairs (source, type) of a variable, and of all that it is sure to hold."""
    yield source, kind
    if kind[0] in FIXED:
        for index, parameter in enumerate(kind[1:]):
            yield from places(f"{source}[{index}]", parameter)
    for field, text in RECORDS.get(kind[0], {}).items():
        yield from places(f"{source}.{field}", parse(text))


def views(source, kind):
    """Pairs (source, type) that depend on a place, and cannot raise."""
    for pattern, name in VIEWS.get(kind[0], {}).items():
        yield pattern % source, (name,)


def literal(rng, kind, wide, inner=None):
    """The source of a constant, or of a display whose parts `inner` writes from their types.

    `wide` is the share of integers near the limits of a word.
    """
    name, *parameters = kind

    def each(kinds):
        return [inner(part) if inner else literal(rng, part, wide) for part in kinds]

    if name == "int" and rng.random() < wide:
        return repr(rng.choice(WIDE_INTS))
    if name in SCALARS or name in ROLES:
        return repr(rng.choice(SCALARS.get(name) or ROLES[name]))
    if name in ENUMS:
        return f"{name}.{rng.choice(ENUMS[name])}"
    if name in RECORDS:
        return f"{name}({', '.join(each(map(parse, RECORDS[name].values())))})"
    if name in FIXED:
        return f"({', '.join(each(parameters))})"
    if name == "opt":
        return "None" if rng.random() < 0.35 else each(parameters)[0]
    if name == "fn":
        return f"lambda _: {each(parameters[1:])[0]}"
    length = rng.choice([0, 1, 1, 2, 2, 2, 3, 3, 3, 4, 5])
    items = "".join(": ".join(each(parameters)) + ", " for _ in range(length))
    if name == "frozen":
        return f"frozenset({{{items}}})" if items else "frozenset()"
    if name == "set":
        return f"{{{items}}}" if items else "set()"
    return {"list": "[%s]", "dict": "{%s}", "seq": "(%s)", "iter": "(%s)"}[name] % items


def frozen(source, kind):
    """The source of a value that shows all that a variable holds."""
    if kind[0] == "set":
        return f"frozenset({source})"
    if kind[0] == "list":
        inner = frozen("item", kind[1])
        return f"tuple({source})" if inner == "item" else f"tuple({inner} for item in {source})"
    if kind[0] == "dict":
        return f"tuple((key, {frozen('item', kind[2])}) for key, item in {source}.items())"
    return source
