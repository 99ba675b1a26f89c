"""Placing, restoring and merging clubs: commands of the group `club`."""

from typing import Annotated

import typer

from season.cli.context import writing
from season.cli.corrections import DryRun, Reason, Version, report
from season.cli.options import Club

club = typer.Typer()


@club.command()
def place(
    club: Club,
    island: Annotated[str, typer.Argument(help="An island's id or name.")],
    reason: Reason,
    dry_run: DryRun = False,
    version: Version = None,
) -> None:
    """Put a club on another island, between its rounds. Its points stay behind."""
    with writing() as league:
        report(league.place_club(club, island, reason=reason, dry_run=dry_run, version=version), dry_run)


@club.command()
def restore(club: Club, reason: Reason, dry_run: DryRun = False, version: Version = None) -> None:
    """Bring a disbanded or merged club back, with the members who have not gone elsewhere."""
    with writing() as league:
        report(league.restore_club(club, reason=reason, dry_run=dry_run, version=version), dry_run)


@club.command()
def merge(
    club: Club,
    into: Annotated[str, typer.Option(metavar="CLUB", help="The club that goes on.")],
    reason: Reason,
    dry_run: DryRun = False,
    version: Version = None,
) -> None:
    """Move a club's members to another, which has the higher island of the two from next season."""
    with writing() as league:
        report(league.merge_club(club, into, reason=reason, dry_run=dry_run, version=version), dry_run)
