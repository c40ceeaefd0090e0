"""Templates of expressions that give containers and records, or anything at all.

A set is iterated only through `sorted`, or in a fold that no order can change. What is evaluated
for each of its members must neither raise nor have an effect, so it has only `=` holes.
"""

GENERIC_EXPRESSIONS = {
    "E": """
        `E` if `bool` else `E`; `E` if `T` else `E`; `E` or `E`; `E` and `E`
        `list[E]`[`index`]; `@list[E]`[`int` % len(`@list[E]`)]; `@list[E]`.pop()
        `dict[T, E]`.get(`T`, `E`); `@dict[T, E]`[`T`]; `@dict[T, E]`.setdefault(`T`, `E`)
        `@dict[T, E]`.pop(`T`, `E`); next(iter(`iter[E]`), `E`)
        `E with x: T` if ($x := `T`) else `E with x: T`
    """,
    "T": """
        `seq[T]`[`index`]; `@seq[T]`[`int` % len(`@seq[T]`)]; `pair[T, U]`[0]; `pair[U, T]`[-1]
        `triple[U, T, V]`[1]; (`T`, `T`)[`bool`]; `opt[T]` or `T`; `fn[U, T]`(`U`)
        `@fn[U, T]`(`U`); `T` if ($x := `opt[T]`) is None else $x
        `T with x: U` if ($x := `opt[U]`) is not None else `T`
        next((`T with x: U` for $x in `iter[U]` if `bool with x: U`), `T`)
        min(`iter[T]`, key=`fn[T, O]`, default=`T`); max(`iter[T]`, key=`fn[T, O]`)
        max(`T`, `T`, key=`fn[T, O]`); min(`@dict[T, O]`, key=`@dict[T, O]`.get)
        (lambda $x, $y=`U`: `T with x: V, y: U`)(`V`)
        functools.reduce(lambda $x, $y: `T with x: T, y: U`, `seq[U]`[:3], `T`)
    """,
    "O": """
        min(`O`, `O`); max(`O`, `O`, `O`); min(`iter[O]`); max(`iter[O]`, default=`O`)
        min(`frozen[O]`, default=`O`); max(`set[O]`)
    """,
}

