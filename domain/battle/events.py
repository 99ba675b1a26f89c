"""What happens on a battlefield. Each event holds its outcome, so replay runs no rule and no resolver."""

from datetime import datetime
from decimal import Decimal
from typing import Any, Literal

from domain.battle.hexmap import HexMap
from domain.battle.rules import BattleRules
from domain.events import Event, Value
from domain.people import PersonId, PersonName


class Member(Value):
    member: PersonId
    name: PersonName
    power: Decimal


class Entrant(Value):
    """A club as it comes to the battle, with its locked roster."""

    club: str
    name: str
    roster: tuple[Member, ...]


class Terms(Value):
    """All that the league gives a battle."""

    entry: datetime
    starts: datetime
    ends: datetime
    entrants: tuple[Entrant, ...]
    """In the order of their seeds, which settles equal scores."""
    rules: BattleRules
    map: HexMap
    seed: int


class Placing(Value):
    club: str
    place: int | None
    """None for a club that did not show."""
    score: int


class Figures(Value):
    member: PersonId
    club: str
    kills: int
    deaths: int
    sieges: int
    revival_items: int
    score: int


class Opened(Event, topic="battle.opened.v1"):
    """Starts from nothing, also when a battle that was called off is held again."""

    terms: Terms
    cities: dict[str, str]
    """Club to the cell of its main city."""

    def public(self) -> dict[str, Any]:
        return self.model_dump(exclude={"terms": {"seed"}})


class Entered(Event, topic="battle.entered.v1"):
    member: PersonId


class TeamSet(Event, topic="battle.team_set.v1"):
    member: PersonId
    club: str
    heroes: tuple[str, ...]
    power: Decimal


class MarchStarted(Event, topic="battle.march_started.v1"):
    member: PersonId
    path: tuple[str, ...]
    arrives: datetime


class MarchSpedUp(Event, topic="battle.march_sped_up.v1"):
    member: PersonId
    arrives: datetime


class Arrived(Event, topic="battle.arrived.v1"):
    member: PersonId
    cell: str
    energy: int


class Fought(Event, topic="battle.fought.v1"):
    attacker: PersonId
    defender: PersonId
    cell: str
    winner: PersonId
    energy: int
    """What the winner has left."""
    revives: datetime
    """When the loser's wait is over."""
    free: bool
    """Whether the loser then revives without an item."""

    @property
    def loser(self) -> str:
        return self.defender if self.winner == self.attacker else self.attacker


class Revived(Event, topic="battle.revived.v1"):
    member: PersonId
    item: bool


class Besieged(Event, topic="battle.besieged.v1"):
    member: PersonId
    building: str
    hit_points: int
    """What the blow left."""


class Captured(Event, topic="battle.captured.v1"):
    building: str
    club: str
    previous: str | None
    bonus: int


class CityFell(Event, topic="battle.city_fell.v1"):
    """The club is out: its players leave the field and its buildings belong to nobody."""

    club: str
    to: str
    players: tuple[PersonId, ...]


class Ejected(Event, topic="battle.ejected.v1"):
    """For a ban, these leave the field and its rosters for the rest of the battle, and have no figures."""

    members: tuple[PersonId, ...]


class Ended(Event, topic="battle.ended.v1"):
    """The one result."""

    reason: Literal["time", "one-club-left"]
    clubs: tuple[Placing, ...]
    members: tuple[Figures, ...]


class CalledOff(Event, topic="battle.called_off.v1"):
    """Over without a result."""

    reason: str
