"""State-space search: write a `Problem` in plain Python, and search it at the speed of C."""

from searchkit.algorithms.best_first import astar, greedy, ucs, weighted_astar
from searchkit.algorithms.breadth_first import bfs
from searchkit.algorithms.deepening import ida_star, iddfs
from searchkit.analysis.audit import audit
from searchkit.analysis.enumeration import Space, explore
from searchkit.analysis.findings import Audit
from searchkit.analysis.tracing import Trace, trace
from searchkit.bits import flipped, replaced
from searchkit.errors import CompileError, InputError, SearchWarning
from searchkit.heuristic import Heuristic, maximum
from searchkit.marking import compilable
from searchkit.problem import Problem, problem
from searchkit.replay import validate
from searchkit.result import Result, Stats, Status
from searchkit.studies.report import Report
from searchkit.studies.study import Study

__all__ = [
    "Audit",
    "CompileError",
    "Heuristic",
    "InputError",
    "Problem",
    "Report",
    "Result",
    "SearchWarning",
    "Space",
    "Stats",
    "Status",
    "Study",
    "Trace",
    "astar",
    "audit",
    "bfs",
    "compilable",
    "explore",
    "flipped",
    "greedy",
    "ida_star",
    "iddfs",
    "maximum",
    "problem",
    "replaced",
    "trace",
    "ucs",
    "validate",
    "weighted_astar",
]
