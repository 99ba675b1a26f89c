"""Tables, whole or in part, today or as of any time."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from sqlalchemy import bindparam, case, func, select

from domain.amounts import plain
from domain.errors import NotFound
from domain.league import island_table, stage_tables, table, zones
from domain.league.joining import find_island
from domain.league.season import Contender
from season.engine.store.query import Query
from season.engine.transaction import Reading
from season.league.looking_back import exactly
from season.league.projections import standings as stored
from season.league.projections.clubs import NAMES
from season.league.projections.seasons import seasons
from season.league.projections.standings import finishes, standings, valid
from season.league.queries import cohorts
from season.league.queries.lookup import Record, find_club, find_seasons, must_be_a_season, rulebook
from season.league.rows import MoveRow, Standing
from season.league.stored import ShownSeason

AROUND = 11
_LATEST = [
    Query(select(seasons).where(moment <= bindparam("as_of")).order_by(seasons.c.season.desc()).limit(1))
    for moment in (seasons.c.first_result, seasons.c.opened)
]


class NotInTable(NotFound):
    pass


def default_season(tx: Reading, as_of: datetime | None) -> Record | None:
    """The latest season that has a result, else the current one."""
    return next((row for query in _LATEST for row in query.rows(tx.db, as_of=as_of or stored.STILL)), None)


def listing(
    tx: Reading,
    island: str | None,
    season: int | None,
    as_of: datetime | None,
    around: str | None,
    offset: int,
    limit: int | None,
    stage: str | None = None,
    group: str | None = None,
) -> list[Standing]:
    """The highest island first. `offset` and `limit` count within each island."""
    found = default_season(tx, as_of) if season is None else find_seasons(tx, season)[0]
    if found is None:
        if island is not None:
            find_island(rulebook(tx).islands, island)
        return []
    book = rulebook(tx, found.rulebook)
    islands = book.islands_in(found.season)[::-1]
    if island is not None:
        islands = [find_island(islands, island, found.season)]
    if book.calendar.live:
        if stage is not None:
            islands = [one for one in islands if one.id in stage_tables.find(islands, stage, None)]
        return _of_cohorts(tx, found.season, [one.id for one in islands], as_of, around, group, offset, limit)
    club, limit = (None, limit) if around is None else (find_club(tx, around).club, limit or AROUND)
    views = [ShownSeason(tx, found.season, book, rules, as_of) for rules in islands]
    if stage is not None or group is not None:
        return _of_stages(found, views, stage, group, club, offset, limit)
    if club and limit:
        view, index = _index_of(views, club)
        views, offset = [view], max(0, index - limit // 2)
    return [
        row for view in views for row in _listed(found, view, [(None, r) for r in part(view, offset, limit)])
    ]


def _of_cohorts(
    tx: Reading,
    season: int,
    islands: list[str],
    as_of: datetime | None,
    around: str | None,
    group: str | None,
    offset: int,
    limit: int | None,
) -> list[Standing]:
    """Around a player is, without a `limit`, their whole cohort."""
    cohort = None if group is None else cohorts.named(tx, season, group, as_of)
    if around is not None:
        club = find_club(tx, around).club
        cohort = cohort or cohorts.of_club(tx, season, club, as_of)
        if cohort is None or club not in cohort.clubs or cohort.island not in islands:
            raise NotInTable("{club} is not in that table of season {season}", club=club, season=season)
        offset = max(0, cohort.clubs.index(club) - limit // 2) if limit else 0
    if cohort is None:
        parts = [
            part for name in islands for part in cohorts.of_island(tx, season, name, as_of, offset, limit)
        ]
    else:
        parts = [(cohort, range(len(cohort.clubs))[offset:][:limit])] if cohort.island in islands else []
    return cohorts.listed(tx, parts, as_of)


def _of_stages(
    found: Record,
    views: list[ShownSeason],
    word: str | None,
    group: str | None,
    around: str | None,
    offset: int,
    limit: int | None,
) -> list[Standing]:
    listed, stages = [], stage_tables.find([view.rules for view in views], word, group)
    for view in (view for view in views if view.rules.id in stages):
        stage, only = stages[view.rules.id]
        tables = island_table.of_stage(exactly(view), stage)
        rows = [(name, row) for name, own in tables.items() if only in (None, name) for row in own]
        if around and limit:
            name = next((name for name, row in rows if row.tally.club == around), "")
            rows = [pair for pair in rows if pair[0] == name]
            offset = max(
                0, next((at for at, (_, r) in enumerate(rows) if r.tally.club == around), 0) - limit // 2
            )
        listed += _listed(found, view, rows[offset:][:limit])
    if around and not listed:
        raise NotInTable(
            "{around} is not in that table of season {season}", around=around, season=found.season
        )
    return listed


def part(view: ShownSeason, offset: int = 0, limit: int | None = None) -> list[table.Row]:
    rules = view.rules
    if not table.is_sorted_by_key(rules.table):
        return island_table.of_island(exactly(view) if rules.by_stages else view)[offset:][:limit]
    # The row before the first is read too, to say why the first is below it.
    extra = min(offset, 1)
    tallies = stored.of_island(
        view.tx.db, view.number, rules.id, view.as_of, offset - extra, limit and limit + extra
    )
    rows = table.rank(tallies, rules.table)
    return [row._replace(rank=row.rank + offset - extra) for row in rows[extra:]] if offset else rows


def top_of(view: ShownSeason) -> Sequence[Contender]:
    """As much of a table as decides its zones."""
    if view.as_of is None and table.is_sorted_by_key(view.rules.table):
        return stored.contenders(view.tx.db, view.number, view.rules.id, zones.depth(view.rules))
    return [row.tally for row in part(view, 0, zones.depth(view.rules))]


def _index_of(views: list[ShownSeason], club: str) -> tuple[ShownSeason, int]:
    db, season = views[0].tx.db, views[0].number
    then = (standings.c.season == season, *valid(standings.c, views[0].as_of))
    own = db.execute(
        select(standings.c.island, standings.c.sort_key).where(*then, standings.c.club == club)
    ).first()
    view = next((view for view in views if own and view.rules.id == own.island), None)
    if own is None or view is None:
        raise NotInTable("{club} is not in that table of season {season}", club=club, season=season)
    if not table.is_sorted_by_key(view.rules.table):
        return view, [row.tally.club for row in part(view)].index(club)
    above = select(func.count()).where(
        *then, standings.c.island == own.island, standings.c.sort_key < own.sort_key
    )
    return view, db.execute(above).scalar_one()


def _listed(
    season: Record, view: ShownSeason, rows: Sequence[tuple[str | None, table.Row]]
) -> list[Standing]:
    """Each row comes with its group."""
    tx, book, rules, as_of = view.tx, view.book, view.rules, view.as_of
    ids = [row.tally.club for _, row in rows]
    if not ids:
        return []
    names = dict(NAMES.each(tx.db, clubs=ids))
    if season.closed and season.closed <= (as_of or stored.STILL):
        dropped, rest = set[str](), None
        with_cuts = [stage.id for stage in rules.stages if stage.cut or stage.from_outside]
        cuts = {c: s for s in with_cuts for c in view.entered([r.id for r in view.island.of_stage(s)], ids)}
        then = as_of or stored.STILL - timedelta(1)
        going = dict(cohorts.FINISHES.rows(tx.db, season=season.season, clubs=ids, as_of=then))
    else:
        top = top_of(view)
        cuts, taken = zones.zones(exactly(view) if rules.by_stages else view, top)
        dropped, rest = view.inactive() - view.banned() - view.merged(), zones.the_rest(rules, top)
        going = {club: rules.moves[index].to for club, index in taken.items()}
    level, listed = book.level(rules.id), []
    ways = {move.to: "promotion" if book.level(move.to) > level else "relegation" for move in rules.moves}
    for group, row in rows:
        rank, t, behind_on, _ = row
        to = going.get(t.club, rest)
        gone = t.club in dropped
        to = None if gone or to == rules.id else to
        zone = "disbanded" if gone else to and ways[to]
        listed.append(
            Standing(
                *(season.season, rules.id, rank, t.club, names[t.club], t.points, t.score),
                *(t.played, t.wins, t.draws, t.losses, t.against, t.seed, behind_on),
                cut=cuts.get(t.club),
                zone=zone,
                to=to,
                adjusted=plain(t.adjusted),
                dropped=plain(t.dropped),
                tie_breaks=row.values(),
                group=group,
            )
        )
    return listed


def moves(
    tx: Reading, season: int | None, club: str | None, offset: int = 0, limit: int | None = None
) -> list[MoveRow]:
    """In each season the highest island first, and on it by rank."""
    must_be_a_season(tx, season)
    moved = [*valid(finishes.c, None), finishes.c.to != finishes.c.island]
    moved += [] if season is None else [finishes.c.season == season]
    if club is not None:
        moved += [
            finishes.c.season.in_(select(seasons.c.season)),
            finishes.c.club == find_club(tx, club).club,
        ]
    rows: list[MoveRow] = []
    sizes = select(finishes.c.season, func.count()).where(*moved).group_by("season").order_by("season")
    for number, size in tx.db.execute(sizes).all():
        if offset < size and len(rows) != limit:
            book = rulebook(tx, find_seasons(tx, number)[0].rulebook)
            level = case({one.id: book.level(one.id) for one in book.islands}, value=finishes.c.island)
            query = select(*finishes.c["season", "club", "island", "to", "rank"]).filter_by(season=number)
            query = query.where(*moved).order_by(level.desc(), finishes.c.rank, finishes.c.club)
            rows += (
                MoveRow(*row)
                for row in tx.db.execute(query.offset(offset).limit(limit and limit - len(rows)))
            )
        offset = max(0, offset - size)
    return rows
