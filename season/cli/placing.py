"""Placing, restoring and merging clubs: commands of the group `club`."""

from typing import Annotated, Any

import typer

import season as api
from season.cli.options import Club
from season.cli.terms import Reason, correction

club = typer.Typer()


@club.command()
@correction()
def place(
    league: "api.League",
    club: Club,
    island: Annotated[str, typer.Argument(help="An island's id or name.")],
    reason: Reason,
    **terms: Any,
) -> "api.Correction":
    """Put a club on another island, between its rounds. Its points stay behind."""
    return league.place_club(club, island, reason=reason, **terms)


@club.command()
@correction()
def restore(league: "api.League", club: Club, reason: Reason, **terms: Any) -> "api.Correction":
    """Bring a disbanded or merged club back, with the members who have not gone elsewhere."""
    return league.restore_club(club, reason=reason, **terms)


@club.command()
@correction()
def merge(
    league: "api.League",
    club: Club,
    into: Annotated[str, typer.Option(metavar="CLUB", help="The club that goes on.")],
    reason: Reason,
    **terms: Any,
) -> "api.Correction":
    """Move a club's members to another, which has the higher island of the two from next season."""
    return league.merge_club(club, into, reason=reason, **terms)
