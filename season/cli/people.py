"""What is held about a person, and erasing it. These commands are in the group `member`."""

from dataclasses import fields
from pathlib import Path
from typing import Annotated, Literal

import typer

import season
from season.cli.bans import Member
from season.cli.context import reading, report, say, writing
from season.cli.output import listing, print_table, to_json
from season.cli.terms import DryRun

member = typer.Typer()

Yes = Annotated[bool, typer.Option("--yes", help="It cannot be undone.")]
# The columns that would only repeat who it is, or that are for programs.
_LEFT_OUT = ("member", "player", "key", "cursor", "reverses", "name", "tie_breaks")
_PARTS = "clubs rosters figures scores results standings moves runs run_ranks rewards grants bans"


def _must_be_sure(yes: bool, dry_run: bool) -> None:
    if not (yes or dry_run):
        raise typer.BadParameter("an erasure cannot be undone: give --yes, or try it with --dry-run")


@member.command("show")
def show_member(
    member: Member,
    format_: Annotated[
        Literal["table", "json", "jsonl"], typer.Option("--format", help="How to print it.")
    ] = "table",
) -> None:
    """Everything that is held about a person: clubs, scores, figures, ranks, runs, rewards and bans."""
    with reading() as league:
        held = league.member(member)
    if format_ != "table":
        print(to_json(held))
        return
    who = [held.member, held.name, held.club, held.power, ", ".join(held.former_names)]
    print_table(["member", "name", "club", "power", "former names"], [who])
    if entrant := held.entrant:
        print()
        print_table(["region", "island", "seed"], [[entrant.region, entrant.island, entrant.seed]])
    for part in _PARTS.split():
        if rows := getattr(held, part):
            named = (field.name for field in fields(rows[0]) if field.name not in _LEFT_OUT)
            columns = [name for name in named if any(getattr(row, name) is not None for row in rows)]
            print()
            cells = [[getattr(row, name) for name in columns] for row in rows]
            print_table(columns, cells, part.replace("_", " ").capitalize())


@member.command()
def erase(
    member: Member,
    yes: Yes = False,
    reason: Annotated[str | None, typer.Option(metavar="TEXT", help="Such as a ticket's number.")] = None,
    dry_run: DryRun = False,
) -> None:
    """Put a random stand-in in place of a person's id and names, everywhere and for good."""
    _must_be_sure(yes, dry_run)
    with writing() as league:
        erased = league.erase_member(member, reason=reason, dry_run=dry_run)
    report(erased, dry_run)
    if erased.trace:
        say("Older backups still hold the person. Keep `season member erasures -o FILE` with them.")


@member.command()
@listing("Nobody has been erased.")
def erasures(league: "season.League") -> "list[season.ErasureRow]":
    """The erasures that were made, without the names. `erase-again` takes this list."""
    return league.erasures()


@member.command("erase-again")
def erase_again(
    file: Annotated[
        Path, typer.Argument(help="What `season member erasures -o FILE` saved.", readable=False)
    ],
    yes: Yes = False,
    dry_run: DryRun = False,
) -> None:
    """After a restore, erase those who were erased since the backup."""
    _must_be_sure(yes, dry_run)
    with writing() as league:
        report(league.erase_again(file, dry_run=dry_run), dry_run)
