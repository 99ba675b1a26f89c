"""One battlefield's result as a form: two numbers for a match, and a column for more clubs."""

from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise
from typing import Literal

from fastapi import Response
from starlette.datastructures import FormData

from season import BadInput, FixtureRow, MatchInput, NotFound, Problem, ResultInput, ResultRow, RoundRow
from season.web.pages import links
from season.web.pages.guards import field
from season.web.pages.organiser.fields import decimal_comma, fault, number
from season.web.pages.viewer import Viewer

WAITING = ("open", "overdue")
_STATUSES: dict[str, Literal["no-show", "disqualified"]] = {
    "no-show": "no-show",
    "disqualified": "disqualified",
}
_PARTS = ("score", "place", "status", "penalties", "fair_play")


@dataclass(frozen=True)
class Entry:
    """A club's line, as text. Its fields are named by the club's place in the draw."""

    club: str
    score: str = ""
    place: str = ""
    status: str = ""
    penalties: str = ""
    fair_play: str = ""


@dataclass(frozen=True)
class Match:
    """What a match may have besides its score: what its rules pay for or go by, and what it has been given."""

    beyond: bool
    """Extra time and penalties."""
    fair_play: bool
    decisive: bool
    """Somebody has to go on from it."""
    games: bool
    first_leg: list[ResultRow]


def show(
    viewer: Viewer,
    name: str,
    sent: FormData | None = None,
    problems: list[str] | None = None,
    status: int = 422,
) -> Response:
    """Blank for a battlefield without a result, filled in for one to amend, or as it was sent."""
    fixture, results = viewer.league.fixture(name), viewer.league.results(battlefield=name)
    entries = _recorded(fixture, results) if sent is None else _sent(fixture, sent)
    match = _match(viewer, fixture, entries, any(row.extra_time for row in results))
    back = viewer.request.query_params.get("next", "") if sent is None else field(sent, "next")
    return viewer.page(
        "organiser/match_form" if match else "organiser/column_form",
        status if problems else 200,
        fixture=fixture,
        amending=fixture.state not in WAITING,
        entries=entries,
        match=match,
        results=results,
        extra_time=any(row.extra_time for row in results) if sent is None else "extra_time" in sent,
        names=viewer.league.names(fixture.clubs),
        reason=field(sent, "reason") if sent else "",
        back=links.local(back or "/organiser"),
        problems=problems or [],
        as_sent=sent is not None,
        just_saved=just_saved(viewer),
    )


def just_saved(viewer: Viewer) -> list[ResultRow]:
    """The address only says which battlefield to look at. What is said of it is what the league has now."""
    name = viewer.request.query_params.get("saved")
    try:
        return viewer.league.results(battlefield=name) if name else []
    except NotFound:
        return []


def _match(viewer: Viewer, fixture: FixtureRow, entries: list[Entry], extra_time: bool) -> Match | None:
    book = viewer.titles.book(fixture.season)
    island = book.island(fixture.island)
    stage, own = island.stage(fixture.stage), viewer.titles.rounds(fixture.season).get(fixture.round)
    if len(fixture.clubs) != 2 or not stage.head_to_head or own is None:
        return None
    decisive, paid_for = stage.knockout and own.leg != 1, (stage.scoring or book.scoring).beyond_normal_time
    return Match(
        beyond=bool(decisive or paid_for or extra_time or any(entry.penalties for entry in entries)),
        fair_play="fair-play" in (*stage.table, *island.table) or any(entry.fair_play for entry in entries),
        decisive=decisive,
        games=bool(stage.best_of),
        first_leg=_first_leg(viewer, fixture, own) if own.leg == 2 else [],
    )


def _first_leg(viewer: Viewer, fixture: FixtureRow, second: RoundRow) -> list[ResultRow]:
    rounds = viewer.titles.rounds(fixture.season)
    for row in viewer.league.fixtures(season=fixture.season, club=fixture.clubs[0]):
        if (row.stage, rounds[row.round].tie, rounds[row.round].leg) == (second.stage, second.tie, 1):
            return viewer.league.results(battlefield=row.battlefield)
    return []


def read(viewer: Viewer, name: str, sent: FormData) -> list[ResultInput | MatchInput]:
    fixture, problems = viewer.league.fixture(name), []
    names, entries = viewer.league.names(fixture.clubs), _sent(fixture, sent)
    rows, extras, comma = [], [], decimal_comma(entry.score for entry in entries)
    for entry in entries:
        try:
            score, fair_play = number(viewer, entry.score, comma), number(viewer, entry.fair_play)
            place = _count(viewer, entry.place, 1, "not_a_place")
            extras.append((_count(viewer, entry.penalties, 0, "not_a_count"), fair_play))
            rows.append(ResultInput(name, entry.club, score, place, _STATUSES.get(entry.status)))
        except BadInput as error:
            problems.append(Problem(names[entry.club], str(error)))
    if problems:
        raise BadInput(*problems)
    if not any(entry.score or entry.place or entry.status for entry in entries):
        raise fault(viewer, "blank")
    if len(rows) != 2 or not ("extra_time" in sent or any(e.penalties or e.fair_play for e in entries)):
        return [*rows]
    (home, away), (own, other) = rows, extras
    if home.place or away.place:
        raise fault(viewer, "places_and_more")
    return [
        MatchInput(
            *(home.club, away.club, home.score, away.score),
            extra_time="extra_time" in sent,
            home_penalties=own[0],
            away_penalties=other[0],
            home_fair_play=own[1],
            away_fair_play=other[1],
            home_status=home.status,
            away_status=away.status,
            battlefield=name,
        )
    ]


def _count(viewer: Viewer, text: str, least: int, phrase: str) -> int | None:
    value = number(viewer, text)
    if value is not None and not (least <= value < 10**6 and value == int(value)):
        raise fault(viewer, phrase, text=text[:40])
    return None if value is None else int(value)


def _sent(fixture: FixtureRow, sent: FormData) -> list[Entry]:
    # A list may have turned a match round since its form was opened.
    turned = len(fixture.clubs) == 2 and sent.get("home") == fixture.clubs[1]
    seats = (1, 0) if turned else range(len(fixture.clubs))
    entries = []
    for seat, club in zip(seats, fixture.clubs, strict=True):
        parts = {part: field(sent, f"{part}-{seat}") for part in _PARTS}
        if field(sent, "winner") and field(sent, "score-0") == field(sent, "score-1"):
            parts["place"] = "1" if field(sent, "winner") == str(seat) else "2"
        entries.append(Entry(club, **parts))
    return entries


def _recorded(fixture: FixtureRow, results: list[ResultRow]) -> list[Entry]:
    """Places are left blank where the scores gave them, or they would overrule an amended score."""
    seat = {club: at for at, club in enumerate(fixture.clubs)}
    placed = sorted((r for r in results if r.place), key=lambda r: (-(r.score or 0), seat[r.club]))
    steps = list(pairwise(placed))
    if len(fixture.clubs) == 2 and steps and placed[0].score == placed[1].score:
        by_score = placed[0].place == placed[1].place or placed[0].penalties is not None
    else:
        by_score = all(
            (b.place or 0) > (a.place or 0) or (a.place, a.score) == (b.place, b.score) for a, b in steps
        )
    entries = {
        row.club: Entry(
            row.club,
            _text(None if row.status else row.score),
            _text(None if by_score else row.place),
            row.status or "",
            _text(row.penalties),
            _text(row.fair_play),
        )
        for row in results
    }
    return [entries.get(club, Entry(club)) for club in fixture.clubs]


def _text(value: Decimal | int | None) -> str:
    return "" if value is None else f"{Decimal(value):f}"
