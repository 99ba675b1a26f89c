"""Bans. The commands that impose and lift them are in the groups `member` and `club`."""

from typing import Annotated, Any

import typer

import season as api
from season.cli.options import Club, OfClub
from season.cli.output import listing
from season.cli.terms import PANEL, Reason, correction

app, member, club = typer.Typer(), typer.Typer(), typer.Typer()

Member = Annotated[str, typer.Argument(help="The id of a member, or of a run's player.")]
Until = Annotated[str | None, typer.Option(metavar="TIME", help="When it ends. By default it does not.")]
ClawBack = Annotated[
    bool, typer.Option("--claw-back", help="Also reverse the season's grants, and strike its figures.")
]
Since = Annotated[
    int | None,
    typer.Option(
        metavar="N", help="Claw back from this season on. By default the open one, else the latest."
    ),
]


@member.command("ban")
@correction()
def ban_member(
    league: "api.League",
    member: Member,
    reason: Reason,
    until: Until = None,
    claw_back: ClawBack = False,
    season: Since = None,
    **terms: Any,
) -> "api.Correction":
    """Keep a member from rosters, battles, runs, other clubs and rewards."""
    return league.ban_member(member, reason=reason, until=until, claw_back=claw_back, season=season, **terms)


@member.command("unban")
@correction()
def unban_member(
    league: "api.League", member: Member, reason: Reason = "lifted", **terms: Any
) -> "api.Correction":
    """Lift a member's ban. What it withheld is not paid."""
    return league.unban_member(member, reason=reason, **terms)


@club.command("ban")
@correction()
def ban_club(
    league: "api.League",
    club: Club,
    reason: Reason,
    until: Until = None,
    claw_back: ClawBack = False,
    season: Since = None,
    **terms: Any,
) -> "api.Correction":
    """Keep a club from rounds, promotion and rewards. Its results so far stand."""
    return league.ban_club(club, reason=reason, until=until, claw_back=claw_back, season=season, **terms)


@club.command("unban")
@correction()
def unban_club(league: "api.League", club: Club, reason: Reason = "lifted", **terms: Any) -> "api.Correction":
    """Lift a club's ban. What it withheld is not paid."""
    return league.unban_club(club, reason=reason, **terms)


@app.command(rich_help_panel=PANEL)
@listing("No bans here.")
def bans(
    league: "api.League",
    member: Annotated[
        str | None, typer.Option("--member", metavar="MEMBER", help="Only this member.")
    ] = None,
    club: OfClub = None,
    ended: Annotated[bool, typer.Option("--ended", help="Those that are over too.")] = False,
) -> list["api.BanRow"]:
    """The bans in force. `season member ban` and `season club ban` make them."""
    return league.bans(member=member, club=club, ended=ended)
