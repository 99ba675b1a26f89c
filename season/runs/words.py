"""What players read of a run, in English and Simplified Chinese."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from season.svg.elements import is_chinese

_NAMES = {
    "battle": ("Battle", "战斗"),
    "boss": ("Boss", "首领"),
    "reward": ("Reward", "奖励"),
    "recovery": ("Recovery", "恢复"),
    "shop": ("Shop", "商店"),
    "start": ("Start", "起点"),
    "combat": ("Combat", "战斗房"),
    "elite": ("Elite", "精英"),
    "treasure": ("Treasure", "宝藏"),
    # Tokens, and what they change
    "attack": ("Attack", "攻击"),
    "max-health": ("Maximum health", "生命上限"),
    "armour": ("Armour", "护甲"),
    "gold": ("Bag of gold", "一袋金币"),
    "action": ("Action point", "行动点"),
    "heal": ("Heal", "治疗"),
    "refresh": ("Refresh", "刷新"),
    "potion": ("potion", "药水"),
    # The levels, stages and foes that ship
    "first-descent": ("First Descent", "初次下潜"),
    "coral-maze": ("Coral Maze", "珊瑚迷宫"),
    "storm-keep": ("Storm Keep", "风暴要塞"),
    "grandline:outer_vault": ("Outer Vault", "沉没宝库·外层"),
    "grandline:inner_vault": ("Inner Vault", "沉没宝库·内层"),
    "crab": ("crab", "巨蟹"),
    "deckhand": ("deckhand", "水手"),
    "gunner": ("gunner", "炮手"),
    "brute": ("brute", "蛮汉"),
    "eel": ("eel", "海鳗"),
    "drowned": ("drowned sailor", "溺亡者"),
    "sentinel": ("sentinel", "哨卫"),
    "warden": ("Warden", "典狱长"),
    "siren": ("Siren", "海妖"),
    "serpent": ("Serpent", "海蛇"),
    "admiral": ("Admiral", "海军上将"),
    "keeper": ("Keeper", "守库人"),
}
_SENTENCES = {
    "cleared": (" (cleared)", "（已清理）"),
    "whole": ("The whole map", "完整地图"),
    "fogged": ("As the player sees it", "玩家视角"),
    "comma": (", ", "、"),
    "hero": (
        "Health {health}/{max_health}  Gold {gold}  Attack {attack}  Armour {armour}  Actions {actions}",
        "生命 {health}/{max_health}  金币 {gold}  攻击 {attack}  护甲 {armour}  行动点 {actions}",
    ),
    "carrying": ("Carrying: {items}", "携带：{items}"),
    "until": ("Time is up at {time}.", "截止时间：{time}。"),
    "key": ("@ you  > way on  . passed  ? hidden", "@ 当前  > 可前往  . 已经过  ? 迷雾"),
    "effect.attack": ("+{n} attack", "攻击 +{n}"),
    "effect.max_health": ("+{n} maximum health", "生命上限 +{n}"),
    "effect.armour": ("+{n} armour", "护甲 +{n}"),
    "effect.gold": ("+{n} gold", "金币 +{n}"),
    "effect.actions": ("+{n} action", "行动点 +{n}"),
    "effect.heal": ("heals {n}", "恢复 {n} 点生命"),
    "effect.refreshes": ("+{n} free refreshes", "免费刷新 +{n}"),
    "move.choose": ("Go to {target}", "前往 {target}"),
    "move.take": ("Take {target}", "拿取 {target}"),
    "move.buy": ("Buy {target} for {price} gold", "购买 {target}，{price} 金币"),
    "move.refresh": ("Refresh for {price} gold", "刷新，{price} 金币"),
    "move.confirm": ("Continue", "继续"),
    "move.leave-shop": ("Leave the shop", "离开商店"),
    "move.extract": ("Extract", "撤离"),
    "too-dear": ("Too dear: {what}", "金币不足：{what}"),
    "prompt": ("Number, q to stop for now, or 'give up'", "输入编号，q 暂停，或输入“放弃”"),
    "not-a-move": ("Type a number from 1 to {most}.", "请输入 1 到 {most} 的编号。"),
    "paused": ("Saved. Take it up again with: {command}", "已保存。继续游戏：{command}"),
    "waiting": ("The run waits for the game's own combat side.", "正在等待游戏自己的战斗结果。"),
    "run.level_started": ("Level {level} begins.", "第 {level} 关开始。"),
    "won-battle": (
        "You beat {foes}: {gold} gold, {health} health left.",
        "击败{foes}：获得 {gold} 金币，剩余生命 {health}。",
    ),
    "won-phase": ("The boss reels. You have {health} health left.", "首领受到重创。剩余生命 {health}。"),
    "lost-battle": ("You fall to {foes}.", "你被{foes}击倒了。"),
    "the-foes": ("the foes", "敌人"),
    "wave": ("Wave {number} of {of}.", "第 {number}/{of} 波。"),
    "run.healed": ("You rest and heal {amount}.", "休息后恢复 {amount} 点生命。"),
    "empty-pool": ("The pool is empty.", "奖池已空。"),
    "run.token_taken": ("You take: {token}.", "获得：{token}。"),
    "run.token_bought": ("You buy: {token}.", "已购买：{token}。"),
    "level-won": ("Level {level} is won.", "第 {level} 关通关。"),
    "dungeon.room_sealed": ("The room seals.", "房门封闭了。"),
    "dungeon.reinforcements_came": ("The boss enters its second phase.", "首领进入第二阶段。"),
    "dungeon.room_cleared": ("The doors open.", "房门打开了。"),
    "chests": (
        "The doors open. Chests: {chests}, with {gold} gold.",
        "房门打开了。宝箱 {chests} 个，共 {gold} 金币。",
    ),
    "dungeon.time_warned": ("Time is nearly up.", "时间快到了。"),
    "end.won": ("You have won the run.", "你通关了。"),
    "end.extracted": ("You are out. The stage is complete.", "撤离成功，关卡完成。"),
    "end.fell": ("You have fallen.", "你倒下了。"),
    "end.left": ("You gave up the run.", "你放弃了本次冒险。"),
    "end.disconnected": ("The connection was lost.", "连接已断开。"),
    "end.timed-out": ("Time ran out.", "时间已到。"),
    "summary": (
        "Levels {levels}  Rooms {nodes}  Battles won {battles}  Gold {gold}",
        "通关 {levels}  房间 {nodes}  胜场 {battles}  金币 {gold}",
    ),
}


@dataclass(frozen=True, slots=True)
class Words:
    language: str = "en"

    def name(self, name: str) -> str:
        """A name that ships, in the language. Any other is its author's, and stays as written."""
        return _NAMES[name][is_chinese(self.language)] if name in _NAMES else name

    def names(self, names: Iterable[str]) -> str:
        """A list, with each name once and its count beside it."""
        counts = Counter(map(self.name, names))
        return self.say("comma").join(name if n == 1 else f"{name} ×{n}" for name, n in counts.items())

    def say(self, key: str, /, **values: object) -> str:
        return _SENTENCES[key][is_chinese(self.language)].format(**values)
