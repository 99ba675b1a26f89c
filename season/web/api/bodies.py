"""The rows that requests carry. They reach the league as rows, never as text that it could take for a path."""

from collections.abc import Callable, Sequence
from typing import Literal, TypeVar

from season.web.routing import Body

T = TypeVar("T")
# A float holds the 15 digits that an amount may have.
Number = float


class ClubLine(Body):
    """A detail that is left out stays as it is."""

    club: str
    name: str | None = None
    region: str | None = None
    island: str | None = None
    auto_signup: bool | None = None


class MemberLine(Body):
    """A detail that is left out stays as it is."""

    club: str
    member: str
    name: str | None = None
    power: Number | None = None


class ResultLine(Body):
    battlefield: str
    club: str
    score: Number | None = None
    place: int | None = None
    status: Literal["no-show", "disqualified"] | None = None


class FigureLine(Body):
    """One member's figures. Without a score, the rulebook works one out."""

    battlefield: str
    member: str
    club: str | None = None
    kills: int = 0
    deaths: int = 0
    sieges: int = 0
    revivals: int = 0
    score: Number | None = None


def as_inputs(kind: Callable[..., T], lines: Sequence[Body], field: str = "items") -> list[T]:
    return [kind(**vars(line), where=f"{field}[{index}]") for index, line in enumerate(lines)]
