"""A battlefield at one moment, as anyone may see it."""

from dataclasses import dataclass
from datetime import datetime, tzinfo
from decimal import Decimal
from typing import Literal

from domain.battle.hexmap import HexMap, Kind
from domain.battle.pieces import Player
from domain.battle.state import BattlefieldState

Phase = Literal["waiting", "entry", "fighting", "ended", "interrupted", "called-off"]


@dataclass(frozen=True, slots=True)
class ClubState:
    place: int | None
    """As things stand. None for a club that has no player."""
    club: str
    name: str
    score: int
    income: int
    buildings: int
    players: int
    city: str
    out: bool


@dataclass(frozen=True, slots=True)
class MarchState:
    path: tuple[str, ...]
    arrives: datetime
    progress: float
    speed_ups: int


@dataclass(frozen=True, slots=True)
class PlayerState:
    member: str
    name: str
    club: str
    state: Literal["standing", "marching", "dead", "out"]
    cell: str | None
    march: MarchState | None
    revives: datetime | None
    ready: datetime | None
    heroes: tuple[str, ...]
    power: Decimal
    energy: int
    kills: int
    deaths: int
    sieges: int
    revival_items: int
    kills_per_death: float
    """The kills themselves for one who has not died."""
    score: int


@dataclass(frozen=True, slots=True)
class BuildingState:
    building: str
    kind: Kind
    owner: str | None
    hit_points: int
    full_hit_points: int
    captures: int


@dataclass(frozen=True, slots=True)
class BattleState:
    battlefield: str
    at: datetime
    position: int
    """How many of the battlefield's events this holds: the feed goes on after it."""
    phase: Phase
    entry: datetime
    starts: datetime
    ends: datetime
    map: HexMap
    spectators: int
    clubs: tuple[ClubState, ...]
    players: tuple[PlayerState, ...]
    """The best personal score first."""
    buildings: tuple[BuildingState, ...]
    earlier: tuple[datetime, ...] = ()
    """If it was fought again, when each earlier battle was set aside. The state at that time is of that battle."""


def view(field: BattlefieldState, at: datetime, position: int, zone: tzinfo) -> BattleState:
    terms, moment = field.terms, min(at, field.over or field.terms.ends)
    entrants = {entrant.club: entrant for entrant in terms.entrants}
    names = {member.member: member.name for entrant in terms.entrants for member in entrant.roster}
    owners = [building.owner for building in field.buildings.values()]
    players = (
        _player(field, member, names[member], player, moment, zone)
        for member, player in field.players.items()
    )
    return BattleState(
        battlefield=field.name,
        at=at.astimezone(zone),
        position=position,
        phase=_phase(field, at),
        entry=terms.entry.astimezone(zone),
        starts=terms.starts.astimezone(zone),
        ends=(field.over if field.over and field.result else terms.ends).astimezone(zone),
        map=terms.map,
        spectators=len(field.entered) - len(field.players),
        clubs=tuple(
            ClubState(
                place=line.place,
                club=line.club,
                name=entrants[line.club].name,
                score=line.score,
                income=field.sides[line.club].income,
                buildings=owners.count(line.club),
                players=len(field.sides[line.club].players),
                city=field.sides[line.club].city,
                out=line.club in field.fallen,
            )
            for line in field.placings(moment)
        ),
        players=tuple(sorted(players, key=lambda player: (-player.score, -player.kills, player.member))),
        buildings=tuple(
            BuildingState(
                name, b.kind, b.owner, b.hit_points, terms.rules.building(b.kind).hit_points, b.captures
            )
            for name, b in field.buildings.items()
        ),
    )


def _phase(field: BattlefieldState, at: datetime) -> Phase:
    if field.over:
        return "ended" if field.result else "called-off"
    if at < field.terms.entry:
        return "waiting"
    return "entry" if at < field.terms.starts else "fighting"


def _player(
    field: BattlefieldState, member: str, name: str, player: Player, at: datetime, zone: tzinfo
) -> PlayerState:
    way = player.journey
    return PlayerState(
        member=member,
        name=name,
        club=player.club,
        state=player.state,
        cell=player.cell,
        march=MarchState(way.path, way.arrives.astimezone(zone), way.progress(at), way.speed_ups)
        if way
        else None,
        revives=player.revives and player.revives.astimezone(zone),
        ready=player.ready and player.ready.astimezone(zone),
        heroes=player.heroes,
        power=player.power,
        energy=player.energy,
        kills=player.kills,
        deaths=player.deaths,
        sieges=player.sieges,
        revival_items=player.revival_items,
        kills_per_death=round(player.kills / max(1, player.deaths), 2),
        score=field.terms.rules.personal_score(player.kills, player.deaths, player.sieges),
    )
