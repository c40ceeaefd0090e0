"""A* with LM-cut, beside Pyperplan's. Neither side's reading and grounding is timed."""

import searchkit as sk
from harness import Figure, benchmark, data, interleaved, peer, seconds
from searchkit_problems import planning

TASKS = "blocks/probBLOCKS-8-0", "gripper/prob02", "logistics00/probLOGISTICS-6-0"


@benchmark
def pyperplan():
    planner, search = peer("pyperplan.planner"), peer("pyperplan.search").astar_search
    lmcut = peer("pyperplan.heuristics.lm_cut").LmCutHeuristic
    for name in TASKS:
        path = data(f"pddl/{name}.pddl")
        ours = planning.read(path)
        theirs = planner._ground(planner._parse(path.with_name("domain.pddl"), path))
        assert sk.astar(ours).cost == len(search(theirs, lmcut(theirs)))
        ratio, times = interleaved(
            lambda task=ours: seconds(sk.astar, task, "lmcut"),
            lambda task=theirs: seconds(lambda: search(task, lmcut(task))),
            rounds=3,
        )
        yield Figure(f"LM-cut, {name}", 1 / ratio, "× the speed of Pyperplan", times, least=30)
