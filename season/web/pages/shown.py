"""Which season of an island a page shows, and which views that competition has."""

from dataclasses import dataclass
from datetime import datetime

from fastapi import HTTPException

from season import IslandRow, SeasonRow
from season.api.values import IslandRules
from season.web.pages.viewer import Viewer

# Of periods there may be thousands.
_NEAR = 12


@dataclass(frozen=True)
class ShownIsland:
    """An island in one season, or before it has had any."""

    rules: IslandRules
    season: SeasonRow | None
    seasons: list[SeasonRow]
    neighbours: list[IslandRow]
    planned: int | None
    """The season whose rounds are shown: until the first one opens, the one that is scheduled."""

    @property
    def number(self) -> int | None:
        return self.season.season if self.season else None

    @property
    def closed(self) -> bool:
        return bool(self.season and self.season.closed)

    @property
    def size(self) -> int:
        return next((row.clubs for row in self.neighbours if row.island == self.rules.id), 0)

    @property
    def views(self) -> list[str]:
        """In the order of their tabs."""
        stages, order = self.rules.stages, self.rules.table
        leagues = any(stage.head_to_head and not stage.knockout for stage in stages)
        has = {
            "table": True,
            "bracket": any(stage.puts_out for stage in stages),
            "matches": any(stage.head_to_head for stage in stages),
            "crosstable": leagues,
            "chart": stages[0].format != "cohorts" and not stages[0].puts_out and "stages" not in order,
        }
        found = [view for view, there in has.items() if there]
        return sorted(found, key=lambda view: view != "bracket") if stages[0].knockout else found


def find_island(viewer: Viewer, island: str, season: int | None, then: datetime | None = None) -> ShownIsland:
    """By default in the season that had last opened, today or `then`. So too if `season` had not opened by then."""
    league, titles = viewer.league, viewer.titles

    def has_it(row: SeasonRow) -> bool:
        return any(rules.id == island for rules in titles.book(row.season).islands_in(row.season))

    every = league.seasons()
    opened = [row for row in every if row.opened]
    by_then = [row.season for row in opened if row.opened and (then is None or row.opened <= then)]
    known = any(row.season == season for row in opened)
    wanted = (
        season if season and (season in by_then or not known or not by_then) else max(by_then, default=None)
    )
    near = (row for row in opened if not row.ends or abs(row.season - (wanted or opened[-1].season)) <= _NEAR)
    seasons = list(filter(has_it, near))
    found = next((row for row in seasons if row.season == wanted), None)
    if found is None and (season is None or season != wanted) and seasons:
        found = seasons[0 if then and (wanted or 0) < seasons[0].season else -1]
    planned = found or next((row for row in every if not row.opened and has_it(row)), None)
    rules = titles.rules(island, planned.season if planned else None)
    if rules is None or (season and found is None and not (planned and planned.season == season)):
        raise HTTPException(404)
    neighbours = league.islands(season=found.season if found else None)
    return ShownIsland(rules, found, seasons, neighbours, planned.season if planned else None)
