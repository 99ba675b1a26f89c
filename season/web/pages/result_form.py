"""One battlefield's result as a form, and a file as an upload."""

from base64 import b64decode
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from typing import Literal

from fastapi import Response
from starlette.datastructures import FormData, UploadFile

from season import BadInput, FixtureRow, Problem, ReadOptions, ResultInput, ResultRow, Upload
from season.text.translator import Translator
from season.web.pages.guards import LARGEST_UPLOAD, field
from season.web.pages.viewer import Viewer

_STATUSES: dict[str, Literal["no-show", "disqualified"]] = {
    "no-show": "no-show",
    "disqualified": "disqualified",
}
_MARKS: dict[str, Literal["point", "comma"]] = {"point": "point", "comma": "comma"}


@dataclass(frozen=True)
class Entry:
    """A club's line, as text. Its fields are named by the club's place in the draw, which never changes."""

    club: str
    score: str = ""
    place: str = ""
    status: str = ""


def show(
    viewer: Viewer, name: str, sent: FormData | None = None, problems: list[str] | None = None
) -> Response:
    """Blank for a battlefield without a result, filled in for one to amend, or as it was sent and refused."""
    fixture, results = viewer.league.fixture(name), viewer.league.results(battlefield=name)
    return viewer.page(
        "result_form",
        422 if problems else 200,
        fixture=fixture,
        amending=fixture.state not in ("open", "overdue"),
        entries=_recorded(fixture, results) if sent is None else _sent(fixture, sent),
        names=viewer.league.names(fixture.clubs),
        reason=field(sent, "reason") if sent else "",
        problems=problems or [],
        saved=viewer.request.query_params.get("done") == "saved",
    )


def read(viewer: Viewer, name: str, sent: FormData) -> list[ResultInput]:
    fixture, problems = viewer.league.fixture(name), []
    names, entries = viewer.league.names(fixture.clubs), _sent(fixture, sent)
    rows = []
    for entry in entries:
        try:
            score, place = decimal(viewer, entry.score), decimal(viewer, entry.place)
            if place is not None and not (0 < place < 10**6 and place == int(place)):
                raise fault(viewer, "not_a_place", text=entry.place)
        except BadInput as error:
            problems.append(Problem(names[entry.club], str(error)))
            continue
        rank = None if place is None else int(place)
        rows.append(ResultInput(name, entry.club, score, rank, _STATUSES.get(entry.status)))
    if problems:
        raise BadInput(*problems)
    if not any(entry.score or entry.place or entry.status for entry in entries):
        raise fault(viewer, "blank")
    return rows


def decimal(viewer: Viewer, text: str) -> Decimal | None:
    try:
        value = Decimal(text) if text else None
    except InvalidOperation:
        value = Decimal("NaN")
    if value is not None and not value.is_finite():
        raise fault(viewer, "not_a_number", text=text[:40])
    return value


def fault(viewer: Viewer, phrase: str, **values: object) -> BadInput:
    return BadInput(
        Problem("", Translator(viewer.words.language, viewer.nouns).say(f"fault.{phrase}", **values))
    )


def upload(viewer: Viewer, sent: FormData) -> Upload:
    """The chosen file, or the one that a preview sent back."""
    file = sent.get("file")
    if isinstance(file, UploadFile) and file.filename:
        file.file.seek(0)
        found = Upload(file.filename, file.file.read(LARGEST_UPLOAD + 1))
    else:
        try:
            found = Upload(field(sent, "file_name"), b64decode(field(sent, "file_data"), validate=True))
        except ValueError:
            raise fault(viewer, "no_file") from None
    if not found.name:
        raise fault(viewer, "no_file")
    if len(found.data) > LARGEST_UPLOAD:
        raise fault(viewer, "too_large", n=LARGEST_UPLOAD // 2**20)
    return found


def options(sent: FormData) -> ReadOptions:
    return ReadOptions(
        encoding=field(sent, "encoding") or None,
        decimal=_MARKS.get(field(sent, "decimal")),
        sheet=field(sent, "sheet") or None,
    )


def _sent(fixture: FixtureRow, sent: FormData) -> list[Entry]:
    return [
        Entry(club, *(field(sent, f"{part}-{seat}") for part in ("score", "place", "status")))
        for seat, club in enumerate(fixture.clubs)
    ]


def _recorded(fixture: FixtureRow, results: list[ResultRow]) -> list[Entry]:
    """Places are left blank where the scores gave them, or they would overrule an amended score."""
    seat = {club: number for number, club in enumerate(fixture.clubs)}
    placed = sorted((r for r in results if r.place), key=lambda r: (-(r.score or 0), seat[r.club]))
    places = [row.place for row in placed]
    drawn = places == [1, 1] and placed[0].score == placed[1].score
    by_score = all(r.score is not None for r in placed) and (
        drawn or places == list(range(1, len(places) + 1))
    )
    entries = {
        row.club: Entry(
            row.club,
            "" if row.score is None or row.status else f"{row.score:f}",
            "" if by_score else str(row.place or ""),
            row.status or "",
        )
        for row in results
    }
    return [entries.get(club, Entry(club)) for club in fixture.clubs]
