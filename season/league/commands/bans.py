"""Imposing and lifting bans, and clawing back. What a ban does to a battle is the battles' own."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from functools import partial

from sqlalchemy import func, select

from domain.league import cohort_ends, rewards, withholding
from domain.league.bans import BadBan, Ban
from domain.league.club import Club
from domain.league.fixture import Fixture
from domain.league.gifts import Gift
from domain.league.rounds import Phase
from domain.league.withholding import Receivers
from domain.phrases import phrase
from domain.text import checked, counted, spelt_as_in
from season.engine.steps import Step
from season.engine.store.batches import among
from season.engine.store.query import Query, Record
from season.engine.transaction import Reading, Writing
from season.league.answers import Correction
from season.league.commands import payouts, previews
from season.league.commands.members import roster_size
from season.league.inputs import Terms
from season.league.projections import bans as stored
from season.league.projections import ledger, mentions
from season.league.projections.bans import IN_FORCE, bans
from season.league.projections.clubs import members, roster_members
from season.league.projections.entries import battlefields, figures
from season.league.projections.ledger import grants
from season.league.queries.cohorts import cohorts_of
from season.league.queries.lookup import find_club
from season.league.stored import StoredSeason, islands_of, league_of, season_of

# More than the first, so that an end which fails does not hold up the next.
_ENDING = Query(
    select(bans.c.number, bans.c.until)
    .where(IN_FORCE, bans.c.until.is_not(None))
    .order_by(bans.c.until, bans.c.number)
    .limit(20)
)


def in_force(tx: Reading, member: str | None, club: str | None) -> Record | None:
    found = stored.of_members(tx.db, [member]) if member else stored.of_clubs(tx.db, [club or ""])
    return next(iter(found.values()), None)


def impose(
    tx: Writing, member: str | None, club: str | None, until: datetime | None, since: int | None, reason: str
) -> int:
    """A ban that is in force takes the new terms."""
    known = in_force(tx, member, club)
    number = known.number if known else (tx.db.scalar(select(func.max(bans.c.number))) or 0) + 1
    ban = tx.load(Ban, stored.name_of(number))
    ban.impose(member, club, until, since, reason, tx.now)
    return _saved(tx, ban)


def unban_member(tx: Writing, member: str, terms: Terms) -> Correction:
    member = spelt_as_in(stored.members(tx.db), checked(member, "the member"))
    # A player of a cohort is a club.
    known = in_force(tx, member, None) or (in_force(tx, None, member) if tx.about.cohorts else None)
    return _unban(tx, member, known, terms)


def unban_club(tx: Writing, word: str, terms: Terms) -> Correction:
    club = find_club(tx, word).club
    return _unban(tx, club, in_force(tx, None, club), terms)


def _unban(tx: Writing, who: str, known: Record | None, terms: Terms) -> Correction:
    def do() -> Correction:
        if known is None:
            return Correction(
                0,
                phrase("no ban on {who!r} is in force", who=who),
                (phrase("`season bans` lists those that are"),),
            )
        return Correction(1, _lift(known.number, terms.reason, tx))

    return previews.promised(tx, (), terms, do)


def steps(tx: Reading) -> Iterator[Step]:
    for number, until in _ENDING.rows(tx.db):
        yield Step(until, "unban", stored.name_of(number), partial(_lift, number, "its time is over"))


def _lift(number: int, reason: str, tx: Writing) -> str:
    ban = tx.load(Ban, stored.name_of(number))
    ban.lift(reason, tx.now)
    _saved(tx, ban)
    return phrase("the ban on {member} is over", member=ban.member or ban.club)


def _saved(tx: Writing, ban: Ban) -> int:
    changed = tx.save(ban)
    if ban.member and (home := tx.db.scalar(select(members.c.club).where(members.c.member == ban.member))):
        club = tx.load(Club, home)
        club.bench(ban.member, ban.in_force, roster_size(tx), tx.now)
        tx.save(club)
    return changed


def first_clawed(tx: Reading, claw_back: bool, season: int | None) -> int | None:
    """The season named, else the open one, else the latest."""
    league = league_of(tx)
    if season is not None and not claw_back:
        raise BadBan("a season says how far to claw back, so it needs the claw-back too")
    if season is not None:
        return league.season(season).number
    begun = [known.number for known in league.seasons.values() if known.state != "scheduled"]
    return max(begun, default=league.current_number) if claw_back else None


def claw_back(tx: Writing, whose: Receivers, since: int) -> list[str]:
    """Reverse what they hold from season `since` on, and strike their figures. Says what it did."""
    league = league_of(tx)
    begun = [s.number for s in league.seasons.values() if s.number >= since and s.state != "scheduled"]
    periods = [number for number in begun if league.seasons[number].ends]
    islands = [
        season for number in begun if not league.seasons[number].ends for season in islands_of(tx, number)
    ]
    struck = {season.id: _figures_of(tx, season, whose) for season in islands}
    # A club that keeps no members here can still have reported this one's figures.
    clubs = whose.homes | whose.clubs | {row.club for rows in struck.values() for row in rows}
    payers: dict[str, StoredSeason] = {}
    for season in (season for season in islands if not season.imported):
        entered = {entry.round for entry in season.entries_of(season.island.rounds, clubs)}
        sources = [
            r.id for r in season.island.rounds.values() if r.id in entered and r.phase >= Phase.STARTED
        ]
        for source in (*sources, *(rewards.season_sources(season) if season.closed and entered else ())):
            payouts.forfeit(tx, season, source, whose.members, whose.clubs)
        payers |= dict.fromkeys((*season.island.rounds, *rewards.season_sources(season)), season)
    for cohort in (
        one for number in periods for club in sorted(clubs) for one in cohorts_of(tx, number, club)
    ):
        for source in cohort_ends.sources_of(cohort.id):
            payers[source] = season_of(tx, cohort.season, cohort.island)
            payouts.forfeit(tx, payers[source], source, whose.members, whose.clubs)
    for source in _sources(tx, clubs, since):
        payer = payers[source].island if source in payers else tx.load(Gift, source)
        account = withholding.take_back(ledger.granted(tx.db, source), whose, partial(roster_members, tx.db))
        payer.grant(source, account.owed, account.granted, tx.now)
        tx.save(payer)
    fields = sum(_strike(tx, season, struck[season.id], whose) for season in islands)
    return [
        phrase(
            "grants from season {since} on are taken back, and figures struck in {battlefields}",
            since=since,
            battlefields=counted(fields, "battlefield"),
        )
    ]


def _figures_of(tx: Writing, season: StoredSeason, whose: Receivers) -> list[Record]:
    theirs = figures.c.member.in_(whose.members) | figures.c.club.in_(whose.clubs)
    query = select(figures.c.battlefield, figures.c.club, battlefields.c.round).where(
        figures.c.battlefield == battlefields.c.battlefield, battlefields.c.state != "replaced", theirs
    )
    return sorted(among(tx.db, query, battlefields.c.round, season.island.rounds))


def _sources(tx: Writing, clubs: Iterable[str], since: int) -> list[str]:
    query = select(grants.c.source).distinct().where(grants.c.season >= since)
    of_clubs = (
        query.where(grants.c.club == club, grants.c.position.in_(mentions.positions(None, club)))
        for club in clubs
    )
    return sorted({source for of_club in of_clubs for source in tx.db.scalars(of_club)})


def _strike(tx: Writing, season: StoredSeason, found: list[Record], whose: Receivers) -> int:
    names = list(dict.fromkeys(row.battlefield for row in found))
    for fixture in tx.each(Fixture, names, "Striking figures"):
        fixture.strike(whose.members, whose.clubs, tx.now)
    for round_ in (season.island.rounds[name] for name in dict.fromkeys(row.round for row in found)):
        if round_.has_paid:
            payouts.for_round(tx, season, round_)
    return len(names)
