"""Rewards: the ledger, and collecting from it."""

from collections.abc import Iterator
from typing import Annotated

import typer

import season as api
from season.cli.context import reading, report, writing
from season.cli.options import Limit, OfClub, OfSeason
from season.cli.output import FormatOption, OutputOption, show

app = typer.Typer()
PANEL = "Rewards"
Consumer = Annotated[str, typer.Argument(help="A name for whatever pays the rewards out, such as mail.")]
_COLUMNS = "cursor source club member item amount"
_PAGE = 50_000


@app.command(rich_help_panel=PANEL)
def rewards(
    season: OfSeason = None,
    club: OfClub = None,
    after: Annotated[
        str | None, typer.Option(metavar="CURSOR", help="Only the grants after this one.")
    ] = None,
    limit: Limit = None,
    format_: FormatOption = "table",
    output: OutputOption = None,
) -> None:
    """The ledger: every grant once, each under a key of its own."""

    def pages(league: "api.League", after: str | None) -> Iterator["api.RewardRow"]:
        while page := league.rewards(season=season, club=club, after=after, limit=_PAGE):
            yield from page
            after = page[-1].cursor

    with reading() as league:
        rows = (
            league.rewards(season=season, club=club, after=after, limit=limit)
            if limit
            else pages(league, after)
        )
        empty = "No rewards here yet: they are granted when a round or season settles."
        show(api.RewardRow, rows, format_, output, empty=empty, columns=_COLUMNS)


@app.command(rich_help_panel=PANEL)
def collect(
    consumer: Consumer,
    limit: Annotated[int, typer.Option(min=1, metavar="N", help="At most this many.")] = 1_000,
    format_: FormatOption = "table",
    output: OutputOption = None,
) -> None:
    """The next grants to pay. They come again until they are acknowledged."""
    with reading() as league:
        empty = f"{consumer} has acknowledged every grant; more come when a round settles."
        show(
            api.RewardRow,
            league.collect(consumer, limit=limit),
            format_,
            output,
            empty=empty,
            columns=_COLUMNS,
        )


@app.command(rich_help_panel=PANEL)
def acknowledge(
    consumer: Consumer, cursor: Annotated[str, typer.Argument(help="That of the last grant paid.")]
) -> None:
    """Record that every grant up to a cursor is paid."""
    with writing() as league:
        report(league.acknowledge(consumer, cursor))
