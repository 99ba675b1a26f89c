"""What a run and a combat side say to each other, and the side that is built in."""

from dataclasses import dataclass
from math import ceil
from typing import Annotated, Protocol

from pydantic import Field

from domain.chance import Dice
from domain.events import Value
from domain.runs.maps import Name
from domain.runs.tuning import CombatRules, Foe, Hero, Rank

POTION = "potion"
# No tuning can make a battle long: a hero who has not won after this many rounds falls.
MAX_ROUNDS = 1_000
MAX_ACTIONS = 100


class Wave(Value):
    """A dungeon's part of a battle: who comes, and how strong."""

    number: int
    of: int
    monsters: tuple[str, ...]
    health_multiplier: float
    damage_multiplier: float
    damage_reduction: float
    boss_health: tuple[float, float] | None = None
    """The shares of its health at which the boss starts this phase and at which the phase is won."""


class Battle(Value):
    number: int
    """Counts the run's battles from 1. A result names it, so that a late one cannot decide the next."""
    level: int
    node: str
    depth: int
    boss: str | None = None
    elite: bool = False
    wave: Wave | None = None
    hero: Hero
    inventory: tuple[str, ...]


class BattleResult(Value):
    won: bool
    health: int
    gold: Annotated[int, Field(ge=0, le=10**9)] = 0
    foes: Annotated[tuple[Name, ...], Field(max_length=1_000)] = ()
    inventory: Annotated[tuple[Name, ...], Field(max_length=1_000)] = ()
    """What the side keeps for this level only. The next battle hands it back."""


class CombatSide(Protocol):
    """Whoever fights. After a crash it may be asked the same thing again; only one answer is recorded."""

    def fight(self, battle: Battle) -> BattleResult: ...

    def clear_inventory(self, level: int) -> None: ...


@dataclass(slots=True)
class _Fighter:
    name: str
    health: int
    attack: float
    gold: int


@dataclass(frozen=True, slots=True)
class BuiltInCombat:
    """Turn by turn: the hero strikes once for each action point, then every foe that stands strikes back."""

    rules: CombatRules
    seed: int

    def fight(self, battle: Battle) -> BattleResult:
        hero, wave = battle.hero, battle.wave
        dice = Dice(self.seed, "battle", battle.level, battle.node, wave.number if wave else 0)
        foes = self._wave(battle, wave) if wave else self._encounter(battle, dice)
        names, gold = tuple(foe.name for foe in foes), sum(foe.gold for foe in foes)
        attack = hero.attack * (1 - wave.damage_reduction if wave else 1)
        health, potions = hero.health, battle.inventory.count(POTION)

        for _round in range(MAX_ROUNDS):
            if not foes or health <= 0:
                break
            if potions and health * 3 <= hero.max_health:
                health, potions = min(hero.max_health, health + self.rules.potion_heals), potions - 1
            for _ in range(min(hero.actions, MAX_ACTIONS)):
                foes[0].health -= _blow(attack, dice)
                if foes[0].health <= 0:
                    del foes[0]
                if not foes:
                    break
            health -= sum(_blow(foe.attack, dice, hero.armour) for foe in foes)

        if foes:
            return BattleResult(won=False, health=0, foes=names)
        potions = min(potions + (dice.fraction() < self.rules.potion_chance), 9)
        return BattleResult(
            won=True, health=health, gold=min(gold, 10**9), foes=names, inventory=(POTION,) * potions
        )

    def clear_inventory(self, level: int) -> None:
        """Its potions travel in the run's events, so it holds nothing itself."""

    def _encounter(self, battle: Battle, dice: Dice) -> list[_Fighter]:
        strength = 1 + self.rules.level_growth * (battle.level - 1)
        if battle.boss:
            return [self._fighter(battle.boss, "boss", strength, strength)]
        if battle.elite:
            strength *= self.rules.elite_strength
        band = max((band for band in self.rules.bands if band.depth <= battle.depth), key=lambda b: b.depth)
        group = band.groups[dice.below(len(band.groups))]
        return [self._fighter(name, "common", strength, strength) for name in group]

    def _wave(self, battle: Battle, wave: Wave) -> list[_Fighter]:
        rank: Rank = "elite" if battle.elite else "common"
        health, damage = wave.health_multiplier, wave.damage_multiplier
        foes = [self._fighter(name, rank, health, damage) for name in wave.monsters]
        if battle.boss and wave.boss_health:
            start, end = wave.boss_health
            foes.append(self._fighter(battle.boss, "boss", health * (start - end), damage))
            if end:
                foes[-1].gold = 0
        return foes

    def _fighter(self, name: str, rank: Rank, health: float, damage: float) -> _Fighter:
        foe: Foe = self.rules.foes.get(name, self.rules.ranks[rank])
        return _Fighter(name, ceil(foe.health * health), foe.attack * damage, round(foe.gold * damage))


def _blow(attack: float, dice: Dice, armour: int = 0) -> int:
    return max(1, round(attack * (0.6 + 0.8 * dice.fraction())) - armour)
