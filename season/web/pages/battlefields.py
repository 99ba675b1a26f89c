"""A battlefield: who was drawn and how it ended and, where it is fought here, its map at any moment."""

from datetime import UTC, timedelta
from typing import Annotated

from fastapi import Query, Response
from markupsafe import Markup

from season.api.doors import competitions
from season.api.doors.battle_maps import badges_of, battle_picture
from season.web.pages.guards import Reader, page_router

router = page_router()
Seconds = Annotated[int | None, Query(ge=0, le=10**8)]
Number = Annotated[int | None, Query(ge=1, le=10**4)]


@router.get("/battlefields/{name}")
def battlefield(viewer: Reader, name: str, at: Seconds = None, earlier: Number = None) -> Response:
    """`at` counts seconds from the battle's start. `earlier` is one of those that were set aside, from 1."""
    league, fixture = viewer.league, viewer.league.fixture(name)
    awaited = fixture.state == "open" and fixture.map is not None
    now = league.battles.state(name) if awaited or league.battles.feed(name, limit=1) else None
    earlier = earlier if now and earlier and earlier <= len(now.earlier) else None
    if now and earlier:
        now = league.battles.state(name, at=now.earlier[earlier - 1])
    state, length = now, 0
    if now and now.players:
        length = max(0, int(min(now.at, now.ends).timestamp() - now.starts.timestamp()))
        if at is not None and at < length:
            state = league.battles.state(name, at=now.starts.astimezone(UTC) + timedelta(seconds=at))
    results = [] if earlier else league.results(battlefield=name)
    round_ = viewer.titles.round_of(name)
    paired = round_ and viewer.titles.stage_of(round_).head_to_head
    matches = competitions.matches(league, [fixture.round], fixture.clubs) if paired else []
    return viewer.page(
        "battlefield",
        match=next((match for match in matches if match.battlefield == name), None),
        fixture=fixture,
        results=results,
        final={row.club: row for row in results} if state is now else {},
        rankings=[] if earlier else league.rankings(name),
        names=league.names(fixture.clubs),
        battle=state,
        picture=state and Markup(battle_picture(state, viewer.words.language, scores=False)),
        badges=state and badges_of(state),
        earlier=earlier,
        length=length,
        at=length if at is None else min(at, length),
        under_way=now is not None and now.phase in ("waiting", "entry", "fighting"),
        replaying=state is not now,
    )