CONTAINER_EXPRESSIONS = {
    "Colour": """
        Colour('rgb'[`index`]); Colour(`char`); Colour[`Colour`.name]; list(Colour)[`index`]
        `Token`.colour
    """,
    "Level": "Level(`int` % 2); Level(`small`); Level[`Level`.name]; tuple(Level)[`index`]",
    "Point": """
        Point(`int`, `int`); Point(y=`int`, x=`int`); Point(*`pair[int, int]`); `Box`.corner
        `Point`._replace(x=`int`); `Point`._replace(y=`int`, x=`int`)
    """,
    "Box": """
        Box(`Point`, `str`); Box(`Point`, items=`seq[int]`, label=`str`); `Box`.moved(`int`)
        `Box`.moved(dy=`int`, dx=`int`); dataclasses.replace(`Box`, label=`str`)
        dataclasses.replace(`Box`, items=`seq[int]`, corner=`Point`)
    """,
    "Token": """
        Token(`Colour`, `float`); Token(`Colour`, weight=`float`, owner=`opt[int]`)
        attrs.evolve(`Token`, owner=`opt[int]`); attrs.evolve(`Token`, colour=`Colour`)
        attrs.evolve(`Token`, weight=`float`, owner=None)
    """,
    "opt[T]": """
        `T`; `T` if `bool` else None; `dict[U, T]`.get(`U`); next(iter(`iter[T]`), None)
        max(`iter[T]`, key=`fn[T, O]`, default=None)
    """,
    "opt[int]": "`Token`.owner; PRICES.get(`str`)",
    "pair[T, U]": "(`T`, `U`); (`T`, `U`); `pair[U, T]`[::-1]; `triple[T, U, V]`[:2]",
    "pair[int, int]": "divmod(`int`, `divisor`); STEPS[`index`]; tuple(`Point`)",
    "triple[T, U, V]": "(`T`, `U`, `V`); (*`pair[T, U]`, `V`); (`T`,) + `pair[U, V]`",
    "triple[str, str, str]": "`str`.partition(`char`); `str`.rpartition(`char`)",
    "seq[T]": """
        tuple(`iter[T]`); tuple(`iter[T]`); tuple(`list[T]`); `seq[T]` + `seq[T]`
        `seq[T]` + (`T`,); (`T`, *`iter[T]`); (*`seq[T]`, `T`, *`list[T]`); `seq[T]` * `small`
        `seq[T]`[`bound`:]; `seq[T]`[:`bound`]; `seq[T]`[`bound`:`bound`]; `seq[T]`[::`step`]
        `seq[T]`[`bound`:`bound`:`step`]; put(`seq[T]`, `small`, `T`); sum(`iter[seq[T]]`, ())
        tuple(`T with x: U` for $x in `iter[U]`)
    """,
    "seq[int]": "`Box`.items; tuple(`bytes`); tuple(ROWS[`index`])",
    "frozen[T]": """
        frozenset(`iter[T]`); frozenset(`set[T]`); `frozen[T]` | {`T`}; `frozen[T]` - {`T`}
        `frozen[T]` | `frozen[T]`; `frozen[T]` & `set[T]`; `frozen[T]` ^ `frozen[T]`
        `frozen[T]` - `frozen[T]`; `frozen[T]`.union(`iter[T]`, `set[T]`)
        `frozen[T]`.difference(`iter[T]`); `frozen[T]`.intersection(`seq[T]`)
        `frozen[T]`.symmetric_difference(`list[T]`)
        frozenset($x for $x in `frozen[T]` if $x != `=T`)
    """,
    "frozen[int]": "frozenset($x // 2 + `=int` for $x in `frozen[int]`)",
    "set[T]": """
        set(`iter[T]`); set(`frozen[T]`); {`T`, `T`}; {*`frozen[T]`, `T`}; `set[T]`.copy()
        {`T with x: U` for $x in `iter[U]`}; {$x for $x in `set[T]` if $x}
        `set[T]` | `frozen[T]`; `set[T]` & `set[T]`; `set[T]` - `set[T]`; `set[T]` ^ {`T`}
        set(`dict[T, E]`); `dict[T, E]`.keys() - `set[T]`; set().union(*`seq[frozen[T]]`)
    """,
    "set[int]": "{$x for $x, _ in `frozen[pair[int, U]]`}; {$x.y for $x in `frozen[Point]`}",
    "set[str]": "set(`str`); VOWELS & set(`str`); {$x.lower() for $x in `frozen[str]`}",
    "list[E]": """
        list(`iter[E]`); [`E`, `E`]; [`E`] * `small`; `list[E]` + `list[E]`; `list[E]`.copy()
        [*`iter[E]`, `E`]; `list[E]`[:]; `list[E]`[`bound`:`bound`]; `list[E]`[`bound`::`step`]
        [`E with x: T` for $x in `iter[T]`]; [$x for $x in `iter[E]` if `bool with x: E`]
        [`E with x: T, y: U` for $x in `iter[T]` for $y in `iter[U] with x: T`]
        [`E with x: T, y: U` for $x, $y in `iter[pair[T, U]]` if `bool with x: T, y: U`]
        [$y for $x in `iter[T]` if ($y := `E with x: T`)]
    """,
    "list[T]": """
        sorted(`iter[T]`, key=`fn[T, O]`); sorted(`iter[T]`, key=`fn[T, O]`, reverse=`bool`)
    """,
    "list[O]": "sorted(`iter[O]`); sorted(`frozen[O]`); sorted(`set[O]`, reverse=True)",
    "list[str]": """
        `str`.split(); `str`.split(`char`); `str`.rsplit(`char`, 1); `str`.splitlines()
        list(`str`); sorted(`iter[str]`, key=len)
    """,
    "list[int]": "PRIMES[`bound`:]; COUNTS[:`bound`].tolist(); sorted(`iter[int]`, key=abs)",
    "list[bytes]": "`bytes`.split(); `bytes`.split(b'a')",
    "dict[T, E]": """
        {`T`: `E`, `T`: `E`}; {`T with x: U`: `E with x: U` for $x in `iter[U]`}
        {$x: $y for $x, $y in `dict[T, E]`.items() if `bool with x: T, y: E`}
        dict(zip(`iter[T]`, `iter[E]`)); dict.fromkeys(`iter[T]`, `E`); `dict[T, E]`.copy()
        dict(`dict[T, E]`); `dict[T, E]` | `dict[T, E]`; {**`dict[T, E]`, `T`: `E`}
    """,
    "dict[T, U]": """
        dict(list(`iter[pair[T, U]]`)); {$y: $x for $x, $y in `dict[U, T]`.items()}
    """,
    "dict[str, int]": "dict(PRICES); dict(a=`int`, b=`int`)",
    "fn[T, U]": "lambda $x: `U with x: T`",
    "iter[E]": """
        `list[E]`; reversed(`list[E]`); `dict[T, E]`.values(); (`E with x: T` for $x in `iter[T]`)
        (`E with x: T` for $x in `iter[T]` if `bool with x: T`); filter(None, `iter[E]`)
        itertools.chain(`iter[E]`, `iter[E]`); itertools.repeat(`E`, `small`)
        itertools.islice(`iter[E]`, `small`); itertools.islice(`iter[E]`, `small`, None, 2)
    """,
    "iter[T]": """
        `seq[T]`; `seq[T]`; reversed(`seq[T]`); iter(`seq[T]`); `dict[T, E]`; `dict[T, E]`.keys()
        map(`fn[U, T]`, `iter[U]`); filter(`fn[T, bool]`, `iter[T]`)
        map(lambda $x, $y: `T with x: U, y: V`, `iter[U]`, `iter[V]`)
        itertools.chain.from_iterable(`iter[seq[T]]`); itertools.compress(`iter[T]`, `iter[bool]`)
        itertools.takewhile(`fn[T, bool]`, `iter[T]`); itertools.dropwhile(`fn[T, U]`, `iter[T]`)
        itertools.filterfalse(`fn[T, bool]`, `iter[T]`)
        itertools.islice(itertools.cycle(`seq[T]`), `small`)
        itertools.starmap(lambda $x, $y: `T with x: U, y: V`, `iter[pair[U, V]]`)
        ($x for $x, _ in itertools.groupby(`iter[T]`))
    """,
    "iter[O]": "sorted(`frozen[O]`); itertools.accumulate(`iter[O]`, max)",
    "iter[int]": """
        range(`small`); range(`small`, 6); range(clamp(`bound`), clamp(`bound`), `step`)
        range(len(`seq[T]`)); reversed(range(`small`)); `bytes`; `Point`; PRIMES; ROWS[`index`]
        map(ord, `str`); map(len, `iter[str]`); map(abs, `iter[int]`); map(int, GRID[`index`])
        itertools.accumulate(`iter[int]`); itertools.accumulate(`iter[int]`, initial=`int`)
        itertools.islice(itertools.count(`int`, `step`), `small`); PRICES.values()
        (len(list($x)) for _, $x in itertools.groupby(`iter[T]`, key=`fn[T, U]`))
    """,
    "iter[float]": "map(float, WEIGHTS); (float($x) for $x in HEIGHTS[:`small`, `index`])",
    "iter[str]": "`str`; `str`; reversed(`str`); map(str, `iter[int]`); PRICES; sorted(VOWELS)",
    "iter[Colour]": "Colour",
    "iter[Level]": "Level; reversed(Level)",
    "iter[Point]": "neighbours(`Point`); neighbours(`Point`, reach=`int`)",
    "iter[pair[T, U]]": """
        zip(`iter[T]`, `iter[U]`); zip(`seq[T]`, `iter[U]`); `dict[T, U]`.items()
        itertools.product(`iter[T]`, `iter[U]`)
    """,
    "iter[pair[T, T]]": """
        itertools.pairwise(`iter[T]`); itertools.combinations(`iter[T]`, 2)
        itertools.permutations(`seq[T]`[:4], 2); itertools.product(`seq[T]`[:3], repeat=2)
        itertools.combinations_with_replacement(`seq[T]`[:3], 2)
        itertools.zip_longest(`iter[T]`, `iter[T]`, fillvalue=`T`)
    """,
    "iter[pair[int, T]]": "enumerate(`iter[T]`); enumerate(`iter[T]`, start=`int`)",
    "iter[pair[int, int]]": "STEPS; sorted(WALLS)",
    "iter[triple[T, U, V]]": "zip(`iter[T]`, `iter[U]`, `iter[V]`)",
    "iter[seq[T]]": """
        itertools.combinations(`seq[T]`[:5], `small`); itertools.permutations(`seq[T]`[:3])
        zip(*`seq[seq[T]]`); itertools.product(`seq[T]`[:2], repeat=`small`)
    """,
}
