"""What a search keeps for itself: a value on each node, and figures for the result."""

from typing import Any, Generic, TypeVar

from searchkit.errors import InputError
from searchkit.kit.parts import Part, Setting
from searchkit.model.node import Node
from searchkit.model.problem import Cost
from searchkit.support.compilable import compilable, in_python

Value = TypeVar("Value", int, float, bool)


@compilable(guard=False)
class Values(Part, Generic[Value]):
    """`values[node]`, for the nodes of one tree. It is `Values[int]`, `[float]` or `[bool]`."""

    def __init__(self, setting: Setting, kind: type = float) -> None:
        self.zero, self._memory = kind(), setting.memory
        self.items = setting.engine.slots(self.zero, 256)
        self.used = self.wanted = 0

    @classmethod
    def make(cls, setting: Setting, name: str, *parameters: Any) -> Part:
        if parameters not in ((), (int,), (float,), (bool,)):
            raise InputError(f"{name} is Values[int], Values[float] or Values[bool]")
        return cls(setting, *parameters)

    def __getitem__(self, node: Node) -> Value:
        return self.items[node.number] if 0 <= node.number < self.used else self.zero  # type: ignore[no-any-return]

    def __setitem__(self, node: Node, value: Value) -> None:
        if node.number < 0:
            raise InputError("only a node that is stored can have a value")
        if node.number >= len(self.items):
            self.wanted = node.number
            self._grow()
        while self.used <= node.number:
            self.items[self.used] = self.zero
            self.used += 1
        self.items[node.number] = value

    def clear(self) -> None:
        """Set all to 0 again."""
        self.used = 0

    @in_python
    def _grow(self) -> None:
        self.items.grow(self.wanted + self.wanted // 2, self._memory)


@compilable(guard=False)
class Counter(Part):
    """A count of the search's own. It is in `stats.extra`, under the parameter's name."""

    def __init__(self, name: str) -> None:
        self._title, self.value = name, 0

    @classmethod
    def make(cls, setting: Setting, name: str, *parameters: Any) -> Part:
        return cls(name)

    def add(self, count: int = 1) -> None:
        self.value += count | 0  # a real is refused

    def report(self, counts: dict[str, Any], cost: Cost | None) -> None:
        counts["extra"][self._title] = counts["extra"].get(self._title, 0) + self.value


@compilable(guard=False)
class Gauge(Part):
    """A real of the search's own. Its last value is in `stats.extra`, as a `Counter`'s is."""

    def __init__(self, name: str) -> None:
        self._title, self.value = name, 0.0

    @classmethod
    def make(cls, setting: Setting, name: str, *parameters: Any) -> Part:
        return cls(name)

    def set(self, value: float) -> None:
        self.value = float(value)

    def report(self, counts: dict[str, Any], cost: Cost | None) -> None:
        counts["extra"][self._title] = self.value
