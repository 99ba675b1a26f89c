"""The steps of a founding: the kind, its questions, the entrants, their seeds, the preview and the start."""

import secrets
from dataclasses import replace
from datetime import UTC, datetime
from functools import partial

from fastapi import APIRouter, HTTPException, Request, Response
from starlette.datastructures import FormData

from season import ClubInput, OutOfDate, Refusal, load_rulebook
from season.api.doors import founding
from season.api.doors.founding import LeagueExists, Plan
from season.web.pages.brackets import drawing
from season.web.pages.founding.drafts import COOKIE, LASTING, Founder, Holder, Sent
from season.web.pages.guards import field
from season.web.pages.organiser import fields, seeds
from season.web.pages.organiser.kinds import KINDS, Kind, clash
from season.web.pages.typed import carried

router = APIRouter(prefix="/found")


@router.get("/link/{link}")
async def enter(request: Request, link: str) -> Response:
    founder = Founder(request)
    response = founder.redirect("/found")
    founder.remember(response, COOKIE, founder.drafts.begin(link, founder.token), LASTING)
    return response


@router.get("")
def kinds(founder: Holder) -> Response:
    return founder.page("founding/kinds", kinds=KINDS)


@router.get("/rules/{name}")
def questions(founder: Holder, name: str) -> Response:
    return _questions(founder, name, [])


def _kind(name: str) -> Kind:
    if name not in KINDS:
        raise HTTPException(404)
    return KINDS[name]


def _questions(founder: Founder, name: str, problems: list[str]) -> Response:
    kind, typed = _kind(name), founder.draft.answers.get(name)
    given = typed or kind.suggested(datetime.now(UTC).date())
    values = {"name": name, "asks": kind.asks, "given": given, "fresh": not typed, "problems": problems}
    return Founder(founder.request, replace(founder.draft, book=None)).page(
        "founding/questions", 422 if problems else 200, **values
    )


@router.post("/rules/{name}")
def answer(founder: Holder, name: str, sent: Sent) -> Response:
    draft, kind = founder.draft, _kind(name)
    draft.answers[name] = carried(sent)
    try:
        answers = fields.values(founder, kind.asks, sent)
        if fault := clash(answers):
            raise fields.fault(founder, fault)
        if "timezone" in answers:
            founding.find_zone(str(answers["timezone"]))
        begins = next((answers[one] for one in ("begins", "first_day", "month") if answers.get(one)), "")
        terms = Plan(
            kind.rulebook(answers),
            draft.seed,
            begins=str(begins),
            held=bool(answers.get("held")),
            manual_clock=bool(answers["manual_clock"]),
            private=bool(answers["private"]),
        )
        founding.check(terms)
    except Refusal as refusal:
        return _questions(founder, name, founder.problems(refusal))
    if draft.kind != name:
        # What was typed stays, and is read again for this kind.
        draft.clubs, draft.fixtures = None, []
    draft.kind, draft.terms, draft.book = name, terms, load_rulebook(terms.rules)
    draft.standing_orders = bool(answers.get("standing_orders"))
    return founder.redirect("/found/entrants")


@router.get("/entrants")
def entrants(founder: Holder) -> Response:
    return _entrants(founder, []) if founder.draft.terms else founder.redirect("/found")


def _entrants(founder: Founder, problems: list[str]) -> Response:
    draft = founder.draft
    values = {"listed": KINDS[draft.kind].listed, "given": draft.source, "problems": problems}
    return founder.page("founding/entrants", 422 if problems else 200, **values)


@router.post("/entrants")
def take_entrants(founder: Holder, sent: Sent) -> Response:
    draft, typed = founder.draft, carried(sent)
    if not draft.book:
        return founder.redirect("/found")
    listed = KINDS[draft.kind].listed
    onward = founder.redirect("/found/preview" if listed else "/found/seeds")
    if getattr(sent.get("file"), "filename", None):
        typed["pasted"] = ""
    if typed == draft.source and draft.clubs is not None:
        # The same list keeps the order that it was given.
        return onward
    draft.source, draft.clubs, draft.fixtures, draft.notes = typed, None, [], []
    try:
        if listed:
            draft.fixtures, notes = founding.read_fixtures(fields.upload(founder, sent), fields.options(sent))
            draft.clubs = []
        elif draft.may_be_empty and not (field(sent, "pasted") or typed.get("file_name")):
            draft.clubs, notes = [], ()
        else:
            rows, notes = founding.read_clubs(fields.upload(founder, sent), fields.options(sent))
            draft.clubs = _once_each(founder, rows)
        founding.check(draft.plan())
    except Refusal as refusal:
        draft.clubs = None
        return _entrants(founder, founder.problems(refusal))
    draft.notes += founder.messages.sentences(note.phrase for note in notes)
    return onward


