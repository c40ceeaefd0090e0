"""From the text of a domain and a problem to a `Lifted` task, through the `pddl` library."""

import functools
import re
import sys
from collections.abc import Iterator, Mapping
from itertools import accumulate
from typing import Any

import attrs

from searchkit import InputError
from searchkit.toolkit import brief, located, require
from searchkit_problems.planning.lifted import Atom, Condition, Lifted, Schema, written

MOST_NESTING = 100
_COST = ("total-cost",)
_REFUSED = {
    "or|imply": "disjunctive conditions",
    "forall|exists": "quantifiers",
    "when": "conditional effects",
    "oneof|probabilistic": "uncertain effects",
    ":derived|:axiom": "derived predicates",
    ":durative-action|:process|:event": "durative actions and processes",
    ":constraints|preference": "constraints and preferences",
    "assign|decrease|scale-up|scale-down|[<>]=?|[-+*/]": "numeric fluents",
    ":task|:method|:htn": "task hierarchies",
}
# The library wants these for what is supported here. What a file declares decides nothing.
_REQUIREMENTS = "(:requirements :typing :equality :action-costs :numeric-fluents)"


def lifted(domain_text: str, problem_text: str, places: tuple[str, str]) -> Lifted:
    with located(places[0]):
        domain = _parsed("domain", domain_text)
    with located(places[1]):
        problem = _parsed("problem", problem_text)
        if problem.domain_name != domain.name:
            raise InputError(f"it is for the domain {problem.domain_name}, not {domain.name}")
        names = _Names(domain, [*domain.constants, *problem.objects])
        facts, values = _initial(problem, names)
        with located("the goal"):
            goal = names.condition(problem.goal, {})
        metric = problem.metric
        if metric and (metric.optimization, str(metric.expression)) != ("minimize", "(total-cost)"):
            raise InputError("the only metric that is supported is (minimize (total-cost))")
    schemas = {}
    for action in sorted(domain.actions, key=lambda action: str(action.name)):
        with located(f"{places[0]}: action {action.name}"):
            if str(action.name) in schemas:
                raise InputError("it is defined twice")
            schema = _schema(action, names)
        schemas[schema.name] = schema if metric else attrs.evolve(schema, costs=(1,))
    return Lifted(schemas, facts, values, goal)


@functools.lru_cache(maxsize=4)  # making a parser is slow, and tasks share their domain
def _parsed(kind: str, text: str) -> Any:
    text = re.sub(";.*", "", text.lower())

    def line(place: int) -> str:
        return f"line {text.count(chr(10), 0, place) + 1}"

    if (
        max(accumulate(1 if b == "(" else -1 for b in re.findall("[()]", text + ")")))
        > MOST_NESTING
    ):
        raise InputError(f"its brackets are nested over the limit of {MOST_NESTING} deep")
    if not (head := re.match(rf"\s*\(\s*define\s*\(\s*{kind}\s[^()]*\)", text)):
        raise InputError(f"this is no PDDL {kind}: it must begin with (define ({kind} NAME)")
    for words, feature in _REFUSED.items():
        if found := re.search(rf"\(\s*({words})(?=[\s(])", text):
            raise InputError(f"{line(found.start())}: {feature} ({found[1]}) are not supported")
    rest = re.sub(
        r"\(\s*:requirements[^()]*\)", lambda m: "\n" * m[0].count("\n"), text[head.end() :]
    )
    text = head[0] + _REQUIREMENTS * (kind == "domain") + rest
    # The library cannot read an action that lacks one of its parts.
    text = re.sub(r"(\(\s*:action\s+[^\s()]+)(?=\s+:(?!parameters))", r"\1 :parameters ()", text)
    text = re.sub(
        r"(:parameters\s*\((?:[^()]|\([^()]*\))*\))(?=\s*:effect)", r"\1 :precondition ()", text
    )
    parser = getattr(require(f"pddl.parser.{kind}", "planning"), f"{kind.title()}Parser")()
    limit = getattr(sys, "tracebacklimit", None)
    try:
        return parser(text)
    except Exception as error:  # the library raises many kinds, assertions among them
        if getattr(error, "pos_in_stream", None) is None:
            raise InputError(str(error).partition("\n")[0] or "this is not valid PDDL") from None
        token = getattr(error, "token", None)
        what = "end of the file" if token == "" else brief(str(token or error.char))  # type: ignore[attr-defined]
        raise InputError(f"{line(error.pos_in_stream)}: unexpected {what}") from None  # type: ignore[attr-defined]
    finally:
        sys.tracebacklimit = limit


