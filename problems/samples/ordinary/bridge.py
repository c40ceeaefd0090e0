# search: sk.astar(instance()); optimal cost: 121
"""Cross a bridge by night, a few at a time, with one torch and at the pace of the slowest."""
import itertools
import searchkit as sk


def bridge_and_torch(minutes, capacity=2):
    everyone = frozenset(minutes)

    def parties(people, largest):
        for size in range(1, largest + 1):
            yield from itertools.combinations(sorted(people), size)

    def moves(state):
        waiting, torch = state
        if torch == "near":
            return ((party, (waiting - set(party), "far")) for party in parties(waiting, capacity))
        return ((party, (waiting | set(party), "near")) for party in parties(everyone - waiting, 1))

    slowest_first = lambda people: sorted((minutes[name] for name in people), reverse=True)

    return sk.problem(
        (everyone, "near"),
        moves,
        is_goal=lambda state: len(state[0]) == 0,
        cost=lambda state, party, child: max(map(minutes.get, party)),
        heuristic=lambda state: sum(slowest_first(state[0])[::capacity]),
    )


def instance():
    names = "Ada Bruno Chidi Dagny Emeka Farah Goran Hana Ines Jun Kofi Lena Milo Noor".split()
    return bridge_and_torch(dict(zip(names, [4, 5, 7, 8, 10, 11, 13, 14, 16, 19, 21, 22, 25, 29])), capacity=3)
