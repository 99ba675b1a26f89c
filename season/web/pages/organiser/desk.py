"""The organiser's desk: what is overdue, and taking results."""

import io
from dataclasses import astuple
from dataclasses import fields as columns

from fastapi import Response

from season import FixtureRow, Outcome, Refusal, SheetRow
from season.api.doors.saving import write_csv
from season.web.pages.guards import Count, Organiser, Sent, Text, acting, field, page_router
from season.web.pages.links import url
from season.web.pages.organiser import fields, result_form
from season.web.pages.viewer import Viewer

router = page_router("/organiser")
PAGE = 25


@router.get("")
def desk(viewer: Organiser, page: Count = 1, done: Text = "") -> Response:
    return _desk(viewer, page, done=done if done in ("saved", "corrected", "advanced") else "")


@router.get("/sheet.csv")
def sheet(viewer: Organiser) -> Response:
    out = io.StringIO()
    write_csv([column.name for column in columns(SheetRow)], map(astuple, viewer.league.result_sheet()), out)
    headers = {"Content-Disposition": 'attachment; filename="results.csv"', "Cache-Control": "no-store"}
    # Without the mark, Excel reads the file in the system's code page.
    return Response(out.getvalue().encode("utf-8-sig"), headers=headers, media_type="text/csv")


@router.post("/upload")
def upload(viewer: Organiser, sent: Sent) -> Response:
    """It answers with a page, not a redirect: the same file again changes nothing."""
    try:
        outcome = acting(viewer).import_results(fields.upload(viewer, sent), options=fields.options(sent))
    except Refusal as refusal:
        return _desk(viewer, problems=viewer.problems(refusal))
    return _desk(viewer, imported=outcome)


@router.post("/advance")
def advance(viewer: Organiser, sent: Sent) -> Response:
    try:
        answer = acting(viewer).advance(field(sent, "to") or None)
    except Refusal as refusal:
        return _desk(viewer, problems=viewer.problems(refusal))
    failed = [f"{item.subject}: {item.detail}" for item in answer.waiting if item.state == "failed"]
    return _desk(viewer, problems=failed) if failed else viewer.redirect(url("organiser", done="advanced"))


@router.get("/battlefields/{name}")
def result(viewer: Organiser, name: str) -> Response:
    return result_form.show(viewer, name)


@router.post("/battlefields/{name}")
def record(viewer: Organiser, name: str, sent: Sent) -> Response:
    try:
        acting(viewer).import_results(result_form.read(viewer, name, sent))
    except Refusal as refusal:
        return result_form.show(viewer, name, sent, viewer.problems(refusal))
    started = [row for row in _waiting(viewer) if not row.starts or row.starts <= viewer.about.now]
    onward = ("battlefields", started[0].battlefield) if started and field(sent, "onward") else ()
    return viewer.redirect(url("organiser", *onward, done="saved"))


def _waiting(viewer: Viewer) -> list[FixtureRow]:
    return sorted(viewer.league.fixtures(open=True), key=lambda row: row.ends or viewer.about.now)


def _desk(
    viewer: Viewer,
    page: int = 1,
    *,
    done: str = "",
    problems: list[str] | None = None,
    imported: Outcome | None = None,
) -> Response:
    waiting = _waiting(viewer)
    pages = -(-len(waiting) // PAGE)
    page = max(1, min(page, pages))
    shown = waiting[(page - 1) * PAGE : page * PAGE]
    return viewer.page(
        "organiser/desk",
        422 if problems else 200,
        health=viewer.league.health(),
        fixtures=shown,
        names=viewer.league.names(club for row in shown if len(row.clubs) == 2 for club in row.clubs),
        count=len(waiting),
        overdue=sum(row.state == "overdue" for row in waiting),
        page=page,
        pages=pages,
        done=done,
        problems=problems or [],
        imported=imported,
    )