class _Names:
    """What the two files declare."""

    def __init__(self, domain: Any, objects: list[Any]) -> None:
        parents = {str(kind): str(parent or "object") for kind, parent in domain.types.items()}
        self.members: dict[str, set[str]] = {
            kind: set() for kind in ("object", *parents, *parents.values())
        }
        for each in objects:
            kind = str(each.type_tag or "object")
            if kind not in self.members:
                raise InputError(f"{each.name} has the unknown type {kind}")
            for _ in range(len(self.members)):
                self.members[kind].add(str(each.name))
                kind = parents.get(kind, "object")
        declared = [*domain.predicates, *domain.functions]
        self.arities = {str(each.name): len(each.terms) for each in declared} | {"=": 2}

    def atom(self, formula: Any, variables: Mapping[str, Any]) -> Atom:
        kind = type(formula).__name__
        if kind == "EqualTo" and hasattr(formula, "left"):
            atom = "=", str(formula.left), str(formula.right)
        elif kind in ("Predicate", "NumericFunction"):
            atom = str(formula.name), *map(str, formula.terms)  # type: ignore[assignment]
        else:
            feature = "numeric fluents" if kind == "EqualTo" else "negations of compound conditions"
            raise InputError(f"{feature} are not supported: {brief(str(formula))}")
        if self.arities.get(atom[0]) != len(atom) - 1:
            count = self.arities.get(atom[0])
            why = "is not declared" if count is None else f"takes {count} arguments"
            raise InputError(f"in {written(atom)}, {atom[0]} {why}")
        for term in atom[1:]:
            if term not in variables and term not in self.members["object"]:
                raise InputError(f"in {written(atom)}, {term} is not declared")
        return atom

    def condition(self, formula: Any, variables: Mapping[str, Any]) -> Condition:
        parts = list(_parts(formula))
        return Condition(
            tuple(self.atom(part, variables) for part in parts if not _is(part, "Not")),
            tuple(self.atom(part.argument, variables) for part in parts if _is(part, "Not")),
        )


def _is(formula: Any, kind: str) -> bool:
    return type(formula).__name__ == kind


def _parts(formula: Any) -> Iterator[Any]:
    """The members of nested conjunctions. The library reads "()" as an empty Or."""
    if _is(formula, "And") or _is(formula, "Or"):
        for operand in formula.operands:
            yield from _parts(operand)
    elif formula is not None:
        yield formula


def _initial(problem: Any, names: _Names) -> tuple[frozenset[Atom], dict[Atom, float]]:
    facts: set[Atom] = {("=", name, name) for name in names.members["object"]}
    values: dict[Atom, float] = {}
    for part in sorted(problem.init, key=str):
        if _is(part, "EqualTo"):
            function, value = names.atom(part.operands[0], {}), _number(part.operands[1])
            if values.setdefault(function, value) != value:
                raise InputError(f"{written(function)} is set twice")
        elif not _is(part, "Not"):
            facts.add(names.atom(part, {}))
    return frozenset(facts), values


def _number(given: Any) -> float:
    value: float = getattr(given, "value", given)
    if not 0 <= value <= 1e12:
        raise InputError(f"a cost is from 0 to 1e12, not {brief(value)}")
    return value


def _schema(action: Any, names: _Names) -> Schema:
    parameters = {}
    for variable in action.parameters:
        kinds = map(str, variable.type_tags or ["object"])
        parameters[str(variable)] = frozenset().union(*(names.members[kind] for kind in kinds))
    costs: list[float | Atom] = []
    adds, deletes = [], []
    for part in _parts(action.effect):
        if _is(part, "Increase"):
            counter, amount = part.operands
            is_function = _is(amount, "NumericFunction")
            costs.append(names.atom(amount, parameters) if is_function else _number(amount))
            if str(counter) != written(_COST) or costs[-1] == _COST:
                raise InputError(f"numeric fluents are not supported: {brief(str(part))}")
        elif _is(part, "Not"):
            deletes.append(names.atom(part.argument, parameters))
        else:
            adds.append(names.atom(part, parameters))
    if any(atom[0] == "=" for atom in adds + deletes):
        raise InputError("an effect cannot be an equality")
    precondition = names.condition(action.precondition, parameters)
    return Schema(str(action.name), parameters, precondition, (*adds,), (*deletes,), (*costs,))
