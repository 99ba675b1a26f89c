"""The league, its seasons, its islands and its rounds."""

from datetime import datetime
from functools import cache, partial
from typing import Any

from sqlalchemy import func, select

from domain.league.joining import find_island
from domain.league.plans import Moments
from domain.league.rounds import Phase
from domain.league.rulebook import IslandRules, Rulebook
from season.engine.store.format import FORMAT
from season.engine.store.tables import head_of
from season.engine.transaction import Reading
from season.league.projections import entries
from season.league.projections.clubs import ACTIVE, ISLAND_SIZES
from season.league.projections.cohorts import cohorts
from season.league.projections.rounds import plan_of, rounds
from season.league.projections.standings import STILL, standings
from season.league.queries import waits
from season.league.queries.lookup import Record, all_seasons, find_seasons, rulebook, unfinished_seasons
from season.league.rows import About, IslandRow, RoundRow, SeasonRow


def about(tx: Reading) -> About:
    return About(
        rules=rulebook(tx).name,
        timezone=tx.about.timezone,
        clock="manual" if tx.about.manual_clock else "real",
        now=tx.local(tx.present),
        season=next((row.season for row in unfinished_seasons(tx) if row.opened and not row.closed), None),
        clubs=tx.db.execute(select(func.count()).where(ACTIVE)).scalar_one(),
        events=head_of(tx.db)[0],
        format=FORMAT,
        demo=tx.about.demo,
    )


def _local(tx: Reading, moment: datetime | None) -> datetime | None:
    return moment and tx.local(moment)


def seasons(tx: Reading) -> list[SeasonRow]:
    return [
        SeasonRow(
            row.season,
            row.month,
            "closed" if row.closed else "open" if row.opened else "scheduled",
            _local(tx, row.opened),
            _local(tx, row.closed),
            _local(tx, row.starts),
            _local(tx, row.ends),
        )
        for row in all_seasons(tx)
    ]


def islands(tx: Reading, season: int | None) -> list[IslandRow]:
    """Highest first; by default those of the open season, else of the next."""
    known = unfinished_seasons(tx) if season is None else find_seasons(tx, season)
    row = known[0] if season else next((row for row in known if not row.closed), None)
    number = row.season if row else tx.about.first_season + len(all_seasons(tx))
    sizes = ISLAND_SIZES
    if row and row.closed and row.ends:
        sizes = select(cohorts.c.island, func.sum(cohorts.c.size)).filter_by(season=number).group_by("island")
    elif row and row.closed:
        then = (standings.c.season == number, standings.c.until == STILL)
        sizes = select(standings.c.island, func.count()).where(*then).group_by(standings.c.island)
    size: dict[str, int] = dict(tx.db.execute(sizes).all())
    return [
        IslandRow(number, i.id, i.name or i.id, i.name_zh or i.name or i.id, i.theme, size.get(i.id, 0))
        for i in reversed(rulebook(tx, row.rulebook if row else None).islands_in(number))
    ]


def client_fields(island: IslandRules, stage_id: str) -> dict[str, Any]:
    """How a game client knows a round."""
    stage = island.stage(stage_id)
    map_name = stage.client_name and f"{stage.client_name}_MAP"
    codes = {"client_name": stage.client_name, "type": stage.type, "map": stage.map}
    return codes | {"map_name": map_name, "theme": island.theme}


def find_rounds(
    tx: Reading, season: int | None, island: str | None = None, *, unfinished: bool = False
) -> list[tuple[Record, Rulebook]]:
    """By season, week, island and stage, each with its season's rulebook."""
    book_of = cache(partial(rulebook, tx))
    wanted = unfinished_seasons(tx) if unfinished and season is None else find_seasons(tx, season)
    books = {row.season: book_of(row.rulebook) for row in wanted}
    query = select(rounds).where(rounds.c.season.in_(books))
    if island is not None:
        revisions = dict.fromkeys([None, *(row.rulebook for row in find_seasons(tx, season))])
        known = {i.id: i for revision in revisions for i in book_of(revision).islands}
        query = query.where(rounds.c.island == find_island(known.values(), island).id)

    def order(row: Record) -> tuple[int | str, ...]:
        stages = [stage.id for stage in books[row.season].island(row.island).stages]
        return (
            row.season,
            row.week,
            books[row.season].level(row.island),
            stages.index(row.stage),
            not row.seeding,
            len(row.round),
            row.round,
        )

    return [(row, books[row.season]) for row in sorted(tx.db.execute(query), key=order)]


def state_of(tx: Reading, round_: Record) -> str:
    if round_.late:
        return "late"
    if Phase.DRAWN <= round_.phase < Phase.SETTLED:
        held = waits.of_round(tx, round_.round)
        if state := next((state for state in ("overdue", "interrupted") if state in held), None):
            return state
    return Phase(round_.phase).name.lower()


def _moments(tx: Reading, round_: Record) -> dict[str, Any]:
    """A round without dates lasts from the first of its matches that has a time to the last."""
    moments = {name: getattr(round_, name) for name in Moments.model_fields}
    if round_.starts is None and round_.phase >= Phase.DRAWN:
        timed = [field for field in entries.fields_of(tx.db, round_.round) if field.starts]
        moments["starts"] = min((field.starts for field in timed), default=None)
        moments["ends"] = max((field.ends for field in timed), default=None)
    return {name: _local(tx, moment) for name, moment in moments.items()}


def calendar(tx: Reading, season: int | None, island: str | None) -> list[RoundRow]:
    plain = ("season", "island", "stage", "week", "round", "entrants", "group", "tie")
    return [
        RoundRow(
            **{name: getattr(row, name) for name in plain},
            **_moments(tx, row),
            **client_fields(book.island(row.island), row.stage),
            state=state_of(tx, row),
            leg=plan_of(row.plan).leg,
            awaited=plan_of(row.plan).awaited,
            seeding=bool(row.seeding),
        )
        for row, book in find_rounds(tx, season, island)
    ]
