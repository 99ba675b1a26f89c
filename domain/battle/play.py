"""The players' decisions. Each checks first and records last, so a refusal changes nothing."""

from datetime import datetime, timedelta
from math import ceil

from domain.battle import events as happened
from domain.battle import refusals as no
from domain.battle.actions import Action, Attack, Besiege, Enter, March, Revive, SetTeam, SpeedUp
from domain.battle.battlefield import Battlefield
from domain.battle.hexmap import CORE
from domain.battle.pieces import Player
from domain.battle.resolver import Fight, Fighter, FightOutcome, Resolver, resolve
from domain.battle.rules import FULL_ENERGY
from domain.chance import Dice
from domain.league.fixture import BattleNotStarted
from domain.text import checked


def act(field: Battlefield, action: Action, at: datetime, resolver: Resolver = resolve) -> None:
    """Carry out one action on a battlefield that has been advanced to `at`."""
    terms = field.terms
    checked(action.member, "the member")
    if field.over or at >= terms.ends:
        raise no.BattleOver(f"the battle on {field.name} is over")
    if at < terms.entry:
        raise no.EntryNotOpen(f"entry to {field.name} opens in {_wait(at, terms.entry)}")
    if at < terms.starts and not isinstance(action, Enter | SetTeam):
        raise BattleNotStarted(f"no one moves before the start, which is in {_wait(at, terms.starts)}")
    match action:
        case Besiege():
            _besiege(field, action.member, at)
        case March():
            _march(field, action.member, checked(action.to, "the cell"), at)
        case Attack():
            _attack(field, action.member, checked(action.target, "the target"), at, resolver)
        case SpeedUp():
            _speed_up(field, action.member, at)
        case Revive():
            _revive(field, action.member, at)
        case Enter():
            _enter(field, action.member, at)
        case SetTeam():
            _set_team(field, action.member, action.heroes, at)


def _enter(field: Battlefield, member: str, at: datetime) -> None:
    if member in field.entered:
        return
    if member not in field.rostered and field.guests >= field.terms.rules.spectators:
        raise no.NoSeatLeft(f"all {field.guests} spectators' seats are taken; follow the feed instead")
    field.record(happened.Entered(member=member), at)


def _set_team(field: Battlefield, member: str, heroes: tuple[str, ...], at: datetime) -> None:
    size = field.terms.rules.team_size
    if member not in field.rostered:
        raise no.NotOnRoster(f"{member!r} is on no roster locked for {field.name}, and can only watch")
    if member not in field.entered:
        raise no.NotEntered(f"{member!r} must enter {field.name} before setting a team")
    club, power = field.rostered[member]
    _still_in(field, club)
    if not 1 <= len(heroes) <= size:
        raise no.IllegalTeam(f"a team has 1 to {size} heroes, not {len(heroes)}")
    if len({checked(hero, "a hero") for hero in heroes}) < len(heroes):
        raise no.IllegalTeam(f"hero {max(heroes, key=heroes.count)!r} is in the team more than once")
    if player := field.players.get(member):
        if player.heroes == heroes:
            return
        if player.cell != (city := field.sides[club].city):
            raise no.AwayFromCity(f"{member!r} can change the team only in the main city, at {city}")
    power = power * len(heroes) / size
    field.record(happened.TeamSet(member=member, club=club, heroes=heroes, power=power), at)


def _march(field: Battlefield, member: str, to: str, at: datetime) -> None:
    _, cell = _standing(field, member)
    grid, goal = field.grid, CORE if to.lower() == CORE else to.upper()
    if goal != CORE and goal not in grid.neighbours:
        if goal in grid.centres:
            raise no.Impassable(f"no one can stand on {goal}; choose another cell")
        raise no.UnknownCell(f"the map has no cell {to!r}; name one such as {grid.middle!r}, or 'core'")
    path = grid.path(cell, goal)
    if len(path) == 1:
        raise no.AlreadyThere(f"{member!r} already stands on {goal}")
    arrives = at + timedelta(seconds=(len(path) - 1) * field.terms.rules.step_seconds)
    field.record(happened.MarchStarted(member=member, path=path, arrives=arrives), at)


def _speed_up(field: Battlefield, member: str, at: datetime) -> None:
    rules, journey = field.terms.rules, _player(field, member).journey
    if journey is None:
        raise no.NotMarching(f"{member!r} is not marching")
    if journey.speed_ups >= rules.speed_ups:
        raise no.NoSpeedUpLeft(f"a march can be sped up {rules.speed_ups} times, and this one has been")
    left = journey.arrives - at
    if left < timedelta(seconds=rules.speed_up_least_seconds):
        raise no.TooLateToSpeedUp(
            f"{member!r} arrives in under {rules.speed_up_least_seconds} s: too soon for a speed-up"
        )
    arrives = at + left * (100 - rules.speed_up_percent) / 100
    field.record(happened.MarchSpedUp(member=member, arrives=arrives), at)


