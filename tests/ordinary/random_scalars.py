"""Templates of expressions that give numbers, truth values and text, by the type of the result.

`random_methods` describes the notation. Templates end at a semicolon or at the end of a line.
"""

SCALAR_EXPRESSIONS = {
    "small": "`int` % 4; clamp(`int`, 0, high=3); min(len(`seq[T]`), 4)",
    "index": "`int` % 2; -`small`; clamp(`int`, low=-2, high=1); `int`",
    "bound": "`int`; `small`; -`small`",
    "step": "`int` % 3 + 1; clamp(`int`, -2, 2) or -1; clamp(`int`)",
    "divisor": "`int` or 3; abs(`int`) + 1; `int`",
    "char": "chr(97 + `int` % 3); ALPHABET[`index`]; (`str` + 'a')[0]",
    "int": """
        `int` + `int`; `int` - `int`; `int` * `int`; `int` // `divisor`; `int` % `divisor`
        `int` + `int`; `int` - `int`; `int` * `int`; -`int`; ~`int`; +`int`; abs(`int`)
        `int` & `int`; `int` | `int`; `int` ^ `int`; `int` << `small`; `int` >> `small`
        `int` << `int` % 70; `int` >> `int` % 70; `int` ** `small`; `bool` + `bool`
        `int` * `bool`; pow(`int`, `small`); pow(`int`, `small`, `divisor`); round(`int`, -1)
        `int`.bit_length(); `int`.bit_count(); int.from_bytes(`bytes`, 'little')
        int(`float`); int(`bool`); int(str(`int`)); int(`str`); int(`Level`); round(`float`)
        `Level` + `int`; `Level`.value; ord(`char`); `bytes`[`index`]; sum(`bytes`)
        len(`str`); len(`bytes`); len(`seq[T]`); len(`list[E]`); len(`set[T]`)
        len(`frozen[T]`); len(`dict[T, E]`); len(range(`bound` % 9, `small`, `step`))
        sum(`iter[int]`); sum(`iter[int]`, `int`); sum(`seq[int]`, start=`int`)
        sum(`int with x: T` for $x in `iter[T]`); sum(`bool with x: T` for $x in `iter[T]`)
        sum(`frozen[int]`); sum($x % 7 for $x in `set[int]`); sum(map(len, `frozen[str]`))
        `str`.find(`char`); `str`.rfind(`str`); `str`.count(`char`); `str`.index(`char`)
        `str`.find(`str`, `bound`); `bytes`.find(`bytes`); `bytes`.count(`int` % 256)
        `seq[T]`.count(`T`); `list[T]`.count(`T`); `seq[T]`.index(`T`)
        [*`iter[T]`, `@T`].index(`@T`); push(`@list[T]`, `T`)
        math.floor(`float`); math.ceil(`float`); math.trunc(`float`); math.gcd(`int`, `int`)
        math.lcm(`int`, `int`); math.isqrt(abs(`int`)); math.comb(`small` + 3, `small`)
        math.factorial(`small`); math.perm(`small` + 2, `small`); math.prod(`iter[int]`)
        functools.reduce(operator.xor, `iter[int]`, 0); RULES['+'](`int`, `int`)
        RULES['-' if `bool` else 'max'](`int`, `int`); `Point`.x; `Point`[`index`]; `Box`.load
        PRIMES[`index`]; len(ROWS[`index`]); ROWS[`small`][`index`]; PRICES[`char`]
        PRICES.get(`str`, `int`); int(COUNTS[`index`]); int(GRID[`index`, `small`])
        int(GRID[`small`][`index`] * COUNTS[`small`] + 1); int(GRID[`index`].sum())
        GRID.shape[1] + len(COUNTS); clamp(`int`); clamp(high=`int`, value=`int`)
        affine(`int`); affine(`int`, `int`, shift=`int`); affine(*`Point`)
        total(`int`, *`iter[int]`); total(*`seq[int]`, start=`int`); digit_sum(`int`)
        fibonacci(`int` % 20); DAY.price(`int`); NIGHT.price(distance=`int`)
    """,
    "float": """
        `float` + `float`; `float` - `float`; `float` * `float`; `float` / `divisor`
        `float` / `float`; `int` / `divisor`; `int` + `float`; `float` * `int`; -`float`
        `float` // `divisor`; `float` % `divisor`; `float` ** `small`; abs(`float`) ** 0.5
        abs(`float`); float(`int`); float(`bool`); round(`float`, `small`)
        sum(`iter[float]`, 0.0); min(`float`, math.inf); divmod(`float`, 1.5)[`index` % 2]
        math.sqrt(abs(`float`)); math.sqrt(`int`); math.hypot(`float`, `float`)
        math.dist(`Point`, `Point`); math.sin(`float`); math.cos(`float`) * math.pi
        math.atan2(`float`, `float`); math.exp(`float` % 5); math.log(abs(`float`) + 1)
        math.log2(abs(`int`) + 1); math.fabs(`int`); math.copysign(`float`, `int`)
        math.fmod(`float`, `divisor`); math.pow(`float`, `small`); math.fsum(`iter[float]`)
        `Token`.weight; float(WEIGHTS[`index`]); float(HEIGHTS[`small`, `index`] * `float`)
        affine(`float`, scale=`float`); clamp(`float`, -1.0, 2.0)
    """,
    "bool": """
        `T` == `T`; `T` != `T`; `O` < `O`; `O` <= `O`; `O` > `O`; `O` >= `O`; `E` == `E`
        `int` < `int`; `int` == `int`; `int` % 2 == 0; `int` < `float`; `float` == `int`
        `O` <= `O` < `O`; 0 <= `int` < `int`; `int` < `int` != `int` >= `int`
        `list[O]` < `list[O]`; `Point` == `pair[int, int]`; `Level` == `int`
        not `E`; bool(`E`); not `list[E]`; bool(`dict[T, E]`); not `frozen[T]`; not `bool`
        `bool` and `bool`; `bool` or `bool`; `bool` ^ `bool`; `bool` & `bool`
        `@opt[T]` is None; `@opt[T]` is not None; `opt[T]` == `T`; `@bool` is True
        `Colour` is `Colour`; `Level` is not `Level`; ($x := `T`) == `T` or `bool with x: T`
        `T` in `seq[T]`; `T` not in `list[T]`; `T` in `set[T]`; `T` in `frozen[T]`
        `T` in `dict[T, E]`; `T` in `iter[T]`; `T` in (`T`, `T`); `str` in `str`
        `char` in `str`; `bytes` in `bytes`; `int` % 256 in `bytes`; `int` in range(-2, 9, `step`)
        (`small`, `small`) in WALLS; `Point` not in WALLS; `char` in VOWELS; `str` in PRICES
        `int` in PRIMES; bool(GRID[`small`, `small`] > `small`)
        `frozen[T]` <= `frozen[T]`; `set[T]` < `frozen[T]`; `frozen[T]` >= `set[T]`
        `set[T]` == `frozen[T]`; `set[T]`.issubset(`iter[T]`); `frozen[T]`.issuperset(`seq[T]`)
        `frozen[T]`.isdisjoint(`set[T]`); any(`iter[T]`); all(`iter[T]`); all(`frozen[T]`)
        any(`bool with x: T` for $x in `iter[T]`); all(`bool with x: T` for $x in `iter[T]`)
        any($x < `=O` for $x in `frozen[O]`); all($x != `=T` for $x in `set[T]`)
        `str`.startswith(`char`); `str`.endswith(`str`); `str`.startswith((`str`, `char`))
        `str`.isdigit(); `str`.isalpha(); `str`.isalnum(); `str`.isupper(); `str`.islower()
        `str`.isspace(); `bytes`.startswith(`bytes`); `bytes`.endswith(`bytes`)
        isinstance(`T`, int); isinstance(`T`, (str, float)); isinstance(`T`, tuple)
        isinstance(`opt[Point]`, Point); `float`.is_integer(); math.isclose(`float`, `float`)
        math.isfinite(`float`); math.isinf(`float`); math.isnan(`float`)
    """,
    "str": """
        `str` + `str`; `str` + `char`; `str` * `small`; `str`[`index`]; `str`[::`step`]
        `str`[`bound`:]; `str`[:`bound`]; `str`[`bound`:`bound`]; `str`[`bound`:`bound`:`step`]
        str(`int`); str(`bool`); str(`str`); chr(`int` % 1000 + 32); bin(`int`); hex(`int`)
        f"{`=int`}"; f"{`=str`} to {`=int`}"; f"{`=str`}{`=str`}"; f"({`=int`}, {`=int` + 1})"
        f"{`=int`:3d}"; f"{`=int`:02}"; f"{`=int`:+d}"; f"{`=str`:>4}"; f"{`=opt[int]`}"
        '{}-{}'.format(`str`, `int`); '%s:%d' % (`str`, `int`)
        `str`.upper(); `str`.lower(); `str`.swapcase(); `str`.capitalize(); `str`.title()
        `str`.strip(); `str`.lstrip(`char`); `str`.rstrip(`str`); `str`.zfill(`small`)
        `str`.replace(`char`, `str`); `str`.replace(`str`, `char`, `small`)
        `str`.removeprefix(`char`); `str`.removesuffix(`str`); `str`.ljust(`small`, `char`)
        `str`.rjust(`small`); `str`.center(`small` + 3, `char`); `char`.join(`iter[str]`)
        ''.join(`iter[str]`); ''.join(sorted(`str`)); ''.join(reversed(`str`))
        `bytes`.decode('latin-1'); `bytes`.hex(); `Colour`.name; `Colour`.value; `Level`.name
        `Box`.label; NAMES[`index`]; NAMES.get(`int`, `str`); ALPHABET[`bound`:`bound`]
    """,
    "bytes": """
        `bytes` + `bytes`; `bytes` * `small`; `bytes`[`bound`:]; `bytes`[:`bound`:`step`]
        bytes($x % 256 for $x in `iter[int]`); bytes([`int`, `small`]); bytes(`small`)
        bytes(sorted(`bytes`)); `str`.encode(); (`int` % 65536).to_bytes(2, 'big')
        `bytes`.replace(`bytes`, `bytes`); `bytes`.upper(); `bytes`.strip()
        `bytes`.join(`iter[bytes]`)
    """,
}
