"""Running a league unattended: the scheduler, its health, and copies of the league."""

import signal
import time
from pathlib import Path
from typing import Annotated

import typer

import season
from season.api.doors.arguments import length
from season.cli.context import GLOBALS, idle, log_with_times, progress, report, say
from season.cli.options import KeepAhead
from season.cli.output import FormatOption, show

app = typer.Typer()
export = typer.Typer(help="Save the league's whole log.", no_args_is_help=True)
PANEL = "Operations"
_SIGNALS = (signal.SIGINT, signal.SIGTERM)


@app.command(rich_help_panel=PANEL)
def scheduler(keep_scheduled: KeepAhead = False) -> None:
    """Drive the league by the real clock until stopped. Any number may run at once."""
    log_with_times()
    running = True

    def stop(*_: object) -> None:
        nonlocal running
        running = False
        # A second signal does not wait for the step in hand, which is then rolled back.
        for number in _SIGNALS:
            signal.signal(number, signal.SIG_DFL)

    for number in _SIGNALS:
        signal.signal(number, stop)
    with season.open(GLOBALS.db) as league, league.scheduler(keep_scheduled=keep_scheduled):
        while running:
            time.sleep(0.2)


@app.command(rich_help_panel=PANEL)
def health(
    patience: Annotated[
        str, typer.Option(metavar="LENGTH", help="How long a step may be due, such as 30s or 10m.")
    ] = "1m",
    format_: FormatOption = "table",
) -> None:
    """What is next, overdue or late. Exits 1 if anything waits."""
    try:
        allowed = length(patience)
    except ValueError as error:
        raise typer.BadParameter(str(error), param_hint="--patience") from None
    with season.open(GLOBALS.db, progress=progress) as league:
        found, quiet = league.health(patience=allowed), idle(league)
    rows = list(found.waiting)
    if found.next_due and found.next_step:
        action, _, subject = found.next_step.partition(" ")
        rows.append(season.Waiting(subject, "next", found.next_due, action))
    show(season.Waiting, rows, format_, empty=quiet)
    now = found.now.isoformat(timespec="seconds")
    say(f"Healthy at {now}." if found.ok else f"Not healthy at {now}: {len(found.waiting)} waiting.")
    raise typer.Exit(0 if found.ok else 1)


@app.command(rich_help_panel=PANEL)
def backup(
    file: Annotated[Path, typer.Argument(help="A new file, which --db can then open.")],
    before_fast_clock: Annotated[
        bool, typer.Option("--before-fast-clock", help="As it was before a fast clock wrote to it.")
    ] = False,
) -> None:
    """Copy the league to one SQLite file, even while it runs."""
    with season.open(GLOBALS.db, progress=progress) as league:
        report(league.backup(file, before_fast_clock=before_fast_clock))


@app.command(rich_help_panel=PANEL)
def project(
    name: Annotated[str, typer.Argument(help="An installed projection, such as studio.wins.")],
    rebuild: Annotated[bool, typer.Option("--rebuild", help="Start again from the first event.")] = False,
    follow: Annotated[bool, typer.Option("--follow", help="Look again every second, until stopped.")] = False,
) -> None:
    """Bring a projection of your own up to date with the log."""
    with season.open(GLOBALS.db, progress=progress) as league:
        report(league.project(name, rebuild=rebuild))
        while follow:
            time.sleep(1)
            if (outcome := league.project(name)).changed:
                report(outcome)


@export.command("log")
def export_log(
    file: Annotated[Path, typer.Argument(help="A new file. One that ends in .gz is compressed.")],
) -> None:
    """Save every event and setting as JSON Lines, even while the league runs."""
    with season.open(GLOBALS.db, progress=progress) as league:
        report(league.export_log(file))


app.add_typer(export, name="export", rich_help_panel=PANEL)
