"""Placing, restoring and merging clubs."""

from season import Correction
from season.web.api.corrections import Reasoned
from season.web.routing import Writer, router

routes = router("Corrections")


class Placement(Reasoned):
    island: str


class Restoration(Reasoned):
    pass


class Merger(Reasoned):
    into: str
    """The club that goes on."""


@routes.post("/api/clubs/{club}/place")
def place_club(league: Writer, club: str, body: Placement) -> Correction:
    """Put a club on another island, between its rounds. Its points stay behind."""
    return league.place_club(club, **body.model_dump())


@routes.post("/api/clubs/{club}/restore")
def restore_club(league: Writer, club: str, body: Restoration) -> Correction:
    """Bring a disbanded or merged club back, with the members who have not gone elsewhere."""
    return league.restore_club(club, **body.model_dump())


@routes.post("/api/clubs/{club}/merge")
def merge_club(league: Writer, club: str, body: Merger) -> Correction:
    """Move its members to another club, which has the higher island of the two from next season."""
    return league.merge_club(club, **body.model_dump())
