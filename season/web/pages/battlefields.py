"""A battlefield: who was drawn and how it ended and, where it is fought here, its map at any moment."""

from datetime import UTC, timedelta
from typing import Annotated

from fastapi import Query, Response
from markupsafe import Markup

from season.api.doors.pictures import badges_of, battle_picture
from season.web.pages.guards import Reader, page_router

router = page_router()
Seconds = Annotated[int | None, Query(ge=0, le=10**8)]


@router.get("/battlefields/{name}")
def battlefield(viewer: Reader, name: str, at: Seconds = None) -> Response:
    """`at` counts seconds from the battle's start."""
    league, fixture = viewer.league, viewer.league.fixture(name)
    awaited = fixture.state == "open" and fixture.map is not None
    now = league.battles.state(name) if awaited or league.battles.feed(name, limit=1) else None
    state, length = now, 0
    if now and now.players:
        length = max(0, int(min(now.at, now.ends).timestamp() - now.starts.timestamp()))
        if at is not None and at < length:
            state = league.battles.state(name, at=now.starts.astimezone(UTC) + timedelta(seconds=at))
    return viewer.page(
        "battlefield",
        fixture=fixture,
        results=league.results(battlefield=name),
        rankings=league.rankings(name),
        names=league.names(fixture.clubs),
        battle=state,
        picture=state and Markup(battle_picture(state, viewer.words.language, scores=False)),
        badges=state and badges_of(state),
        length=length,
        at=length if at is None else min(at, length),
        under_way=now is not None and now.phase in ("waiting", "entry", "fighting"),
        replaying=state is not now,
    )
