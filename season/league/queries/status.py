"""When do I play?"""

from dataclasses import replace
from functools import partial

from sqlalchemy import select

from domain.league.outlook import Outlook, Prospects
from domain.league.rulebook import IslandRules, Rulebook
from domain.phrases import phrase, recalled
from season.engine.store.query import Query, Record, one_of
from season.engine.transaction import Reading
from season.league.projections import bans, rounds
from season.league.projections.entries import battlefields
from season.league.queries import cohorts, standings, waits
from season.league.queries.bans import how_long
from season.league.queries.calendar import client_fields
from season.league.queries.lookup import find_club, rulebook, unfinished_seasons
from season.league.rows import Status
from season.league.stored import ShownSeason

_UNFINISHED = Query(
    select(battlefields)
    .where(one_of(battlefields.c.battlefield, "battlefields"), battlefields.c.state == "open")
    .order_by(battlefields.c.starts.nulls_last(), battlefields.c.drawn)
)


def status(tx: Reading, name: str) -> Status:
    club = find_club(tx, name)
    if club.disbanded:
        return Status(club.club, None, "disbanded", phrase("the club has disbanded"))
    for ban in bans.of_clubs(tx.db, [club.club]).values():
        return Status(
            club.club, club.island, "banned", phrase("the club is {how_long}", how_long=how_long(tx, ban))
        )
    seasons = unfinished_seasons(tx)
    for closed in (row for row in seasons if row.reopened):
        book = rulebook(tx, closed.rulebook)
        if again := _drawn_on(tx, closed.season, book, book.islands_in(closed.season), club.club):
            return again
    found = next((row for row in seasons if row.opened and not row.closed), None)
    if found is None:
        how = (
            phrase("`season schedule` adds one")
            if rulebook(tx).calendar.dated
            else phrase("`season start` opens one")
        )
        how = phrase("`season start` opens one") if rulebook(tx).calendar.live else how
        for period in [row for row in seasons if row.ends and not row.opened][:1]:
            how = phrase(
                "season {season} begins at {time}", season=period.season, time=tx.show(period.starts)
            )
        return Status(club.club, club.island, "closed", phrase("closed: no season is open; {how}", how=how))
    book = rulebook(tx, found.rulebook)
    season = ShownSeason(tx, found.season, book, book.island(club.island))
    if season.live:
        return _in_a_period(season, club.club, found)
    if guest := _drawn_on(tx, found.season, book, book.linked(found.season, season.rules), club.club):
        return guest
    entries = season.entries_of(season.island.rounds, [club.club])
    top = partial(standings.top_of, season)
    fields = _UNFINISHED.rows(tx.db, battlefields=[e.battlefield for e in entries if e.battlefield])
    if ahead := next((field for field in fields if not waits.of_field(tx, field)), None):
        coming = _drawn(season, club.club, ahead)
    else:
        coming = row(season, club.club, Prospects(season, club, entries, top, tx.present).outlook())
    if not fields or fields[0] is ahead:
        return coming
    return _overdue(tx, _drawn(season, club.club, fields[0]), fields[0], coming)


def _in_a_period(season: ShownSeason, club: str, period: Record) -> Status:
    tx, (round_,) = season.tx, season.island.rounds.values()
    found = replace(row(season, club, Outlook("idle", round_)), locks=None, ends=tx.local(period.ends))
    cohort = cohorts.of_club(tx, season.number, club)
    if cohort is None:
        return replace(found, reason=phrase("its first score of the season puts it in a cohort"))
    index = cohort.clubs.index(club)
    (own,) = cohorts.listed(tx, [(cohort, range(index, index + 1))], None)
    return replace(found, state="scoring", group=own.group, rank=own.rank, total=own.score, zone=own.zone)


def _drawn(season: ShownSeason, club: str, field: Record) -> Status:
    round_ = season.island.rounds[field.round]
    if field.outage:
        why = phrase("an outage interrupted its battle, which the organiser will accept or have fought again")
        return row(season, club, Outlook("interrupted", round_, why), field)
    return row(season, club, Outlook("drawn", round_), field)


def _drawn_on(
    tx: Reading, number: int, book: Rulebook, islands: list[IslandRules], club: str
) -> Status | None:
    """A battle that is still to come in a closed season, or in another island's play-off."""
    for season in (ShownSeason(tx, number, book, rules) for rules in islands):
        own = [e.battlefield for e in season.entries_of(season.island.rounds, [club]) if e.battlefield]
        if (field := _UNFINISHED.first(tx.db, battlefields=own)) and not waits.of_field(tx, field):
            return _drawn(season, club, field)
    return None


def _overdue(tx: Reading, drawn: Status, field: Record, coming: Status) -> Status:
    """Both facts: the result that is missing, and what the club can do meanwhile."""
    reason = drawn.reason or phrase(
        "its battle ended at {time}, and the result is overdue", time=tx.show(field.ends)
    )
    if coming.locks and coming.state in ("signup-open", "signed-up"):
        verb = phrase("is open") if coming.state == "signup-open" else phrase("is made, and can be withdrawn")
        reason += phrase(
            "; the sign-up for {round} {verb} until {time}",
            round=coming.round,
            verb=verb,
            time=tx.show(coming.locks),
        )
    elif coming.starts and coming.battlefield:
        reason += phrase(
            "; it is also drawn in {battlefield}, at {time}",
            battlefield=coming.battlefield,
            time=tx.show(coming.starts),
        )
    return replace(
        drawn,
        reason=reason,
        overdue=True,
        next_state=coming.state,
        next_round=coming.round,
        next_locks=coming.locks,
    )


def row(season: ShownSeason, club: str, outlook: Outlook, field: Record | None = None) -> Status:
    state, round_, reason = outlook
    if round_ is None:
        return Status(club, season.rules.id, state, reason, season.number)
    local, moments = season.tx.local, round_.moments
    starts = field.starts if field else moments.starts if moments else None
    # An opening that waits for results has no time.
    opens = None if state == "signup-later" and reason else round_.signup_opens
    if round_.late:
        reason = phrase(
            "the round is late, and waits for a new date: {cause}",
            cause=recalled(rounds.why_late(season.tx.db, round_.id) or ""),
        )
    return Status(
        *(club, season.rules.id, state, reason, season.number, round_.plan.stage, round_.week, round_.id),
        signup_opens=opens and local(opens),
        locks=local(moments.locks) if moments else None,
        starts=starts and local(starts),
        battlefield=field.battlefield if field else None,
        **client_fields(season.rules, round_.plan.stage),
    )
