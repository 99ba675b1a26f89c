"""The decisions of a run through node maps."""

from collections.abc import Sequence
from datetime import datetime

from domain.chance import derive
from domain.errors import BadInput, Problem
from domain.runs import errors, events
from domain.runs.generator import Level, Recipe, generate
from domain.runs.legality import faults_of
from domain.runs.node_types import NODE_TYPES
from domain.runs.run import Run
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


def start(run: Run, setup: events.RunStarted, at: datetime) -> None:
    """Start on levels that `check_levels` has passed."""
    run.record(setup, at)
    _start_level(run, setup.first_level, at)


def arrive(run: Run, node: str, at: datetime) -> None:
    here = run.map.by_id[node]
    run.record(NODE_TYPES[here.type].resolve(run, here), at)


def after_battle(run: Run, won: bool, at: datetime) -> None:
    if not won:
        close_level(run, "fell", at)
    elif run.battle and run.battle.boss:
        close_level(run, "won", at)


def confirm(run: Run, at: datetime) -> None:
    run.expect("confirm", "confirm", "shop")
    run.record(events.Confirmed(run=run.name), at)
    if run.level_result:
        _start_level(run, run.level + 1, at)


def take(run: Run, token: str, at: datetime) -> None:
    run.expect("take a token", "pick")
    _expect_on_offer(run, token)
    hero = run.hero.given(run.setup.tuning.tokens[token].effect)
    run.record(events.TokenTaken(run=run.name, token=token, hero=hero), at)


def buy(run: Run, token: str, at: datetime) -> None:
    run.expect("buy", "shop")
    _expect_on_offer(run, token)
    ware = run.setup.tuning.tokens[token]
    _expect_gold(run, repr(token), ware.price)
    if run.visit.fixed:
        place = run.offer.index(token)
        shelf = run.offer[:place] + run.offer[place + 1 :]
    else:
        shelf = draw_tokens(run.pool | {token: run.pool[token] - 1}, run.dice("shelf", run.visit.draws))
    hero = run.hero.given(ware.effect, ware.price)
    run.record(events.TokenBought(run=run.name, token=token, price=ware.price, hero=hero, shelf=shelf), at)


def refresh_price(run: Run) -> int | None:
    """What the next refresh costs, or None where there can be none."""
    if run.phase != "shop" or run.visit.fixed or not run.offer:
        return None
    free = run.visit.free_refreshes or run.hero.refreshes
    return 0 if free else run.setup.tuning.shop.price_after(run.visit.paid_refreshes)


def refresh(run: Run, at: datetime) -> None:
    run.expect("refresh", "shop")
    price, hero = refresh_price(run), run.hero
    if price is None:
        reason = "this shop sells a fixed list" if run.visit.fixed else "the pool is empty"
        raise errors.NothingToRefresh(f"run {run.name} cannot refresh: {reason}")
    _expect_gold(run, "a refresh", price)
    by_token = not run.visit.free_refreshes and hero.refreshes > 0
    refreshed = events.ShelfRefreshed(
        run=run.name,
        paid_with="visit" if run.visit.free_refreshes else "token" if by_token else "gold",
        price=price,
        hero=hero.but(gold=hero.gold - price, refreshes=hero.refreshes - by_token),
        shelf=draw_tokens(run.pool, run.dice("shelf", run.visit.draws)),
    )
    run.record(refreshed, at)


def close_level(run: Run, result: events.LevelResult, at: datetime) -> None:
    run.record(events.InventoryRecalled(run=run.name, level=run.level, result=result), at)


def inventory_cleared(run: Run, level: int, at: datetime) -> None:
    """The combat side's answer, on which the level's end is announced. Saying it again changes nothing."""
    result = run.level_result
    if run.phase != "clearing" or level != run.level or result is None:
        if run.setup.first_level <= level < run.level or (level == run.level and result):
            return
        raise errors.OutOfTurn(f"run {run.name} has not asked for the inventory of level {level}")
    run.record(events.InventoryCleared(run=run.name, level=level), at)
    run.record(events.LevelEnded(run=run.name, level=level, result=result), at)
    if result == "won" and level + 1 < run.setup.first_level + len(run.setup.levels):
        run.record(events.TokensOffered(run=run.name, tokens=draw_tokens(run.pool, run.dice("pick"))), at)
    else:
        _end(run, result, at)


def leave(run: Run, result: events.LevelResult, at: datetime) -> None:
    if run.level_result:
        _end(run, result, at)
    else:
        close_level(run, result, at)


def _start_level(run: Run, number: int, at: datetime) -> None:
    level = run.setup.levels[number - run.setup.first_level]
    if isinstance(level, Recipe):
        level = generate(level, derive(run.setup.seed, "level", number))
    hero = run.hero
    run.record(
        events.LevelStarted(
            run=run.name, level=number, health=hero.health, max_health=hero.max_health, map=level
        ),
        at,
    )


def _end(run: Run, outcome: events.Outcome, at: datetime) -> None:
    run.record(
        events.RunEnded(run=run.name, owner=run.setup.owner, outcome=outcome, summary=run.summary(at)), at
    )


def _expect_on_offer(run: Run, token: str) -> None:
    if token not in run.offer:
        raise errors.NotOnOffer(f"{token!r} is not on offer; on offer: {', '.join(run.offer) or 'nothing'}")


def _expect_gold(run: Run, what: str, price: int) -> None:
    if price > run.hero.gold:
        raise errors.TooLittleGold(f"{what} costs {price} gold, and the hero has {run.hero.gold}")
