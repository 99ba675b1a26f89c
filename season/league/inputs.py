"""The rows that imports take, from a file or from a program. `where` names a row's place in messages."""

import datetime
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Generic, Literal, TypeVar, get_args

from domain.errors import Problem, Refusal
from domain.text import LONGEST_REASON, checked

Number = Decimal | int | float
T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Located:
    where: str = field(default="", kw_only=True, repr=False, compare=False)


@dataclass(frozen=True, slots=True)
class ClubInput(Located):
    """A club to register or update. None leaves a detail as it is."""

    club: str
    name: str | None = None
    region: str | None = None
    island: str | None = None
    auto_signup: bool | None = None


@dataclass(frozen=True, slots=True)
class MemberInput(Located):
    """A member to add, update or transfer. None leaves a detail as it is."""

    club: str
    member: str
    name: str | None = None
    power: Number | None = None


@dataclass(frozen=True, slots=True)
class ResultInput(Located):
    """One club's line in a battlefield's result."""

    battlefield: str
    club: str
    score: Number | None = None
    place: int | None = None
    status: Literal["no-show", "disqualified"] | None = None


@dataclass(frozen=True, slots=True)
class FigureInput(Located):
    """One member's figures in a battlefield. Without a score, the rulebook works one out."""

    battlefield: str
    member: str
    club: str | None = None
    kills: int = 0
    deaths: int = 0
    sieges: int = 0
    revivals: int = 0
    score: Number | None = None


@dataclass(frozen=True, slots=True)
class AdjustmentInput(Located):
    club: str
    points: Number
    reason: str


@dataclass(frozen=True, slots=True)
class PlacingInput(Located):
    """One club's line in a past all-against-all round. `battlefield` tells a round's groups apart."""

    round: str
    date: datetime.date
    club: str
    place: int | None
    score: Number | None = None
    bonus: Number | None = None
    battlefield: str | None = None


@dataclass(frozen=True, slots=True)
class MatchInput(Located):
    """One past head-to-head match."""

    home: str
    away: str
    home_score: Number
    away_score: Number
    date: datetime.date | None = None


@dataclass(frozen=True)
class Sheet(Generic[T]):
    """The rows that could be read, and the faults of the others, so that one message can give them all."""

    rows: list[T]
    problems: list[Problem] = field(default_factory=list)


Choice = Literal["keep", "redo", "redo-unplayed"]


class UnknownChoice(Refusal):
    pass


@dataclass(frozen=True)
class Terms:
    """What every correction comes with."""

    reason: str
    published: Choice | None = None
    dry_run: bool = False

    def __post_init__(self) -> None:
        checked(self.reason, "the reason", LONGEST_REASON)
        if self.published not in (None, *get_args(Choice)):
            raise UnknownChoice(
                f"published must be one of {', '.join(get_args(Choice))}, not {self.published!r}"
            )
