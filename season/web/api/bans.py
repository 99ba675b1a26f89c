"""Bans of members and clubs."""

from typing import Annotated

from fastapi import Query
from pydantic import Field

from season import BanRow, Correction
from season.web.api.corrections import Reasoned, SeasonNumber
from season.web.paging import Cursor, Limit, Page, sliced
from season.web.routing import STAFF, Club, Reader, Writer, router

routes = router("Bans")


class Banning(Reasoned):
    until: Annotated[str | None, Field(examples=["2027-04-01T00:00"])] = None
    claw_back: bool = False
    """Also reverse the season's grants, and strike its figures."""
    season: SeasonNumber | None = None
    """Claw back from this season on. By default the open one, else the latest."""


class Unbanning(Reasoned):
    reason: str = "lifted"


@routes.get("/api/bans", openapi_extra=STAFF)
def bans(
    league: Reader,
    member: str | None = None,
    club: Club = None,
    ended: Annotated[bool, Query(description="Add the bans that are over.")] = False,
    limit: Limit = 100,
    cursor: Cursor = None,
) -> Page[BanRow]:
    return sliced(league.bans(member=member, club=club, ended=ended), cursor, limit)


@routes.post("/api/members/{member}/ban")
def ban_member(league: Writer, member: str, body: Banning) -> Correction:
    """Ban a member, or a run's player. A ban that is in force takes the new `until`."""
    return league.ban_member(member, **body.model_dump())


@routes.post("/api/members/{member}/unban")
def unban_member(league: Writer, member: str, body: Unbanning) -> Correction:
    return league.unban_member(member, **body.model_dump())


@routes.post("/api/clubs/{club}/ban")
def ban_club(league: Writer, club: str, body: Banning) -> Correction:
    return league.ban_club(club, **body.model_dump())


@routes.post("/api/clubs/{club}/unban")
def unban_club(league: Writer, club: str, body: Unbanning) -> Correction:
    return league.unban_club(club, **body.model_dump())
