"""A problem whose states stand for those of another."""

from collections.abc import Sequence

from searchkit.errors import InputError
from searchkit.model.problem import Problem, State
from searchkit.model.replay import Replay, replay_steps


class Packed(Problem):
    """What a compiled search is given in the place of a problem in ordinary Python."""

    original: Problem

    def packed(self, state: State) -> State | None:
        """The key of one of the original's states. None if only `==` could tell which it has."""
        raise NotImplementedError

    def unpacked(self, key: State) -> State:
        raise NotImplementedError

    def differs(self, how: str) -> InputError:
        """The error for an answer that the original does not bear out."""
        raise NotImplementedError

    def decode(self, state: State) -> State:
        return self.original.decode(self.unpacked(state))

    def replay(self, states: Sequence[State]) -> Replay:
        return replay_steps(self.original, [*map(self.unpacked, states)], in_bulk=True)
