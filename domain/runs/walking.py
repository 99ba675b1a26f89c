"""The decisions of a run through node maps."""

from collections.abc import Sequence
from datetime import datetime

from domain.chance import derive
from domain.errors import BadInput, Problem
from domain.runs import errors, events
from domain.runs.generator import Level, Recipe, generate
from domain.runs.legality import faults_of
from domain.runs.node_types import arrive
from domain.runs.state import RunState
from domain.runs.tuning import Tuning, draw_tokens

MAX_LEVELS = 100


def check_levels(levels: Sequence[Level], tuning: Tuning) -> None:
    if not 1 <= len(levels) <= MAX_LEVELS:
        raise BadInput(Problem("levels", f"a run has from 1 to {MAX_LEVELS} levels, not {len(levels)}"))
    if problems := [
        Problem(f"level {level.id!r}", cause)
        for level in levels
        for _, cause in faults_of(level, tuning.tokens)
    ]:
        raise BadInput(*problems)


class Walking(RunState):
    def start(self, setup: events.RunStarted, at: datetime) -> None:
        """Start on levels that `check_levels` has passed."""
        self.expect_new()
        self.record(setup, at)
        self._start_level(setup.first_level, at)

    def _arrive_at_node(self, node: str, at: datetime) -> None:
        self.record(arrive(self, self.map.by_id[node]), at)

    def _after_node_battle(self, won: bool, at: datetime) -> None:
        if not won:
            self._close_level("fell", at)
        elif self.battle and self.battle.boss:
            self._close_level("won", at)

    def _confirm(self, at: datetime) -> None:
        # Clients have always confirmed an empty reward, and may still.
        if not (self.passed_through and self.phase == "choose"):
            self.expect("confirm", "confirm", "shop")
        self.record(events.Confirmed(run=self.name), at)
        if self.level_result:
            self._start_level(self.level + 1, at)

    def _take(self, token: str, at: datetime) -> None:
        self.expect("take a token", "pick")
        self._expect_on_offer(token)
        hero = self.hero.given(self.setup.tuning.tokens[token].effect)
        self.record(events.TokenTaken(run=self.name, token=token, hero=hero), at)

    def _buy(self, token: str, at: datetime) -> None:
        self.expect("buy", "shop")
        self._expect_on_offer(token)
        ware = self.setup.tuning.tokens[token]
        self._expect_gold(repr(token), ware.price)
        if self.visit.fixed:
            place = self.offer.index(token)
            shelf = self.offer[:place] + self.offer[place + 1 :]
        else:
            shelf = draw_tokens(
                self.pool | {token: self.pool[token] - 1}, self.dice("shelf", self.visit.draws)
            )
        hero = self.hero.given(ware.effect, ware.price)
        self.record(
            events.TokenBought(run=self.name, token=token, price=ware.price, hero=hero, shelf=shelf), at
        )

    def refresh_price(self) -> int | None:
        """What the next refresh costs, or None where there can be none."""
        if self.phase != "shop" or self.visit.fixed or not self.offer:
            return None
        free = self.visit.free_refreshes or self.hero.refreshes
        return 0 if free else self.setup.tuning.shop.price_after(self.visit.paid_refreshes)

    def _refresh(self, at: datetime) -> None:
        self.expect("refresh", "shop")
        price, hero = self.refresh_price(), self.hero
        if price is None:
            reason = "this shop sells a fixed list" if self.visit.fixed else "the pool is empty"
            raise errors.NothingToRefresh(f"run {self.name} cannot refresh: {reason}")
        self._expect_gold("a refresh", price)
        by_token = not self.visit.free_refreshes and hero.refreshes > 0
        refreshed = events.ShelfRefreshed(
            run=self.name,
            paid_with="visit" if self.visit.free_refreshes else "token" if by_token else "gold",
            price=price,
            hero=hero.but(gold=hero.gold - price, refreshes=hero.refreshes - by_token),
            shelf=draw_tokens(self.pool, self.dice("shelf", self.visit.draws)),
        )
        self.record(refreshed, at)

    def _close_level(self, result: events.LevelResult, at: datetime) -> None:
        self.record(events.InventoryRecalled(run=self.name, level=self.level, result=result), at)

    def inventory_cleared(self, level: int, at: datetime) -> None:
        """The combat side's answer, on which the level's end is announced. Saying it again changes nothing."""
        result = self.level_result
        if self.phase != "clearing" or level != self.level or result is None:
            if self.setup.first_level <= level < self.level or (level == self.level and result):
                return
            raise errors.OutOfTurn(f"run {self.name} has not asked for the inventory of level {level}")
        self.record(events.InventoryCleared(run=self.name, level=level), at)
        self.record(events.LevelEnded(run=self.name, level=level, result=result), at)
        if result == "won" and level + 1 < self.setup.first_level + len(self.setup.levels):
            self.record(
                events.TokensOffered(run=self.name, tokens=draw_tokens(self.pool, self.dice("pick"))), at
            )
        else:
            self._end(result, at)

    def _leave_level(self, result: events.LevelResult, at: datetime) -> None:
        if self.level_result:
            self._end(result, at)
        else:
            self._close_level(result, at)

    def _start_level(self, number: int, at: datetime) -> None:
        level = self.setup.levels[number - self.setup.first_level]
        if isinstance(level, Recipe):
            level = generate(level, derive(self.setup.seed, "level", number))
        hero = self.hero
        self.record(
            events.LevelStarted(
                run=self.name, level=number, health=hero.health, max_health=hero.max_health, map=level
            ),
            at,
        )

    def _expect_on_offer(self, token: str) -> None:
        if token not in self.offer:
            raise errors.NotOnOffer(
                f"{token!r} is not on offer; on offer: {', '.join(self.offer) or 'nothing'}"
            )

    def _expect_gold(self, what: str, price: int) -> None:
        if price > self.hero.gold:
            raise errors.TooLittleGold(f"{what} costs {price} gold, and the hero has {self.hero.gold}")
