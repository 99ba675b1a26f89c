"""What was found out about a story or a level."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal

from season.svg.graph import Graph

Verdict = Literal["reached", "late", "not seen", "unreachable"]
FaultKind = Literal["dead-end", "orphan", "locked", "unreachable", "late", "not-seen"]
Pair = tuple[str, str]


def per_mille(count: int, total: int) -> float:
    """Rounded down; but to its first digit if that would leave a count above 0 as 0."""
    scale = 1
    while count and count * 1000 * scale < total:
        scale *= 10
    whole = count * 1000 * scale // total if total else 1000
    return whole if scale == 1 else whole / scale


@dataclass(frozen=True, slots=True)
class Finding:
    """How one threshold fares. `exact` is None where it was not solved."""

    variable: str
    threshold: int
    by: str | None
    verdict: Verdict
    count: int
    per_mille: float
    exact: float | None
    reason: str


@dataclass(frozen=True, slots=True)
class Peak:
    """A variable's highest value in any walk, and the optimistic bound (None if there is none)."""

    variable: str
    peak: int
    bound: int | None


@dataclass(frozen=True, slots=True)
class Death:
    node: str
    cause: Literal["no open choice", "out of steps", "fell"]
    count: int


@dataclass(frozen=True, slots=True)
class Exact:
    """Probabilities, where `Findings` has counts."""

    endings: dict[str, float]
    dead: float
    states: int


@dataclass(frozen=True, slots=True)
class Coverage:
    """Shares of the `edges`, in per mille. Unless `reachable_is_exact`, `reachable` is an upper bound."""

    edges: int
    first_choice: float
    sample: float
    reachable: float
    reachable_is_exact: bool


@dataclass(frozen=True, slots=True)
class Traffic:
    """How many times an edge was taken, and by how many walks."""

    source: str
    target: str
    taken: int
    walks: int


@dataclass(frozen=True, slots=True)
class Fault:
    kind: FaultKind
    subject: str
    """A node's id, or a variable's name."""
    message: str


@dataclass(frozen=True, slots=True)
class Step:
    """A node, the choice (from 0) that led there, and the variables that changed: at the start, all."""

    node: str
    choice: int | None
    values: dict[str, int]


@dataclass(frozen=True, slots=True)
class Witness:
    """One walk that meets a threshold, first at `steps[met_at]`."""

    variable: str
    threshold: int
    met_at: int
    steps: list[Step]

    @classmethod
    def of(cls, variable: str, threshold: int, steps: list[Step]) -> "Witness":
        met = (at for at, step in enumerate(steps) if step.values.get(variable, threshold - 1) >= threshold)
        return cls(variable, threshold, next(met), steps)


@dataclass(frozen=True, slots=True)
class Findings:
    title: str
    play: str | None
    """For a level, the way of playing."""
    walks: int
    seed: int
    dead: int
    endings: dict[str, int]
    bosses: dict[str, int]
    """For a level, the runs that beat each boss, by its name."""
    thresholds: list[Finding]
    peaks: list[Peak]
    deaths: list[Death]
    exact: Exact | None
    coverage: Coverage
    faults: list[Fault]
    witness: Witness | None
    first_choice_walk: list[str]
    edges: list[Traffic]
    _graph: Callable[[str], Graph] = field(repr=False, compare=False)
    """The bare graph, in a language."""
    level_number: int | None = None
    map_seed: int | None = None
    """For a generated level, the one map on which every run was played."""


def traffic(pairs: Sequence[Pair], taken: Mapping[Pair, int], walks: Mapping[Pair, int]) -> list[Traffic]:
    return [Traffic(*pair, taken.get(pair, 0), walks.get(pair, 0)) for pair in pairs]


def coverage(
    edges: Sequence[Traffic], first: Sequence[str], reachable: Collection[Pair], exact: bool
) -> Coverage:
    counts = (
        len(set(pairwise(first))),
        sum(edge.taken > 0 for edge in edges),
        len(reachable),
    )
    first_choice, sample, most = (per_mille(count, len(edges)) for count in counts)
    return Coverage(len(edges), first_choice, sample, most, exact or counts[1] == counts[2])


def threshold_faults(findings: Sequence[Finding]) -> list[Fault]:
    kinds: dict[Verdict, FaultKind] = {"unreachable": "unreachable", "late": "late", "not seen": "not-seen"}
    return [
        Fault(kinds[it.verdict], it.variable, f"{it.variable} ≥ {it.threshold}: {it.reason}")
        for it in findings
        if it.verdict in kinds
    ]
