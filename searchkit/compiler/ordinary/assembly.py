"""Write one function of LLVM's assembly language, as text.

Every variable is a slot on the stack, which LLVM turns into registers. So blocks can be written in
any order, and no one has to know which of them comes before which.
"""

import contextlib
import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

WORD, REAL, WIDE = "i64", "double", "i128"


class Signature(NamedTuple):
    """A function that can fail gives a pair: its result, and an error's code or zero."""

    name: str
    parameters: tuple[str, ...]
    result: str
    can_fail: bool

    @property
    def returned(self) -> str:
        return f"{{{self.result}, i64}}" if self.can_fail else self.result

    @property
    def heading(self) -> str:
        given = "".join(f", {kind} %a{place}" for place, kind in enumerate(self.parameters))
        return f'{self.returned} @"{self.name}"(ptr noalias %context{given})'


class Block:
    """
    Attributes:
        reads: The slots that it reads before it writes them.
        ending: Its last instruction, with `{}` for each of the `targets`.
        is_reached: By one of the ways that have been written so far.
    """

    def __init__(self, name: str, is_reached: bool) -> None:
        self.name, self.ending, self.is_reached = name, "unreachable", is_reached
        self.lines: list[str] = []
        self.targets: list[Block] = []
        self.reads: set[str] = set()
        self.writes: set[str] = set()

    def end(self, ending: str, *targets: "Block") -> None:
        self.ending, self.targets = ending, list(targets)
        for target in targets:
            target.is_reached |= self.is_reached

    def __str__(self) -> str:
        ending = self.ending.format(*(f"label %{target.name}" for target in self.targets))
        return "\n  ".join([f"{self.name}:", *self.lines, ending])


class Assembly:
    """
    Attributes:
        error: The slot that holds an error's code on its way to a handler.
    """

    def __init__(self) -> None:
        self.slots: dict[str, str] = {}
        self.blocks: list[Block] = []
        self._numbers = itertools.count()
        self.current = self.block(is_reached=True)
        self.error = self.slot()

    def block(self, is_reached: bool = False) -> Block:
        self.blocks.append(Block(f"b{len(self.blocks)}", is_reached))
        return self.blocks[-1]

    def slot(self, kind: str = WORD) -> str:
        self.slots[name := f"%s{len(self.slots)}"] = kind
        return name

    def compute(self, instruction: str) -> str:
        self.current.lines.append(f"{(name := f'%r{next(self._numbers)}')} = {instruction}")
        return name

    def load(self, slot: str) -> str:
        if slot not in self.current.writes:
            self.current.reads.add(slot)
        return self.compute(f"load {self.slots[slot]}, ptr {slot}")

    def store(self, slot: str, operand: object) -> None:
        self.current.writes.add(slot)
        self.current.lines.append(f"store {self.slots[slot]} {operand}, ptr {slot}")

    def address(self, base: object, place: object) -> str:
        pointer = self.compute(f"inttoptr i64 {base} to ptr")
        return self.compute(f"getelementptr i64, ptr {pointer}, i64 {place}")

    def read(self, base: object, place: object) -> str:
        return self.compute(f"load i64, ptr {self.address(base, place)}, align 1")

    def write(self, base: object, place: object, operand: object) -> None:
        self.current.lines.append(f"store i64 {operand}, ptr {self.address(base, place)}, align 1")

    def end(self, ending: str, *targets: Block) -> None:
        """What is written next, unless another block is entered, is never reached."""
        self.current.end(ending, *targets)
        self.current = self.block()

    def jump(self, target: Block) -> None:
        self.end("br {}", target)

    def enter(self, block: Block) -> None:
        """Go on into this block."""
        self.current.end("br {}", block)
        self.current = block

    def leave_if(self, word: object, target: Block, is_rare: bool = False) -> None:
        self._leave(self.compute(f"icmp ne i64 {word}, 0"), target, is_rare)

    def leave_unless(self, word: object, target: Block, is_rare: bool = False) -> None:
        self._leave(self.compute(f"icmp eq i64 {word}, 0"), target, is_rare)

    def _leave(self, condition: str, target: Block, is_rare: bool) -> None:
        block, self.current = self.current, self.block()
        block.end(f"br i1 {condition}, {{}}, {{}}{', !prof !0' * is_rare}", target, self.current)

    @contextlib.contextmanager
    def aside(self, block: Block) -> Iterator[None]:
        """Meanwhile, write into another block."""
        before, self.current = self.current, block
        yield
        self.current = before

    @contextlib.contextmanager
    def inserting(self, block: Block) -> Iterator[None]:
        """Meanwhile, write between a block and the one that it jumps to."""
        onward = block.targets[0]
        with self.aside(block):
            yield
            self.jump(onward)

    def call(self, callee: Signature, operands: Sequence[object], failed: Block | None) -> str:
        pairs = zip(callee.parameters, operands, strict=True)
        given = "".join(f", {kind} {operand}" for kind, operand in pairs)
        found = self.compute(f'call {callee.returned} @"{callee.name}"(ptr %context{given})')
        if not callee.can_fail:
            return found
        assert failed is not None
        error = self.compute(f"extractvalue {callee.returned} {found}, 1")
        self.store(self.error, error)
        self.leave_if(error, failed, is_rare=True)
        return self.compute(f"extractvalue {callee.returned} {found}, 0")

    def give(self, signature: Signature, result: object, error: object = 0) -> None:
        kind = signature.returned
        if signature.can_fail:
            result = self.compute(f"insertvalue {kind} poison, {signature.result} {result}, 0")
            result = self.compute(f"insertvalue {kind} {result}, i64 {error}, 1")
        self.end(f"ret {kind} {result}".replace("{", "{{").replace("}", "}}"))

    def reached(self) -> list[Block]:
        found = dict.fromkeys(self.blocks[:1])
        waiting = list(found)
        while waiting:
            fresh = [each for each in waiting.pop().targets if each not in found]
            found |= dict.fromkeys(fresh)
            waiting += fresh
        return [block for block in self.blocks if block in found]

    def text(self, signature: Signature, linkage: str = "", attributes: str = "") -> str:
        slots = [f"  {name} = alloca {kind}" for name, kind in self.slots.items()]
        head = f"define {linkage} {signature.heading} nounwind {attributes} {{"
        return "\n".join([head, *slots, "  br label %b0", *map(str, self.reached()), "}"])


class Switch:
    """A block that goes on to one of several, by the number in a slot. Cases may come later."""

    def __init__(self, assembly: Assembly, slot: str) -> None:
        self.block = assembly.block()
        with assembly.aside(self.block):
            self._number = assembly.load(slot)

    def add(self, target: Block) -> int:
        """Give the case's number."""
        targets = self.block.targets
        targets.append(target)
        cases = " ".join(f"i64 {number}, {{}}" for number in range(1, len(targets)))
        self.block.ending = f"switch i64 {self._number}, {{}} [{cases}]"
        return len(targets) - 1


def live_at(starts: Iterable[Block], blocks: Sequence[Block]) -> set[str]:
    """The slots that some way through these blocks, from one of the starts, reads unwritten."""
    live = {block: set(block.reads) for block in blocks}
    has_grown = True
    while has_grown:
        has_grown = False
        for block in reversed(blocks):
            after = set().union(*(live.get(target, ()) for target in block.targets))
            if fresh := after - block.writes - live[block]:
                live[block] |= fresh
                has_grown = True
    return set().union(*(live[start] for start in starts))
