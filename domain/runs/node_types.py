"""What arriving on a node does. Our types and a studio's are alike: a function from an `Arrival` to an outcome."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import floor
from typing import NamedTuple

from domain.events import Event
from domain.plugins import Nonsense, Registry
from domain.runs.combat import Battle, Wave
from domain.runs.events import BattleStarted, Healed, HeroChange, HeroChanged, ShopOpened, TokensOffered
from domain.runs.maps import Node
from domain.runs.state import RunState
from domain.runs.tuning import Hero, draw_tokens, exactly

_MOST_CHANGE, _MOST_WARES = 100_000, 100


@dataclass(frozen=True)
class NodeOutcome:
    """What an `Arrival`'s methods make. Nothing happens but the one that is returned."""

    _event: Event


class Arrival:
    """A hero on a node that they have just chosen."""

    def __init__(self, run: RunState, node: Node) -> None:
        self._run, self._node, self._rolls = run, node, 0
        self.node: str = node.id
        self.level: int = run.level
        self.depth: int = run.map.depths[node.id]
        self.hero: Hero = run.hero
        self.tokens: tuple[str, ...] = tuple(run.tokens)
        self.inventory: tuple[str, ...] = run.inventory

    def roll(self) -> float:
        """From 0 to below 1, by the node's own dice: neither a restart nor another route rerolls it."""
        self._rolls += 1
        return self._run.dice("roll", self._rolls).fraction()

    def battle(self, *, elite: bool = False) -> NodeOutcome:
        node = self._node.model_copy(update={"elite": True}) if elite else self._node
        return NodeOutcome(battle_at(self._run, node))

    def rest(self) -> NodeOutcome:
        """Heals the level's share of maximum health."""
        run, hero = self._run, self._run.hero
        amount = min(floor(hero.max_health * exactly(run.map.recovery)), hero.max_health - hero.health)
        return NodeOutcome(Healed(run=run.name, amount=amount, health=hero.health + amount))

    def reward(self) -> NodeOutcome:
        run = self._run
        return NodeOutcome(TokensOffered(run=run.name, tokens=draw_tokens(run.pool, run.dice("reward"))))

    def shop(self, sells: Sequence[str] | None = None) -> NodeOutcome:
        """With a fixed list of tokens, or else with the pool's."""
        run, tuning = self._run, self._run.setup.tuning
        if sells is None:
            sells = self._node.sells
        elif isinstance(sells, str) or len(sells) > _MOST_WARES or not set(sells) <= tuning.tokens.keys():
            raise Nonsense(f"would sell {sells!r:.60}, not up to {_MOST_WARES} of {', '.join(tuning.tokens)}")
        shelf = draw_tokens(run.pool, run.dice("shelf", 0)) if sells is None else tuple(sells)
        free = tuning.shop.free_refreshes
        return NodeOutcome(
            ShopOpened(run=run.name, shelf=shelf, fixed=sells is not None, free_refreshes=free)
        )

    def change(
        self,
        *,
        health: int = 0,
        max_health: int = 0,
        attack: int = 0,
        armour: int = 0,
        actions: int = 0,
        gold: int = 0,
    ) -> NodeOutcome:
        """Adds to the hero's numbers, or takes from them as far as they go. Only a battle can kill."""
        hero = self._run.hero

        def moved(name: str, by: int, least: int) -> int:
            if type(by) is not int or abs(by) > _MOST_CHANGE:
                raise Nonsense(
                    f"would change {name} by {by!r:.60}, not a whole number within ±{_MOST_CHANGE:,}"
                )
            return max(least, int(getattr(hero, name)) + by)

        now = {
            "max_health": (most := moved("max_health", max_health, 1)),
            "health": min(most, moved("health", health, 1)),
            "attack": moved("attack", attack, 1),
            "armour": moved("armour", armour, 0),
            "actions": moved("actions", actions, 1),
            "gold": moved("gold", gold, 0),
        }
        change = HeroChange(**{name: value - getattr(hero, name) for name, value in now.items()})
        return NodeOutcome(HeroChanged(run=self._run.name, change=change, hero=hero.but(**now)))


NodeFunction = Callable[[Arrival], NodeOutcome]


class _Type(NamedTuple):
    resolve: NodeFunction
    keys: tuple[str, ...] = ()
    """The optional keys that a node of this type may have."""
    weighted: bool = True
    """Whether the generator places it by weight."""


NODE_TYPES = Registry("node type", "season.node_types", _Type)
NODE_TYPES.built_in |= {
    "battle": _Type(Arrival.battle, ("elite",)),
    "boss": _Type(Arrival.battle, ("boss",), weighted=False),
    "recovery": _Type(Arrival.rest),
    "reward": _Type(Arrival.reward),
    "shop": _Type(Arrival.shop, ("sells",), weighted=False),
}


def arrive(run: RunState, node: Node) -> Event:
    resolve = NODE_TYPES[node.type].resolve
    with NODE_TYPES.asking(node.type):
        if not isinstance(outcome := resolve(Arrival(run, node)), NodeOutcome):
            raise Nonsense(f"returned {outcome!r:.60}, not what a method of its `Arrival` makes")
    return outcome._event


def battle_at(run: RunState, node: Node, wave: Wave | None = None) -> BattleStarted:
    battle = Battle(
        number=run.battle.number + 1 if run.battle else 1,
        level=run.level,
        node=node.id,
        depth=run.map.depths[node.id],
        boss=node.boss_name,
        elite=node.elite,
        wave=wave,
        hero=run.hero,
        inventory=run.inventory,
    )
    return BattleStarted(run=run.name, battle=battle)
