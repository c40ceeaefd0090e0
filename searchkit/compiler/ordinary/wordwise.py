"""Compile the runtime, which is written in Python's syntax and means what it would in C.

A variable is a 64-bit word, a `float` or a `Wide`, by its annotation or its first value. Integers
wrap, `//` and `%` are for numbers that are not negative, and `a[n]` is the word at the address
`a + 8 * n`. `and`, `or` and comparisons give 0 or 1. `raise` gives an error's code to the caller.
"""

import ast
import functools
import linecache
import struct
from typing import Any, NamedTuple

from searchkit.compiler.ordinary.assembly import REAL, WIDE, WORD, Assembly, Block, Signature
from searchkit.compiler.ordinary.runtime.machine import ERRORS

_KINDS = {"float": REAL, "Wide": WIDE}
_WHOLE = {
    ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.FloorDiv: "udiv", ast.Mod: "urem",
    ast.LShift: "shl", ast.RShift: "ashr", ast.BitAnd: "and", ast.BitOr: "or", ast.BitXor: "xor",
    ast.Eq: "icmp eq", ast.NotEq: "icmp ne", ast.Lt: "icmp slt", ast.LtE: "icmp sle",
    ast.Gt: "icmp sgt", ast.GtE: "icmp sge",
}  # fmt: skip
_REAL = {
    ast.Add: "fadd", ast.Sub: "fsub", ast.Mult: "fmul", ast.Div: "fdiv",
    ast.Eq: "fcmp oeq", ast.NotEq: "fcmp une", ast.Lt: "fcmp olt", ast.LtE: "fcmp ole",
    ast.Gt: "fcmp ogt", ast.GtE: "fcmp oge",
}  # fmt: skip


class Routine:
    """A function of the runtime, compiled.

    Attributes:
        annotations: Of its parameters and then of its result, as they are written.
        declarations: Of the outside functions that it calls.
    """

    def __init__(self, function: Any) -> None:
        self.definition = _definitions(function.__code__.co_filename)[function.__name__]
        written = [
            *(each.annotation for each in self.definition.args.args),
            self.definition.returns,
        ]
        self.annotations = [ast.unparse(each) for each in written if each]
        *parameters, result = [_KINDS.get(name, WORD) for name in self.annotations]
        name = f"searchkit.{function.__module__.rpartition('.')[2]}.{function.__name__}"
        self.signature = Signature(name, tuple(parameters), result, can_fail=True)
        self.is_inline = hasattr(function, "is_inline")
        self.declarations: tuple[str, ...] = getattr(function, "declarations", ())
        self.callees: dict[Routine, None] = {}
        self.text, self.is_recursive = "", False


_routines: dict[Any, Routine] = {}


def routine_of(function: Any) -> Routine:
    if function in _routines:
        _routines[function].is_recursive |= not _routines[function].text
        return _routines[function]
    made = _routines[function] = Routine(function)
    try:
        if hasattr(function, "instructions"):
            made.signature = made.signature._replace(can_fail=getattr(function, "can_fail", False))
            heading = f"define internal {made.signature.heading} nounwind alwaysinline"
            made.text = f"{heading} {{\n{function.instructions}\n}}"
        else:
            made.text = _Writer(made, function.__globals__).text()
    except BaseException:  # such as Ctrl-C; its callees may already refer to it
        _routines.clear()
        raise
    return made


@functools.cache
def _definitions(file: str) -> dict[str, ast.FunctionDef]:
    tree = ast.parse("".join(linecache.getlines(file)))
    return {node.name: node for node in tree.body if isinstance(node, ast.FunctionDef)}


class _Operand(NamedTuple):
    text: object  # a register's name, or a constant
    kind: str = WORD

    def as_kind(self, kind: str) -> object:
        if isinstance(self.text, str):
            assert kind == self.kind, f"{self} is no {kind}"
            return self.text
        if kind == REAL:
            return f"0x{struct.pack('>d', self.text).hex()}"
        number: Any = self.text
        return int(number) if kind == WIDE else (number + 2**63) % 2**64 - 2**63


