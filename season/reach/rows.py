"""What was found out about a story or a level."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

Verdict = Literal["reached", "late", "not seen", "unreachable"]
FaultKind = Literal["dead-end", "orphan", "locked", "unreachable", "late", "not-seen"]
Pair = tuple[str, str]
_FAULTS: dict[Verdict, FaultKind] = {"unreachable": "unreachable", "late": "late", "not seen": "not-seen"}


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
    name: str | None = None

    def faults(self) -> Iterator["Fault"]:
        if kind := _FAULTS.get(self.verdict):
            goal = f"{self.variable} ≥ {self.threshold}"
            goal = f"{self.name} ({goal})" if self.name else goal
            yield Fault(kind, self.variable, f"{goal}: {self.reason}")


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
    """Probabilities, where a report has counts."""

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

    @classmethod
    def of(cls, edges: Sequence["Traffic"], first: Sequence[str], reachable: int, exact: bool) -> "Coverage":
        taken = sum(edge.taken > 0 for edge in edges)
        counts = len(set(pairwise(first))), taken, reachable
        first_choice, sample, most = (per_mille(count, len(edges)) for count in counts)
        return cls(len(edges), first_choice, sample, most, exact or taken == reachable)


@dataclass(frozen=True, slots=True)
class Traffic:
    """How many times an edge was taken, and by how many walks."""

    source: str
    target: str
    taken: int
    walks: int


@dataclass(frozen=True, slots=True)
class Chosen:
    """How many times a choice that has an id was taken, and by how many walks."""

    node: str
    id: str
    to: str
    taken: int
    walks: int


@dataclass(frozen=True, slots=True)
class Label:
    """The endings that share a label, and the walks that come to any of them."""

    label: str
    endings: list[str]
    count: int
    exact: float | None


@dataclass(frozen=True, slots=True)
class StageResult:
    """A stage of a pack, or one of several levels: the runs that came to it, and how they fared."""

    stage: str
    runs: int
    completed: int
    per_mille: float
    fell: dict[str, int]
    """By the type of the room or node."""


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
    choice_id: str | None = None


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
