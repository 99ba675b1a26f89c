"""An island's table, today or as it stood."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial
from itertools import groupby, pairwise

from fastapi import HTTPException, Response

from season import ClubRow, RoundRow, SeasonRow, Standing
from season.api.values import IslandRules
from season.web import threads
from season.web.pages.guards import Count, MaybeCount, Reader, Text, page_router
from season.web.pages.links import url
from season.web.pages.viewer import Viewer

router = page_router()
PAGE = 50
_MATCHES_SHOWN = 12
# Of periods there may be thousands.
_NEAR = 12


@dataclass(frozen=True)
class ShownIsland:
    """An island in one season, or before it has had any."""

    rules: IslandRules
    season: SeasonRow | None
    seasons: list[SeasonRow]

    @property
    def number(self) -> int | None:
        return self.season.season if self.season else None

    @property
    def has_bracket(self) -> bool:
        return any(stage.puts_out for stage in self.rules.stages)


def find_island(viewer: Viewer, island: str, season: int | None, as_of: str = "") -> ShownIsland:
    """By default in the season that the league's own tables show, else in the island's latest."""
    league, titles = viewer.league, viewer.titles
    wanted = season or next((row.season for row in league.standings(limit=1, as_of=as_of or None)), None)
    opened = [row for row in league.seasons() if row.opened]
    near = (row for row in opened if not row.ends or abs(row.season - (wanted or opened[-1].season)) <= _NEAR)
    seasons = [
        row
        for row in near
        if any(rules.id == island for rules in titles.book(row.season).islands_in(row.season))
    ]
    found = next((row for row in seasons if row.season == wanted), None)
    if found is None and season is None and seasons:
        found = seasons[-1]
    rules = titles.rules(island, found.season if found else None)
    if rules is None or (season and found is None):
        raise HTTPException(404)
    return ShownIsland(rules, found, seasons)


@router.get("/islands/{island}")
@threads.READING.runs(kept=True)
def table(
    viewer: Reader,
    island: str,
    season: MaybeCount = None,
    as_of: Text = "",
    page: Count = 1,
    club: Text = "",
    find: Text = "",
) -> Response:
    league, shown = viewer.league, find_island(viewer, island, season, as_of)
    matches = search(viewer, find, limit=_MATCHES_SHOWN) if find.strip() else []
    club = matches[0].club if len(matches) == 1 else club
    own = viewer.standing(club, shown.number, as_of) if club and shown.season else None
    if own and (find or own.island != island):
        return viewer.redirect(url("islands", own.island, season=own.season, as_of=as_of, club=club) + "#own")
    if shown.rules.stages[0].format == "cohorts":
        return _cohort(viewer, shown, as_of, page, own, find or ("" if own else club), matches)

    def rows_of(page: int) -> list[Standing]:
        if shown.season is None:
            return []
        start, then = (page - 1) * PAGE, as_of or None
        return league.standings(island=island, season=shown.number, as_of=then, offset=start, limit=PAGE + 1)

    page = (own.rank - 1) // PAGE + 1 if own else page
    rows = rows_of(page)
    # Clubs that share a rank can run over onto later pages.
    while own and len(rows) > PAGE and all(row.club != own.club for row in rows[:PAGE]):
        page += 1
        rows = rows_of(page)
    if page > 1 and not rows:
        raise HTTPException(404)
    neighbours = league.islands(season=shown.number)
    size = next((row.clubs for row in neighbours if row.island == island), 0)
    rounds = league.calendar(season=shown.number, island=island) if shown.season else []
    rounds = [row for row in rounds if not row.seeding]
    grouped = [stage for stage in shown.rules.stages if stage.groups and shown.season and page == 1]
    tables = (
        (stage, league.standings(island=island, season=shown.number, as_of=as_of or None, stage=stage.id))
        for stage in reversed(grouped)
    )
    followed = shown.season and viewer.followed and viewer.standing(viewer.followed.club, shown.number, as_of)
    live = bool(rows) and not as_of and shown.number == viewer.about.season
    forecaster = viewer.request.app.state.forecaster
    odds = forecaster.latest(island, rows[0].season, viewer.about.events) if live else None
    return viewer.page(
        "island",
        odds=odds,
        odds_kinds=odds.kinds if odds else [],
        odds_coming=live and odds is None,
        shown=shown,
        neighbours=neighbours,
        size=size,
        groups=[
            (stage, [(name, list(own)) for name, own in groupby(found, lambda row: row.group)])
            for stage, found in tables
            if found
        ],
        bands=[(key, list(band)) for key, band in groupby(rows[:PAGE], lambda row: (row.zone, row.to))],
        page=page,
        pages=max(page + 1, -(-size // PAGE)) if len(rows) > PAGE else page,
        own=own,
        followed=followed if followed and followed.island == island else None,
        find=find or ("" if own else club),
        matches=matches if len(matches) > 1 else [],
        as_of=as_of,
        then=as_of and _local(as_of, viewer.about.now),
        stops=_stops(rounds, viewer.about.now),
        rounds=rounds,
    )


def _cohort(
    viewer: Viewer,
    shown: ShownIsland,
    as_of: str,
    row: int,
    own: Standing | None,
    find: str,
    matches: list[ClubRow],
) -> Response:
    """The cohort of the player who was asked for, else the one that holds a row of the island's listing."""
    ask = partial(viewer.league.standings, island=shown.rules.id, season=shown.number, as_of=as_of or None)
    first = own or next(iter(ask(offset=row - 1, limit=1) if shown.season else ()), None)
    if first is None and row > 1:
        raise HTTPException(404)
    rows = ask(group=first.group) if first else []
    before = row - first.rank if first and not own else None
    neighbours = viewer.league.islands(season=shown.number)
    return viewer.page(
        "cohort",
        shown=shown,
        neighbours=neighbours,
        size=next((one.clubs for one in neighbours if one.island == shown.rules.id), 0),
        rows=rows,
        bands=[(key, list(band)) for key, band in groupby(rows, lambda one: (one.zone, one.to))],
        earlier=before,
        later=before is not None and ask(offset=before + len(rows), limit=1) and before + len(rows) + 1,
        own=own,
        find=find,
        matches=matches if len(matches) > 1 else [],
        as_of=as_of,
        then=as_of and _local(as_of, viewer.about.now),
    )


def search(viewer: Viewer, text: str, *, limit: int) -> list[ClubRow]:
    """The one club of exactly that id, else those whose id or name holds the text."""
    text = text.strip()
    if viewer.league.names([text]):
        return [viewer.league.club(text)]
    return viewer.league.clubs(search=text, disbanded=True, limit=limit)


def _local(given: str, now: datetime) -> datetime:
    moment = datetime.fromisoformat(given.strip())
    return moment.astimezone(now.tzinfo) if moment.tzinfo else moment.replace(tzinfo=now.tzinfo)


def _stops(rounds: list[RoundRow], now: datetime) -> dict[int, str]:
    """The table "after" a week is the one just before the next began, since results may come in late."""
    starts: dict[int, datetime] = {}
    for row in rounds:
        if row.starts:
            starts[row.week] = min(row.starts, starts.get(row.week, row.starts))
    weeks = sorted(starts)
    return {
        week: f"{starts[following] - timedelta(minutes=1):%Y-%m-%dT%H:%M}"
        for week, following in pairwise(weeks)
        if starts[following] <= now
    }
