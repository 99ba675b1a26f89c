"""Fixtures, results, personal rankings and brackets."""

from decimal import Decimal

from sqlalchemy import func, select

from domain.amounts import plain
from domain.league.fixture import UnknownBattlefield
from domain.league.rounds import Phase
from domain.league.rulebook import Rulebook
from domain.text import printable
from season.engine.transaction import Reading
from season.league.projections import entries
from season.league.projections.clubs import members
from season.league.projections.entries import battlefields, figures
from season.league.projections.rounds import rounds
from season.league.queries import clubs, waits
from season.league.queries.calendar import client_fields, find_rounds
from season.league.queries.lookup import Record, find_club, find_seasons, rulebook
from season.league.queries.standings import default_season
from season.league.rows import BracketRow, FixtureRow, Ranking, ResultRow, SheetRow


def _find(tx: Reading, battlefield: str) -> tuple[Record, Record]:
    field = tx.db.execute(
        select(battlefields).where(battlefields.c.battlefield == printable(battlefield))
    ).first()
    if field is None:
        raise UnknownBattlefield(
            "there is no battlefield {battlefield!r}; `season fixtures` lists them", battlefield=battlefield
        )
    return field, tx.db.execute(select(rounds).where(rounds.c.round == field.round)).one()


def _fixture(tx: Reading, field: Record, round_: Record, book: Rulebook) -> FixtureRow:
    return FixtureRow(
        *(field.battlefield, round_.season, round_.island, round_.stage, round_.week),
        starts=field.starts and tx.local(field.starts),
        ends=field.ends and tx.local(field.ends),
        state=waits.state_of(tx, field),
        clubs=tuple(field.clubs),
        round=round_.round,
        label=field.label or None,
        group=round_.group,
        **client_fields(book.island(round_.island), round_.stage),
    )


def fixture(tx: Reading, battlefield: str) -> FixtureRow:
    field, round_ = _find(tx, battlefield)
    return _fixture(tx, field, round_, rulebook(tx, find_seasons(tx, round_.season)[0].rulebook))


def _drawn(
    tx: Reading, season: int | None, island: str | None, week: int | None, unfinished: bool = False
) -> list[tuple[Record, Rulebook]]:
    found = find_rounds(tx, season, island, unfinished=unfinished)
    return [
        (round_, book)
        for round_, book in found
        if round_.phase >= Phase.DRAWN and week in (None, round_.week)
    ]


def fixtures(
    tx: Reading, season: int | None, island: str | None, week: int | None, club: str | None, only_open: bool
) -> list[FixtureRow]:
    rows, owner = [], club and find_club(tx, club).club
    for round_, book in _drawn(tx, season, island, week, only_open):
        if only_open and round_.phase == Phase.SETTLED:
            continue
        if owner:
            own = [entry.battlefield for entry in entries.of_clubs(tx.db, [round_.round], [owner])]
            fields = list(tx.db.execute(select(battlefields).where(battlefields.c.battlefield.in_(own))))
        else:
            fields = entries.fields_of(tx.db, round_.round)
        rows += [_fixture(tx, field, round_, book) for field in fields]
    return [row for row in rows if not only_open or row.state in ("open", "overdue", "interrupted")]


def result_sheet(tx: Reading, season: int | None, island: str | None, week: int | None) -> list[SheetRow]:
    waiting = [row for row in fixtures(tx, season, island, week, None, True) if row.state != "interrupted"]
    names = clubs.names(tx, (club for row in waiting for club in row.clubs))
    return [SheetRow(row.battlefield, row.starts, club, names[club]) for row in waiting for club in row.clubs]


def _best_first(entry: Record) -> tuple[int, str, bool, int, int]:
    name = entry.battlefield or ""
    # Battlefield 1000 comes after 999, and a club that rests comes last.
    return len(name) or 10**6, name, entry.place is None, entry.place or 0, entry.seat


def results(
    tx: Reading,
    season: int | None,
    island: str | None,
    week: int | None,
    club: str | None,
    battlefield: str | None,
) -> list[ResultRow]:
    only = [find_club(tx, club).club] if club is not None else None
    played = [round_ for round_, _ in _drawn(tx, season, island, week)] if battlefield is None else []
    if battlefield is not None:
        field, round_ = _find(tx, battlefield)
        only, played = only or field.clubs, [round_]
    return [
        ResultRow(
            *(e.battlefield, r.season, r.island, r.stage, r.week, e.club, e.place, e.score, e.points),
            *(e.status, bool(e.extra_time), e.penalties, e.fair_play),
        )
        for r in played
        for e in sorted(
            entries.of_clubs(tx.db, [r.round], only) if only else entries.of_round(tx.db, r.round),
            key=_best_first,
        )
        if e.points is not None and battlefield in (None, e.battlefield)
    ]


def rankings(tx: Reading, battlefield: str) -> list[Ranking]:
    field, _ = _find(tx, battlefield)
    if field.state != "finished":
        return []
    query = (
        select(figures, func.coalesce(members.c.name, figures.c.member).label("name"))
        .outerjoin(members, members.c.member == figures.c.member)
        .where(figures.c.battlefield == field.battlefield)
    )
    return [
        Ranking(
            *(f.rank, f.member, f.name, f.club, f.kills, f.deaths, f.sieges, f.score),
            kills_per_death=plain(round(Decimal(f.kills) / max(1, f.deaths), 2)),
            revivals=f.revivals,
        )
        for f in tx.db.execute(query.order_by(figures.c.rank))
    ]


def bracket(tx: Reading, season: int | None, island: str | None) -> list[BracketRow]:
    """Every round that puts clubs out, as far as it is locked."""
    if season is None and (latest := default_season(tx, None)):
        season = latest.season
    found = find_rounds(tx, season, island)
    rows = []
    for round_, book in found:
        stage = book.island(round_.island).stage(round_.stage)
        if not stage.puts_out or round_.seeding:
            continue
        field = sorted(entries.of_round(tx.db, round_.round), key=_best_first)
        labels = {one.battlefield: one.label for one in entries.fields_of(tx.db, round_.round)}
        names = clubs.names(tx, (entry.club for entry in field))
        for e in field:
            fate = "champion" if stage.crowns(round_.week, e.out, e.status) else "out" if e.out else None
            rows.append(
                BracketRow(
                    *(round_.season, round_.island, round_.stage, round_.week),
                    *(e.battlefield, labels.get(e.battlefield) or round_.tie, e.club, names[e.club]),
                    place=e.place,
                    score=e.score,
                    next=e.onward or fate,
                    round=round_.round,
                    status=e.status,
                    penalties=e.penalties,
                )
            )
    return rows
