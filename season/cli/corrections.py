"""Corrections. History is never edited: each is a new event with a reason."""

from typing import Annotated, Any

import typer

import season as api
from season.api.doors.arguments import amount
from season.cli.options import Club, Decimals, Encoding, File, SheetName, read_options
from season.cli.terms import PANEL, InSeason, Reason, correction, with_choice, with_idle_choice

app = typer.Typer()


@app.command(rich_help_panel=PANEL)
@correction(with_choice)
def amend(
    league: "api.League",
    file: File,
    reason: Reason,
    encoding: Encoding = None,
    decimal: Decimals = None,
    sheet: SheetName = None,
    **terms: Any,
) -> "api.Correction":
    """Replace results. The columns are those of `import results`."""
    return league.amend(file, reason=reason, options=read_options(encoding, decimal, sheet), **terms)


@app.command(rich_help_panel=PANEL)
@correction(with_choice)
def void(league: "api.League", battlefields: list[str], reason: Reason, **terms: Any) -> "api.Correction":
    """Make battlefields count for nobody."""
    return league.void(*battlefields, reason=reason, **terms)


@app.command(rich_help_panel=PANEL)
@correction(with_choice)
def disqualify(
    league: "api.League",
    club: Club,
    reason: Reason,
    battlefields: Annotated[
        list[str] | None, typer.Argument(help="By default all of its season so far.")
    ] = None,
    season: InSeason = None,
    **terms: Any,
) -> "api.Correction":
    """Take a club's places away; those behind it move up."""
    return league.disqualify(club, *battlefields or (), reason=reason, season=season, **terms)


# A deduction such as -3 would otherwise be taken for an option.
@app.command(rich_help_panel=PANEL, context_settings={"ignore_unknown_options": True})
@correction(with_choice)
def adjust(
    league: "api.League",
    club: Club,
    points: Annotated[str, typer.Argument(help="Such as 2, -3 or 0.5.")],
    reason: Reason,
    season: InSeason = None,
    **terms: Any,
) -> "api.Correction":
    """Add or deduct points. Every call counts: give a --retry-key where it might be sent twice."""
    return league.adjust(club, amount(points, "points"), reason=reason, season=season, **terms)


@app.command(rich_help_panel=PANEL)
@correction(with_choice)
def lots(
    league: "api.League",
    clubs: Annotated[list[str], typer.Argument(help="Two or more, the best first.")],
    reason: Reason,
    season: InSeason = None,
    **terms: Any,
) -> "api.Correction":
    """Record a drawing of lots, for a table that goes by `lots`."""
    return league.draw_lots(*clubs, reason=reason, season=season, **terms)


@app.command(rich_help_panel=PANEL)
@correction(with_idle_choice)
def postpone(
    league: "api.League",
    to: Annotated[
        str, typer.Option(metavar="TIME", help="The new start; for a season, the month as YYYY-MM.")
    ],
    reason: Reason,
    what: Annotated[str | None, typer.Argument(metavar="[ROUND_OR_BATTLEFIELD]")] = None,
    season: Annotated[int | None, typer.Option(metavar="N", help="Move this whole season instead.")] = None,
    with_later: Annotated[
        bool, typer.Option("--with-later", help="Move the island's later rounds as much.")
    ] = False,
    **terms: Any,
) -> "api.Correction":
    """Give a round, a battlefield or a whole season a later date."""
    if what is not None and season is None:
        return league.postpone(what, to, reason=reason, with_later=with_later, **terms)
    if what is None and season is not None:
        return league.postpone_season(season, to, reason=reason, **terms)
    raise typer.BadParameter("name a round or battlefield, or give --season")
