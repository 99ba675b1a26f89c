"""Corrections. History is never edited: each is a new event with a reason."""

from typing import Annotated, Literal

import typer

import season as api
from season.api.doors.arguments import amount
from season.cli import context
from season.cli.context import say, writing
from season.cli.options import Club, Decimals, Encoding, File, SheetName, read_options
from season.cli.output import print_table

app = typer.Typer()
PANEL = "Correct it"
_PUBLISHED = "If it changes a draw, cut or move that is published"
_ROWS = 30

Reason = Annotated[str, typer.Option(metavar="TEXT", help="Why, for the history.")]
InSeason = Annotated[
    int | None, typer.Option(metavar="N", help="By default the open season, else the latest.")
]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Only show what it would change.")]
Version = Annotated[
    str | None,
    typer.Option("--expect", metavar="VERSION", help="Do it only if it does what that dry run showed."),
]
Keep = Annotated[bool, typer.Option("--keep", help="Let that stand.", rich_help_panel=_PUBLISHED)]
Redo = Annotated[bool, typer.Option("--redo", help="Do that again.", rich_help_panel=_PUBLISHED)]
RedoUnplayed = Annotated[
    bool,
    typer.Option(
        "--redo-unplayed", help="Redo what still can be; keep the rest.", rich_help_panel=_PUBLISHED
    ),
]
# Every correction takes these, also one that changes no draw, cut or move.
IdleKeep = Annotated[bool, typer.Option("--keep", hidden=True)]
IdleRedo = Annotated[bool, typer.Option("--redo", hidden=True)]


def choice(
    keep: bool, redo: bool, redo_unplayed: bool = False
) -> Literal["keep", "redo", "redo-unplayed"] | None:
    if keep + redo + redo_unplayed > 1:
        raise typer.BadParameter("give only one of --keep, --redo and --redo-unplayed")
    return "keep" if keep else "redo" if redo else "redo-unplayed" if redo_unplayed else None


def report(done: "api.Correction", dry_run: bool) -> None:
    """A dry run shows every row, and the real thing the first few."""
    shown = None if dry_run else _ROWS
    parts = done.results, done.table, done.moves
    changes = [change for part in parts for change in part[:shown]]
    for heading, rows in (("becomes", changes), ("by the rules", done.published)):
        if rows:
            print_table(["what", "club", "was", heading], [[c.what, c.club, c.before, c.after] for c in rows])
    if unlisted := sum(map(len, parts)) - len(changes):
        say(f"{unlisted:,} more results, ranks or moves change.")
    if done.rounds:
        print_table(["round", "is", "detail"], [[r.round, r.change, r.detail] for r in done.rounds])
    if lines := done.ledger[:shown]:
        print_table(
            ["club", "member", "item", "amount"], [[g.club, g.member, g.item, g.amount] for g in lines]
        )
        say(f"Reward entries, reversals included: {done.ledger_entries:,}.")
    context.report(done, dry_run)
    if dry_run and done.changed:
        say(
            f"To do exactly this and nothing else, repeat it with --expect {done.version} in place of --dry-run."
        )
        if done.choices:
            say("Name the choice too. A dry run without one shows --keep, and each has its own version.")


@app.command(rich_help_panel=PANEL)
def amend(
    file: File,
    reason: Reason,
    dry_run: DryRun = False,
    version: Version = None,
    keep: Keep = False,
    redo: Redo = False,
    redo_unplayed: RedoUnplayed = False,
    encoding: Encoding = None,
    decimal: Decimals = None,
    sheet: SheetName = None,
) -> None:
    """Replace results. The columns are those of `import results`."""
    published, options = choice(keep, redo, redo_unplayed), read_options(encoding, decimal, sheet)
    with writing() as league:
        report(
            league.amend(
                file, reason=reason, published=published, dry_run=dry_run, version=version, options=options
            ),
            dry_run,
        )


