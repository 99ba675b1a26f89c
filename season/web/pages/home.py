"""The front page: the islands and what comes next or, if there is only one, that island."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from operator import attrgetter

from fastapi import Response

from season import RoundRow
from season.api.doors import competitions
from season.web.pages.brackets import bracket_page, champion_of
from season.web.pages.guards import Reader, page_router
from season.web.pages.islands import table_page
from season.web.pages.links import url
from season.web.pages.shown import find_island
from season.web.pages.viewer import Viewer

router = page_router()
_LEADERS, _MOMENTS_SHOWN = 3, 4


@dataclass(frozen=True)
class Moment:
    at: datetime
    kind: str
    rounds: list[RoundRow]


@router.get("/")
def home(viewer: Reader) -> Response:
    league, about = viewer.league, viewer.about
    seasons, islands = league.seasons(), league.islands()
    ahead = [row.season for row in seasons if row.state != "closed"][:2]
    rounds = [row for season in ahead for row in viewer.titles.rounds(season).values() if not row.seeding]
    unsettled = [row for row in rounds if row.state != "settled" and row.entrants != 0]
    to_come = (row for row in unsettled if row.starts and row.starts > about.now)
    news = {
        "period": next((row for row in seasons if row.state == "open" and row.ends), None),
        "fighting": [
            row
            for row in unsettled
            if row.state in ("started", "overdue") and (row.starts or about.now) <= about.now
        ],
        "battle": min(to_come, key=attrgetter("starts"), default=None),
        "status": viewer.followed and league.status(viewer.followed.club),
    }
    if len(islands) == 1:
        return _alone(viewer, islands[0].island, news)
    leaders = league.standings(limit=_LEADERS)
    table_season = next((row for row in seasons if leaders and row.season == leaders[0].season), None)
    ports = []
    for island in islands:
        own = [row for row in leaders if row.island == island.island]
        left = competitions.unranked(league, own[0].season, island.island) if own else set()
        ports.append((island, [row for row in own if row.played and not left], len(left)))
    # The last champion is shown until the next season has a result.
    top = leaders[0] if table_season and table_season.closed else None
    return viewer.page(
        "home",
        ports=ports,
        table_season=table_season,
        champion=top and champion_of(viewer, top.season, top.island, True),
        moments=_moments(unsettled, about.now),
        news=news,
    )


def _alone(viewer: Viewer, island: str, news: object) -> Response:
    """A competition with one island is that island: its bracket once that has begun, and until then its table."""
    shown = find_island(viewer, island, None)
    knockouts = {stage.id for stage in shown.rules.stages if stage.puts_out and stage.in_table}
    rounds = viewer.titles.rounds_on(island, shown.planned) if shown.planned else []
    before = [row for row in rounds if row.stage not in knockouts]
    if len(before) < len(rounds) and all(row.state == "settled" for row in before):
        viewer.path = url("islands", island, "bracket")
        return bracket_page(viewer, shown, news=news)
    viewer.path = url("islands", island)
    return table_page(viewer, shown, news=news)


def _moments(rounds: list[RoundRow], now: datetime) -> list[Moment]:
    together: dict[tuple[datetime, str], list[RoundRow]] = defaultdict(list)
    for row in rounds:
        # A period has no lock and no draw: they are its start.
        for kind in (
            ("starts", "ends")
            if row.draw and row.draw == row.starts
            else ("signup_opens", "locks", "draw", "starts")
        ):
            if (at := getattr(row, kind)) and at > now:
                together[at, kind].append(row)
    soonest = sorted(together, key=lambda key: key[0])[:_MOMENTS_SHOWN]
    return [Moment(at, kind, together[at, kind]) for at, kind in soonest]
