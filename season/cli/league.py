"""Making a league, and moving it through time."""

import logging
from typing import Annotated, Any

import typer

import season
from season.cli.context import GLOBALS, idle, progress, reading, report, say, writing
from season.cli.output import FormatOption, OutputOption, print_record, show
from season.cli.terms import Reason, correction
from season.text.plain import counted

app = typer.Typer()
clock = typer.Typer(help="Show the league's clock, or go live.")
PANEL = "Run a league"


@app.command(rich_help_panel=PANEL)
def init(
    rules: Annotated[
        str, typer.Option(metavar="NAME_OR_FILE", help="See `season rules list`.")
    ] = "grand-line",
    timezone: Annotated[str | None, typer.Option(metavar="ZONE", help="By default the rulebook's.")] = None,
    first_season: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="By default the rulebook's.")
    ] = None,
    seed: Annotated[int | None, typer.Option(metavar="S", help="For draws that can be repeated.")] = None,
    manual_clock: Annotated[
        str | None, typer.Option(metavar="TIME", help="Start at TIME, and move only by `advance --to`.")
    ] = None,
) -> None:
    """Make a league."""
    with season.create(
        GLOBALS.db,
        rules=rules,
        timezone=timezone,
        first_season=first_season,
        seed=seed,
        manual_clock=manual_clock,
    ) as league:
        about, calendar = league.about(), league.rulebook().calendar
    now = about.now.isoformat(timespec="seconds")
    say(f"Made a {about.rules} league in {about.timezone}; its {about.clock} clock shows {now}.")
    if calendar.live:
        say("Next: `season start`, then `season score PLAYER SCORE`.")
    else:
        say(
            f"Next: `season import clubs FILE`, then `season {'schedule YYYY-MM' if calendar.dated else 'start'}`."
        )


@app.command(
    rich_help_panel=PANEL, epilog="Seasons that are not months take a date or a time in place of YYYY-MM."
)
def schedule(
    month: Annotated[str, typer.Argument(metavar="YYYY-MM")],
    months: Annotated[int, typer.Option(metavar="K", min=1, help="How many seasons.")] = 1,
    seasons: Annotated[int | None, typer.Option(metavar="K", min=1, help="The same as --months.")] = None,
) -> None:
    """Schedule seasons. Saying it twice changes nothing."""
    with writing() as league:
        report(league.schedule(month, months=months, seasons=seasons))


@app.command(rich_help_panel=PANEL)
def start() -> None:
    """Open the next season now. Saying it twice changes nothing."""
    with writing() as league:
        report(league.start())


@app.command(rich_help_panel=PANEL)
def advance(
    to: Annotated[
        str | None, typer.Option(metavar="TIME", help="Turn a manual clock to this time first.")
    ] = None,
    format_: FormatOption = "table",
) -> None:
    """Do everything that is due, in order, and say what waits."""
    # The steps are the answer here, so they are not logged as well.
    logging.getLogger("season").setLevel(logging.WARNING)
    with writing() as league:
        result, quiet = league.advance(to), idle(league)
    show(season.Done, result.done, format_, empty="Nothing was due.")
    for waiting in result.waiting:
        say(f"{waiting.subject} is {waiting.state}: {waiting.detail}")
    now = result.now.isoformat(timespec="seconds")
    if result.next_due:
        say(f"It is {now}. Next: {result.next_step} at {result.next_due.isoformat(timespec='seconds')}.")
    else:
        say(f"It is {now}." if result.waiting else f"It is {now}. {quiet}")
    if any(waiting.state == "failed" for waiting in result.waiting):
        raise typer.Exit(1)


@app.command(rich_help_panel=PANEL)
def replay(
    check: Annotated[bool, typer.Option("--check", help="Only compare; exit 1 on a difference.")] = False,
) -> None:
    """Rebuild every table from the events."""
    with season.open(GLOBALS.db, progress=progress) as league:
        if not check:
            report(league.replay())
        elif differences := league.check_replay():
            say(
                "\n".join([*differences, "The tables differ from the events: `season replay` rebuilds them."])
            )
            raise typer.Exit(1)
        else:
            say(f"Every table equals its rebuild from {counted(league.about().events, 'event')}.")


@app.command(rich_help_panel=PANEL)
def about(format_: FormatOption = "table", output: OutputOption = None) -> None:
    """The league's rulebook, clock, season and size."""
    with reading() as league:
        show(season.About, [league.about()], format_, output, empty="", table=print_record)


@clock.callback(invoke_without_command=True)
def show_clock(context: typer.Context) -> None:
    if context.invoked_subcommand is None:
        with reading() as league:
            about = league.about()
            print(about.now.isoformat(timespec="seconds"), about.clock)


@clock.command()
def real() -> None:
    """Leave the manual clock for the real one, for good."""
    with writing() as league:
        report(league.go_live())


@clock.command()
@correction()
def confirm(league: "season.League", reason: Reason, **terms: Any) -> "season.Correction":
    """Say that this machine's clock, which is far ahead of the league, is right, and catch up with it."""
    return league.confirm_clock(reason=reason, **terms)


app.add_typer(clock, name="clock", rich_help_panel=PANEL)
