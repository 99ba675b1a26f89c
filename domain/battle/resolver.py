"""Who wins a fight. A game may put its own function in the place of `resolve`."""

from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from math import ceil

from domain.battle.rules import FULL_ENERGY, BattleRules
from domain.chance import Dice

# The share of its strength that a team with no energy keeps: low, so that numbers can wear down a giant.
_SPENT = 0.1


@dataclass(frozen=True, slots=True)
class Fighter:
    member: str
    club: str
    heroes: tuple[str, ...]
    power: Decimal
    energy: int
    weakened: bool
    """Whether an enemy's tower is on or beside the fighter's cell."""


@dataclass(frozen=True, slots=True)
class Fight:
    battlefield: str
    attacker: Fighter
    defender: Fighter
    rules: BattleRules
    dice: Dice
    """This fight's own stream."""


@dataclass(frozen=True, slots=True)
class FightOutcome:
    winner: str
    energy: int
    """What the winner has left, from 0 to 100."""


Resolver = Callable[[Fight], FightOutcome]


def resolve(fight: Fight) -> FightOutcome:
    """The greater strength wins, and pays the more energy the closer it was. A tie goes to the defender."""
    attack, defence = _strength(fight.attacker, fight), _strength(fight.defender, fight)
    winner = fight.attacker if attack > defence else fight.defender
    cost = ceil(fight.rules.fight_energy * min(attack, defence) / max(attack, defence))
    return FightOutcome(winner.member, max(0, winner.energy - cost))


def _strength(fighter: Fighter, fight: Fight) -> float:
    # One is added so that luck still decides in a league that tracks no power.
    power = float(fighter.power) + 1
    freshness = _SPENT + (1 - _SPENT) * fighter.energy / FULL_ENERGY
    tower = 1 - fight.rules.tower_percent / 100 * fighter.weakened
    luck = 1 + fight.rules.luck_percent / 100 * (2 * fight.dice.fraction() - 1)
    return power * freshness * tower * luck
