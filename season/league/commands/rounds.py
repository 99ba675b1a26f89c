"""A round's steps: open, lock, draw, start and settle. Each says what it did."""

from collections.abc import Sequence

from domain.league import barring, decisions, draws, entering, lateness, postponing, routes, scoring
from domain.league.entries import Entry
from domain.league.fixture import Fixture
from domain.league.pairing import Pairing
from domain.league.rounds import Round
from domain.phrases import phrase
from domain.text import counted
from season.engine.transaction import Writing
from season.league.commands import payouts, planning, rosters
from season.league.stored import StoredSeason


def open_signup(tx: Writing, season: StoredSeason, round_: Round) -> str:
    if cause := lateness.of_opening(season, round_, tx.now):
        return _late(tx, season, round_, cause)
    season.island.open_signup(round_, tx.now)
    tx.save(season.island)
    return phrase("sign-up is open until {time}", time=tx.show(postponing.dates_of(round_).locks))


def lock(tx: Writing, season: StoredSeason, round_: Round) -> str:
    taken = entering.lock(season, round_)
    if cause := lateness.of_lock(round_, len(taken.field), tx.now):
        return _late(tx, season, round_, cause)
    lock_in(tx, season, round_, taken)
    if entering.opens_a_stage(season, round_):
        planning.resize(tx, season)
    return counted(len(taken.field), "club") if taken.field else phrase("no entrants, so it is over")


def lock_in(tx: Writing, season: StoredSeason, round_: Round, taken: entering.Lock) -> None:
    island, stage = season.island, season.stage(round_)
    versions = rosters.lock(tx, season, round_, taken.field) if taken.field else {}
    field = [
        Entry(club=club, seat=seat, roster=versions[club], standing_order=club in taken.by_standing_order)
        for seat, club in enumerate(taken.field, 1)
    ]
    island.lock(round_, stage, field, tx.now)
    island.route(round_, stage, routes.of_disbanded(season, round_, taken.disbanded), tx.now)
    tx.save(island)


def draw(tx: Writing, season: StoredSeason, round_: Round) -> str:
    if cause := lateness.of_draw(round_, tx.now, tx.now if tx.about.manual_clock else tx.present):
        return _late(tx, season, round_, cause)
    island, gone = season.island, season.entered([round_.id], season.gone())
    island.strike(round_, gone, tx.now, season.banned())
    island.route(round_, season.stage(round_), routes.of_disbanded(season, round_, gone), tx.now)
    tx.save(island)
    return counted(len(publish(tx, season, round_, draws.draw(season, round_))), "battlefield")


def publish(tx: Writing, season: StoredSeason, round_: Round, groups: Sequence[Pairing]) -> list[str]:
    fixtures = season.island.draw(round_, season.stage(round_), groups, tx.now)
    tx.save(season.island)
    for fixture in tx.track(f"Drawing {round_.id}", fixtures):
        tx.save(fixture)
    return [fixture.name for fixture in fixtures]


def start(tx: Writing, season: StoredSeason, round_: Round) -> str:
    fields = season.battlefields(round_.id)
    alone = tx.load_many(Fixture, [f.battlefield for f in fields if len(f.clubs) == 1 and f.state == "open"])
    banned = season.banned()
    season.island.start(round_, tx.now)
    for fixture in alone:
        lines = scoring.walkover(fixture.draw.clubs[0], season.stage(round_), season.scoring)
        fixture.report(lines, "walkover", tx.now)
        barring.leave_out(season, fixture, banned, tx.now)
    tx.save(season.island, *alone)
    return counted(len(fields), "battlefield") + (
        phrase(", {walkovers}", walkovers=counted(len(alone), "walkover")) if alone else ""
    )


def settle(tx: Writing, season: StoredSeason, round_: Round) -> str:
    kept = decisions.published_ways(season, round_) if round_.routes_kept else None
    island, ways = season.island, routes.destinations(season, round_, kept)
    island.settle(round_, season.stage(round_), ways.values(), tx.now)
    granted = payouts.for_round(tx, season, round_, settles=True)
    if routes.ends_the_stage(season, round_, ways):
        island.end_stage(round_.plan.stage, tx.now)
    tx.save(island)
    going = sum(way.onward is not None for way in ways.values())
    return (phrase("{clubs} on, ", clubs=counted(going, "club")) if going else "") + counted(
        granted, "reward"
    )


def _late(tx: Writing, season: StoredSeason, round_: Round, cause: str) -> str:
    season.island.hold_up(round_, cause, tx.now)
    tx.save(season.island)
    return phrase("late: {cause}", cause=cause)