class _Writer:
    def __init__(self, routine: Routine, scope: dict[str, Any]) -> None:
        self.routine, self.scope, self.code = routine, scope, Assembly()
        self.variables: dict[str, str] = {}
        self.loops: list[tuple[Block, Block]] = []
        self.returned, self.failed = self.code.block(), self.code.block()
        self.result = self.code.slot(routine.signature.result)

    def text(self) -> str:
        code, routine = self.code, self.routine
        for place, each in enumerate(routine.definition.args.args):
            self.assign(
                ast.Name(each.arg), _Operand(f"%a{place}", routine.signature.parameters[place])
            )
        self.run(routine.definition.body)
        code.enter(self.returned)
        can_fail = routine.is_recursive or self.failed in code.reached()
        signature = routine.signature = routine.signature._replace(can_fail=can_fail)
        code.give(signature, code.load(self.result))
        code.current = self.failed
        code.give(signature, "undef", code.load(code.error))
        return code.text(signature, "internal", "alwaysinline" if routine.is_inline else "noinline")

    def run(self, statements: list[ast.stmt]) -> None:
        for statement in statements:
            self.execute(statement)

    def execute(self, statement: ast.stmt) -> None:
        code = self.code
        match statement:
            case ast.Expr(value=ast.Constant()):
                pass
            case ast.Expr(value):
                self.value(value)
            case ast.Assign(targets=[ast.Tuple(targets)], value=ast.Tuple(values)):
                for target, found in zip(targets, list(map(self.value, values)), strict=True):
                    self.assign(target, found)
            case ast.Assign(targets, value):
                found = self.value(value)
                for target in targets:
                    self.assign(target, found)
            case ast.AnnAssign(target, _, ast.expr() as value):
                self.assign(target, self.value(value))
            case ast.AugAssign(target, operator, value):
                self.assign(target, self.value(ast.BinOp(target, operator, value)))
            case ast.Return(value):
                if value:
                    code.store(self.result, self.value(value).as_kind(code.slots[self.result]))
                code.jump(self.returned)
            case ast.Raise(exc=ast.expr() as error):
                code.store(code.error, ERRORS.index(self.named(error)))
                code.jump(self.failed)
            case ast.If(test, body, orelse):
                otherwise, end = code.block(), code.block()
                code.leave_unless(self.word(test), otherwise)
                self.run(body)
                code.jump(end)
                code.current = otherwise
                self.run(orelse)
                code.enter(end)
            case ast.While(test, body):
                self.loop(test, body, [])
            case ast.For(ast.Name(name) as target, ast.Call(args=bounds), body):
                first, limit = [ast.Constant(0), *bounds][-2:]
                self.assign(ast.Name(f"end of {name}"), self.value(limit))
                self.assign(target, self.value(first))
                test = ast.Compare(target, [ast.Lt()], [ast.Name(f"end of {name}")])
                self.loop(test, body, [ast.AugAssign(target, ast.Add(), ast.Constant(1))])
            case ast.Break() | ast.Continue():
                code.jump(self.loops[-1][isinstance(statement, ast.Break)])
            case ast.Try(body, [ast.ExceptHandler(name=name, body=handler)]):
                outer, self.failed, end = self.failed, code.block(), code.block()
                self.run(body)
                code.jump(end)
                code.current, self.failed = self.failed, outer
                self.assign(ast.Name(name or "_"), _Operand(code.load(code.error)))
                self.run(handler)
                code.enter(end)
            case _:
                raise NotImplementedError(ast.unparse(statement))

    def loop(self, test: ast.expr, body: list[ast.stmt], step: list[ast.stmt]) -> None:
        code = self.code
        head, onward, end = code.block(), code.block(), code.block()
        code.enter(head)
        code.leave_unless(self.word(test), end)
        self.loops.append((onward, end))
        self.run(body)
        self.loops.pop()
        code.enter(onward)
        self.run(step)
        code.jump(head)
        code.current = end

    def assign(self, target: ast.expr, value: _Operand) -> None:
        if isinstance(target, ast.Subscript):
            self.code.write(self.word(target.value), self.word(target.slice), value.as_kind(WORD))
            return
        assert isinstance(target, ast.Name)
        if target.id not in self.variables:
            self.variables[target.id] = self.code.slot(value.kind)
        slot = self.variables[target.id]
        self.code.store(slot, value.as_kind(self.code.slots[slot]))

    def named(self, node: ast.expr) -> Any:
        return eval(ast.unparse(node), self.scope)

    def word(self, node: ast.expr) -> object:
        return self.value(node).as_kind(WORD)

    def value(self, node: ast.expr) -> _Operand:
        code = self.code
        match node:
            case ast.Name(name) if name in self.variables:
                return _Operand(code.load(self.variables[name]), code.slots[self.variables[name]])
            case ast.Name(name):
                return _constant(self.scope[name])
            case ast.Constant() | ast.UnaryOp(ast.USub(), ast.Constant()):
                return _constant(ast.literal_eval(node))
            case ast.Attribute():
                return _constant(self.named(node))
            case ast.NamedExpr(target, value):
                self.assign(target, found := self.value(value))
                return found
            case ast.Subscript(base, place):
                return _Operand(code.read(self.word(base), self.word(place)))
            case ast.BinOp(left, operator, right):
                return self.operate(operator, self.value(left), self.value(right))
            case ast.UnaryOp(ast.Not(), operand):
                return self.operate(ast.Eq(), self.value(operand), _Operand(0))
            case ast.UnaryOp(ast.USub(), operand):
                return self.operate(ast.Mult(), self.value(operand), _Operand(-1))
            case ast.UnaryOp(ast.Invert(), operand):
                return self.operate(ast.BitXor(), self.value(operand), _Operand(-1))
            case ast.Compare(left, [ast.In() | ast.NotIn() as operator], [ast.Tuple(choices)]):
                one, found = self.value(left), _Operand(0)
                for choice in choices:
                    is_it = self.operate(ast.Eq(), one, self.value(choice))
                    found = self.operate(ast.BitOr(), is_it, found)
                return self.operate(ast.Eq(), found, _Operand(isinstance(operator, ast.In)))
            case ast.Compare(left, operators, rights):
                operands, found = list(map(self.value, [left, *rights])), _Operand(1)
                for comparison, *pair in zip(operators, operands, operands[1:], strict=False):
                    found = self.operate(ast.BitAnd(), self.operate(comparison, *pair), found)
                return found
            case ast.BoolOp(connective, [first, *others]):
                rest = ast.BoolOp(connective, others) if others[1:] else others[0]
                rest = ast.Compare(rest, [ast.NotEq()], [ast.Constant(0)])
                if isinstance(connective, ast.And):
                    return self.value(ast.IfExp(first, rest, ast.Constant(0)))
                return self.value(ast.IfExp(first, ast.Constant(1), rest))
            case ast.IfExp(test, then, otherwise):
                chosen = ast.Name(f"choice {len(code.blocks)}")
                self.execute(ast.If(test, [_set(chosen, then)], [_set(chosen, otherwise)]))
                return self.value(chosen)
            case ast.Call(function, arguments):
                callee = routine_of(self.named(function))
                self.routine.callees[callee] = None
                pairs = zip(map(self.value, arguments), callee.signature.parameters, strict=True)
                operands_ = [operand.as_kind(kind) for operand, kind in pairs]
                result = code.call(callee.signature, operands_, self.failed)
                return _Operand(result, callee.signature.result)
        raise NotImplementedError(ast.unparse(node))

    def operate(self, operator: ast.AST, left: _Operand, right: _Operand) -> _Operand:
        kind = left.kind if isinstance(left.text, str) else right.kind
        name = (_REAL if kind == REAL else _WHOLE)[type(operator)]
        found = self.code.compute(f"{name} {kind} {left.as_kind(kind)}, {right.as_kind(kind)}")
        if isinstance(operator, ast.cmpop):
            return _Operand(self.code.compute(f"zext i1 {found} to i64"))
        return _Operand(found, kind)


def _constant(number: Any) -> _Operand:
    return _Operand(number, REAL if isinstance(number, float) else WORD)


def _set(target: ast.Name, value: ast.expr) -> ast.stmt:
    return ast.Assign([target], value)
