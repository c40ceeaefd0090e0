"""Write a random function by filling in templates. `random_methods` describes the notation."""

import ast
import functools
import itertools
import re
import textwrap
from typing import NamedTuple

from ordinary import random_types as types
from ordinary.random_containers import CONTAINER_EXPRESSIONS, GENERIC_EXPRESSIONS
from ordinary.random_scalars import SCALAR_EXPRESSIONS
from ordinary.random_statements import ASSIGNMENTS, CHANGES, COMPOUNDS, ERRORS, JUMPS

MOST_STATEMENTS = 8
HOLE = re.compile(r"(^ +)?`([^`]+)`", re.MULTILINE)
EXISTING = re.compile(r"`([@!])([^`]+)`")
DECLARATION = re.compile(r"(\w+): (.+?)(?=, \w+:|$)")


def split(table):
    return [text.strip() for text in re.split("[;\n]", table) if text.strip()]


def rules(tables):
    return [(types.parse(key), text) for key, table in tables.items() for text in split(table)]


GENERIC = rules(GENERIC_EXPRESSIONS)
SPECIFIC = rules(SCALAR_EXPRESSIONS | CONTAINER_EXPRESSIONS)
STATEMENTS = split(ASSIGNMENTS), split(CHANGES), COMPOUNDS.strip().split("\n\n")


@functools.cache
def templates(kind, generic):
    """The templates that give a type, each with what that makes of its type variables."""
    found = []
    for pattern, text in GENERIC if generic else SPECIFIC:
        if types.unify(pattern, kind, bound := {}):
            found.append((text, bound))
    return found


class Variable(NamedTuple):
    name: str
    kind: tuple
    own: bool = True  # of the innermost function, which may therefore assign to it


class Scope(NamedTuple):
    variables: tuple
    returned: tuple
    depth: int  # of expressions, still to go
    nesting: int = 2  # of statements, still to go
    in_loop: bool = False
    in_comprehension: bool = False  # where Python restricts `:=`

    def plus(self, variables):
        return self._replace(variables=(*self.variables, *variables))

    def places(self):
        return [place for v in self.variables for place in types.places(v.name, v.kind)]


class Writer:
    """Writes one function. `wide` is the share of its integers near the limits of a word."""

    def __init__(self, rng, wide):
        self.rng, self.wide = rng, wide
        self.names = (f"v{number}" for number in itertools.count())

    def function(self, name, kind):
        """Most functions return their variables, so that a wrong step shows in the result."""
        rng = self.rng
        shows_variables = rng.random() < 0.75
        returned = types.NONE if shows_variables else types.random_type(rng, 2)
        scope = Scope((Variable("state", kind),), returned, depth=rng.choice([1, 2, 2, 3]))
        body = []
        for _ in range(rng.randrange(6 if shows_variables else 3)):
            text, after = self.statement(scope)
            if len(body) + len(statements := ast.parse(text).body) < MOST_STATEMENTS:
                body, scope = body + statements, after
        if shows_variables:
            shown = [types.frozen(v.name, v.kind) for v in scope.variables if v.kind[0] != "fn"]
            result = ", ".join([*shown[1:], self.expression(self.pick("T", scope), scope, 0)])
        else:
            result = self.expression(returned, scope._replace(depth=3), 0)
        tree = ast.parse(f"def {name}(state): return {result}")
        tree.body[0].body[:0] = body
        return ast.unparse(tree)

    def pick(self, variable, scope):
        """A type for a type variable: most often one that is at hand."""
        at_hand = [part for _, kind in scope.places() for part in types.parts(kind)]
        at_hand = [kind for kind in at_hand if types.fits(variable, kind) and kind != types.NONE]
        if at_hand and self.rng.random() < 0.7:
            return self.rng.choice(at_hand)
        if variable == "E" and self.rng.random() < 0.3:
            return ("list", types.random_type(self.rng, 0))
        return types.random_type(self.rng, 1, variable)

    def atom(self, kind, scope, variables=0.8):
        kinds = [kind]
        if kind[0] == "iter":
            kinds = [("seq", kind[1]), ("list", kind[1])]
        places = scope.places()
        views = (view for place in places for view in types.views(*place))
        found = [source for source, held in places if held in kinds]
        found = found or [source for source, held in views if held == kind]
        if found and self.rng.random() < variables:
            return self.rng.choice(found)
        return types.literal(self.rng, kind, self.wide, lambda part: self.atom(part, scope, 0.4))

    def expression(self, kind, scope, atoms=0.2):
        if kind[0] in types.ROLES:
            atoms = 0.65
        elif kind[0] in ("fn", "iter"):  # their literals test little, so they may go deeper
            scope = scope._replace(depth=max(scope.depth, 1))
            atoms = 0.1 if kind[0] == "fn" else 0.35
        if scope.depth <= 0 or self.rng.random() < atoms:
            return self.atom(kind, scope)
        generic = self.rng.random() < 0.2 and templates(kind, True)
        choices = generic or templates(kind, False)
        if not choices:
            return self.atom(kind, scope)
        text, bound = self.rng.choice(choices)
        filling = Filling(self, text, bound)
        if (":=" in text and scope.in_comprehension) or filling.find_variables(scope):
            return self.expression(kind, scope, atoms)
        return filling.fill(scope._replace(depth=scope.depth - 1))

    def statement(self, scope):
        """A statement, after those that make the variables it needs, and the scope after it."""
        weights = 3 if scope.nesting == 2 else 1, 4, 2 * scope.nesting, 2 * scope.in_loop
        [choices] = self.rng.choices([*STATEMENTS, JUMPS], weights)
        filling = Filling(self, self.rng.choice(choices), {})
        lines = []
        for hole, kind in filling.find_variables(scope):
            name = filling.existing[hole] = next(self.names)
            lines.append(f"{name} = {self.expression(kind, scope)}")
            scope = scope.plus([Variable(name, kind)])
        lines.append(filling.fill(scope))
        return "\n".join(lines), scope.plus(filling.made)

    def block(self, scope, returns=False):
        scope = scope._replace(
            nesting=scope.nesting - 1, depth=min(scope.depth, 2), in_comprehension=False
        )
        lines = []
        for _ in range(self.rng.choice([1, 1, 1, 2])):
            text, scope = self.statement(scope)
            lines.append(text)
        if returns:
            lines.append(f"return {self.expression(scope.returned, scope)}")
        return "\n".join(lines)


