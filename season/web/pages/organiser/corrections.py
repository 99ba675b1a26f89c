"""Corrections. Each is tried out and shown first, and is made only when that preview is confirmed."""

import secrets
from base64 import b64encode
from typing import Any

from fastapi import HTTPException, Response
from starlette.datastructures import FormData

from season import AlreadyPublished, Correction, League, OutOfDate, Refusal
from season.web.pages import preview_words
from season.web.pages.guards import Organiser, Sent, Text, acting, field, page_router
from season.web.pages.links import url
from season.web.pages.organiser import result_form
from season.web.pages.viewer import Viewer

router = page_router("/organiser")
CHANGES_SHOWN = 200
_KINDS = ("amend", "amend-file", "void", "disqualify", "adjust", "postpone", "refight", "accept")


@router.get("/corrections")
def choose(viewer: Organiser, kind: Text = "", battlefield: Text = "", club: Text = "") -> Response:
    if kind == "amend" and battlefield.strip():
        return viewer.redirect(url("organiser", "battlefields", battlefield.strip()))
    return viewer.page(
        "organiser/corrections", given={"kind": kind, "battlefield": battlefield, "club": club}, problems=[]
    )


@router.post("/corrections")
def correct(viewer: Organiser, sent: Sent) -> Response:
    kind = field(sent, "kind")
    if kind not in _KINDS:
        raise HTTPException(422, f"there is no correction {kind[:40]!r}")
    given = {name: field(sent, name) for name, value in sent.items() if isinstance(value, str)}
    try:
        if confirmed := field(sent, "confirm"):
            try:
                # The preview's own retry key: a second click deducts no points twice.
                _run(
                    viewer,
                    acting(viewer, f"page:{confirmed}"),
                    sent,
                    dry_run=False,
                    choice=field(sent, "published"),
                )
            except AlreadyPublished:
                return _preview(viewer, sent, given, [viewer.words.say("preview.undecided")])
            except OutOfDate:
                return _preview(viewer, sent, given, [viewer.words.say("preview.out_of_date")])
            except Refusal as refusal:
                return _preview(viewer, sent, given, viewer.problems(refusal))
            return viewer.redirect(url("organiser", done="corrected"))
        return _preview(viewer, sent, given, [])
    except Refusal as refusal:
        if kind == "amend":
            return result_form.show(viewer, field(sent, "battlefield"), sent, viewer.problems(refusal))
        return viewer.page("organiser/corrections", 422, given=given, problems=viewer.problems(refusal))


def _run(
    viewer: Viewer, league: League, sent: FormData, *, dry_run: bool, choice: str | None = None
) -> Correction:
    club, battlefield = field(sent, "club"), field(sent, "battlefield")
    terms: dict[str, Any] = {"reason": field(sent, "reason"), "dry_run": dry_run}
    terms["version"] = None if dry_run else field(sent, "version") or None
    if field(sent, "kind") == "postpone":
        return league.postpone(battlefield, field(sent, "to"), with_later="with_later" in sent, **terms)
    if field(sent, "kind") == "accept":
        return league.accept(battlefield, **terms)
    terms["published"] = choice or None
    match field(sent, "kind"):
        case "amend":
            return league.amend(result_form.read(viewer, battlefield, sent), **terms)
        case "amend-file":
            return league.amend(result_form.upload(viewer, sent), options=result_form.options(sent), **terms)
        case "void":
            return league.void(battlefield, **terms)
        case "refight":
            return league.refight(battlefield, field(sent, "to"), **terms)
        case "disqualify":
            return league.disqualify(club, *battlefield.split(), **terms)
    return league.adjust(club, result_form.decimal(viewer, field(sent, "points")) or 0, **terms)


def _preview(viewer: Viewer, sent: FormData, given: dict[str, str], problems: list[str]) -> Response:
    correction = _run(viewer, viewer.league, sent, dry_run=True)
    choice = given.get("published") if given.get("published") in correction.choices else None
    if choice:
        correction = _run(viewer, viewer.league, sent, dry_run=True, choice=choice)
    carried = {k: text for k, text in given.items() if k not in ("csrf", "confirm", "published", "version")}
    if given["kind"] == "amend-file":
        upload = result_form.upload(viewer, sent)
        carried |= {"file_name": upload.name, "file_data": b64encode(upload.data).decode()}
    table, published = (
        (correction.moves + correction.table)[:CHANGES_SHOWN],
        correction.published[:CHANGES_SHOWN],
    )
    results, ledger = correction.results[:CHANGES_SHOWN], correction.ledger[:CHANGES_SHOWN]
    notes = [correction.summary, *correction.notes] if given["kind"] == "postpone" else correction.notes
    return viewer.page(
        "organiser/preview",
        409 if problems else 200,
        correction=correction,
        table=table,
        published=published,
        results=results,
        notes=[said for note in notes if (said := preview_words.note(viewer, note))],
        names=viewer.league.names(
            [*(c.club for c in results + table + published), *(line.club for line in ledger)]
        ),
        ledger=ledger,
        choice=choice,
        side=lambda text: preview_words.side(viewer, text),
        carried=carried,
        confirm=secrets.token_hex(16),
        problems=problems,
    )
