"""What queries answer. Times are in the league's zone, and points and scores are exact."""

from dataclasses import dataclass, field
from datetime import datetime
from decimal import Decimal
from typing import Any


@dataclass(frozen=True, slots=True)
class About:
    rules: str
    timezone: str
    clock: str
    now: datetime
    season: int | None
    """The open season."""
    clubs: int
    events: int
    format: int
    demo: bool


@dataclass(frozen=True, slots=True)
class IslandRow:
    season: int
    island: str
    name: str
    name_zh: str
    theme: str | None
    clubs: int


@dataclass(frozen=True, slots=True)
class SeasonRow:
    season: int
    month: str
    state: str
    opened: datetime | None
    closed: datetime | None
    starts: datetime | None = None
    """For a season that is not a month."""
    ends: datetime | None = None
    """For a period."""


@dataclass(frozen=True, slots=True)
class RoundRow:
    season: int
    island: str
    stage: str
    week: int
    signup_opens: datetime | None
    locks: datetime | None
    """None, like the other moments, for a round that is played when it is ready."""
    draw: datetime | None
    entry: datetime | None
    starts: datetime | None
    ends: datetime | None
    round: str
    state: str
    """`planned`, `open`, `locked`, `drawn`, `started`, `overdue`, `interrupted`, `late` or `settled`."""
    entrants: int | None
    client_name: str | None
    type: int | None
    map: int | None
    map_name: str | None
    theme: str | None
    group: str | None = None
    tie: str | None = None
    """The label of the one tie of a bracket that it holds."""
    leg: int = 0
    """1 or 2, in a tie over two legs."""
    seeding: bool = False
    """It fixes a field, and has no match."""
    awaited: bool = False
    """It stands for matches that a published list has yet to give."""


@dataclass(frozen=True, slots=True)
class ClubRow:
    club: str
    name: str
    region: str | None
    island: str | None
    """None once it has disbanded."""
    auto_signup: bool
    roster: int
    """How many members are on its roster."""
    seed: int | None = None
    """As the organiser gave it."""
    group: str | None = None


@dataclass(frozen=True, slots=True)
class MemberRow:
    club: str
    member: str
    name: str
    power: Decimal
    on_roster: bool


@dataclass(frozen=True, slots=True)
class Status:
    club: str
    island: str | None
    state: str
    """With a round: `drawn`, `interrupted`, `locked`, `qualified`, `signed-up`, `signup-open` or `signup-later`.
    Without: `waiting`, `out`, `closed`, `banned` or `disbanded`."""
    reason: str | None = None
    """Why there is no round, or why its round is held up."""
    season: int | None = None
    stage: str | None = None
    week: int | None = None
    round: str | None = None
    signup_opens: datetime | None = None
    locks: datetime | None = None
    starts: datetime | None = None
    battlefield: str | None = None
    client_name: str | None = None
    type: int | None = None
    map: int | None = None
    map_name: str | None = None
    theme: str | None = None
    overdue: bool = False
    """Its battlefield is over, and has no result. The `next_` keys then say what comes after it."""
    next_state: str | None = None
    next_round: str | None = None
    next_locks: datetime | None = None
    ends: datetime | None = None
    """With running scores, when the season does. The `state` is then `idle` or, with the rest, `scoring`."""
    group: str | None = None
    rank: int | None = None
    total: Decimal | None = None
    zone: str | None = None


@dataclass(frozen=True, slots=True)
class FixtureRow:
    battlefield: str
    season: int
    island: str
    stage: str
    week: int
    starts: datetime | None
    """None, like `ends`, for a match that has no time."""
    ends: datetime | None
    state: str
    """`open`, `overdue`, `interrupted`, `walkover`, `finished` or `void`."""
    clubs: tuple[str, ...]
    round: str
    label: str | None
    client_name: str | None
    type: int | None
    map: int | None
    map_name: str | None
    theme: str | None
    group: str | None = None


