"""What an audit found, as data and in words."""

from collections.abc import Iterator, Mapping, Sequence

import attrs

from searchkit.errors import brief
from searchkit.model.problem import Cost, State
from searchkit.support.notebook import html_table


@attrs.frozen
class Overestimate:
    """A state whose estimate is above the cost of a path from it: the cheapest, if exhaustive."""

    state: State
    h: Cost
    true_cost: Cost


@attrs.frozen
class Drop:
    """An edge along which the estimate falls by more than the cost."""

    state: State
    child: State
    h: Cost
    cost: Cost
    child_h: Cost


@attrs.frozen(kw_only=True)
class Finding:
    """One heuristic. A property is True if proved, False if refuted, and None if only sampled.

    Attributes:
        overestimate: The worst counterexample to admissibility; likewise `drop`, to consistency.
        tightness: The mean of h over the true cost, where that is known and positive.
        required: The properties that must hold for the audit to pass.
    """

    admissible: bool | None
    consistent: bool | None
    zero_at_goals: bool | None
    overestimate: Overestimate | None
    drop: Drop | None
    mean: float
    tightness: float | None
    required: tuple[str, ...]

    @property
    def passed(self) -> bool:
        return all(getattr(self, name) is not False for name in self.required)


@attrs.frozen(kw_only=True, repr=False)
class Audit:
    """
    Attributes:
        findings: For each heuristic, by its name.
        faults: What is broken in the problem or in a heuristic's code.
        dominance: Pairs of names: the first is never lower, and somewhere higher.
        is_exhaustive: Every state that can be reached from the start was checked.
    """

    findings: Mapping[str, Finding] = attrs.field(factory=dict)
    faults: Sequence[str] = ()
    dominance: Sequence[tuple[str, str]] = ()
    is_exhaustive: bool = False
    states: int = 0
    edges: int = 0
    goals: int = 0

    @property
    def passed(self) -> bool:
        """Nothing is broken, and each heuristic has what it declares or what was required."""
        return not self.faults and all(finding.passed for finding in self.findings.values())

    @property
    def admissible(self) -> bool | None:
        """Of all the heuristics: True if proved, False if refuted, and otherwise None."""
        return self._of_all("admissible")

    @property
    def consistent(self) -> bool | None:
        return self._of_all("consistent")

    @property
    def zero_at_goals(self) -> bool | None:
        return self._of_all("zero_at_goals")

    def _of_all(self, name: str) -> bool | None:
        values = [getattr(finding, name) for finding in self.findings.values()]
        return False if False in values else (bool(values) and all(values)) or None

    def __repr__(self) -> str:
        return "\n".join(self._lines())

    def _repr_html_(self) -> str:
        rows = [(name, "\n".join(self._about(each))) for name, each in self.findings.items()]
        named = {*self.findings}
        others = [line for line in self._lines() if line[:2] != "  " and line not in named]
        return html_table([*rows, ("audit", "\n".join(others))])

    def _lines(self) -> Iterator[str]:
        if self.states:
            scope = "all" if self.is_exhaustive else "a sample of"
            yield f"checked {scope} {self.states:,} states and {self.edges:,} edges"
        if self.states and not self.goals:
            yield "no goal was reached, so no estimate could be too high"
        for fault in self.faults:
            yield f"broken: {fault}"
        for name, finding in self.findings.items():
            yield name
            yield from (f"  {line}" for line in self._about(finding))
        for one, other in self.dominance:
            yield f"{one} dominates {other}" + " on this sample" * (not self.is_exhaustive)
        if len(self.findings) > 1 and not self.dominance:
            yield "none dominates another"
        yield "passed" if self.passed else "FAILED"

    def _about(self, finding: Finding) -> Iterator[str]:
        if over := finding.overestimate:
            true = "true cost" if self.is_exhaustive else "cost of a path"
            where = f"{brief(over.state)} ({over.h} > {over.true_cost}, the {true})"
            yield f"not admissible: it overestimates at {where}"
        else:
            yield "admissible" if finding.admissible else f"no violation in {self.states:,} states"
        if drop := finding.drop:
            edge = f"{brief(drop.state)} -> {brief(drop.child)}"
            fall = f"from {drop.h} to {drop.child_h}"
            yield f"not consistent: it drops {fall} on {edge}, of cost {drop.cost}"
        else:
            yield (
                "consistent" if finding.consistent else f"no inconsistency on {self.edges:,} edges"
            )
        if self.goals:
            which = "every goal" if self.is_exhaustive else "the goals that were met"
            yield "not zero at a goal" if finding.zero_at_goals is False else f"zero at {which}"
        cost = "true cost" if self.is_exhaustive else "cheapest known cost"
        share = "" if finding.tightness is None else f", and {finding.tightness:.1%} of the {cost}"
        yield f"on average {finding.mean:.4g}{share}"
