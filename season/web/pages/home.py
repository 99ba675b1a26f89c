"""The front page: the islands, and what comes next."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from operator import attrgetter

from fastapi import Response

from season import RoundRow
from season.web.pages.brackets import champion_of
from season.web.pages.guards import Reader, page_router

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
    seasons = league.seasons()
    leaders = league.standings(limit=_LEADERS)
    ports = [
        (island, [row for row in leaders if row.island == island.island and row.played])
        for island in league.islands()
    ]
    ahead = [row.season for row in seasons if row.state != "closed"][:2]
    rounds = [row for season in ahead for row in viewer.titles.rounds(season).values() if not row.seeding]
    unsettled = [row for row in rounds if row.state != "settled" and row.entrants != 0]
    own = viewer.followed
    table_season = next((row for row in seasons if leaders and row.season == leaders[0].season), None)
    # The last champion is shown until the next season has a result.
    over = table_season and table_season.closed
    bracket = league.bracket(season=leaders[0].season, island=leaders[0].island) if over else []
    to_come = (row for row in unsettled if row.starts and row.starts > about.now)
    return viewer.page(
        "home",
        ports=ports,
        table_season=table_season,
        period=next((row for row in seasons if row.state == "open" and row.ends), None),
        champion=champion_of(viewer, bracket),
        fighting=[
            row for row in unsettled if row.state == "started" and (row.starts or about.now) <= about.now
        ],
        battle=min(to_come, key=attrgetter("starts"), default=None),
        moments=_moments(unsettled, about.now),
        status=own and league.status(own.club),
    )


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
