"""What is held about a person, and erasing it."""

from season import Erased, ErasureInput, ErasureRow, Outcome, Profile
from season.web.paging import Cursor, Limit, Page, sliced
from season.web.routing import ADMIN, STAFF, Body, Reader, Writer, router

routes = router("People")


class Erasing(Body):
    member: str
    """In the body, so that no access log keeps it."""
    reason: str | None = None
    dry_run: bool = False


class Erasure(Body):
    stand_in: str
    trace: str
    at: str | None = None
    reason: str | None = None
    """Like `at` it is passed over, so that the listing can be sent back as it came."""


class ErasingAgain(Body):
    items: list[Erasure]
    dry_run: bool = False


@routes.get("/api/members/{member}", openapi_extra=STAFF)
def member(league: Reader, member: str) -> Profile:
    """Everything that is held about a member or a player, the reasons for bans included."""
    return league.member(member)


@routes.post("/api/erasures")
def erase_member(league: Writer, body: Erasing) -> Erased:
    """Put a random stand-in in place of a person's id and names, everywhere. It cannot be undone."""
    return league.erase_member(**body.model_dump())


@routes.get("/api/erasures", openapi_extra=ADMIN)
def erasures(league: Reader, limit: Limit = 100, cursor: Cursor = None) -> Page[ErasureRow]:
    return sliced(league.erasures(), cursor, limit)


@routes.post("/api/erasures/again")
def erase_again(league: Writer, body: ErasingAgain) -> Outcome:
    """After a restore, erase those who were erased since the backup."""
    rows = [ErasureInput(item.stand_in, item.trace, where=f"items[{n}]") for n, item in enumerate(body.items)]
    return league.erase_again(rows, dry_run=body.dry_run)
