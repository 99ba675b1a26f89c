"""`season import`: each is all or nothing, and importing the same file again changes nothing."""

from pathlib import Path
from typing import Annotated, Any

import typer

import season
from season.cli.context import GLOBALS, progress, report, say, writing
from season.cli.options import Dates, Decimals, Encoding, File, SheetName, read_options
from season.cli.terms import DryRun, InSeason, Version, correction, with_choice
from season.cli.terms import report as report_correction
from season.text.plain import counted

app = typer.Typer()
imports = typer.Typer(
    help="Import clubs, members, results, figures, adjustments, a past season or a log.", no_args_is_help=True
)
app.add_typer(imports, name="import", rich_help_panel="Run a league")


@imports.command(epilog="It also takes seed and group, and player for club.")
def clubs(file: File, encoding: Encoding = None, sheet: SheetName = None) -> None:
    """Columns: club, and optionally name, region, island, auto_signup."""
    with writing() as league:
        report(league.import_clubs(file, options=read_options(encoding, None, sheet)))


@imports.command()
def members(file: File, encoding: Encoding = None, decimal: Decimals = None, sheet: SheetName = None) -> None:
    """Columns: club, member, and optionally name, power."""
    with writing() as league:
        report(league.import_members(file, options=read_options(encoding, decimal, sheet)))


@imports.command()
def results(
    file: File,
    figures: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Members' figures that go with them.")
    ] = None,
    encoding: Encoding = None,
    decimal: Decimals = None,
    sheet: SheetName = None,
) -> None:
    """Columns: battlefield, club, score, and optionally place, status. `season sheet` makes a blank one."""
    with writing() as league:
        report(league.import_results(file, figures=figures, options=read_options(encoding, decimal, sheet)))


@imports.command(epilog="Import it again, updated, for new results, dates and matches.")
def fixtures(
    file: File,
    island: Annotated[str | None, typer.Option(help="Whose list it is, if the league has several.")] = None,
    complete: Annotated[
        bool | None,
        typer.Option(
            "--complete/--incomplete",
            help="Whether it has all the season's matches. By default it has, unless it is only results, and too few.",
        ),
    ] = None,
    encoding: Encoding = None,
    dates: Dates = None,
    decimal: Decimals = None,
    sheet: SheetName = None,
) -> None:
    """A published list. Columns: home, away, and optionally date, time, round, home_score, away_score, island."""
    with writing() as league:
        options = read_options(encoding, decimal, sheet, dates)
        report(league.import_fixtures(file, island=island, complete=complete, options=options))


@imports.command()
def figures(
    file: File,
    reason: Annotated[str | None, typer.Option(help="Needed to replace earlier figures.")] = None,
    dry_run: DryRun = False,
    version: Version = None,
    encoding: Encoding = None,
    decimal: Decimals = None,
    sheet: SheetName = None,
) -> None:
    """Columns: battlefield, member, and any of club, kills, deaths, sieges, revivals, score."""
    with writing() as league:
        options = read_options(encoding, decimal, sheet)
        done = league.import_figures(file, reason=reason, dry_run=dry_run, version=version, options=options)
    (report_correction if reason else report)(done, dry_run)


@imports.command()
def scores(
    file: File,
    encoding: Encoding = None,
    dates: Dates = None,
    decimal: Decimals = None,
    sheet: SheetName = None,
) -> None:
    """Running scores. Columns: club (or player, or member), score, and optionally key, at, region."""
    with writing() as league:
        report(league.import_scores(file, options=read_options(encoding, decimal, sheet, dates)))


@imports.command()
def history(
    file: File,
    encoding: Encoding = None,
    dates: Dates = None,
    decimal: Decimals = None,
    sheet: SheetName = None,
) -> None:
    """One past season. Columns: round, date, club, place, and optionally score, bonus, battlefield;
    or home, away, home_score, away_score, and optionally date."""
    with writing() as league:
        report(league.import_history(file, options=read_options(encoding, decimal, sheet, dates)))


@imports.command()
@correction(with_choice)
def adjustments(
    league: "season.League",
    file: File,
    season: InSeason = None,
    encoding: Encoding = None,
    decimal: Decimals = None,
    sheet: SheetName = None,
    **terms: Any,
) -> "season.Correction":
    """Columns: club, points, reason."""
    return league.import_adjustments(
        file, season=season, options=read_options(encoding, decimal, sheet), **terms
    )


@imports.command("log")
def import_log(
    file: Annotated[Path, typer.Argument(help="From `season export log`.", readable=False)],
) -> None:
    """Make a league from an exported log, where --db has none yet."""
    with season.import_log(GLOBALS.db, file, progress=progress) as league:
        say(f"Imported a league of {counted(league.about().events, 'event')}.")
