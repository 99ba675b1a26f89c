"""What to do with a battle that an outage has spoilt."""

from typing import Annotated, Any

import typer

import season as api
from season.cli.terms import PANEL, Reason, correction, with_choice, with_idle_choice

app = typer.Typer()
Battlefields = Annotated[list[str], typer.Argument(help="A round stands for its interrupted battles.")]


@app.command(rich_help_panel=PANEL)
@correction(with_choice)
def refight(
    league: "api.League",
    battlefields: Battlefields,
    to: Annotated[str, typer.Option(metavar="TIME", help="The new start.")],
    reason: Reason,
    **terms: Any,
) -> "api.Correction":
    """Have battlefields fought again: running, interrupted, finished or void."""
    return league.refight(battlefields, to, reason=reason, **terms)


@app.command(rich_help_panel=PANEL)
@correction(with_idle_choice)
def accept(
    league: "api.League", battlefields: Battlefields, reason: Reason = "accepted as it stood", **terms: Any
) -> "api.Correction":
    """Let interrupted battles count as they ended."""
    return league.accept(*battlefields, reason=reason, **terms)