@dataclass(frozen=True, slots=True)
class ResultRow:
    battlefield: str
    season: int
    island: str
    stage: str
    week: int
    club: str
    place: int | None
    score: Decimal | None
    points: Decimal
    status: str | None
    extra_time: bool = False
    penalties: int | None = None
    """Its goals in a shoot-out, which are not in `score`."""
    fair_play: Decimal | None = None


@dataclass(frozen=True, slots=True)
class SheetRow:
    """A line of the blank result sheet."""

    battlefield: str
    starts: datetime | None
    club: str
    name: str
    score: Decimal | None = None
    place: int | None = None
    status: str | None = None


@dataclass(frozen=True, slots=True)
class BracketRow:
    season: int
    island: str
    stage: str
    week: int
    battlefield: str | None
    label: str | None
    club: str
    name: str
    place: int | None
    score: Decimal | None
    next: str | None
    """The round that it goes on to, `out` or `champion`; None until its round settles."""
    round: str = ""
    status: str | None = None
    penalties: int | None = None


@dataclass(frozen=True, slots=True)
class Ranking:
    rank: int
    member: str
    name: str
    club: str
    kills: int
    deaths: int
    sieges: int
    score: Decimal
    kills_per_death: Decimal
    revivals: int


@dataclass(frozen=True, slots=True)
class Standing:
    season: int
    island: str
    rank: int
    club: str
    name: str
    points: Decimal
    score: Decimal
    played: int
    wins: int
    draws: int
    losses: int
    against: Decimal
    seed: int | None
    behind_on: str | None
    """The rule that puts it below the row before."""
    cut: str | None
    """The stage for which the table qualifies it."""
    zone: str | None
    """`promotion`, `relegation` or `disbanded`; while the season is open, as the table stands."""
    to: str | None
    adjusted: Decimal = Decimal(0)
    """The part of `points` that the organiser gave, or took."""
    dropped: Decimal = Decimal(0)
    """The points of its worst results, which are not in `points`."""
    tie_breaks: dict[str, Decimal | int | tuple[Decimal | int, ...] | None] = field(
        default_factory=dict, hash=False
    )
    """Its value by each rule of its table, in their order."""
    group: str | None = None
    """In a stage's own tables; `rank` is then within it."""


@dataclass(frozen=True, slots=True)
class ScoreRow:
    submission: str
    season: int
    island: str
    group: str
    club: str
    member: str | None
    score: Decimal
    """What it counted for, within the cap."""
    key: str | None
    """None for a member's, which is kept only as a hash."""
    at: datetime | None
    """As it was sent."""
    taken: datetime
    taken_back: datetime | None
    reason: str | None


@dataclass(frozen=True, slots=True)
class RatingRow:
    rank: int
    club: str
    name: str
    island: str
    rating: float
    """25 before any result."""
    uncertainty: float
    """Its standard deviation."""
    contests: int
    """How many results it rests on."""


@dataclass(frozen=True, slots=True)
class MoveRow:
    season: int
    club: str
    from_: str
    to: str
    rank: int


@dataclass(frozen=True, slots=True)
class RewardRow:
    key: str
    season: int
    club: str
    member: str | None
    item: str
    amount: int
    source: str
    reverses: str | None
    """The key of the grant that this one takes back."""
    cursor: str


@dataclass(frozen=True, slots=True)
class GrantRow:
    """One of the organiser's grants. Of `club` to `island` it has one, or none if it is for the whole league."""

    grant: str
    at: datetime
    season: int
    item: str
    amount: int
    to: str
    club: str | None
    member: str | None
    battlefield: str | None
    round: str | None
    island: str | None
    reason: str
    taken_back: datetime | None


@dataclass(frozen=True, slots=True)
class BanRow:
    ban: str
    member: str | None
    club: str | None
    """Set if it is the club that is banned."""
    since: datetime
    until: datetime | None
    ended: datetime | None
    claw_back: int | None
    """The season from which on grants were taken back."""
    reason: str


@dataclass(frozen=True, slots=True)
class HistoryRow:
    position: int
    at: datetime
    type: str
    data: dict[str, Any]
    text: str
    actor: str | None
    stream: str = ""
    """What it happened to, such as `run/R7`. Many events do not say so in their data."""
