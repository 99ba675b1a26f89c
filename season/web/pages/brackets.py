"""The bracket of an island whose rounds put clubs out. `drawing` serves any page that shows one."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from fastapi import HTTPException, Response

from season import BracketRow, RoundRow
from season.api.doors import competitions
from season.api.values import Stage
from season.web import threads
from season.web.pages.guards import Count, MaybeCount, Reader, page_router
from season.web.pages.layout import Layout, lay_out
from season.web.pages.shown import ShownIsland, find_island
from season.web.pages.titles import Titles
from season.web.pages.viewer import Viewer

router = page_router()


@dataclass(frozen=True)
class Champion:
    season: int
    club: str
    name: str
    final: str | None = None
    fought: bool = False
    """Whether the final was fought in the league itself, and so can be replayed."""


@dataclass(frozen=True)
class Heat:
    """A round in which many meet on each battlefield."""

    round: RoundRow
    fields: dict[str | None, list[BracketRow]]
    ways: Counter[str]
    """How many went to each later round, or out."""
    fed_by: list[str]


@dataclass(frozen=True)
class Drawing:
    """What the macro `bracket` of `bracket_parts.html` draws."""

    titles: Titles
    season: int
    island: str
    trees: list[tuple[Stage, Layout]]
    lanes: list[tuple[Stage, dict[int, Heat]]]
    """Stages of battlefields, each with its rounds by week."""
    crowned: dict[str, BracketRow]
    """By stage."""

    @property
    def weeks(self) -> list[int]:
        return sorted({week for _, heats in self.lanes for week in heats})


def drawing(titles: Titles, season: int, island: str, first: int | None = 1, part: int = 1) -> Drawing:
    """Of the league of `titles`, which need not be the server's. It may be of a season that has not begun."""
    league = titles.league
    stages = [stage for stage in titles.book(season).island(island).stages if stage.puts_out]
    rows = league.bracket(season=season, island=island)
    trees = [
        (stage, lay_out(ties, stage.format == "double-elimination", first, part))
        for stage in stages
        if stage.knockout and (ties := competitions.ties(league, season, island, stage.id))
    ]
    heats, feeders = defaultdict[str, dict[int, Heat]](dict), competitions.feeders(league, season, island)
    many = [stage for stage in stages if not stage.knockout]
    for round_ in titles.rounds_on(island, season):
        if any(stage.id == round_.stage for stage in many):
            own, fields = [row for row in rows if row.round == round_.round], defaultdict(list)
            for row in own:
                fields[row.battlefield].append(row)
            ways = Counter(row.next for row in own if row.next)
            heats[round_.stage][round_.week] = Heat(round_, dict(fields), ways, feeders[round_.round])
    titled = {stage.id for stage in stages if _is_for_the_title(stage)}
    crowned = {row.stage: row for row in rows if row.next == "champion" and row.stage in titled}
    return Drawing(titles, season, island, trees, [(s, heats[s.id]) for s in many], crowned)


def _is_for_the_title(stage: Stage) -> bool:
    return stage.puts_out and stage.in_table and not stage.for_lower_places


def champion_of(viewer: Viewer, season: int, island: str, closed: bool) -> Champion | None:
    """The winner of a play-off is none, unless that makes it first in the table."""
    league = viewer.league
    rules = viewer.titles.book(season).island(island)
    titled = {stage.id for stage in rules.stages if _is_for_the_title(stage)}
    rows = league.bracket(season=season, island=island) if titled else []
    row = next((row for row in reversed(rows) if row.next == "champion" and row.stage in titled), None)
    if row and not closed:
        return _after_a_final(viewer, row)
    top = [one for one in league.standings(island=island, season=season, limit=2) if one.rank == 1]
    if not closed or len(top) != 1 or viewer.titles.book(season).calendar.live:
        return None
    if row and row.club == top[0].club:
        return _after_a_final(viewer, row)
    return Champion(season, top[0].club, top[0].name) if top[0].played and not titled else None


def _after_a_final(viewer: Viewer, row: BracketRow) -> Champion:
    fought = bool(row.battlefield and viewer.league.battles.feed(row.battlefield, limit=1))
    return Champion(row.season, row.club, row.name, row.battlefield, fought)


@router.get("/islands/{island}/bracket")
@threads.READING.runs(kept=True)
def bracket(
    viewer: Reader, island: str, season: MaybeCount = None, first: MaybeCount = None, page: Count = 1
) -> Response:
    shown = find_island(viewer, island, season)
    if "bracket" not in shown.views:
        raise HTTPException(404)
    return bracket_page(viewer, shown, first, page)


def bracket_page(
    viewer: Viewer, shown: ShownIsland, first: int | None = None, page: int = 1, **more: object
) -> Response:
    number, island = shown.planned, shown.rules.id
    drawn = drawing(viewer.titles, number, island, first, page) if number else None
    pages = max((layout.parts for _, layout in drawn.trees), default=1) if drawn else 1
    if page > pages:
        raise HTTPException(404)
    champion = (
        champion_of(viewer, number, island, shown.closed) if drawn and number and drawn.crowned else None
    )
    return viewer.page(
        "bracket", shown=shown, view="bracket", drawn=drawn, champion=champion, page=page, pages=pages, **more
    )
