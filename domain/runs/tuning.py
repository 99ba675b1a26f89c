"""The numbers of a run: the hero, the token pool, the shop and the built-in combat."""

from fractions import Fraction
from math import ceil
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from domain.chance import Dice
from domain.events import Value
from domain.runs.maps import Count, Name, Positive, Share

TOKENS_SHOWN = 3

Rank = Literal["common", "elite", "boss"]
Factor = Annotated[float, Field(ge=0, le=1_000, strict=True)]


def exactly(number: float) -> Fraction:
    """The number as it was written: in floating point, 0.29 of 100 would round down to 28."""
    return Fraction(str(number))


class Effect(Value):
    attack: Count = 0
    max_health: Count = 0
    armour: Count = 0
    gold: Count = 0
    actions: Count = 0
    heal: Count = 0
    refreshes: Count = 0


class Hero(Value):
    health: int = Field(ge=0)
    max_health: int = Field(ge=1)
    attack: int = Field(ge=1)
    armour: int = Field(default=0, ge=0)
    actions: int = Field(default=1, ge=1)
    gold: int = Field(default=0, ge=0)
    refreshes: int = Field(default=0, ge=0)
    """Free refreshes, kept until a shop uses them."""

    def but(self, **changes: int) -> "Hero":
        return self.model_copy(update=changes)

    def given(self, effect: Effect, price: int = 0) -> "Hero":
        max_health = self.max_health + effect.max_health
        return Hero(
            health=min(max_health, self.health + effect.heal),
            max_health=max_health,
            attack=self.attack + effect.attack,
            armour=self.armour + effect.armour,
            actions=self.actions + effect.actions,
            gold=self.gold - price + effect.gold,
            refreshes=self.refreshes + effect.refreshes,
        )


class Token(Value):
    stock: Count
    price: Count
    effect: Effect


class ShopRules(Value):
    refresh_price: Count = 20
    refresh_growth: Annotated[float, Field(ge=1, le=100)] = 1.8
    free_refreshes: Count = 0
    """In each visit."""

    def price_after(self, paid: int) -> int:
        return ceil(self.refresh_price * exactly(self.refresh_growth) ** paid)


class Foe(Value):
    health: Positive
    attack: Count
    gold: Count


class Band(Value):
    """The groups of foes that may be met from a depth on."""

    depth: Count
    groups: Annotated[
        tuple[Annotated[tuple[Name, ...], Field(min_length=1, max_length=100)], ...], Field(min_length=1)
    ]


class CombatRules(Value):
    foes: dict[Name, Foe]
    ranks: dict[Rank, Foe] = Field(min_length=3)
    """Stand-ins for the bosses and monsters that `foes` does not name."""
    bands: tuple[Band, ...]
    level_growth: Factor
    """Added to the foes' strength, which starts at 1, with each level after the first."""
    elite_strength: Factor
    potion_chance: Share
    potion_heals: Count

    @model_validator(mode="after")
    def _bands_are_whole(self) -> Self:
        named = {name for band in self.bands for group in band.groups for name in group}
        if unknown := sorted(named - self.foes.keys()):
            raise ValueError(f"the bands name foes that are not in foes: {', '.join(unknown)}")
        if all(band.depth for band in self.bands):
            raise ValueError("one band must start at depth 0")
        return self


class Tuning(Value):
    hero: Hero
    tokens: dict[Name, Token]
    shop: ShopRules = ShopRules()
    chest_gold: Count
    combat: CombatRules

    @model_validator(mode="after")
    def _hero_can_start(self) -> Self:
        if not 1 <= self.hero.health <= self.hero.max_health <= 100_000:
            raise ValueError("the hero's health must be from 1 to max_health, which is at most 100,000")
        if max(dict(self.hero).values()) > 10**9:
            raise ValueError("none of the hero's numbers may be above 1,000,000,000")
        return self


def draw_tokens(pool: dict[str, int], dice: Dice) -> tuple[str, ...]:
    """Up to three tokens of different kinds. Each token in the pool is as likely as any other."""
    # Sorted, since a database need not keep the order of an object's keys.
    left = {kind: pool[kind] for kind in sorted(pool) if pool[kind]}
    drawn: list[str] = []
    while left and len(drawn) < TOKENS_SHOWN:
        drawn.append(weighted(left, dice))
        del left[drawn[-1]]
    return tuple(drawn)


def weighted(weights: dict[str, int], dice: Dice) -> str:
    ticket = dice.below(sum(weights.values()))
    for name in sorted(weights):
        ticket -= weights[name]
        if ticket < 0:
            break
    return name