def _attack(field: Battlefield, member: str, target: str, at: datetime, resolver: Resolver) -> None:
    attacker, cell = _ready(field, member, at)
    defender, enemy_cell = _standing(field, target)
    if attacker.club == defender.club:
        raise no.NotAnEnemy(f"{target!r} plays for the same club as {member!r}")
    if field.grid.site(cell) != field.grid.site(enemy_cell):
        raise no.OutOfReach(f"{target!r} stands on {enemy_cell} and {member!r} on {cell}; march there first")
    rules, dice = field.terms.rules, Dice(field.terms.seed, "fight", field.fights)
    fighters = _fighter(field, member, cell), _fighter(field, target, enemy_cell)
    outcome = resolver(Fight(field.name, *fighters, rules, dice))
    if not (
        isinstance(outcome, FightOutcome)
        and outcome.winner in (member, target)
        and outcome.energy in range(FULL_ENERGY + 1)
    ):
        raise no.IllegalOutcome(
            f"the resolver gave {outcome!r}; it must give a FightOutcome whose winner is {member!r} or"
            f" {target!r}, with a whole energy from 0 to {FULL_ENERGY}"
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
    field.record(fought, at)


def _besiege(field: Battlefield, member: str, at: datetime) -> None:
    player, cell = _ready(field, member, at)
    name, rules = field.grid.site(cell), field.terms.rules
    building = field.buildings.get(name)
    if building is None:
        raise no.NoBuildingHere(f"there is no building on {cell}; march to one first")
    owner = building.owner
    if owner == player.club:
        raise no.NotAnEnemy(f"{owner!r} already holds {name}")
    if defenders := field.defenders(name):
        raise no.BuildingDefended(f"{defenders[0]!r} defends {name}; beat every defender first")
    left = max(0, building.hit_points - rules.siege_damage)
    field.record(happened.Besieged(member=member, building=name, hit_points=left), at)
    if left:
        return
    bonus = 0 if building.captures else rules.building(building.kind).first_capture
    field.record(happened.Captured(building=name, club=player.club, previous=owner, bonus=bonus), at)
    if owner and field.sides[owner].city == name:
        out = tuple(field.sides[owner].players)
        field.record(happened.CityFell(club=owner, to=player.club, players=out), at)
        if len(field.fallen) == len(field.sides) - 1:
            field.end("one-club-left", at)


def _revive(field: Battlefield, member: str, at: datetime) -> None:
    rules, player = field.terms.rules, _player(field, member)
    if player.revives is None:
        raise no.NotDead(f"{member!r} is alive")
    if player.deaths <= rules.free_revivals:
        raise no.RevivalNotDue(f"{member!r} revives without an item in {_wait(at, player.revives)}")
    if player.revival_items >= rules.revival_items:
        raise no.NoRevivalLeft(f"{member!r} has used all {rules.revival_items} revival items that one may")
    if at < player.revives:
        raise no.RevivalNotDue(f"{member!r} can use a revival item in {_wait(at, player.revives)}")
    field.record(happened.Revived(member=member, item=True), at)


def _still_in(field: Battlefield, club: str) -> None:
    if club in field.fallen:
        raise no.ClubOut(f"{club!r} is out: its main city has fallen")


def _player(field: Battlefield, member: str) -> Player:
    if (player := field.players.get(member)) is None:
        raise no.NotAPlayer(f"{member!r} is not a player: a member of a roster enters, then sets a team")
    _still_in(field, player.club)
    return player


def _standing(field: Battlefield, member: str) -> tuple[Player, str]:
    player = _player(field, member)
    if player.journey:
        raise no.PlayerMarching(f"{member!r} is marching to {player.journey.path[-1]}; wait for the arrival")
    if player.cell is None:
        raise no.PlayerDead(f"{member!r} is dead and has not revived")
    return player, player.cell


def _ready(field: Battlefield, member: str, at: datetime) -> tuple[Player, str]:
    player, cell = _standing(field, member)
    if player.ready and at < player.ready:
        raise no.CoolingDown(f"{member!r} can attack again in {_wait(at, player.ready)}")
    return player, cell


def _fighter(field: Battlefield, member: str, cell: str) -> Fighter:
    player = field.players[member]
    near = (field.buildings.get(name) for name in (cell, *field.grid.neighbours[cell]))
    weakened = any(b and b.kind == "tower" and b.owner not in (None, player.club) for b in near)
    return Fighter(member, player.club, player.heroes, player.power, player.energy, weakened)


def _wait(at: datetime, until: datetime) -> str:
    seconds = ceil((until - at).total_seconds())
    return f"{seconds} s" if seconds < 120 else str(timedelta(seconds=seconds))
