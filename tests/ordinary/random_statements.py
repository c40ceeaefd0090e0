"""Templates of statements. `random_methods` describes the notation."""

# Templates end at a semicolon or at the end of a line.
ASSIGNMENTS = """
    `new x: T` = `T`; `new x: T` = `T`; `new x: int` = `int`; `new x: str` = `str`
    `new x: float` = `float`; `new x: bool` = `bool`; `new x: seq[T]` = `seq[T]`
    `new x: list[E]` = `list[E]`; `new x: set[T]` = `set[T]`; `new x: dict[T, E]` = `dict[T, E]`
    `new x: frozen[T]` = `frozen[T]`; `new x: fn[T, U]` = `fn[T, U]`
    `new x: list[E]` = `new y: list[E]` = `list[E]`; `new x: list[E]` = `@list[E]`
    `new x: set[T]` = `@set[T]`; `new x: dict[T, E]` = `@dict[T, E]`
    `new x: T`, `new y: U` = `pair[T, U]`; `new x: int`, `new y: int` = `Point`
    `new x: T`, (`new y: U`, _) = `pair[T, pair[U, V]]`; `new x: T`, `new y: T` = `seq[T]`[:2]
    `new x: T`, *`new y: list[T]` = `iter[T]`; *`new x: list[T]`, `new y: T` = `seq[T]`
    `new x: T`, *_, `new y: T` = `T`, *`iter[T]`, `T`; `new x: str`, *`new y: list[str]` = `str`
"""

CHANGES = """
    `!E` = `E`; `!T` = `T`; `!T`, `new x: T` = `T`, `!T`; `!int` += `int`; `!int` -= `int`
    `!int` *= `int`; `!int` //= `divisor`; `!int` %= `divisor`; `!int` ^= `int`; `!int` |= `int`
    `!int` &= `int`; `!int` <<= `small`; `!int` >>= `small`; `!int` **= 2; `!int` += `bool`
    `!float` += `float`; `!float` *= `int`; `!float` /= `divisor`; `!bool` |= `bool`
    `!str` += `str`; `!bytes` += `bytes`; `!seq[T]` += (`T`,); `!frozen[T]` |= {`T`}
    `!frozen[T]` -= `frozen[T]`; `!list[E]` += `list[E]`; `!list[E]` *= `small`
    `!set[T]` |= `frozen[T]`; `!set[T]` -= {`T`}; `!set[T]` &= `set[T]`; `!set[T]` ^= `set[T]`
    `!dict[T, E]` |= `dict[T, E]`; `@list[E]`.append(`E`); `@list[T]`.append(`T`)
    `@list[T]`.extend(`seq[T]`); `@list[T]`.extend(list(`iter[T]`))
    `@list[E]`.insert(clamp(`bound`), `E`); `@list[E]`[`index`] = `E`
    `@list[int]`[`index`] += `int`; `@list[E]`[`bound`:`bound`] = `list[E]`
    `@list[T]`[:`bound`] = `seq[T]`; `@list[E]`[::2] = `@list[E]`[::-2]
    `@list[E]`[0], `@list[E]`[-1] = `@list[E]`[-1], `@list[E]`[0]
    del `@list[E]`[`index`]; del `@list[E]`[`bound`:`bound`]; del `@list[E]`[::`step`]
    `@list[E]`.reverse(); `@list[E]`.clear(); `@list[T]`.remove(`T`); `@list[O]`.sort()
    `@list[pair[O, T]]`.sort(key=lambda $x: $x[0], reverse=`bool`)
    `new x: E` = `@list[E]`.pop(`index`); `@list[list[T]]`[`index`].append(`T`)
    `@list[list[T]]`[`index`][`index`] = `T`; `@set[T]`.add(`T`); `@set[T]`.discard(`T`)
    `@set[T]`.remove(`T`); `@set[T]`.update(`iter[T]`); `@set[T]`.difference_update(`seq[T]`)
    `@set[T]`.intersection_update(`frozen[T]`); `@set[T]`.clear(); `@dict[T, E]`[`T`] = `E`
    `@dict[T, int]`[`=T`] += `int`; del `@dict[T, E]`[`T`]; `@dict[T, E]`.update(`dict[T, E]`)
    `@dict[T, list[U]]`.setdefault(`T`, []).append(`U`); `@dict[T, E]`.pop(`T`, None)
    `new x: T`, `new y: E` = `@dict[T, E]`.popitem(); `@dict[T, E]`.clear()
"""

