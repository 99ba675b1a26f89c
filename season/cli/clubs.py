"""Clubs, members, rosters and sign-ups."""

from typing import Annotated

import typer

import season
from season.api.doors.arguments import amount
from season.cli import bans, people, placing
from season.cli.context import report, say, writing
from season.cli.options import Club, Limit, OfIsland
from season.cli.output import listing, print_record

app = typer.Typer()
club = typer.Typer(help="Add, update or disband a club, or pick its roster.", no_args_is_help=True)
member = typer.Typer(help="Add, transfer or remove a member.", no_args_is_help=True)
PANEL = "Clubs"

Name = Annotated[str | None, typer.Option(help="What it is called.")]
Region = Annotated[str | None, typer.Option(help="For draws by region.")]
Auto = Annotated[
    bool | None, typer.Option("--auto-signup/--no-auto-signup", help="A standing order to sign up.")
]
Seed = Annotated[int | None, typer.Option(metavar="N", help="Its seed, 1 for the best; 0 for none.")]
Group = Annotated[str | None, typer.Option(metavar="NAME", help="Its group; '' for none.")]
Clubs = Annotated[list[str] | None, typer.Argument(metavar="CLUB...")]
AnyClub = Annotated[str | None, typer.Argument(help="By default, every club.")]
LockedFor = Annotated[str | None, typer.Option(metavar="ROUND", help="As locked for a round or battlefield.")]
All = Annotated[bool, typer.Option("--all", help="Every club that has a round open to it.")]


def _one_way(clubs: list[str] | None, everyone: bool) -> None:
    if bool(clubs) == everyone:
        raise typer.BadParameter("name some clubs, or give --all")


def _say(answers: list["season.Status"], verb: str) -> None:
    for answer in answers:
        did = "needs no sign-up, and is entered in" if answer.state == "qualified" else verb
        starts = f", starting {answer.starts.isoformat(timespec='minutes')}" if answer.starts else ""
        say(f"{answer.club} {did} {answer.round} ({answer.client_name or answer.stage}){starts}.")


@app.command(rich_help_panel=PANEL)
def signup(clubs: Clubs = None, everyone: All = False) -> None:
    """Sign clubs up, each for the round that is open to it."""
    _one_way(clubs, everyone)
    with writing() as league:
        _say(league.sign_up(*clubs), "is signed up for") if clubs else report(league.sign_up_all())


@app.command(rich_help_panel=PANEL)
def withdraw(clubs: Clubs = None, everyone: All = False) -> None:
    """Withdraw clubs from the round that is open to each."""
    _one_way(clubs, everyone)
    with writing() as league:
        _say(league.withdraw(*clubs), "is not entered in") if clubs else report(league.withdraw_all())


@app.command(rich_help_panel=PANEL)
@listing(empty="", table=print_record)
def status(league: "season.League", club: Club) -> list["season.Status"]:
    """When a club plays next, or why it does not."""
    return [league.status(club)]


@app.command("clubs", rich_help_panel=PANEL)
@listing("No clubs here: `season import clubs FILE` adds some.")
def list_clubs(
    league: "season.League",
    island: OfIsland = None,
    region: Annotated[
        str | None, typer.Option("--region", metavar="REGION", help="Only this region.")
    ] = None,
    search: Annotated[str | None, typer.Option(metavar="TEXT", help="A part of an id or name.")] = None,
    disbanded: Annotated[bool, typer.Option("--disbanded", help="Disbanded clubs too.")] = False,
    limit: Limit = None,
) -> list["season.ClubRow"]:
    """The clubs and their islands."""
    return league.clubs(island=island, region=region, search=search, disbanded=disbanded, limit=limit)


@app.command(rich_help_panel=PANEL)
@listing("No members: `season import members FILE` adds some.")
def members(league: "season.League", club: AnyClub = None) -> list["season.MemberRow"]:
    """A club's members, strongest first."""
    return league.members(club)


@app.command(rich_help_panel=PANEL)
@listing("It is empty: `season import members FILE` adds members.", "member name power")
def roster(league: "season.League", club: Club, locked_for: LockedFor = None) -> list["season.MemberRow"]:
    """A club's roster. `season club pick` chooses it."""
    return league.roster(club, locked_for=locked_for)


@club.command()
def add(
    club: Annotated[str, typer.Argument(help="Its id, which never changes.")],
    name: Name = None,
    region: Region = None,
    island: Annotated[str | None, typer.Option(help="Only until the first draw.")] = None,
    auto_signup: Auto = None,
    seed: Seed = None,
    group: Group = None,
) -> None:
    """Register a club."""
    with writing() as league:
        report(league.import_clubs([season.ClubInput(club, name, region, island, auto_signup, seed, group)]))


@club.command()
def update(
    club: Club,
    name: Name = None,
    region: Region = None,
    auto_signup: Auto = None,
    seed: Seed = None,
    group: Group = None,
) -> None:
    """Change a club's name, region or standing order."""
    with writing() as league:
        report(
            league.update_club(
                club, name=name, region=region, auto_signup=auto_signup, seed=seed, group=group
            )
        )


@club.command()
def pick(
    club: Club,
    members: Annotated[list[str] | None, typer.Argument(metavar="MEMBER...")] = None,
    strongest: Annotated[
        bool, typer.Option("--strongest", help="Go back to the strongest by power.")
    ] = False,
) -> None:
    """Pick a club's roster, from its next lock on."""
    if bool(members) == strongest:
        raise typer.BadParameter("name some members, or give --strongest")
    with writing() as league:
        report(league.pick_roster(club, members or ()))


@club.command()
def disband(clubs: Annotated[list[str], typer.Argument(metavar="CLUB...")]) -> None:
    """Take clubs out of the league for good. Their results stand."""
    with writing() as league:
        report(league.disband(*clubs))


@member.command("add")
def add_member(
    club: Club,
    member: Annotated[str, typer.Argument(help="The member's id, which is unique in the league.")],
    name: Name = None,
    power: Annotated[str | None, typer.Option(metavar="NUMBER")] = None,
) -> None:
    """Add or update a member. One who is in another club is transferred."""
    row = season.MemberInput(club, member, name, None if power is None else amount(power, "power"))
    with writing() as league:
        report(league.import_members([row]))


@member.command()
def remove(members: Annotated[list[str], typer.Argument(metavar="MEMBER...")]) -> None:
    """Take members out of their clubs. Rosters that are locked do not change."""
    with writing() as league:
        report(league.remove_members(*members))


club.add_typer(bans.club)
member.add_typer(bans.member)
member.add_typer(people.member)
club.add_typer(placing.club)
app.add_typer(club, name="club", rich_help_panel=PANEL)
app.add_typer(member, name="member", rich_help_panel=PANEL)
