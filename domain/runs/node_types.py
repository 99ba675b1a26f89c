"""What arriving on a node does. A new type is one new class here, and a weight in a level."""

from math import floor
from typing import ClassVar

from domain.events import Event
from domain.runs.combat import Battle, Wave
from domain.runs.events import BattleStarted, Healed, ShopOpened, TokensOffered
from domain.runs.maps import Node
from domain.runs.state import RunState
from domain.runs.tuning import draw_tokens, exactly

NODE_TYPES: dict[str, "NodeType"] = {}


class NodeType:
    keys: ClassVar[tuple[str, ...]] = ()
    """The optional keys that a node of this type may have."""
    weighted: ClassVar[bool] = True
    """Whether the generator places it by weight."""

    def __init_subclass__(cls, name: str) -> None:
        NODE_TYPES[name] = cls()

    def resolve(self, run: RunState, node: Node) -> Event:
        raise NotImplementedError


class BattleNode(NodeType, name="battle"):
    keys: ClassVar[tuple[str, ...]] = ("elite",)

    def resolve(self, run: RunState, node: Node) -> Event:
        return battle_at(run, node)


class BossNode(BattleNode, name="boss"):
    keys = ("boss",)
    weighted = False


class RecoveryNode(NodeType, name="recovery"):
    def resolve(self, run: RunState, node: Node) -> Event:
        hero = run.hero
        amount = min(floor(hero.max_health * exactly(run.map.recovery)), hero.max_health - hero.health)
        return Healed(run=run.name, amount=amount, health=hero.health + amount)


class RewardNode(NodeType, name="reward"):
    def resolve(self, run: RunState, node: Node) -> Event:
        return TokensOffered(run=run.name, tokens=draw_tokens(run.pool, run.dice("reward")))


class ShopNode(NodeType, name="shop"):
    keys = ("sells",)
    weighted = False

    def resolve(self, run: RunState, node: Node) -> Event:
        return ShopOpened(
            run=run.name,
            shelf=draw_tokens(run.pool, run.dice("shelf", 0)) if node.sells is None else node.sells,
            fixed=node.sells is not None,
            free_refreshes=run.setup.tuning.shop.free_refreshes,
        )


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
