"""Pattern databases for groups of corners and of edges (Korf, 1997)."""

import functools
from collections.abc import Iterator
from typing import Any

import attrs

import searchkit as sk
from searchkit.toolkit import NO_ACTION, Arrangements
from searchkit_problems.cube.pieces import BITS, CORNERS, EDGES, Kind, turned
from searchkit_problems.cube.turns import Turns, inverse

Groups = tuple[tuple[Kind, int, int], ...]  # the kind, the first piece, and how many


@sk.derived_from("successors", "cost", "is_goal", "goal")
@attrs.frozen
class _Tables(sk.Heuristic):
    """The largest of its groups' distances. The 2×2×2 cube has only corners, and one is fixed."""

    name: str

    admissible = consistent = True

    def bind(self, problem: Any) -> sk.Heuristic:
        if not isinstance(turns := getattr(problem, "_turns", None), Turns):
            raise sk.InputError(f"this is for cubes, not for {type(problem).__name__}")
        groups = [group for group in _GROUPS[self.name] if turns.size == 3 or group[0] is CORNERS]
        return sk.maximum(*(_database(turns, *group) for group in groups))


_GROUPS: dict[str, Groups] = {
    "corners": ((CORNERS, 0, 7),),  # the eighth follows from the others
    "korf": ((CORNERS, 0, 7), (EDGES, 0, 6), (EDGES, 6, 6)),
    "small": ((CORNERS, 0, 4), (CORNERS, 4, 4), (EDGES, 0, 4), (EDGES, 4, 4), (EDGES, 8, 4)),
}
HEURISTICS = {name: _Tables(name) for name in _GROUPS}


@functools.cache
def _database(turns: Turns, kind: Kind, first: int, count: int) -> sk.Heuristic:
    places = len(kind.places) - (turns.size == 2)
    count = min(count, places - 1, places - first)
    group = Group(
        turns=turns,
        pairs=turns.edges if kind is EDGES else turns.corners,
        ranks=Arrangements(places, [count], BITS),
        word=int(kind is EDGES),
        first=first,
        sides=kind.sides,
        shift=kind.shift,
        mask=sum((1 << kind.shift) - 1 << BITS * piece for piece in range(count)),
    )
    name = f"cube-{turns.size}-{turns.metric}-{kind.noun}s-{first + 1}-{first + count}"
    return sk.PatternDatabase(group, group, name=name)


@sk.compilable(guard=False)
@attrs.frozen(eq=False, kw_only=True)
class Group(sk.Problem):
    """A state is the index of some pieces' places, and then a digit for how each is turned."""

    turns: Turns
    pairs: Any
    ranks: Arrangements
    word: int  # of a cube's state
    first: int
    sides: int
    shift: int
    mask: int  # the bits of the pieces' places

    @property
    def state_count(self) -> int:
        return int(self.ranks.lengths[0] * self.sides ** len(self.ranks.places))

    @property
    def goal(self) -> int:
        return self.project((CORNERS.solved, EDGES.solved))

    def project(self, cube: tuple[int, int]) -> int:
        return self.state_of(cube[self.word] >> BITS * self.first)

    def state_of(self, pieces: int) -> int:
        state = self.ranks.index(0, pieces & self.mask)
        for piece in range(len(self.ranks.places)):
            state = state * self.sides + ((pieces >> BITS * piece & 31) >> self.shift)
        return state

    def is_goal(self, state: int) -> bool:
        return False  # only its distances are wanted

    def successors(self, state: int) -> Iterator[tuple[int, int]]:
        pieces, count = 0, len(self.ranks.places)
        for _ in range(count):
            state, side = divmod(state, self.sides)
            pieces = pieces << BITS | side << self.shift
        pieces |= self.ranks.placement(0, state)
        for turn in self.turns.after(NO_ACTION):
            yield turn, self.state_of(turned(self.pairs, turn, pieces, count))

    def predecessors(self, state: int) -> Iterator[tuple[int, int]]:
        for turn, other in self.successors(state):
            yield inverse(turn), other
