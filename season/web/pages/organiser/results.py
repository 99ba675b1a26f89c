"""Taking results: typed, or on a sheet."""

from itertools import takewhile

from fastapi import Response

from season import FixtureRow, League, Outcome, Refusal, SheetRow
from season.web.pages import links
from season.web.pages.guards import Organiser, Sent, acting, field
from season.web.pages.organiser import downloads, result_form
from season.web.pages.organiser.actions import Action, report, router_for
from season.web.pages.organiser.fields import FILE
from season.web.pages.viewer import Viewer


def _uploaded(viewer: Viewer, answer: Outcome) -> Response:
    said = viewer.words.say("upload.imported" if answer.changed else "upload.nothing_new", n=answer.changed)
    return report(viewer, UPLOAD, said, viewer.messages.sentences(answer.notes))


UPLOAD = Action("act.upload", League.import_results, (FILE,), done=_uploaded, foreseen=True)
router = router_for([UPLOAD])


def waiting(viewer: Viewer) -> tuple[list[FixtureRow], list[FixtureRow]]:
    """Those that can take a result now, the longest waiting first, and those that have yet to start."""
    now = viewer.about.now
    rows = [row for row in viewer.league.fixtures(open=True) if row.state in result_form.WAITING]
    rows.sort(key=lambda row: row.ends or now)
    return [r for r in rows if (r.starts or now) <= now], [r for r in rows if (r.starts or now) > now]


@router.get("/organiser/sheet.xlsx")
def workbook(viewer: Organiser) -> Response:
    return downloads.listing("results.xlsx", SheetRow, viewer.league.result_sheet())


@router.get("/organiser/sheet.csv")
def sheet(viewer: Organiser) -> Response:
    return downloads.listing("results.csv", SheetRow, viewer.league.result_sheet())


@router.get("/organiser/battlefields/{name}")
def result(viewer: Organiser, name: str) -> Response:
    return result_form.show(viewer, name)


@router.post("/organiser/battlefields/{name}")
def record(viewer: Organiser, name: str, sent: Sent) -> Response:
    problems, queue = [], [row.battlefield for row in waiting(viewer)[0]] if field(sent, "onward") else []
    try:
        answer = acting(viewer).import_results(result_form.read(viewer, name, sent))
        # The league passes over a first result that is sent again after a correction, with a note.
        taken = answer.changed or not answer.notes
    except Refusal as refusal:
        taken, problems = False, viewer.problems(refusal)
    if not taken:
        if (state := viewer.league.fixture(name).state) in ("finished", "void"):
            return result_form.show(viewer, name, sent, [viewer.words.say(f"result.meanwhile.{state}")], 409)
        return result_form.show(viewer, name, sent, problems or viewer.messages.sentences(answer.notes))
    back = links.local(field(sent, "next") or "/organiser")
    if field(sent, "onward") and (ready := waiting(viewer)[0]):
        # Those that were passed over come last, or one missing result would come up after every other.
        passed = set(takewhile(name.__ne__, queue))
        following = min(ready, key=lambda row: row.battlefield in passed).battlefield
        return viewer.redirect(links.url("organiser", "battlefields", following, saved=name, next=back))
    return viewer.redirect(links.with_query(back, saved=name) if back.startswith("/organiser") else back)
