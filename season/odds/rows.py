"""What odds answer."""

from dataclasses import dataclass
from typing import Literal

Verdict = Literal["clinched", "out-of-reach"]
QUESTIONS = ("qualify", "promotion", "relegation", "first")


@dataclass(frozen=True, slots=True)
class Odds:
    """One club's chances, from 0 to 1; None where its island has no such thing.

    An `_error` is the standard error of the sample. A `_verdict` is given only where a bound proves it, so a
    chance of 0 or 1 without one means no more than that no future went the other way.
    """

    season: int
    island: str
    rank: int
    """Today's."""
    club: str
    name: str
    stage: str | None
    """The island's last stage that a club must qualify for, such as a monthly or a final."""
    qualify: float | None
    qualify_error: float | None
    qualify_verdict: Verdict | None
    promotion: float | None
    promotion_error: float | None
    promotion_verdict: Verdict | None
    relegation: float | None
    relegation_error: float | None
    relegation_verdict: Verdict | None
    first: float
    first_error: float
    first_verdict: Verdict | None
    mean_rank: float
    finishes: tuple[float, ...]
    """The chance of each final rank from 1 to 100, on a knockout island or one of up to 100 clubs; else empty."""
    futures: int
    fallback: str | None
    """Why the real rules were looped over in place of the fast path, if they were."""
