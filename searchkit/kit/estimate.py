"""A further heuristic, beside the one that gives each node its h."""

from typing import Any

from searchkit.kit.parts import Part, Setting
from searchkit.model.binding import Zero, bind
from searchkit.model.costs import checked
from searchkit.model.node import Node
from searchkit.model.problem import Problem
from searchkit.support.compilable import compilable


@compilable(guard=False)
class Estimate(Part):
    """The heuristic that the caller gives, in any form, as the option of this parameter's name.

    The kit proves nothing by it, so it may overestimate.

    Attributes:
        is_given: Otherwise it is each node's h.
    """

    takes_option = True

    def __init__(self, evaluator: Any) -> None:
        self.is_given = evaluator is not None
        self.evaluator = evaluator if self.is_given else Zero()

    @classmethod
    def prepared(cls, option: Any, problem: Problem) -> Any:
        return bind(option, problem).evaluator

    @classmethod
    def make(cls, setting: Setting, name: str, *parameters: Any) -> Part:
        return cls(setting.task.extras.get(name))

    def of(self, node: Node) -> float:
        """The estimate for a node's state. Each call evaluates it anew."""
        if self.is_given:
            return float(checked(self.evaluator.begin(node.state)[0]))
        return float(node.h)
