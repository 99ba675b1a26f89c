"""Rewards: the ledger, and collecting from it."""

from collections.abc import Iterator
from typing import Annotated

import typer

import season as api
from season.cli.context import report, writing
from season.cli.options import Limit, OfClub, OfSeason
from season.cli.output import listing

app = typer.Typer()
PANEL = "Rewards"
Consumer = Annotated[str, typer.Argument(help="A name for whatever pays the rewards out, such as mail.")]
_COLUMNS = "cursor source club member item amount"
_PAGE = 50_000


@app.command(rich_help_panel=PANEL)
@listing("No rewards here yet: they are granted when a round or season settles.", _COLUMNS)
def rewards(
    league: "api.League",
    season: OfSeason = None,
    club: OfClub = None,
    member: Annotated[
        str | None, typer.Option("--member", metavar="MEMBER", help="Only this member.")
    ] = None,
    after: Annotated[
        str | None, typer.Option(metavar="CURSOR", help="Only the grants after this one.")
    ] = None,
    limit: Limit = None,
) -> Iterator["api.RewardRow"]:
    """The ledger: every grant once, each under a key of its own."""
    while page := league.rewards(season=season, club=club, member=member, after=after, limit=limit or _PAGE):
        yield from page
        if limit:
            break
        after = page[-1].cursor


@app.command(rich_help_panel=PANEL)
@listing("{consumer} has acknowledged every grant; more come when a round settles.", _COLUMNS)
def collect(
    league: "api.League",
    consumer: Consumer,
    limit: Annotated[int, typer.Option(min=1, metavar="N", help="At most this many.")] = 1_000,
) -> list["api.RewardRow"]:
    """The next grants to pay. They come again until they are acknowledged."""
    return league.collect(consumer, limit=limit)


@app.command(rich_help_panel=PANEL)
def acknowledge(
    consumer: Consumer, cursor: Annotated[str, typer.Argument(help="That of the last grant paid.")]
) -> None:
    """Record that every grant up to a cursor is paid."""
    with writing() as league:
        report(league.acknowledge(consumer, cursor))