@app.command(rich_help_panel=PANEL)
def void(
    battlefields: list[str],
    reason: Reason,
    dry_run: DryRun = False,
    version: Version = None,
    keep: Keep = False,
    redo: Redo = False,
    redo_unplayed: RedoUnplayed = False,
) -> None:
    """Make battlefields count for nobody."""
    published = choice(keep, redo, redo_unplayed)
    with writing() as league:
        report(
            league.void(*battlefields, reason=reason, published=published, dry_run=dry_run, version=version),
            dry_run,
        )


@app.command(rich_help_panel=PANEL)
def disqualify(
    club: Club,
    reason: Reason,
    battlefields: Annotated[
        list[str] | None, typer.Argument(help="By default all of its season so far.")
    ] = None,
    season: InSeason = None,
    dry_run: DryRun = False,
    version: Version = None,
    keep: Keep = False,
    redo: Redo = False,
    redo_unplayed: RedoUnplayed = False,
) -> None:
    """Take a club's places away; those behind it move up."""
    published, where = choice(keep, redo, redo_unplayed), battlefields or ()
    with writing() as league:
        done = league.disqualify(
            club, *where, reason=reason, season=season, published=published, dry_run=dry_run, version=version
        )
    report(done, dry_run)


# A deduction such as -3 would otherwise be taken for an option.
@app.command(rich_help_panel=PANEL, context_settings={"ignore_unknown_options": True})
def adjust(
    club: Club,
    points: Annotated[str, typer.Argument(help="Such as 2, -3 or 0.5.")],
    reason: Reason,
    season: InSeason = None,
    dry_run: DryRun = False,
    version: Version = None,
    keep: Keep = False,
    redo: Redo = False,
    redo_unplayed: RedoUnplayed = False,
) -> None:
    """Add or deduct points. Every call counts: give a --retry-key where it might be sent twice."""
    published, number = choice(keep, redo, redo_unplayed), amount(points, "points")
    with writing() as league:
        report(
            league.adjust(
                club,
                number,
                reason=reason,
                season=season,
                published=published,
                dry_run=dry_run,
                version=version,
            ),
            dry_run,
        )


@app.command(rich_help_panel=PANEL)
def lots(
    clubs: Annotated[list[str], typer.Argument(help="Two or more, the best first.")],
    reason: Reason,
    season: InSeason = None,
    dry_run: DryRun = False,
    version: Version = None,
    keep: Keep = False,
    redo: Redo = False,
    redo_unplayed: RedoUnplayed = False,
) -> None:
    """Record a drawing of lots, for a table that goes by `lots`."""
    published = choice(keep, redo, redo_unplayed)
    with writing() as league:
        done = league.draw_lots(
            *clubs, reason=reason, season=season, published=published, dry_run=dry_run, version=version
        )
    report(done, dry_run)


@app.command(rich_help_panel=PANEL)
def postpone(
    to: Annotated[
        str, typer.Option(metavar="TIME", help="The new start; for a season, the month as YYYY-MM.")
    ],
    reason: Reason,
    what: Annotated[str | None, typer.Argument(metavar="[ROUND_OR_BATTLEFIELD]")] = None,
    season: Annotated[int | None, typer.Option(metavar="N", help="Move this whole season instead.")] = None,
    with_later: Annotated[
        bool, typer.Option("--with-later", help="Move the island's later rounds as much.")
    ] = False,
    dry_run: DryRun = False,
    version: Version = None,
    keep: IdleKeep = False,
    redo: IdleRedo = False,
) -> None:
    """Give a round, a battlefield or a whole season a later date."""
    choice(keep, redo)
    if (what is None) == (season is None):
        raise typer.BadParameter("name a round or battlefield, or give --season")
    with writing() as league:
        if what is not None:
            report(
                league.postpone(
                    what, to, reason=reason, with_later=with_later, dry_run=dry_run, version=version
                ),
                dry_run,
            )
        elif season is not None:
            report(
                league.postpone_season(season, to, reason=reason, dry_run=dry_run, version=version), dry_run
            )
