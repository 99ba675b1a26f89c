"""Running scores."""

from typing import Annotated, Any

import typer

import season as api
from season.api.doors.arguments import amount
from season.cli.context import writing
from season.cli.options import Limit, OfClub, OfSeason
from season.cli.output import FormatOption, listing, print_record, show
from season.cli.terms import PANEL, InSeason, Reason, correction, with_choice

app = typer.Typer()


@app.command(rich_help_panel="Run a league", context_settings={"ignore_unknown_options": True})
def score(
    club: Annotated[str, typer.Argument(help="A player's id, or a member's. An unknown one is registered.")],
    score: Annotated[str, typer.Argument()],
    key: Annotated[str | None, typer.Option(help="A score counts once under its key.")] = None,
    at: Annotated[str | None, typer.Option(metavar="TIME", help="When it was made.")] = None,
    region: Annotated[str | None, typer.Option(help="For a player whom it registers.")] = None,
    format_: FormatOption = "table",
) -> None:
    """Submit one running score, and show the total, rank and zone."""
    with writing() as league:
        answer = league.submit_score(club, amount(score, "the score"), key=key, at=at, region=region)
    show(api.Scored, [answer], format_, None, empty="", table=print_record)


@app.command(rich_help_panel="Ask it")
@listing(
    "No scores here yet: `season score PLAYER SCORE` submits one.",
    "submission club score key taken taken_back",
)
def scores(
    league: "api.League",
    season: OfSeason = None,
    club: OfClub = None,
    group: Annotated[str | None, typer.Option(metavar="NAME", help="Only this cohort.")] = None,
    key: Annotated[str | None, typer.Option(help="Only the one with this key.")] = None,
    limit: Limit = None,
) -> list["api.ScoreRow"]:
    """Every running score that was submitted."""
    return league.scores(season=season, club=club, group=group, key=key, limit=limit)


@app.command("take-back-scores", rich_help_panel=PANEL)
@correction(with_choice)
def take_back_scores(
    league: "api.League",
    reason: Reason,
    scores: Annotated[list[str] | None, typer.Argument(metavar="[ID_OR_KEY]...")] = None,
    club: Annotated[
        str | None, typer.Option("--club", metavar="CLUB", help="All of this club's in the season.")
    ] = None,
    season: InSeason = None,
    **terms: Any,
) -> "api.Correction":
    """Take running scores back."""
    return league.take_back_scores(*scores or (), reason=reason, club=club, season=season, **terms)
