"""What to do with a battle that an outage has spoilt."""

from typing import Annotated

import typer

from season.cli.context import writing
from season.cli.corrections import (
    PANEL,
    DryRun,
    IdleKeep,
    IdleRedo,
    Keep,
    Reason,
    Redo,
    RedoUnplayed,
    Version,
    choice,
    report,
)

app = typer.Typer()
Battlefields = Annotated[list[str], typer.Argument(help="A round stands for its interrupted battles.")]


@app.command(rich_help_panel=PANEL)
def refight(
    battlefields: Battlefields,
    to: Annotated[str, typer.Option(metavar="TIME", help="The new start.")],
    reason: Reason,
    dry_run: DryRun = False,
    version: Version = None,
    keep: Keep = False,
    redo: Redo = False,
    redo_unplayed: RedoUnplayed = False,
) -> None:
    """Have battlefields fought again: running, interrupted, finished or void."""
    published = choice(keep, redo, redo_unplayed)
    with writing() as league:
        done = league.refight(
            battlefields, to, reason=reason, published=published, dry_run=dry_run, version=version
        )
    report(done, dry_run)


@app.command(rich_help_panel=PANEL)
def accept(
    battlefields: Battlefields,
    reason: Reason = "accepted as it stood",
    dry_run: DryRun = False,
    version: Version = None,
    keep: IdleKeep = False,
    redo: IdleRedo = False,
) -> None:
    """Let interrupted battles count as they ended."""
    choice(keep, redo)
    with writing() as league:
        report(league.accept(*battlefields, reason=reason, dry_run=dry_run, version=version), dry_run)
