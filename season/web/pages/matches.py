"""An island's matches: by match day, all in a crosstable, and the ranks that they made."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from fastapi import HTTPException, Response
from markupsafe import Markup

from season import RoundRow, Standing
from season.api.doors import competitions
from season.api.doors.competitions import Course, Match, Tie
from season.api.values import Stage
from season.text.rounds import depth_of
from season.web import threads
from season.web.pages.guards import Count, MaybeCount, Reader, Text, page_router
from season.web.pages.shown import ShownIsland, find_island
from season.web.pages.titles import Titles
from season.web.pages.viewer import Viewer

router = page_router()
PAGE, _ROWS, _LARGEST_GRID, _COURSES = 100, 50, 30, 24


@dataclass(frozen=True)
class MatchDay:
    rounds: list[RoundRow]

    @property
    def week(self) -> int:
        return self.rounds[0].week


@dataclass(frozen=True)
class MatchList:
    matches: list[Match]
    coming: list[tuple[RoundRow, Tie, int]]
    """The ties that are not drawn yet, each with the depth of its bracket."""
    pages: int


@dataclass(frozen=True)
class Crosstable:
    stage: Stage
    rows: list[Standing]
    ranks: dict[str, int]
    weeks: list[RoundRow]
    """One round of each. Empty for a grid of club against club."""
    cells: dict[tuple[str, str | int], list[Match]]
    """By club, and by opponent or week."""


def match_days(titles: Titles, rounds: Sequence[RoundRow]) -> list[MatchDay]:
    """A past season that has only the days of its matches goes by months."""

    def day(row: RoundRow) -> object:
        return f"{row.starts:%Y-%m}" if titles.names(row.island, row.season).by_days else row.week

    played = (r for r in rounds if titles.stage_of(r).head_to_head and not r.awaited)
    played = (r for r in played if r.entrants or r.state != "settled")
    return [MatchDay(list(own)) for _, own in groupby(played, day)]


def current(viewer: Viewer, days: list[MatchDay]) -> MatchDay:
    """The first that is not over. One that only waits for a match put off until later is passed."""
    left = [day for day in days if any(row.state != "settled" for row in day.rounds)]
    now = viewer.about.now
    begun = [day for day in days if any(row.starts and row.starts <= now for row in day.rounds)]
    return next((day for day in left if not begun or day.week >= begun[-1].week), (left or days)[-1])


def match_list(viewer: Viewer, rounds: Sequence[RoundRow], page: int = 1, limit: int = PAGE) -> MatchList:
    league, now = viewer.league, viewer.about.now
    order = {row.round: at for at, row in enumerate(rounds)}
    found = competitions.matches(league, order)
    found.sort(key=lambda match: (match.starts or now, order[match.round]))
    drawn, coming = {(match.round, match.label) for match in found}, []
    waiting = {r.round: r for r in rounds if r.state != "settled" and viewer.titles.stage_of(r).knockout}
    for row in {row.stage: row for row in waiting.values()}.values():
        ties = competitions.ties(league, row.season, row.island, row.stage)
        depth = depth_of((tie.label for tie in ties), False)
        coming += [
            (waiting[name], tie, depth)
            for tie in ties
            for name in tie.rounds
            if name in waiting and (name, tie.label) not in drawn
        ]
    start, count = (page - 1) * limit, len(found)
    rest = coming[max(0, start - count) : max(0, start + limit - count)]
    return MatchList(found[start : start + limit], rest, -(-(count + len(coming)) // limit))


def matches_of(viewer: Viewer, clubs: Sequence[str], island: str, season: int) -> list[Match]:
    """Those of some clubs, in the order of play."""
    titles, now = viewer.titles, viewer.about.now
    weeks = {r.round: r.week for r in titles.rounds_on(island, season) if titles.stage_of(r).head_to_head}
    found = competitions.matches(viewer.league, weeks, clubs) if weeks else []
    return sorted(found, key=lambda match: (match.starts or now, weeks[match.round]))


def _view(viewer: Viewer, island: str, season: int | None, view: str) -> tuple[ShownIsland, list[RoundRow]]:
    shown = find_island(viewer, island, season)
    if view not in shown.views:
        raise HTTPException(404)
    return shown, viewer.titles.rounds_on(island, shown.planned) if shown.planned else []


@router.get("/islands/{island}/matches")
@threads.READING.runs(kept=True)
def matches(
    viewer: Reader, island: str, season: MaybeCount = None, week: MaybeCount = None, page: Count = 1
) -> Response:
    shown, rounds = _view(viewer, island, season, "matches")
    days = match_days(viewer.titles, rounds)
    day = next((day for day in days if any(row.week == week for row in day.rounds)), None)
    day = day or (current(viewer, days) if days else None)
    listed = match_list(viewer, day.rounds, page) if day else None
    if page > 1 and not (listed and page <= listed.pages):
        raise HTTPException(404)
    return viewer.page("matches", shown=shown, view="matches", days=days, day=day, listed=listed, page=page)


@router.get("/islands/{island}/crosstable")
@threads.READING.runs(kept=True)
def crosstable(viewer: Reader, island: str, season: MaybeCount = None, page: Count = 1) -> Response:
    shown, rounds = _view(viewer, island, season, "crosstable")
    tables, pages = [], 1
    for stage in (s for s in shown.rules.stages if s.head_to_head and not s.knockout and shown.season):
        own = stage.id if shown.rules.goes_by_own_tables(stage) or not stage.in_table else None
        every = viewer.league.standings(island=island, season=shown.number, stage=own)
        for group, part in groupby(every, lambda row: row.group):
            rows = list(part)
            pages = max(pages, -(-len(rows) // _ROWS))
            played = [row for row in rounds if (row.stage, row.group) == (stage.id, group)]
            if len(rows) > (page - 1) * _ROWS:
                tables.append(_crosstable(viewer, stage, played, rows, page))
    if page > pages:
        raise HTTPException(404)
    return viewer.page("crosstable", shown=shown, view="crosstable", crosses=tables, page=page, pages=pages)


def _crosstable(
    viewer: Viewer, stage: Stage, rounds: list[RoundRow], every: list[Standing], page: int
) -> Crosstable:
    rows, weeks = every[(page - 1) * _ROWS : page * _ROWS], {row.round: row.week for row in rounds}
    grid = stage.format == "round-robin" and len(every) <= _LARGEST_GRID
    cells = defaultdict[tuple[str, str | int], list[Match]](list)
    for match in competitions.matches(viewer.league, weeks, [row.club for row in rows]):
        # Over several legs a club's row has its home matches, and its column the others.
        for side in match.sides[:1] if grid and stage.legs > 1 else match.sides:
            other = match.seen_by(side.club)[1]
            cells[side.club, other.club if grid and other else weeks[match.round]].append(match)
    columns = [] if grid else list({row.week: row for row in rounds if not row.awaited}.values())
    return Crosstable(stage, rows, {row.club: row.rank for row in every}, columns, dict(cells))


@router.get("/islands/{island}/chart")
@threads.READING.runs(kept=True, costly=True)
def chart(viewer: Reader, island: str, season: MaybeCount = None, club: Text = "") -> Response:
    shown, rounds = _view(viewer, island, season, "chart")
    league, words = viewer.league, viewer.words
    ranks = competitions.ranks_by_week(league, shown.number, island) if shown.number else {}
    rows = league.standings(island=island, season=shown.number, limit=_COURSES) if ranks else []
    club = club or (
        viewer.followed.club if viewer.followed and "club" not in viewer.request.query_params else ""
    )
    own = viewer.standing(club, shown.number) if club and ranks else None
    rows += [own] if own and own.island == island and all(row.club != own.club for row in rows) else []
    by_week = {row.week: row for row in rounds}
    steps, picture = [by_week[week] for week in ranks], None
    courses = [
        Course(row.name, [then[row.club] for then in ranks.values()], bool(own and own.club == row.club))
        for row in rows
    ]
    if shown.number and len(steps) > 1:
        names = viewer.titles.names(island, shown.number)
        headings = [
            words.date(row.starts, "month") if names.by_days and row.starts else str(row.week)
            for row in steps
        ]
        title = Markup(words.say("looks.chart_title")).unescape()
        picture = Markup(competitions.ranks_picture(title, headings, courses, words.language))
    return viewer.page(
        "chart", shown=shown, view="chart", picture=picture, steps=steps, rows=rows, courses=courses
    )