class Filling:
    """One use of a template: what its type variables, names and variables stand for."""

    def __init__(self, writer, text, bound):
        self.writer, self.text, self.bound = writer, text, dict(bound)
        self.names, self.existing, self.made = {}, {}, []

    def name(self, letter):
        if letter not in self.names:
            self.names[letter] = next(self.writer.names)
        return self.names[letter]

    def resolve(self, pattern, scope):
        name, *parameters = pattern
        if name not in types.VARIABLES:
            return (name, *(self.resolve(parameter, scope) for parameter in parameters))
        if name not in self.bound:
            self.bound[name] = self.writer.pick(name, scope)
        return self.bound[name]

    def declare(self, text, scope):
        return [
            Variable(self.name(letter), self.resolve(types.parse(pattern), scope))
            for letter, pattern in DECLARATION.findall(text)
        ]

    def find_variables(self, scope):
        """Choose variables for the `@` and `!` holes. Return (hole, type) where there is none."""
        missing = []
        for mark, text in dict.fromkeys(EXISTING.findall(self.text)):
            pattern = types.parse(text)
            found = [
                variable
                for variable in scope.variables
                if (variable.own or mark == "@")
                and types.unify(pattern, variable.kind, dict(self.bound))
            ]
            if found:
                variable = self.writer.rng.choice(found)
                types.unify(pattern, variable.kind, self.bound)
                self.existing[mark + text] = variable.name
            else:
                missing.append((mark + text, self.resolve(pattern, scope)))
        return missing

    def fill(self, scope):
        def replace(match):
            return textwrap.indent(self.hole(match[2], scope), match[1] or "")

        if " for " in self.text:
            scope = scope._replace(in_comprehension=True)
        text = re.sub(r"\$(\w)", lambda match: self.name(match[1]), self.text)
        return HOLE.sub(replace, text)

    def hole(self, text, scope):
        writer = self.writer
        text, _, declarations = text.partition(" with ")
        variables = self.declare(declarations, scope)
        match text.split(" ", 1):
            case _ if text in self.existing:
                return self.existing[text]
            case "new", declaration:
                self.made += self.declare(declaration, scope)
                return self.made[-1].name
            case ["errors"]:
                return writer.rng.choice(ERRORS)
            case ["block"]:
                return writer.block(scope.plus(variables))
            case ["loop"]:
                return writer.block(scope.plus(variables)._replace(in_loop=True))
            case "body", pattern:
                inner = scope._replace(
                    variables=[variable._replace(own=False) for variable in scope.variables],
                    returned=self.resolve(types.parse(pattern), scope),
                    in_loop=False,
                )
                return writer.block(inner.plus(variables), returns=True)
            case ["returned"]:
                return writer.expression(scope.returned, scope)
        kind = self.resolve(types.parse(text.removeprefix("=")), scope)
        write = writer.atom if text.startswith("=") else writer.expression
        return f"({write(kind, scope.plus(variables))})"
