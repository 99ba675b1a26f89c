"""The organiser's own grants, and a round's multiplier."""

from typing import Annotated, Any, Literal

import typer

import season as api
from season.api.doors import arguments
from season.cli.context import writing
from season.cli.ledger import PANEL
from season.cli.options import OfSeason
from season.cli.output import listing
from season.cli.terms import DryRun, Reason, Version, correction, report

app = typer.Typer()
_WHOM = "For whom: exactly one"


@app.command(rich_help_panel=PANEL)
def grant(
    item: Annotated[str, typer.Option("--item", metavar="ITEM", help="As the game knows it.")],
    amount: Annotated[int, typer.Option(metavar="N", help="For each receiver.")],
    reason: Reason,
    club: Annotated[str | None, typer.Option(help="One club.", rich_help_panel=_WHOM)] = None,
    member: Annotated[str | None, typer.Option(help="One member.", rich_help_panel=_WHOM)] = None,
    battlefield: Annotated[str | None, typer.Option(help="All drawn in it.", rich_help_panel=_WHOM)] = None,
    round: Annotated[str | None, typer.Option(help="All drawn in it.", rich_help_panel=_WHOM)] = None,
    island: Annotated[str | None, typer.Option(help="All on it today.", rich_help_panel=_WHOM)] = None,
    all: Annotated[bool, typer.Option("--all", help="The whole league.", rich_help_panel=_WHOM)] = False,
    to: Annotated[
        Literal["club", "members"], typer.Option(help="Each club, or each of its members.")
    ] = "club",
    dry_run: DryRun = False,
    version: Version = None,
) -> None:
    """Grant items through the ledger. Every call counts: give a --retry-key where it might be sent twice."""
    if sum(one is not None for one in (club, member, battlefield, round, island)) + all != 1:
        raise typer.BadParameter(
            "give exactly one of --club, --member, --battlefield, --round, --island and --all"
        )
    with writing() as league:
        done = league.grant(
            item,
            amount,
            reason=reason,
            club=club,
            member=member,
            battlefield=battlefield,
            round=round,
            island=island,
            all=all,
            to=to,
            dry_run=dry_run,
            version=version,
        )
    report(done, dry_run)


@app.command(rich_help_panel=PANEL)
@listing("No grants here: `season grant` makes one.")
def grants(league: "api.League", season: OfSeason = None) -> list["api.GrantRow"]:
    """The organiser's grants. `season rewards` lists what each receiver got."""
    return league.grants(season=season)


@app.command("take-back", rich_help_panel=PANEL)
@correction()
def take_back(
    league: "api.League",
    grant: Annotated[str, typer.Argument(help="Its id, as `season grants` lists it.")],
    reason: Reason,
    **terms: Any,
) -> "api.Correction":
    """Reverse one of the organiser's grants."""
    return league.take_back(grant, reason=reason, **terms)


@app.command(rich_help_panel=PANEL)
@correction()
def multiply(
    league: "api.League",
    round: Annotated[str, typer.Argument(help="One that has not settled.")],
    factor: Annotated[str, typer.Argument(help="Such as 2 or 1.5. 1 goes back to the rulebook.")],
    reason: Reason,
    **terms: Any,
) -> "api.Correction":
    """Multiply a round's rewards."""
    return league.multiply_rewards(round, arguments.amount(factor, "the factor"), reason=reason, **terms)
