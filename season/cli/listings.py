"""The plain listings."""

from collections.abc import Iterator
from typing import Annotated

import typer

import season as api
from season.cli.context import reading
from season.cli.options import Limit, OfClub, OfIsland, OfSeason, OfWeek
from season.cli.output import FormatOption, OutputOption, print_table, show

app = typer.Typer()
PANEL = "Ask it"
_NOT_SCHEDULED = "Nothing is scheduled: `season schedule YYYY-MM` adds a season."
_NONE_OPEN = "No battlefield needs a result: `season advance` says what comes next."
_PAGE = 5_000


@app.command(rich_help_panel=PANEL)
def seasons(format_: FormatOption = "table", output: OutputOption = None) -> None:
    """The seasons and their months."""
    with reading() as league:
        show(api.SeasonRow, league.seasons(), format_, output, empty=_NOT_SCHEDULED)


@app.command(rich_help_panel=PANEL)
def islands(season: OfSeason = None, format_: FormatOption = "table", output: OutputOption = None) -> None:
    """The islands and their sizes, highest first."""
    with reading() as league:
        empty = "The rulebook has no island left: `season rules use FILE` adopts another."
        show(api.IslandRow, league.islands(season=season), format_, output, empty=empty)


@app.command(rich_help_panel=PANEL)
def calendar(
    season: OfSeason = None,
    island: OfIsland = None,
    format_: FormatOption = "table",
    output: OutputOption = None,
) -> None:
    """Every round and its moments."""
    with reading() as league:
        rows, columns = league.calendar(season=season, island=island), "round state signup_opens locks starts"
        show(api.RoundRow, rows, format_, output, empty=_NOT_SCHEDULED, columns=columns)


def _print_fixtures(rows: list["api.FixtureRow"]) -> None:
    def who(clubs: tuple[str, ...]) -> str:
        return (" v " if len(clubs) == 2 else ", ").join(clubs)

    print_table(
        ["battlefield", "starts", "state", "clubs"],
        [[r.battlefield, r.starts, r.state, who(r.clubs)] for r in rows],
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
            _NONE_OPEN if only_open else "Nothing is drawn here yet: `season calendar` says when it will be."
        )
        show(api.FixtureRow, rows, format_, output, empty=empty, table=_print_fixtures)


@app.command(rich_help_panel=PANEL)
def sheet(
    island: OfIsland = None, week: OfWeek = None, format_: FormatOption = "table", output: OutputOption = None
) -> None:
    """A blank result sheet for the open battlefields, to fill in and import."""
    with reading() as league:
        show(api.SheetRow, league.result_sheet(island=island, week=week), format_, output, empty=_NONE_OPEN)


@app.command(rich_help_panel=PANEL)
def results(
    season: OfSeason = None,
    island: OfIsland = None,
    week: OfWeek = None,
    club: OfClub = None,
    battlefield: Annotated[str | None, typer.Option(help="Only this battlefield.")] = None,
    format_: FormatOption = "table",
    output: OutputOption = None,
) -> None:
    """Every club's place, score and points in every finished battlefield."""
    with reading() as league:
        rows = league.results(season=season, island=island, week=week, club=club, battlefield=battlefield)
        empty = "No results here yet: `season import results FILE` records some."
        show(
            api.ResultRow,
            rows,
            format_,
            output,
            empty=empty,
            columns="battlefield club place score points status",
        )


@app.command(rich_help_panel=PANEL)
def rankings(battlefield: str, format_: FormatOption = "table", output: OutputOption = None) -> None:
    """A battlefield's personal rankings."""
    with reading() as league:
        empty = "It has no members' figures: `season import figures FILE` records them."
        show(api.Ranking, league.rankings(battlefield), format_, output, empty=empty)


@app.command(rich_help_panel=PANEL)
def moves(
    season: OfSeason = None, club: OfClub = None, format_: FormatOption = "table", output: OutputOption = None
) -> None:
    """The clubs that changed island."""
    with reading() as league:
        empty = "No moves: they come when a season closes. `season standings` shows the zones as they stand."
        show(api.MoveRow, league.moves(season=season, club=club), format_, output, empty=empty)


@app.command(rich_help_panel=PANEL)
def history(
    club: OfClub = None,
    season: OfSeason = None,
    start: Annotated[int, typer.Option("--from", metavar="POSITION", min=0, help="Start at this event.")] = 1,
    limit: Limit = None,
    format_: FormatOption = "table",
    output: OutputOption = None,
) -> None:
    """What happened, in order. One club's history reads as its story."""

    def pages(league: "api.League", start: int) -> Iterator["api.HistoryRow"]:
        while page := league.history(club=club, season=season, start=start, limit=_PAGE):
            yield from page
            start = page[-1].position + 1

    with reading() as league:
        rows = (
            league.history(club=club, season=season, start=start, limit=limit)
            if limit
            else pages(league, start)
        )
        empty = "Nothing has happened there yet: `season about` says how many events the league has."
        show(api.HistoryRow, rows, format_, output, empty=empty, columns="position at text")
