"""When do I play?"""

from functools import partial

from sqlalchemy import select

from domain.league.outlook import Outlook, Prospects
from season.engine.store.query import Query, Record, one_of
from season.engine.transaction import Reading
from season.league.projections import rounds
from season.league.projections.entries import battlefields
from season.league.queries import standings
from season.league.queries.calendar import client_fields
from season.league.queries.lookup import all_seasons, find_club, rulebook
from season.league.rows import Status
from season.league.stored import ShownSeason

_UNFINISHED = Query(
    select(battlefields)
    .where(one_of(battlefields.c.battlefield, "battlefields"), battlefields.c.state == "open")
    .order_by(battlefields.c.starts)
)


def status(tx: Reading, name: str) -> Status:
    club = find_club(tx, name)
    if club.disbanded:
        return Status(club.club, None, "disbanded", "the club has disbanded")
    found = next((row for row in all_seasons(tx) if row.opened and not row.closed), None)
    if found is None:
        return Status(
            club.club, club.island, "closed", "closed: no season is open; `season schedule` adds one"
        )
    book = rulebook(tx, found.rulebook)
    season = ShownSeason(tx, found.season, book, book.island(club.island))
    entries = season.entries_of(season.island.rounds, [club.club])
    if field := _UNFINISHED.first(tx.db, battlefields=[e.battlefield for e in entries if e.battlefield]):
        return row(season, club.club, Outlook("drawn", season.island.rounds[field.round]), field)
    top = partial(standings.top_of, tx, season.number, season.rules, None)
    return row(season, club.club, Prospects(season, club, entries, top).outlook())


def row(season: ShownSeason, club: str, outlook: Outlook, field: Record | None = None) -> Status:
    state, round_, reason = outlook
    if round_ is None:
        return Status(club, season.rules.id, state, reason, season.number)
    local, moments = season.tx.local, round_.moments
    if round_.late:
        reason = f"the round is late, and waits for a new date: {rounds.why_late(season.tx.db, round_.id)}"
    return Status(
        *(club, season.rules.id, state, reason, season.number, round_.plan.stage, round_.week, round_.id),
        signup_opens=moments.signup_opens and local(moments.signup_opens),
        locks=local(moments.locks),
        starts=local((field or moments).starts),
        battlefield=field.battlefield if field else None,
        **client_fields(season.rules, round_.plan.stage),
    )
