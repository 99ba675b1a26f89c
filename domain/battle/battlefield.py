"""The battlefield's decisions. Each checks first and records last, so a refusal changes nothing."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, timedelta
from math import ceil
from typing import Literal

from domain.battle import events as happened
from domain.battle import refusals as no
from domain.battle.actions import Action, Attack, Besiege, Enter, March, Revive, SetTeam, SpeedUp
from domain.battle.events import Terms
from domain.battle.hexmap import CORE, grid_of
from domain.battle.pieces import Player
from domain.battle.resolver import Fight, Fighter, FightOutcome, Resolver, resolve
from domain.battle.rules import FULL_ENERGY
from domain.battle.state import BattlefieldState
from domain.chance import Dice
from domain.errors import Banned
from domain.phrases import phrase
from domain.text import checked, spelt_as_in


@dataclass
class Battlefield(BattlefieldState):
    def open(self, terms: Terms, at: datetime) -> None:
        """Deal out the cities by lot. A battle under way stays as it is, and one that ended is only held later."""
        if self.live or (self.result and terms.starts <= self.terms.starts):
            return
        grid, clubs = grid_of(terms.map.rows), [entrant.club for entrant in terms.entrants]
        if len(clubs) > len(grid.cities):
            raise no.MapTooSmall(
                "{name} has {count} clubs and its map has {of} main cities; import its result, or give "
                "the rulebook a larger map",
                name=self.name,
                count=len(clubs),
                of=len(grid.cities),
            )
        cities = Dice(terms.seed, "cities").shuffled(grid.spread(len(clubs)))
        self.record(happened.Opened(terms=terms, cities=dict(zip(clubs, cities, strict=True))), at)

    def advance(self, now: datetime) -> None:
        """Let arrivals, revivals and the end happen, each at its own moment."""
        while (due := self.due) and due <= now:
            self.wake(due)
        if now >= self.terms.ends:
            self.end("time", self.terms.ends)

    def wake(self, at: datetime) -> None:
        """Let the next arrival or revival happen."""
        member = self.timers[0][1]
        player = self.players[member]
        if player.journey:
            cell = player.journey.path[-1]
            energy = FULL_ENERGY if cell == self.sides[player.club].city else player.energy
            self.record(happened.Arrived(member=member, cell=cell, energy=energy), at)
        else:
            self.record(happened.Revived(member=member, item=False), at)

    def end(self, reason: Literal["time", "one-club-left"], at: datetime) -> None:
        if not self.players:
            self.call_off("nobody played", at)
        elif self.live:
            self.record(happened.Ended(reason=reason, clubs=self.placings(at), members=self.figures()), at)

    def call_off(self, reason: str, at: datetime) -> None:
        if self.live:
            self.record(happened.CalledOff(reason=reason), at)

    def eject(self, members: Collection[str], clubs: Collection[str], at: datetime) -> None:
        """Put out those of its rosters who are banned, or whose club is."""
        out = tuple(m for m, (club, _) in self.rostered.items() if m in members or club in clubs)
        if out and self.live:
            self.record(happened.Ejected(members=out), at)

    def act(self, action: Action, at: datetime, resolver: Resolver = resolve) -> None:
        """Carry out one action on a battlefield that has been advanced to `at`."""
        terms = self.terms
        member = self._meant(checked(action.member, "the member"))
        if self.over or at >= terms.ends:
            raise no.BattleOver("the battle on {name} is over", name=self.name)
        if member in self.ejected:
            raise Banned("a ban has put {member!r} out of {name}", member=member, name=self.name)
        if at < terms.entry:
            raise no.EntryNotOpen(
                "entry to {name} opens in {time}", name=self.name, time=_wait(at, terms.entry)
            )
        if at < terms.starts and not isinstance(action, Enter | SetTeam):
            raise no.BattleNotStarted(
                "no one moves before the start, which is in {time}", time=_wait(at, terms.starts)
            )
        match action:
            case Besiege():
                self._besiege(member, at)
            case March():
                self._march(member, checked(action.to, "the cell"), at)
            case Attack():
                self._attack(member, self._meant(checked(action.target, "the target")), at, resolver)
            case SpeedUp():
                self._speed_up(member, at)
            case Revive():
                self._revive(member, at)
            case Enter():
                self._enter(member, at)
            case SetTeam():
                self._set_team(member, action.heroes, at)

    def _meant(self, member: str) -> str:
        return member if member in self.entered else spelt_as_in(self.rostered, member)

    def _enter(self, member: str, at: datetime) -> None:
        if member in self.entered:
            return
        if member not in self.rostered and self.guests >= self.terms.rules.spectators:
            raise no.NoSeatLeft(
                "all {guests} spectators' seats are taken; follow the feed instead", guests=self.guests
            )
        self.record(happened.Entered(member=member), at)

    def _set_team(self, member: str, heroes: tuple[str, ...], at: datetime) -> None:
        size = self.terms.rules.team_size
        if member not in self.rostered:
            raise no.NotOnRoster(
                "{member!r} is on no roster locked for {name}, and can only watch",
                member=member,
                name=self.name,
            )
        if member not in self.entered:
            raise no.NotEntered(
                "{member!r} must enter {name} before setting a team", member=member, name=self.name
            )
        club, power = self.rostered[member]
        self._still_in(club)
        if not 1 <= len(heroes) <= size:
            raise no.IllegalTeam("a team has 1 to {size} heroes, not {count}", size=size, count=len(heroes))
        if len({checked(hero, "a hero") for hero in heroes}) < len(heroes):
            raise no.IllegalTeam(
                "hero {high!r} is in the team more than once", high=max(heroes, key=heroes.count)
            )
        if player := self.players.get(member):
            if player.heroes == heroes:
                return
            if player.cell != (city := self.sides[club].city):
                raise no.AwayFromCity(
                    "{member!r} can change the team only in the main city, at {city}",
                    member=member,
                    city=city,
                )
        power = power * len(heroes) / size
        self.record(happened.TeamSet(member=member, club=club, heroes=heroes, power=power), at)

    def _march(self, member: str, to: str, at: datetime) -> None:
        _, cell = self._standing(member)
        grid, goal = self.grid, CORE if to.lower() == CORE else to.upper()
        if goal != CORE and goal not in grid.neighbours:
            if goal in grid.centres:
                raise no.Impassable("no one can stand on {goal}; choose another cell", goal=goal)
            raise no.UnknownCell(
                "the map has no cell {to!r}; name one such as {middle!r}, or 'core'",
                to=to,
                middle=grid.middle,
            )
        path = grid.path(cell, goal)
        if len(path) == 1:
            raise no.AlreadyThere("{member!r} already stands on {goal}", member=member, goal=goal)
        arrives = at + timedelta(seconds=(len(path) - 1) * self.terms.rules.step_seconds)
        self.record(happened.MarchStarted(member=member, path=path, arrives=arrives), at)

    def _speed_up(self, member: str, at: datetime) -> None:
        rules, journey = self.terms.rules, self._player(member).journey
        if journey is None:
            raise no.NotMarching("{member!r} is not marching", member=member)
        if journey.speed_ups >= rules.speed_ups:
            raise no.NoSpeedUpLeft(
                "a march can be sped up {most} times, and this one has been", most=rules.speed_ups
            )
        left = journey.arrives - at
        if left < timedelta(seconds=rules.speed_up_least_seconds):
            raise no.TooLateToSpeedUp(
                "{member!r} arrives in under {least} s: too soon for a speed-up",
                member=member,
                least=rules.speed_up_least_seconds,
            )
        arrives = at + left * (100 - rules.speed_up_percent) / 100
        self.record(happened.MarchSpedUp(member=member, arrives=arrives), at)

    def _attack(self, member: str, target: str, at: datetime, resolver: Resolver) -> None:
        attacker, cell = self._ready(member, at)
        if target in self.ejected:
            raise no.NotAPlayer("{target!r} has been put out of the battle", target=target)
        defender, enemy_cell = self._standing(target)
        if attacker.club == defender.club:
            raise no.NotAnEnemy(
                "{target!r} plays for the same club as {member!r}", target=target, member=member
            )
        if self.grid.site(cell) != self.grid.site(enemy_cell):
            raise no.OutOfReach(
                "{target!r} stands on {enemy_cell} and {member!r} on {cell}; march there first",
                target=target,
                enemy_cell=enemy_cell,
                member=member,
                cell=cell,
            )
        rules, dice = self.terms.rules, Dice(self.terms.seed, "fight", self.fights)
        fighters = self._fighter(member, cell), self._fighter(target, enemy_cell)
        outcome = resolver(Fight(self.name, *fighters, rules, dice))
        if not (
            isinstance(outcome, FightOutcome)
            and outcome.winner in (member, target)
            and outcome.energy in range(FULL_ENERGY + 1)
        ):
            raise no.IllegalOutcome(
                "the resolver gave {outcome!r}; it must give a FightOutcome whose winner is {member!r} "
                "or {target!r}, with a whole energy from 0 to {full_energy}",
                outcome=outcome,
                member=member,
                target=target,
                full_energy=FULL_ENERGY,
            )
        loser = defender if outcome.winner == member else attacker
        fought = happened.Fought(
            attacker=member,
            defender=target,
            cell=enemy_cell,
            winner=outcome.winner,
            energy=outcome.energy,
            revives=at + timedelta(seconds=rules.revival_seconds),
            free=loser.deaths < rules.free_revivals,
        )
        self.record(fought, at)

    def _besiege(self, member: str, at: datetime) -> None:
        player, cell = self._ready(member, at)
        name, rules = self.grid.site(cell), self.terms.rules
        building = self.buildings.get(name)
        if building is None:
            raise no.NoBuildingHere("there is no building on {cell}; march to one first", cell=cell)
        owner = building.owner
        if owner == player.club:
            raise no.NotAnEnemy("{owner!r} already holds {name}", owner=owner, name=name)
        if defenders := self.defenders(name):
            raise no.BuildingDefended(
                "{defenders!r} defends {name}; beat every defender first", defenders=defenders[0], name=name
            )
        left = max(0, building.hit_points - rules.siege_damage)
        self.record(happened.Besieged(member=member, building=name, hit_points=left), at)
        if left:
            return
        bonus = 0 if building.captures else rules.building(building.kind).first_capture
        self.record(happened.Captured(building=name, club=player.club, previous=owner, bonus=bonus), at)
        if owner and self.sides[owner].city == name:
            out = tuple(self.sides[owner].players)
            self.record(happened.CityFell(club=owner, to=player.club, players=out), at)
            if len(self.fallen) == len(self.sides) - 1:
                self.end("one-club-left", at)

    def _revive(self, member: str, at: datetime) -> None:
        rules, player = self.terms.rules, self._player(member)
        if player.revives is None:
            raise no.NotDead("{member!r} is alive", member=member)
        if player.deaths <= rules.free_revivals:
            raise no.RevivalNotDue(
                "{member!r} revives without an item in {time}", member=member, time=_wait(at, player.revives)
            )
        if player.revival_items >= rules.revival_items:
            raise no.NoRevivalLeft(
                "{member!r} has used all {most} revival items that one may",
                member=member,
                most=rules.revival_items,
            )
        if at < player.revives:
            raise no.RevivalNotDue(
                "{member!r} can use a revival item in {time}", member=member, time=_wait(at, player.revives)
            )
        self.record(happened.Revived(member=member, item=True), at)

    def _still_in(self, club: str) -> None:
        if club in self.fallen:
            raise no.ClubOut("{club!r} is out: its main city has fallen", club=club)

    def _player(self, member: str) -> Player:
        if (player := self.players.get(member)) is None:
            raise no.NotAPlayer(
                "{member!r} is not a player: a member of a roster enters, then sets a team", member=member
            )
        self._still_in(player.club)
        return player

    def _standing(self, member: str) -> tuple[Player, str]:
        player = self._player(member)
        if player.journey:
            raise no.PlayerMarching(
                "{member!r} is marching to {path}; wait for the arrival",
                member=member,
                path=player.journey.path[-1],
            )
        if player.cell is None:
            raise no.PlayerDead("{member!r} is dead and has not revived", member=member)
        return player, player.cell

    def _ready(self, member: str, at: datetime) -> tuple[Player, str]:
        player, cell = self._standing(member)
        if player.ready and at < player.ready:
            raise no.CoolingDown(
                "{member!r} can attack again in {time}", member=member, time=_wait(at, player.ready)
            )
        return player, cell

    def _fighter(self, member: str, cell: str) -> Fighter:
        player = self.players[member]
        near = (self.buildings.get(name) for name in (cell, *self.grid.neighbours[cell]))
        weakened = any(b and b.kind == "tower" and b.owner not in (None, player.club) for b in near)
        return Fighter(member, player.club, player.heroes, player.power, player.energy, weakened)


def _wait(at: datetime, until: datetime) -> str:
    seconds = ceil((until - at).total_seconds())
    return phrase("{seconds} s", seconds=seconds) if seconds < 120 else str(timedelta(seconds=seconds))
