"""What every correction comes with: its options, and the report of what it changes."""

from collections.abc import Callable
from inspect import Signature, signature
from typing import Annotated, Any, Literal

import typer

import season as api
from season.cli import context
from season.cli.context import say, writing
from season.cli.output import print_table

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


def choice(
    keep: bool, redo: bool, redo_unplayed: bool = False
) -> Literal["keep", "redo", "redo-unplayed"] | None:
    if keep + redo + redo_unplayed > 1:
        raise typer.BadParameter("give only one of --keep, --redo and --redo-unplayed")
    return "keep" if keep else "redo" if redo else "redo-unplayed" if redo_unplayed else None


def previewed(dry_run: DryRun = False, version: Version = None) -> dict[str, Any]:
    return {"dry_run": dry_run, "version": version}


def with_choice(
    dry_run: DryRun = False,
    version: Version = None,
    keep: Keep = False,
    redo: Redo = False,
    redo_unplayed: RedoUnplayed = False,
) -> dict[str, Any]:
    return previewed(dry_run, version) | {"published": choice(keep, redo, redo_unplayed)}


def with_idle_choice(
    dry_run: DryRun = False,
    version: Version = None,
    keep: Annotated[bool, typer.Option("--keep", hidden=True)] = False,
    redo: Annotated[bool, typer.Option("--redo", hidden=True)] = False,
) -> dict[str, Any]:
    """For one that changes no draw, cut or move, and takes a choice all the same."""
    choice(keep, redo)
    return previewed(dry_run, version)


def correction(
    options: Callable[..., dict[str, Any]] = previewed,
) -> Callable[[Callable[..., "api.Correction"]], Callable[..., None]]:
    """Make a command of a function `(league, …, **terms)`, and `report` its answer.

    The command takes the arguments between those two, and then those of `options`, which makes the terms.
    """
    shared = signature(options).parameters

    def as_command(correct: Callable[..., "api.Correction"]) -> Callable[..., None]:
        def command(**given: Any) -> None:
            terms = options(**{name: given.pop(name) for name in shared})
            with writing() as league:
                done = correct(league, **given, **terms)
            report(done, terms["dry_run"])

        _, *own, _ = signature(correct).parameters.values()
        vars(command)["__signature__"] = Signature([*own, *shared.values()])
        command.__name__, command.__doc__ = correct.__name__, correct.__doc__
        return command

    return as_command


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