# These end at a blank line.
COMPOUNDS = """
if `bool`:
    `block`

if `E`:
    `block`
else:
    `block`

if `bool`:
    `new x: T` = `T`
elif `bool`:
    $x = `T`
    `block with x: T`
else:
    $x = `T`

if ($x := `opt[T]`) is not None:
    `block with x: T`

if `bool`:
    return `returned`

if `bool` and `bool`:
    raise ValueError(`str`)

for $x in `iter[T]`:
    `loop with x: T`

for $x in `iter[int]`:
    `loop with x: int`

for $x, $y in `iter[pair[T, U]]`:
    `loop with x: T, y: U`

for $x, $y in enumerate(`iter[E]`):
    `loop with x: int, y: E`

for $x, $y in `iter[pair[T, T]]`:
    `loop with x: T, y: T`

for $x in `iter[T]`:
    `loop with x: T`
    if `bool with x: T`:
        break
else:
    `block`

for $x in `@list[T]`:
    if `bool with x: T`:
        `@list[T]`.remove($x)

`new x: int` = `small`
while $x > 0:
    $x -= 1
    `loop with x: int`

$x = 0
while $x < 4 and `bool with x: int`:
    $x += 1
    `loop with x: int`
else:
    `block with x: int`

$x = 0
while True:
    if ($x := $x + 1) > `small`:
        break
    `loop with x: int`

while `@list[T]`:
    $x = `@list[T]`.pop()
    `loop with x: T`

`new x: list[T]` = []
for $y in `iter[U]`:
    $x.append(`T with y: U`)

`new x: set[T]` = set()
for $y in `iter[T]`:
    if $y in $x:
        continue
    $x.add($y)
    `loop with y: T`

`new x: dict[T, int]` = {}
for $y in `iter[T]`:
    $x[$y] = $x.get($y, 0) + `int with y: T`

`new x: opt[O]` = None
for $y in `iter[O]`:
    if $x is None or $y < $x:
        $x = $y

$x = iter(`iter[T]`)
`new y: T` = next($x, `T`)
`new z: seq[T]` = tuple($x)

$x = (`T with y: U` for $y in `iter[U]`)
`block`
`new z: list[T]` = list($x)

$x = [lambda: `T with y: U` for $y in `iter[U]`]
`new z: list[T]` = [$w() for $w in $x]

try:
    `block`
except `errors`:
    `block`

try:
    `new x: T` = `seq[T]`[`bound`]
except `errors`:
    $x = `T`
else:
    `block with x: T`

try:
    `new x: E` = `dict[T, E]`[`T`]
except KeyError:
    $x = `E`

try:
    `new x: int` = `int` // `int` + int(`str`)
except ZeroDivisionError:
    $x = `int`
except ValueError:
    $x = -1

try:
    `block`
except `errors`:
    pass
finally:
    `!int` += 1

if `bool` or `bool`:
    $x = `T`
`new y: T` = $x

for $x in `iter[T]`:
    `loop with x: T`
`new y: T` = $x

$x = `T`
if `bool` and `bool`:
    del $x
`new y: T` = $x

match `int`:
    case 0:
        `block`
    case 1 | 2 | -1:
        `block`
    case $x if `bool with x: int`:
        `block with x: int`

match `str`:
    case '' | 'a':
        `new x: T` = `T`
    case _:
        $x = `T`

match `seq[T]`:
    case []:
        `block`
    case [$x]:
        `block with x: T`
    case [$x, *$y]:
        `block with x: T, y: list[T]`

match `Point`:
    case Point(0, $x) | Point(x=$x, y=1):
        `block with x: int`
    case ($x, $y):
        `block with x: int, y: int`

match `Colour`, `opt[T]`:
    case Colour.RED, None:
        `block`
    case (Colour.GREEN | Colour.BLUE) as $x, $y:
        `block with x: Colour, y: opt[T]`

match `Box`:
    case Box(label='a' | '', items=$x):
        `block with x: seq[int]`
    case Box(Point($x, _), $y):
        `block with x: int, y: str`

match `Token`:
    case Token(owner=int($x), weight=$y):
        `block with x: int, y: float`

def `new f: fn[T, U]`($x):
    `body U with x: T`
`new y: U` = $f(`T`)

def `new f: fn[T, U]`($x, $y=`V`, *, $z=`int`):
    `body U with x: T, y: V, z: int`
`new w: pair[U, U]` = $f(`T`, $z=`int`), $f($y=`V`, $x=`T`)

def `new f: fn[U, T]`($x):
    nonlocal `!T`
    `!T` = `T with x: U`
    return `!T`
`new y: pair[T, T]` = `!T`, $f(`U`)

def $f($x, $y):
    if $x <= 0:
        return $y
    return $f($x - 1, `T with x: int, y: T`)
`new z: T` = $f(`small`, `T`)

def $f($x):
    return lambda $y: `V with x: T, y: U`
`new g: fn[U, V]` = $f(`T`)
`new z: V` = $g(`U`)

def $f($x):
    yield `T with x: U`
    if `bool with x: U`:
        return
    yield from `iter[T] with x: U`
`new y: seq[T]` = tuple($f(`U`))

def $f($x):
    for $y in `iter[T] with x: int`:
        if `bool with x: int, y: T`:
            yield $y
    if $x > 0:
        yield from $f($x - 2)
for $z in $f(`small`):
    `loop with z: T`
"""

JUMPS = ["if `bool`:\n    break", "if `bool`:\n    continue"]

ERRORS = [
    "KeyError",
    "IndexError",
    "ValueError",
    "ZeroDivisionError",
    "(KeyError, IndexError)",
    "(KeyError, IndexError, ValueError, ZeroDivisionError)",
]
