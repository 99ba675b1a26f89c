"""A battlefield's state, and how events change it. Its decisions are in `battlefield`."""

from bisect import bisect_left, insort
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from decimal import Decimal
from typing import ClassVar

from domain.aggregate import Aggregate
from domain.battle import events as happened
from domain.battle.events import Figures, Placing, Terms
from domain.battle.hexmap import CORE, Grid, grid_of
from domain.battle.pieces import Building, Journey, Player, Side
from domain.battle.rules import FULL_ENERGY
from domain.events import Event


@dataclass
class BattlefieldState(Aggregate):
    kind: ClassVar[str] = "battle"
    snapshot_every: ClassVar[int | None] = 1_000

    opened: Terms | None = None
    rostered: dict[str, tuple[str, Decimal]] = field(default_factory=dict)
    """Member to club and power."""
    entered: dict[str, bool] = field(default_factory=dict)
    guests: int = 0
    """How many of those who entered are on no roster."""
    sides: dict[str, Side] = field(default_factory=dict)
    players: dict[str, Player] = field(default_factory=dict)
    buildings: dict[str, Building] = field(default_factory=dict)
    fallen: list[str] = field(default_factory=list)
    ejected: list[str] = field(default_factory=list)
    timers: list[tuple[datetime, str]] = field(default_factory=list)
    """Arrivals and free revivals to come, soonest first."""
    fights: int = 0
    last_move: datetime | None = None
    """When a player last marched, struck or used an item."""
    over: datetime | None = None
    result: happened.Ended | None = None

    @property
    def terms(self) -> Terms:
        assert self.opened is not None, f"{self.name} has not opened"
        return self.opened

    @property
    def grid(self) -> Grid:
        return grid_of(self.terms.map.rows)

    @property
    def live(self) -> bool:
        return self.opened is not None and self.over is None

    @property
    def due(self) -> datetime | None:
        """The next arrival or revival that comes before the end."""
        return self.timers[0][0] if self.timers and self.timers[0][0] < self.terms.ends else None

    def is_set_for(self, times: tuple[datetime, datetime] | None) -> bool:
        """Until it has a player, a battlefield can be postponed under its spectators' feet."""
        return self.opened is not None and (self.terms.starts, self.terms.ends) == times

    def defenders(self, building: str) -> list[str]:
        owner, grid = self.buildings[building].owner, self.grid
        cells = grid.core if building == CORE else (building,)
        return [m for m in self.sides[owner].players if self.players[m].cell in cells] if owner else []

    def placings(self, at: datetime) -> tuple[Placing, ...]:
        """Those still in by score, then the fallen, the last first, then those who did not show."""
        until = min(self.over or at, self.terms.ends)
        scores = {club: side.score(until) for club, side in self.sides.items()}
        still_in = sorted((club for club in self.sides if club not in self.fallen), key=lambda c: -scores[c])
        showed = [club for club in still_in + self.fallen[::-1] if self.sides[club].players]
        return (
            *(Placing(club=club, place=place, score=scores[club]) for place, club in enumerate(showed, 1)),
            *(Placing(club=club, place=None, score=0) for club in self.sides if club not in showed),
        )

    def figures(self) -> tuple[Figures, ...]:
        return tuple(
            Figures(
                member=member,
                club=player.club,
                kills=player.kills,
                deaths=player.deaths,
                sieges=player.sieges,
                revival_items=player.revival_items,
                score=self.terms.rules.personal_score(player.kills, player.deaths, player.sieges),
            )
            for member, player in self.players.items()
            if member not in self.ejected
        )

    def apply(self, event: Event, at: datetime) -> None:
        match event:
            case happened.Besieged():
                self._struck(event.member, at).sieges += 1
                self.buildings[event.building].hit_points = event.hit_points
            case happened.MarchStarted():
                player = self.players[event.member]
                player.cell, player.journey = None, Journey(event.path, at, event.arrives)
                insort(self.timers, (event.arrives, event.member))
                self.last_move = at
            case happened.Arrived():
                player = self._woken(event.member)
                player.cell, player.journey, player.energy = event.cell, None, event.energy
            case happened.Fought():
                self._fought(event, at)
            case happened.Revived():
                player = self._woken(event.member)
                player.cell, player.revives, player.energy = self.sides[player.club].city, None, FULL_ENERGY
                if event.item:
                    player.revival_items += 1
                    self.last_move = at
            case happened.MarchSpedUp():
                player = self._woken(event.member)
                old = player.journey
                assert old is not None
                player.journey = Journey(old.path, at, event.arrives, old.progress(at), old.speed_ups + 1)
                insort(self.timers, (event.arrives, event.member))
                self.last_move = at
            case happened.Captured():
                self._hand_over(event.building, event.club, at, event.bonus)
                self.buildings[event.building].captures += 1
            case happened.Entered():
                self.entered[event.member] = True
                self.guests += event.member not in self.rostered
            case happened.TeamSet():
                self._team_set(event)
            case happened.CityFell():
                self._city_fell(event.club, at)
            case happened.Ejected():
                self._ejected(event.members)
            case happened.Opened():
                self._opened(event)
            case happened.Ended():
                self.over, self.result, self.timers = at, event, []
            case happened.CalledOff():
                self.over, self.timers = at, []

    def _opened(self, event: happened.Opened) -> None:
        vars(self).update(vars(BattlefieldState(self.name, self.version, self.pending, opened=event.terms)))
        for entrant in event.terms.entrants:
            self.sides[entrant.club] = Side(event.cities[entrant.club], event.terms.starts)
            self.rostered |= {member.member: (entrant.club, member.power) for member in entrant.roster}
        owners = {city: club for club, city in event.cities.items()}
        self.buildings = {
            name: Building(kind, event.terms.rules.building(kind).hit_points, owners.get(name))
            for name, kind in self.grid.buildings.items()
            if kind != "city" or name in owners
        }

    def _team_set(self, event: happened.TeamSet) -> None:
        if player := self.players.get(event.member):
            player.heroes, player.power = event.heroes, event.power
        else:
            side = self.sides[event.club]
            side.players.append(event.member)
            self.players[event.member] = Player(event.club, event.heroes, event.power, side.city)

    def _fought(self, event: happened.Fought, at: datetime) -> None:
        self._struck(event.attacker, at)
        self.fights += 1
        winner, loser = self.players[event.winner], self.players[event.loser]
        winner.kills += 1
        winner.energy = event.energy
        loser.deaths += 1
        loser.cell, loser.revives, loser.energy = None, event.revives, 0
        if event.free:
            insort(self.timers, (event.revives, event.loser))

    def _city_fell(self, club: str, at: datetime) -> None:
        self.fallen.append(club)
        for name, building in self.buildings.items():
            if building.owner == club:
                self._hand_over(name, None, at)
        for member in self.sides[club].players:
            player = self._woken(member)
            player.cell = player.journey = player.revives = None

    def _ejected(self, members: tuple[str, ...]) -> None:
        self.ejected += members
        for member in members:
            del self.rostered[member]
            if member in self.players:
                player = self._woken(member)
                player.cell = player.journey = player.revives = None
            else:
                self.entered.pop(member, None)

    def _hand_over(self, name: str, club: str | None, at: datetime, bonus: int = 0) -> None:
        building = self.buildings[name]
        rules = self.terms.rules.building(building.kind)
        if building.owner and self.sides[building.owner].city != name:
            self.sides[building.owner].earn(at, income=-rules.income)
        if club:
            self.sides[club].earn(at, income=rules.income, bonus=bonus)
        building.owner, building.hit_points = club, rules.hit_points

    def _struck(self, member: str, at: datetime) -> Player:
        player = self.players[member]
        player.ready = at + timedelta(seconds=self.terms.rules.cooldown_seconds)
        self.last_move = at
        return player

    def _woken(self, member: str) -> Player:
        """The player, with no timer running."""
        player = self.players[member]
        if due := player.journey.arrives if player.journey else player.revives:
            index = bisect_left(self.timers, (due, member))
            if self.timers[index : index + 1] == [(due, member)]:
                del self.timers[index]
        return player
