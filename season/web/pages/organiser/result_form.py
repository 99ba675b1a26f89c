"""One battlefield's result as a form, and a file as an upload."""

from dataclasses import dataclass
from typing import Literal

from fastapi import Response
from starlette.datastructures import FormData

from season import BadInput, FixtureRow, MatchInput, Problem, ResultInput, ResultRow
from season.web.pages.guards import field
from season.web.pages.organiser.fields import fault, number
from season.web.pages.viewer import Viewer

_STATUSES: dict[str, Literal["no-show", "disqualified"]] = {
    "no-show": "no-show",
    "disqualified": "disqualified",
}


@dataclass(frozen=True)
class Entry:
    """A club's line, as text. Its fields are named by the club's place in the draw, which never changes."""

    club: str
    score: str = ""
    place: str = ""
    status: str = ""
    penalties: str = ""
    fair_play: str = ""


def show(
    viewer: Viewer, name: str, sent: FormData | None = None, problems: list[str] | None = None
) -> Response:
    """Blank for a battlefield without a result, filled in for one to amend, or as it was sent and refused."""
    fixture, results = viewer.league.fixture(name), viewer.league.results(battlefield=name)
    return viewer.page(
        "organiser/result_form",
        422 if problems else 200,
        fixture=fixture,
        amending=fixture.state not in ("open", "overdue"),
        entries=_recorded(fixture, results) if sent is None else _sent(fixture, sent),
        extras=_extras(viewer, fixture, results),
        extra_time=any(row.extra_time for row in results) if sent is None else "extra_time" in sent,
        names=viewer.league.names(fixture.clubs),
        reason=field(sent, "reason") if sent else "",
        problems=problems or [],
        saved=viewer.request.query_params.get("done") == "saved",
    )


def read(viewer: Viewer, name: str, sent: FormData) -> list[ResultInput | MatchInput]:
    fixture, problems = viewer.league.fixture(name), []
    names, entries = viewer.league.names(fixture.clubs), _sent(fixture, sent)
    rows, extras = [], []
    for entry in entries:
        try:
            score, place = number(viewer, entry.score), number(viewer, entry.place)
            if place is not None and not (0 < place < 10**6 and place == int(place)):
                raise fault(viewer, "not_a_place", text=entry.place)
            kicks, fair_play = number(viewer, entry.penalties), number(viewer, entry.fair_play)
            if kicks is not None and not (0 <= kicks < 10**6 and kicks == int(kicks)):
                raise fault(viewer, "not_a_count", text=entry.penalties)
        except BadInput as error:
            problems.append(Problem(names[entry.club], str(error)))
            continue
        rank = None if place is None else int(place)
        rows.append(ResultInput(name, entry.club, score, rank, _STATUSES.get(entry.status)))
        extras.append((None if kicks is None else int(kicks), fair_play))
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


def _extras(viewer: Viewer, fixture: FixtureRow, results: list[ResultRow]) -> list[str]:
    """What a match has besides its score. Fair play is asked for where it counts, or has been given."""
    rules = viewer.titles.book(fixture.season).island(fixture.island)
    if not (stage := rules.stage(fixture.stage)).head_to_head or len(fixture.clubs) != 2:
        return []
    fair = "fair-play" in (*stage.table, *rules.table) or any(row.fair_play is not None for row in results)
    return ["penalties", "fair_play"] if fair else ["penalties"]


def _sent(fixture: FixtureRow, sent: FormData) -> list[Entry]:
    return [
        Entry(
            club,
            *(
                field(sent, f"{part}-{seat}")
                for part in ("score", "place", "status", "penalties", "fair_play")
            ),
        )
        for seat, club in enumerate(fixture.clubs)
    ]


def _recorded(fixture: FixtureRow, results: list[ResultRow]) -> list[Entry]:
    """Places are left blank where the scores gave them, or they would overrule an amended score."""
    seat = {club: at for at, club in enumerate(fixture.clubs)}
    placed = sorted((r for r in results if r.place), key=lambda r: (-(r.score or 0), seat[r.club]))
    places = [row.place for row in placed]
    drawn = places == [1, 1] and placed[0].score == placed[1].score
    by_score = all(r.score is not None for r in placed) and (
        drawn or any(r.penalties is not None for r in placed) or places == list(range(1, len(places) + 1))
    )
    entries = {
        row.club: Entry(
            row.club,
            "" if row.score is None or row.status else f"{row.score:f}",
            "" if by_score else str(row.place or ""),
            row.status or "",
            "" if row.penalties is None else str(row.penalties),
            "" if row.fair_play is None else f"{row.fair_play:f}",
        )
        for row in results
    }
    return [entries.get(club, Entry(club)) for club in fixture.clubs]
