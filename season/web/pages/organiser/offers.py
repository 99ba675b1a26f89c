"""What the desk's fields offer to choose from, so that nobody has to know an id."""

from collections.abc import Iterable, Iterator

from markupsafe import Markup

from season import FixtureRow
from season.api.values import Stage
from season.web.pages.organiser.fields import Field, Options
from season.web.pages.viewer import Viewer

MOST = 400
"""Past this, a club is typed, and a battlefield is reached from its own page."""
Offered = Iterable[tuple[object, str]]


def clubs(viewer: Viewer) -> Offered:
    return [(row.club, row.name) for row in viewer.league.clubs(limit=MOST)]


def former_clubs(viewer: Viewer) -> Offered:
    return [(row.club, row.name) for row in viewer.league.clubs(disbanded=True) if not row.island][:MOST]


def members(viewer: Viewer) -> Offered:
    """Where nobody has any, the clubs may be the people."""
    few = viewer.about.clubs <= MOST
    return [(row.member, row.name) for row in (viewer.league.members()[:MOST] if few else ())] or (
        clubs(viewer) if few else []
    )


def islands(viewer: Viewer) -> Offered:
    return [(row.island, viewer.titles.island(row.island)) for row in viewer.league.islands()]


def earlier_seasons(viewer: Viewer) -> Offered:
    """None while there is only the one that is meant by default."""
    begun = [row.season for row in reversed(viewer.league.seasons()) if row.opened]
    return [(number, viewer.words.say("common.season", season=number)) for number in begun if len(begun) > 1]


def _recent(viewer: Viewer) -> list[int]:
    return [row.season for row in viewer.league.seasons() if row.opened][-2:]


def battlefields(*states: str) -> Options:
    """Those that wait come oldest first, and the others newest first."""

    def offered(viewer: Viewer) -> Offered:
        found = (row for number in _recent(viewer) for row in viewer.league.fixtures(season=number))
        rows = [row for row in found if row.state in states]
        rows = (rows[::-1] if "finished" in states else rows)[:MOST]
        names = viewer.league.names(club for row in rows if len(row.clubs) == 2 for club in row.clubs)
        return [(row.battlefield, called(viewer, row, names)) for row in rows]

    return offered


def called(viewer: Viewer, row: FixtureRow, names: dict[str, str]) -> str:
    if len(row.clubs) != 2:
        return viewer.titles.subject(row.battlefield)
    return Markup("{} – {} · {}").format(*(names[club] for club in row.clubs), viewer.titles.round(row.round))


def rounds(viewer: Viewer, *, settled: bool = False) -> Offered:
    coming = [row.season for row in viewer.league.seasons() if row.state != "closed"][:2]
    rows = (
        row
        for number in (_recent(viewer) if settled else coming)
        for row in viewer.titles.rounds(number).values()
    )
    wanted = [
        row for row in rows if not row.seeding and (row.entrants if settled else row.state != "settled")
    ]
    return [(row.round, viewer.titles.subject(row.round)) for row in wanted[:MOST]]


def stages(viewer: Viewer) -> Iterator[Stage]:
    return (stage for island in viewer.titles.book().islands for stage in island.stages)


def is_live(viewer: Viewer) -> bool:
    return viewer.titles.book().calendar.live


def has_battlefields(viewer: Viewer) -> bool:
    return not is_live(viewer)


CLUB = Field("club", suggestions=clubs)
MEMBER = Field("member", suggestions=members)
SEASON = Field("season", "whole", required=False, choices=earlier_seasons)
