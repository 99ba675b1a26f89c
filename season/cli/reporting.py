"""`season report`: one match's result, or its correction, without a file."""

import re
from decimal import Decimal
from typing import TYPE_CHECKING, Annotated, Any

import typer

from season.api.doors.arguments import amount
from season.cli import context, terms
from season.cli.context import writing
from season.cli.options import Club

if TYPE_CHECKING:
    from season.api.reporting import Score

app = typer.Typer()
ScoreWord = Annotated[
    str, typer.Argument(metavar="SCORE", help="A number, no-show or disqualified; against those, - will do.")
]
_WORDS: dict[str, "Score"] = {
    "no-show": "no-show",
    "forfeit": "no-show",
    "disqualified": "disqualified",
    "-": None,
}
_AMENDING = "To put a result right"


def _score(word: str) -> "Score":
    return _WORDS[word.lower()] if word.lower() in _WORDS else amount(word, "score")


def _penalties(text: str) -> tuple[int, int]:
    if not (both := re.fullmatch(r"([0-9]{1,6}) ?[-–:] ?([0-9]{1,6})", text)):
        raise typer.BadParameter("write it as 4-2", param_hint="--penalties")
    return int(both[1]), int(both[2])


def _fair_play(both: tuple[str, str]) -> tuple[Decimal, Decimal]:
    return amount(both[0], "fair play"), amount(both[1], "fair play")


@app.command(rich_help_panel="Run a league")
def report(
    club: Club,
    score: ScoreWord,
    other: Club,
    other_score: ScoreWord,
    extra_time: Annotated[bool, typer.Option("--extra-time", help="The scores include it.")] = False,
    penalties: Annotated[
        str | None, typer.Option(metavar="4-2", help="The shoot-out, in the order of the clubs.")
    ] = None,
    fair_play: Annotated[
        tuple[str, str] | None, typer.Option(metavar="N N", help="Fair-play points, such as -1 -4.")
    ] = None,
    battlefield: Annotated[str | None, typer.Option(help="Which match, if they have several.")] = None,
    dry_run: terms.DryRun = False,
    amend: Annotated[
        bool, typer.Option("--amend", help="Replace their result.", rich_help_panel=_AMENDING)
    ] = False,
    reason: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Why, for the history.", rich_help_panel=_AMENDING)
    ] = None,
    version: terms.Version = None,
    keep: terms.Keep = False,
    redo: terms.Redo = False,
    redo_unplayed: terms.RedoUnplayed = False,
) -> None:
    """The result of the open match between two clubs, whichever is named first."""
    published = terms.choice(keep, redo, redo_unplayed)
    if amend != (reason is not None) or (not amend and (published or version)):
        raise typer.BadParameter(
            "--amend needs --reason; and --reason, --expect, --keep and --redo need --amend"
        )
    sides = club, _score(score), other, _score(other_score)
    facts: dict[str, Any] = {
        "extra_time": extra_time,
        "penalties": None if penalties is None else _penalties(penalties),
        "fair_play": fair_play and _fair_play(fair_play),
        "battlefield": battlefield,
    }
    with writing() as league:
        if reason is None:
            context.report(league.report(*sides, **facts, dry_run=dry_run), dry_run)
        else:
            from season.api.reporting import match_of

            row = match_of(*sides, **facts)
            done = league.amend([row], reason=reason, published=published, dry_run=dry_run, version=version)
            terms.report(done, dry_run)
