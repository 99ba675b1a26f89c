"""The plain listings."""

from collections.abc import Iterator
from typing import Annotated

import typer

import season as api
from season.cli.context import NOT_SCHEDULED, not_drawn, reading
from season.cli.options import Limit, OfClub, OfIsland, OfSeason, OfWeek
from season.cli.output import FormatOption, OutputOption, listing, print_table, show
from season.text.plain import ours

app = typer.Typer()
PANEL = "Ask it"
_NO_RESULTS = "No results here yet: `season import results FILE` records some."
_NO_HISTORY = "Nothing has happened there yet: `season about` says how many events the league has."
_NONE_OPEN = "No battlefield needs a result: `season advance` says what comes next."
_PAGE = 5_000


@app.command(rich_help_panel=PANEL)
@listing(NOT_SCHEDULED)
def seasons(league: "api.League") -> list["api.SeasonRow"]:
    """The seasons and their months."""
    return league.seasons()


@app.command(rich_help_panel=PANEL)
@listing("The rulebook has no island left: `season rules use FILE` adopts another.")
def islands(league: "api.League", season: OfSeason = None) -> list["api.IslandRow"]:
    """The islands and their sizes, highest first."""
    return league.islands(season=season)


@app.command(rich_help_panel=PANEL)
@listing(NOT_SCHEDULED, "round state signup_opens? locks? starts?")
def calendar(league: "api.League", season: OfSeason = None, island: OfIsland = None) -> list["api.RoundRow"]:
    """Every round and its moments."""
    return league.calendar(season=season, island=island)


@app.command(rich_help_panel=PANEL)
@listing("No club is there: `season import clubs FILE` registers some.")
def ratings(
    league: "api.League", island: OfIsland = None, club: OfClub = None, limit: Limit = None
) -> list["api.RatingRow"]:
    """Clubs by how strong all their results show them to be, and how sure that is."""
    return league.ratings(island=island, club=club, limit=limit)


def _print_fixtures(rows: list["api.FixtureRow"]) -> None:
    def who(clubs: tuple[str, ...]) -> str:
        return (" v " if len(clubs) == 2 else ", ").join(clubs)

    timed = any(row.starts for row in rows)
    print_table(
        ["battlefield", *["starts"] * timed, "state", "clubs"],
        [[r.battlefield, *[r.starts] * timed, r.state, who(r.clubs)] for r in rows],
    )


@app.command(rich_help_panel=PANEL)
def fixtures(
    season: OfSeason = None,
    island: OfIsland = None,
    week: OfWeek = None,
    club: OfClub = None,
    only_open: Annotated[bool, typer.Option("--open", help="Drawn, and still needing a result.")] = False,
    format_: FormatOption = "table",
    output: OutputOption = None,
) -> None:
    """The battlefields that have been drawn."""
    with reading() as league:
        rows = league.fixtures(season=season, island=island, week=week, club=club, open=only_open)
        empty = (
            ours(_NONE_OPEN)
            if only_open
            else ""
            if rows
            else f"Nothing is drawn here yet: {not_drawn(league)}"
        )
        show(api.FixtureRow, rows, format_, output, empty=empty, table=_print_fixtures)


@app.command(rich_help_panel=PANEL)
@listing(_NONE_OPEN)
def sheet(league: "api.League", island: OfIsland = None, week: OfWeek = None) -> list["api.SheetRow"]:
    """A blank result sheet for the open battlefields, to fill in and import."""
    return league.result_sheet(island=island, week=week)


@app.command(rich_help_panel=PANEL)
@listing(_NO_RESULTS, "battlefield club place score points status extra_time? penalties? fair_play?")
def results(
    league: "api.League",
    season: OfSeason = None,
    island: OfIsland = None,
    week: OfWeek = None,
    club: OfClub = None,
    battlefield: Annotated[str | None, typer.Option(help="Only this battlefield.")] = None,
) -> list["api.ResultRow"]:
    """Every club's place, score and points in every finished battlefield."""
    return league.results(season=season, island=island, week=week, club=club, battlefield=battlefield)


@app.command(rich_help_panel=PANEL)
@listing("It has no members' figures: `season import figures FILE` records them.")
def rankings(league: "api.League", battlefield: str) -> list["api.Ranking"]:
    """A battlefield's personal rankings."""
    return league.rankings(battlefield)


@app.command(rich_help_panel=PANEL)
@listing("No moves: they come when a season closes. `season standings` shows the zones as they stand.")
def moves(league: "api.League", season: OfSeason = None, club: OfClub = None) -> list["api.MoveRow"]:
    """The clubs that changed island."""
    return league.moves(season=season, club=club)


@app.command(rich_help_panel=PANEL)
@listing(_NO_HISTORY, "position at text")
def history(
    league: "api.League",
    club: OfClub = None,
    season: OfSeason = None,
    types: Annotated[
        list[str] | None,
        typer.Option(
            "--type", metavar="TYPE", help="Only this type, such as club.moved, or family, such as club."
        ),
    ] = None,
    start: Annotated[int, typer.Option("--from", metavar="POSITION", min=0, help="Start at this event.")] = 1,
    limit: Limit = None,
) -> Iterator["api.HistoryRow"]:
    """What happened, in order. One club's history reads as its story."""
    while page := league.history(
        club=club, season=season, types=types or (), start=start, limit=limit or _PAGE
    ):
        yield from page
        if limit:
            break
        start = page[-1].position + 1
