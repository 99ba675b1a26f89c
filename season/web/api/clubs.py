"""Clubs, members, rosters and signing up."""

from typing import Annotated

from fastapi import Query

from season import ClubInput, ClubRow, MemberInput, MemberRow, Outcome, Status
from season.api.doors import crowds
from season.web.api.bodies import ClubLine, MemberLine, as_inputs
from season.web.paging import Cursor, Limit, Page, page, place, sliced
from season.web.problems import Denied
from season.web.routing import ANY_KEY, STAFF, Body, Island, Reader, Together, Who, Writer, router

routes = router("Clubs")


class Clubs(Body):
    items: list[ClubLine]


class ClubDetails(Body):
    name: str | None = None
    region: str | None = None
    """It decides draws, so a club's own key cannot set it."""
    auto_signup: bool | None = None
    seed: int | None = None
    """0 clears it. A club's own key cannot set it."""
    group: str | None = None
    """The empty text clears it. A club's own key cannot set it."""


class Members(Body):
    items: list[MemberLine]


class Roster(Body):
    members: list[str]
    """None at all goes back to the strongest."""


class Entrants(Body):
    clubs: list[str]


@routes.get("/api/clubs")
def clubs(
    league: Reader,
    island: Island = None,
    region: Annotated[str | None, Query(min_length=1, description="As it was registered.")] = None,
    search: Annotated[str | None, Query(max_length=200, description="A part of an id or name.")] = None,
    disbanded: Annotated[bool, Query(description="Add the clubs that have disbanded.")] = False,
    limit: Limit = 100,
    cursor: Cursor = None,
) -> Page[ClubRow]:
    after = place(cursor, str)
    rows = league.clubs(
        island=island, region=region, search=search, disbanded=disbanded, after=after, limit=limit + 1
    )
    return page(rows, limit, lambda items: items[-1].club)


@routes.post("/api/clubs", openapi_extra=STAFF)
def register_clubs(league: Writer, body: Clubs) -> Outcome:
    """Register clubs, or update those that are known."""
    return league.import_clubs(as_inputs(ClubInput, body.items))


@routes.get("/api/clubs/{club}")
def club(league: Reader, club: str) -> ClubRow:
    return league.club(club)


@routes.patch("/api/clubs/{club}", openapi_extra=ANY_KEY)
def update_club(league: Writer, caller: Who, club: str, body: ClubDetails) -> Outcome:
    for what in ("region", "seed", "group"):
        if caller.club and getattr(body, what) is not None:
            raise Denied(
                403, "wrong-role", f"a club's {what} decides draws, so it needs the role admin or game"
            )
    return league.update_club(club, **vars(body))


@routes.delete("/api/clubs/{club}", openapi_extra=STAFF)
def disband(league: Writer, club: str) -> Outcome:
    """Its results stand, and it is drawn no more."""
    return league.disband(club)


@routes.get("/api/clubs/{club}/status")
def status(league: Reader, club: str) -> Status:
    """When do I play? The club's unfinished battlefield, else its next round, else why it has none."""
    return league.status(club)


@routes.post("/api/clubs/{club}/signup", openapi_extra=ANY_KEY)
async def sign_up(league: Writer, writes: Together, club: str) -> Status:
    """For the round that is open to the club."""
    return (await writes.do(crowds.signup(league, club, coming=True)))[0]


@routes.delete("/api/clubs/{club}/signup", openapi_extra=ANY_KEY)
async def withdraw(league: Writer, writes: Together, club: str) -> Status:
    return (await writes.do(crowds.signup(league, club, coming=False)))[0]


@routes.post("/api/signups", openapi_extra=STAFF)
def sign_up_many(league: Writer, body: Entrants) -> Page[Status]:
    """All of them, or none."""
    return Page(league.sign_up(*body.clubs))


@routes.post("/api/signups/all", openapi_extra=STAFF)
def sign_up_all(league: Writer) -> Outcome:
    """Every club that has a round open to it."""
    return league.sign_up_all()


@routes.delete("/api/signups/all", openapi_extra=STAFF)
def withdraw_all(league: Writer) -> Outcome:
    return league.withdraw_all()


@routes.get("/api/clubs/{club}/members")
def members(league: Reader, club: str, limit: Limit = 100, cursor: Cursor = None) -> Page[MemberRow]:
    """The strongest first."""
    return sliced(league.members(club), cursor, limit)


@routes.post("/api/members", openapi_extra=STAFF)
def add_members(league: Writer, body: Members) -> Outcome:
    """Add or update members. One who is in another club is transferred."""
    return league.import_members(as_inputs(MemberInput, body.items))


@routes.delete("/api/members/{member}", openapi_extra=STAFF)
def remove_member(league: Writer, member: str) -> Outcome:
    return league.remove_members(member)


@routes.get("/api/clubs/{club}/roster")
def roster(
    league: Reader,
    club: str,
    locked_for: Annotated[str | None, Query(description="A round or a battlefield.")] = None,
) -> Page[MemberRow]:
    """Today's roster, or the one that was locked."""
    return Page(league.roster(club, locked_for=locked_for))


@routes.put("/api/clubs/{club}/roster", openapi_extra=ANY_KEY)
def pick_roster(league: Writer, club: str, body: Roster) -> Outcome:
    return league.pick_roster(club, body.members)
