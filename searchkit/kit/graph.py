"""A tree that also keeps the edges that are on no node's cheapest path."""

from collections.abc import Iterator

from searchkit.kit.parts import Setting
from searchkit.kit.tree import CLEARED, DEFERRED, Tree
from searchkit.model.costs import INFINITY, extended
from searchkit.model.node import NONE, Node
from searchkit.model.problem import Action, Cost, State
from searchkit.support.compilable import compilable, in_python


@compilable(guard=False)
class GraphTree(Tree):
    """A `Tree` that keeps every edge that it generates, and every goal that it is asked about.

    Its further methods are for Python to call, when the search has yielded or ended.
    """

    def __init__(self, setting: Setting) -> None:
        super().__init__(setting)
        engine, self._memory = setting.engine, setting.memory
        self.edges = engine.slots((engine.number, engine.g, 0), 1024)  # tail, cost, the one before
        self.last_edges, self.goals = engine.slots(0, 1024), engine.slots(0, 64)
        self.edge_count = self.known = self.goal_count = 0

    def is_goal(self, node: Node) -> bool:
        if not Tree.is_goal(self, node):
            return False
        if self.goal_count == len(self.goals):
            self._grow()
        self.goals[self.goal_count] = node.number
        self.goal_count += 1
        return True

    def _reach(self, parent: Node, action: Action, state: State, g: Cost, improves: bool) -> int:
        number = self._relax(parent, parent, action, state, g, improves)
        head = self.table.peek(state) if number == NONE else number
        if self.edge_count == len(self.edges):
            self._grow()
        cost = extended(self.zero, self.moves.problem.cost(parent.state, action, state))
        self.edges[self.edge_count] = parent.number, cost, self.last_edges[head]
        self.last_edges[head] = self.edge_count
        self.edge_count += 1
        return number

    def _announce(self, number: int) -> None:
        if number == self.known:
            if number == len(self.last_edges):
                self._grow()
            self.last_edges[number] = NONE
            self.known += 1

    def clear(self) -> None:
        Tree.clear(self)
        self.edge_count = self.known = self.goal_count = 0

    @in_python
    def _grow(self) -> None:
        counts = self.edge_count, self.known, self.goal_count
        for slots, used in zip((self.edges, self.last_edges, self.goals), counts, strict=True):
            if used == len(slots):
                slots.grow(used * 3 // 2, self._memory)

    def edges_into(self, number: int) -> Iterator[tuple[int, Cost]]:
        """The number of each edge's tail, and its cost. An edge may come more than once."""
        edge = self.last_edges[number] if number < self.known else NONE
        while edge != NONE:
            tail, cost, edge = self.edges[edge]
            yield tail, cost

    def goal_numbers(self) -> list[int]:
        """Those of the nodes at which `is_goal` was true."""
        return list(dict.fromkeys(self.goals.first(self.goal_count)))

    def horizon(self) -> Cost:
        """If h is admissible and nodes are reopened, every cheaper path has been expanded whole."""
        least = self.table.least_f(DEFERRED, 0, CLEARED)
        return INFINITY if least is None else least