def _once_each(founder: Founder, rows: list[ClubInput]) -> list[ClubInput]:
    """By the seeds that the file gives, and then in its own order."""
    kept = dict[ClubInput, None]()
    for row in rows:
        if row in kept:
            founder.draft.notes.append(founder.words.say("found.twice", name=row.name or row.club))
        kept[row] = None
    return sorted(kept, key=lambda row: (not row.seed, row.seed or 0))


@router.get("/seeds")
def seeding(founder: Holder) -> Response:
    return _seeding(founder, {}, [])


def _seeding(founder: Founder, given: dict[str, str], problems: list[str]) -> Response:
    draft = founder.draft
    if not draft.clubs or not draft.book:
        return founder.redirect("/found/preview")
    islands = draft.book.islands_in(draft.book.first_season)[::-1]
    return founder.page(
        "founding/seeds",
        422 if problems else 200,
        rows=draft.clubs[: seeds.MOST],
        islands=[(one.id, founder.words.name(one)) for one in islands] if len(islands) > 1 else [],
        groups=next((stage.groups for stage in islands[0].stages if stage.groups), ()),
        island_of=lambda word: next(
            (one.id for one in islands if word and one.is_called(word)), islands[-1].id
        ),
        given=given,
        problems=problems,
    )


@router.post("/seeds")
def take_seeds(founder: Holder, sent: Sent) -> Response:
    draft = founder.draft
    rows = {row.club: row for row in draft.clubs or ()}
    try:
        first = [
            _placed(rows.pop(club), at, sent) for at, club in seeds.ordered(founder, sent) if club in rows
        ]
    except Refusal as refusal:
        return _seeding(founder, carried(sent), founder.problems(refusal))
    draft.clubs = draft.clubs and [*first, *rows.values()]
    if draft.clubs and "shuffle" in sent:
        secrets.SystemRandom().shuffle(draft.clubs)
        return founder.redirect("/found/seeds")
    return founder.redirect("/found/preview")


def _placed(row: ClubInput, at: int, sent: FormData) -> ClubInput:
    island, group = (field(sent, f"{name}-{at}") or None for name in ("island", "group"))
    return replace(row, island=island or row.island, group=group if f"group-{at}" in sent else row.group)


@router.get("/preview")
def preview(founder: Holder) -> Response:
    return _preview(founder, [])


def _preview(founder: Founder, problems: list[str]) -> Response:
    draft = founder.draft
    if draft.clubs is None:
        return founder.redirect("/found/entrants")
    try:
        with founding.rehearsed(plan := draft.plan()) as rehearsal:
            viewer = Founder(founder.request, draft, rehearsal.league)
            values = {
                "plan": plan,
                "rehearsal": rehearsal,
                "notes": viewer.messages.sentences(rehearsal.notes),
            }
            values["drawing"] = partial(drawing, viewer.titles)
            return viewer.page("founding/preview", 409 if problems else 200, problems=problems, **values)
    except Refusal as refusal:
        return founder.page("founding/preview", 422, rehearsal=None, problems=founder.problems(refusal))


@router.post("/start")
def start(founder: Holder, sent: Sent) -> Response:
    if founder.draft.clubs is None:
        return founder.redirect("/found/entrants")
    key, drafts = founding.founders_key(founder.token), founder.drafts
    try:
        founding.found(drafts.location, founder.draft.plan(), key, field(sent, "version"))
    except LeagueExists:
        pass  # The league's own server says whose it is.
    except OutOfDate:
        return _preview(founder, [founder.words.say("found.out_of_date")])
    except Refusal as refusal:
        return _preview(founder, founder.problems(refusal))
    drafts.spent = True
    return founder.redirect("/found/done")
