"""Tables, whole or in part, today or as of any time."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from sqlalchemy import bindparam, func, select

from domain.amounts import plain
from domain.errors import NotFound
from domain.league import table, zones
from domain.league.joining import find_island
from domain.league.rulebook import IslandRules, Rulebook
from domain.league.season import Contender
from season.engine.store.query import Query, one_of
from season.engine.transaction import Reading
from season.league.projections import standings as stored
from season.league.projections.clubs import by_id
from season.league.projections.standings import finishes, standings, valid
from season.league.queries.lookup import Record, all_seasons, find_club, find_seasons, rulebook
from season.league.rows import MoveRow, Standing
from season.league.stored import ShownSeason

AROUND = 11
_FINISHES = Query(
    select(finishes.c.club, finishes.c.to).where(
        finishes.c.season == bindparam("season"),
        one_of(finishes.c.club, "clubs"),
        finishes.c.since <= bindparam("as_of"),
        finishes.c.until > bindparam("as_of"),
    )
)


class NotInTable(NotFound):
    pass


def default_season(tx: Reading, as_of: datetime | None) -> Record | None:
    """The latest season that has a result, else the current one."""
    known = all_seasons(tx)[::-1]
    for moment in ("first_result", "opened"):
        for row in known:
            if getattr(row, moment) and getattr(row, moment) <= (as_of or stored.STILL):
                return row
    return None


def listing(
    tx: Reading,
    island: str | None,
    season: int | None,
    as_of: datetime | None,
    around: str | None,
    offset: int,
    limit: int | None,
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
    if around is not None:
        club, limit = find_club(tx, around).club, limit or AROUND
        rules, index = _index_of(tx, found.season, islands, club, as_of)
        islands, offset = [rules], max(0, index - limit // 2)
    return [row for rules in islands for row in _of_island(tx, found, book, rules, as_of, offset, limit)]


def part(
    tx: Reading,
    season: int,
    rules: IslandRules,
    as_of: datetime | None,
    offset: int = 0,
    limit: int | None = None,
) -> list[table.Row]:
    if not table.is_sorted_by_key(rules.table):
        met = stored.meetings_of(tx.db, season, rules.id, as_of)
        tallies, former = (
            read(tx.db, season, rules.id, as_of) for read in (stored.of_island, stored.former_of)
        )
        return table.rank(tallies, rules.table, met, former)[offset:][:limit]
    # The row before the first is read too, to say why the first is below it.
    extra = min(offset, 1)
    tallies = stored.of_island(tx.db, season, rules.id, as_of, offset - extra, limit and limit + extra)
    rows = table.rank(tallies, rules.table)
    return [row._replace(rank=row.rank + offset - extra) for row in rows[extra:]] if offset else rows


def top_of(tx: Reading, season: int, rules: IslandRules, as_of: datetime | None) -> Sequence[Contender]:
    """As much of a table as decides its zones."""
    if as_of is None and table.is_sorted_by_key(rules.table):
        return stored.contenders(tx.db, season, rules.id, zones.depth(rules))
    return [row.tally for row in part(tx, season, rules, as_of, 0, zones.depth(rules))]


def _index_of(
    tx: Reading, season: int, islands: list[IslandRules], club: str, as_of: datetime | None
) -> tuple[IslandRules, int]:
    then = (standings.c.season == season, *valid(standings.c, as_of))
    own = tx.db.execute(
        select(standings.c.island, standings.c.sort_key).where(*then, standings.c.club == club)
    ).first()
    rules = next((rules for rules in islands if own and rules.id == own.island), None)
    if own is None or rules is None:
        raise NotInTable(f"{club} is not in that table of season {season}")
    if not table.is_sorted_by_key(rules.table):
        return rules, [row.tally.club for row in part(tx, season, rules, as_of)].index(club)
    above = select(func.count()).where(
        *then, standings.c.island == own.island, standings.c.sort_key < own.sort_key
    )
    return rules, tx.db.execute(above).scalar_one()


def _of_island(
    tx: Reading,
    season: Record,
    book: Rulebook,
    rules: IslandRules,
    as_of: datetime | None,
    offset: int,
    limit: int | None,
) -> list[Standing]:
    rows = part(tx, season.season, rules, as_of, offset, limit)
    ids = [row.tally.club for row in rows]
    if not ids:
        return []
    about = by_id(tx.db, ids)
    if season.closed and season.closed <= (as_of or stored.STILL):
        shown, dropped, rest = ShownSeason(tx, season.season, book, rules), set[str](), None
        with_cuts = [stage.id for stage in rules.stages if stage.cut]
        cuts = {c: s for s in with_cuts for c in shown.entered([r.id for r in shown.island.of_stage(s)], ids)}
        then = as_of or stored.STILL - timedelta(1)
        going = dict(_FINISHES.rows(tx.db, season=season.season, clubs=ids, as_of=then))
    else:
        shown, top = (
            ShownSeason(tx, season.season, book, rules, as_of),
            top_of(tx, season.season, rules, as_of),
        )
        (cuts, taken), dropped, rest = (
            zones.zones(shown, top),
            shown.inactive() - shown.banned() - shown.merged(),
            zones.the_rest(rules, top),
        )
        going = {club: rules.moves[index].to for club, index in taken.items()}
    level, listed = book.level(rules.id), []
    ways = {move.to: "promotion" if book.level(move.to) > level else "relegation" for move in rules.moves}
    for row in rows:
        rank, t, behind_on, _ = row
        to = going.get(t.club, rest)
        gone = t.club in dropped
        to = None if gone or to == rules.id else to
        zone = "disbanded" if gone else to and ways[to]
        listed.append(
            Standing(
                *(season.season, rules.id, rank, t.club, about[t.club].name, t.points, t.score),
                *(t.played, t.wins, t.draws, t.losses, t.against, t.seed, behind_on),
                cut=cuts.get(t.club),
                zone=zone,
                to=to,
                adjusted=plain(t.adjusted),
                dropped=plain(t.dropped),
                tie_breaks=row.values(),
            )
        )
    return listed


def moves(tx: Reading, season: int | None, club: str | None) -> list[MoveRow]:
    rows = []
    for found in find_seasons(tx, season):
        query = select(finishes).where(
            finishes.c.season == found.season, *valid(finishes.c, None), finishes.c.to != finishes.c.island
        )
        if club is not None:
            query = query.where(finishes.c.club == find_club(tx, club).club)
        book = rulebook(tx, found.rulebook)
        moved = sorted(tx.db.execute(query), key=lambda f: (-book.level(f.island), f.rank, f.club))
        rows += [MoveRow(f.season, f.club, f.island, f.to, f.rank) for f in moved]
    return rows
