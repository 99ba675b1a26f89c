"""Bots for the members of a roster.

They remember nothing: a turn follows from the battlefield, the seed and the moment. So a simulation that
was stopped goes on exactly as it would have.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta

from domain.battle.actions import Action, Attack, Besiege, Enter, March, Revive, SetTeam, SpeedUp
from domain.battle.battlefield import Battlefield
from domain.battle.hexmap import CORE
from domain.battle.pieces import Player
from domain.chance import Dice

PACE = timedelta(seconds=15)
"""The time between turns."""

# Chances in one turn.
_SPEED_UP, _MOVE_ON, _LEAVE_POST = 0.1, 0.2, 0.05


@dataclass(slots=True)
class _Bot:
    field: Battlefield
    player: Player
    cell: str
    dice: Dice

    def pick(self, worth: dict[str, float]) -> str | None:
        """One of the buildings, the likelier the nearer and the more it is worth."""
        steps_to = self.field.grid.steps_to
        weights = {name: value / (1 + steps_to(name)[self.cell]) ** 3 for name, value in worth.items()}
        left = self.dice.fraction() * sum(weights.values())
        for name, weight in weights.items():
            left -= weight
            if left < 0:
                return name
        return None


def _raider(bot: _Bot) -> str | None:
    """Takes resource points and towers."""
    rules = bot.field.terms.rules
    return bot.pick(
        {
            name: 5 + rules.building(building.kind).income
            for name, building in bot.field.buildings.items()
            if building.owner != bot.player.club and building.kind not in ("city", "core")
        }
    )


def _stormer(bot: _Bot) -> str | None:
    """Goes for the core and stays on it."""
    return CORE


def _guard(bot: _Bot) -> str | None:
    """Stands in the main city once it has been struck, and else on something that the club holds."""
    field, club = bot.field, bot.player.club
    city = field.sides[club].city
    if field.buildings[city].hit_points < field.terms.rules.city.hit_points:
        return city
    return bot.pick({name: 1 for name, b in field.buildings.items() if b.owner == club and name != city})


def _conqueror(bot: _Bot) -> str | None:
    """Marches on other clubs' main cities, the more battered the better."""
    field = bot.field
    cities = [side.city for club, side in field.sides.items() if club != bot.player.club]
    standing = [city for city in cities if not field.buildings[city].captures]
    return bot.pick({city: 1 / field.buildings[city].hit_points for city in standing})


Strategy = Callable[[_Bot], str | None]
# Dealt round each club's players in this order, so that every club has the same mix.
_LINE_UP: tuple[Strategy, ...] = (
    *(_raider, _stormer, _raider, _guard, _conqueror),
    *(_raider, _stormer, _raider, _guard, _raider),
)


def muster(field: Battlefield) -> Iterator[Action]:
    """Every member of a roster who is not yet a player enters with a full team."""
    heroes = tuple(f"hero-{n}" for n in range(1, field.terms.rules.team_size + 1))
    for member, (club, _) in field.rostered.items():
        if member not in field.players and club not in field.fallen:
            yield Enter(member=member)
            yield SetTeam(member=member, heroes=heroes)


def turn(field: Battlefield, at: datetime, seed: int) -> Iterator[Action]:
    """At most one legal action for each player. Carry out each before asking for the next."""
    grid, rules = field.grid, field.terms.rules
    dice = Dice(seed, "bots", field.name, (at - field.terms.starts) // timedelta(milliseconds=1))
    crowds: dict[str, list[str]] = defaultdict(list)
    for member, player in field.players.items():
        if player.cell:
            crowds[grid.site(player.cell)].append(member)
    line_ups = ((member, n) for side in field.sides.values() for n, member in enumerate(side.players))
    for member, number in dice.shuffled(line_ups):
        if field.over:
            return
        player = field.players[member]
        if player.cell:
            bot = _Bot(field, player, player.cell, dice)
            if action := _stand(bot, member, _LINE_UP[number % len(_LINE_UP)], crowds, at):
                yield action
        elif journey := player.journey:
            if (
                dice.fraction() < _SPEED_UP
                and journey.speed_ups < rules.speed_ups
                and (journey.arrives - at).total_seconds() >= rules.speed_up_least_seconds
            ):
                yield SpeedUp(member=member)
        elif player.revives and player.revives <= at and player.revival_items < rules.revival_items:
            yield Revive(member=member)


def _stand(
    bot: _Bot, member: str, strategy: Strategy, crowds: dict[str, list[str]], at: datetime
) -> Action | None:
    field, player = bot.field, bot.player
    if player.ready and at < player.ready:
        return None
    site = field.grid.site(bot.cell)
    building = field.buildings.get(site)
    if building and building.owner != player.club:
        if defenders := field.defenders(site):
            return Attack(member=member, target=defenders[bot.dice.below(len(defenders))])
        return Besiege(member=member)
    crowd = ((other, field.players[other]) for other in crowds[site])
    if enemies := [other for other, them in crowd if them.cell and them.club != player.club]:
        return Attack(member=member, target=enemies[bot.dice.below(len(enemies))])
    on_post = strategy is _guard and site != field.sides[player.club].city
    if bot.dice.fraction() >= (_LEAVE_POST if on_post else _MOVE_ON):
        return None
    goal = strategy(bot)
    return March(member=member, to=goal) if goal and goal != site else None
